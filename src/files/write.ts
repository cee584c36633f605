import {
  type BigIntStats,
  closeSync,
  fstatSync,
  openSync,
  readlinkSync,
  lstatSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileError } from '../base/diagnostics.js';
import { here } from './locate.js';
import { isDiscarded } from './path-rules.js';
import { type Replacement, replaceTogether, temporaryName } from './replace.js';
import { pause, STDOUT, writeAll } from './streams.js';
import { withFile } from './system-error.js';

export interface OutputFile {
  readonly path: string;
  /** Pieces may be asked for more than once. */
  readonly content: string | Uint8Array | Iterable<Uint8Array>;
  /** Whether the file has this content already, and can keep its date. */
  readonly isCurrent?: () => boolean;
  /** Learns the `versionOf` the file with this content. */
  readonly onVersion?: (version: string) => void;
}

/** Runs a write so that nothing which can be caught stops it halfway. */
export type Uninterrupted = (write: () => void) => void;

const MOST_ATTEMPTS = 10;

export function piecesOf(content: OutputFile['content']): Iterable<string | Uint8Array> {
  return typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
}

export function statusOf(path: string): BigIntStats | undefined {
  return path === '-'
    ? fstatSync(STDOUT, { bigint: true })
    : statSync(here(path), { bigint: true, throwIfNoEntry: false });
}

export function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

export function isStdout(path: string): boolean {
  const [status, stdout] = [statusOf(path), statusOf('-')];
  return path !== '/dev/null' && !!status && !!stdout && identityOf(status) === identityOf(stdout);
}

/** Where a path really leads, whether or not the file exists yet. */
export function targetOf(given: string): string {
  const path = here(given);
  if (statusOf(path)) return realpathSync.native(path);
  const folder = realpathSync.native(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

function writeContent(path: string, flags: string, { content }: OutputFile): void {
  const file = openSync(path, flags);
  try {
    for (const piece of piecesOf(content)) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}

/** What a rename keeps, and no other run's file has. */
export function versionOf(path: string): string {
  const status = statusOf(path);
  return status ? `${identityOf(status)}:${status.size}:${status.mtimeNs}` : '';
}

/** Writes every file under a temporary name, and renames them only once all are whole. Returns their versions. */
function replaceFiles(outputs: readonly OutputFile[]): string[] {
  const pending: Replacement[] = [];
  const prepare = (output: OutputFile) => {
    const { path, isCurrent } = output;
    const found = isCurrent && versionOf(path);
    if (found && isCurrent()) return found;
    const target = targetOf(path);
    const temporary = join(dirname(target), temporaryName());
    pending.push({ path, temporary, target });
    writeContent(temporary, 'wx', output);
    return versionOf(temporary);
  };
  try {
    const versions = outputs.map((output) => withFile('write', output.path, () => prepare(output)));
    replaceTogether(pending);
    outputs.forEach(({ onVersion }, at) => onVersion?.(versions[at]));
    return versions;
  } catch (error) {
    for (const { temporary } of pending) rmSync(temporary, { force: true });
    throw error;
  }
}

/**
 * Replaces the outputs together. Two runs at once need no lock, which a kill would leave behind: whichever renames last
 * sees that only some of the files are its own, and writes them again.
 */
export function writeOutputs(outputs: readonly OutputFile[], uninterrupted: Uninterrupted): void {
  const files = outputs.filter((output) =>
    withFile('write', output.path, () => {
      const { path } = output;
      if (isDiscarded(path)) return false;
      if (isStdout(path)) for (const piece of piecesOf(output.content)) writeAll(STDOUT, piece);
      // A device or a pipe must not be replaced, and may block for as long as it likes.
      else if (statusOf(path)?.isFile() === false) writeContent(here(path), 'w', output);
      else return true;
      return false;
    }),
  );
  if (files.length === 0) return;
  uninterrupted(() => {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const own = replaceFiles(files).filter((version, at) => version === versionOf(files[at].path));
      if (own.length === 0 || own.length === files.length) return;
      pause(Math.random() * 2 ** attempt);
    }
    throw fileError('cannot-write', files[0].path, 'cannot write it: other runs keep replacing the same outputs');
  });
}
