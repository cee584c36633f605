// Compiles the native core. Nothing depends on it, so a failure is only reported, unless BIFPACK_CORE=native asks for it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { translate } from './addon-source.js';

const RUNTIME = ['addon', 'crew', 'instance', 'warmer'].map((name) => `native/core/${name}.c`);
// A fused multiply-add would round a strategy's estimates otherwise than WASM does.
const FLAGS = ['-O2', '-fPIC', '-fvisibility=hidden', '-pthread', '-ffp-contract=off', '-fno-stack-protector'];
const INCLUDES = ['-Inative/core', '-Inode_modules/node-api-headers/include'];
/** A bit stream is mostly shifts and masks. `addon.c` asks whether the processor has these. */
const CORE_FLAGS = process.arch === 'x64' ? ['-mbmi', '-mbmi2', '-mlzcnt', '-mpopcnt'] : [];
const LINK_FLAGS = process.platform === 'darwin' ? ['-bundle', '-undefined', 'dynamic_lookup'] : ['-shared', '-lm'];

function namesIn(folder) {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The best first: clang makes faster code of the translation than gcc does, and sooner. */
function compilers() {
  if (process.env.CC) return [process.env.CC];
  const names = new Set((process.env.PATH ?? '').split(delimiter).flatMap(namesIn));
  const releases = [...names].filter((name) => /^clang-\d+$/.test(name));
  releases.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return [
    ...(names.has('clang') ? ['clang'] : []),
    ...releases.slice(0, 1),
    ...['cc', 'gcc'].filter((name) => names.has(name)).slice(0, 1),
  ];
}

function compile(compiler, source, object, output) {
  const [program, ...words] = `${compiler} ${[...FLAGS, ...INCLUDES].join(' ')} ${process.env.CFLAGS ?? ''}`
    .trim()
    .split(/\s+/);
  const run = (...more) => execFileSync(program, [...words, ...more], { stdio: 'pipe' });
  run(...CORE_FLAGS, '-w', '-c', source, '-o', object);
  run(...RUNTIME, object, ...LINK_FLAGS, '-o', output);
}

export function buildAddon(wasm, folder, output) {
  let [source, cause] = [undefined, 'there is no C compiler on PATH'];
  rmSync(output, { force: true });
  mkdirSync(folder, { recursive: true });
  for (const compiler of process.platform === 'win32' ? [] : compilers()) {
    try {
      compile(compiler, (source ??= translate(wasm, folder)), join(folder, 'core.o'), output);
      return;
    } catch (error) {
      cause = error.message;
    }
  }
  if (process.env.BIFPACK_CORE === 'native') throw new Error(`the native core cannot be built: ${cause}`);
  console.error(`the native core is left out, so the WASM core will run: ${cause}`);
}
