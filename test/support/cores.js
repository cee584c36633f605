import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';

/** The addon's file, unless the build has left it out. */
export const ADDON = readdirSync(join(ROOT, 'dist')).find((name) => name.endsWith('.node'));
export const CORES = ADDON ? ['wasm', 'native'] : ['wasm'];

/** Runs work, which may be asynchronous, with these variables set. */
export async function withEnv(settings, work) {
  const before = Object.keys(settings).map((name) => [name, process.env[name]]);
  Object.assign(process.env, settings);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** The ways to run that must all give the same bytes. */
export const SETTINGS = [
  { BIFPACK_CORE: 'wasm' },
  ...(ADDON ? ['1', '2', '7'] : []).map((threads) => ({ BIFPACK_CORE: 'native', BIFPACK_THREADS: threads })),
];
