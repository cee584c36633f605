// The last release, as a peer. It is built from git once, unless BIFPACK_RELEASE names a checkout that is built already.
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { TOOLS } from '../test/support/llvm.js';
import { repository, run, scratch } from './support.js';

const COMMIT = 'b1d4078';

function builtRelease() {
  if (process.env.BIFPACK_RELEASE) return process.env.BIFPACK_RELEASE;
  const folder = join(TOOLS, `bifpack-${COMMIT}`);
  if (existsSync(folder)) return folder;
  console.error(`building ${COMMIT} in ${folder}`);
  mkdirSync(TOOLS, { recursive: true });
  const cwd = mkdtempSync(`${folder}-`);
  run(['git', 'archive', '--output', scratch('release.tar'), COMMIT], { cwd: repository('') });
  run(['tar', '-xf', scratch('release.tar')], { cwd });
  run([process.execPath, 'scripts/setup.js'], { cwd });
  renameSync(cwd, folder);
  return folder;
}

/** The words that start the release's counterpart of a command of ours. */
export function inRelease(words) {
  return words.map((word) =>
    word.startsWith(repository('dist/')) ? join(builtRelease(), word.slice(repository('').length)) : word,
  );
}
