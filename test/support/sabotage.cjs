// Preloaded into a command: SABOTAGE=CALL:N:HOW makes the Nth call of that `fs` function end in an error code, or follow
// a signal to the process, or follow `RUN WORDS`, a whole second command. `SIGINT+2` is sent two turns of the event loop
// later. Each thread counts for itself.
const fs = process.getBuiltinModule('node:fs');

const [call, nth, how] = process.env.SABOTAGE.split(':');
const real = fs[call];
let count = 0;

function send(signal, turns = 0) {
  // A signal to oneself is delivered before `kill` returns.
  if (turns > 0) setImmediate(send, signal, turns - 1);
  else process.kill(process.pid, signal);
}

function interrupt() {
  if (how.startsWith('SIG')) return send(...how.split('+'));
  if (how.startsWith('RUN ')) {
    const words = [process.argv[1], ...how.split(' ').slice(1)];
    return process.getBuiltinModule('node:child_process').execFileSync(process.execPath, words, { env: {} });
  }
  const errno = -process.getBuiltinModule('node:os').constants.errno[how];
  throw Object.assign(new Error(how), { code: how, errno });
}

fs[call] = (...args) => {
  if (++count === Number(nth)) interrupt();
  return real(...args);
};
process.getBuiltinModule('node:module').syncBuiltinESMExports();
