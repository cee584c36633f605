// Compiling against LLVM takes many seconds, so what the tests build is kept until a C++ source changes.
import assert from 'node:assert';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './cli.js';
import { run } from './llvm.js';

const FOLDER = join(ROOT, 'node_modules/.cache/bifpack-native');

function keyOf(llvm, extraSources) {
  const hash = createHash('sha256').update(run('llvm-config', llvm, ['--version']).stdout);
  const native = readdirSync(join(ROOT, 'native'), { recursive: true }).filter((name) => /\.(h|[ch]pp)$/.test(name));
  for (const path of [...native.sort().map((name) => `native/${name}`), ...extraSources]) {
    hash.update(`${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return hash.digest('hex').slice(0, 12);
}

const known = new Map();

/** Returns the path of what `make(path)` built from native/ and these other files of the repository. */
export function cachedBuild(name, llvm, extraSources, make) {
  const stem = `${name}-${llvm}-`;
  if (known.has(stem)) return known.get(stem) ?? assert.fail(`the build of ${name} has failed before`);
  known.set(stem, undefined);
  const path = join(FOLDER, stem + keyOf(llvm, extraSources));
  if (!existsSync(path)) {
    mkdirSync(FOLDER, { recursive: true });
    const partial = join(FOLDER, `partial-${process.pid}`);
    make(partial);
    const outdated = readdirSync(FOLDER).filter((file) => file.startsWith(stem) && !path.endsWith(file));
    for (const file of outdated) rmSync(join(FOLDER, file), { force: true });
    renameSync(partial, path);
  }
  known.set(stem, path);
  return path;
}
