import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import processOnSpawn from 'process-on-spawn';

// tap would put its loaders back into every child, where they take time and listen for signals.
processOnSpawn.removeAllListeners();

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const BIFPACK = join(ROOT, 'dist/commands/bifpack.js');
export const BIF_MANAGER = join(ROOT, 'dist/commands/bif-manager.js');

/** The environment without tap's loaders. */
export const PLAIN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_OPTIONS|NODE_EXTRA_CA_CERTS|_?TAP)/.test(name)),
);

/** Runs a program to its end, whatever its status. The options are those of `spawnSync`. */
export function execute(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', env: PLAIN_ENV, maxBuffer: Infinity, ...options });
  if (result.error) throw result.error;
  return { status: result.status, stdout: result.stdout, stderr: result.stderr };
}

export function bifpack(args, options) {
  return execute(process.execPath, [BIFPACK, ...args], options);
}

/** Starts `bifpack` and returns the child, whose `ended` resolves to `{status, signal, stdout, stderr}`. */
export function startBifpack(args, options = {}) {
  const child = spawn(process.execPath, [BIFPACK, ...args], { env: PLAIN_ENV, ...options });
  const texts = { stdout: '', stderr: '' };
  for (const name of Object.keys(texts)) child[name]?.on('data', (chunk) => (texts[name] += chunk));
  return Object.assign(child, {
    ended: once(child, 'close').then(([status, signal]) => ({ status, signal, ...texts })),
  });
}

/** A folder outside the checkout that holds `files`, given as `{path: content}`, until the test ends. */
export function scratch(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'bifpack-test-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** An environment in which a command's file operation fails. See sabotage.cjs. */
export function sabotaged(call, nth, how) {
  const preload = JSON.stringify(join(ROOT, 'test/support/sabotage.cjs'));
  return { ...PLAIN_ENV, NODE_OPTIONS: `--require ${preload}`, SABOTAGE: `${call}:${nth}:${how}` };
}

/** Runs `bifpack` under a shell's limit, such as `-f 1`. */
export function bifpackUnder(limit, args, options) {
  return execute('sh', ['-c', `ulimit ${limit} && exec "$@"`, 'sh', process.execPath, BIFPACK, ...args], options);
}

/** The content of each file in a folder, by name. */
export function filesIn(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
}
