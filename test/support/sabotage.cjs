// Preloaded into a command: SABOTAGE=CALL:N:HOW makes the Nth call of that `fs` function end in an error code, or in a
// signal to the process. Each thread counts for itself.
const fs = process.getBuiltinModule('node:fs');

const [call, nth, how] = process.env.SABOTAGE.split(':');
const real = fs[call];
let count = 0;

fs[call] = (...args) => {
  if (++count !== Number(nth)) return real(...args);
  if (how.startsWith('SIG')) process.kill(process.pid, how);
  else
    throw Object.assign(new Error(how), {
      code: how,
      errno: -process.getBuiltinModule('node:os').constants.errno[how],
    });
  // Time for the process to act on the signal, if it is going to cut this operation short.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  return real(...args);
};
process.getBuiltinModule('node:module').syncBuiltinESMExports();
