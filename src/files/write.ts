import { closeSync, openSync, realpathSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileError } from '../base/diagnostics.js';
import { withFile } from './system-error.js';

export interface OutputFile {
  readonly path: string;
  readonly content: string | Uint8Array | Iterable<Uint8Array>;
}

export function piecesOf(content: OutputFile['content']): Iterable<string | Uint8Array> {
  return typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
}

export function temporaryName(): string {
  return `.bifpack-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}

function statusOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

/** Where a path really leads, whether or not the file exists yet. */
function targetOf(path: string): string {
  return statusOf(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

/** Refuses outputs that cannot be files, that are one file, or that would destroy an input. */
export function checkOutputs(outputs: readonly string[], inputs: readonly string[]): void {
  const targets = new Set<string>();
  for (const path of outputs) {
    const status = withFile('write', path, () => statusOf(path));
    const isFolder = status?.isDirectory() ?? (path === '' || path.endsWith('/'));
    if (isFolder) throw fileError('cannot-write', path, 'cannot write it: it is a folder');
    if (status && !status.isFile()) continue;
    const isSameFile = (input: string) => {
      const other = withFile('read', input, () => statusOf(input));
      return other?.ino === status?.ino && other?.dev === status?.dev;
    };
    if (status && inputs.some(isSameFile)) throw fileError('output-is-input', path, 'this output is also an input');
    const target = withFile('write', path, () => targetOf(path));
    if (targets.has(target)) throw fileError('output-twice', path, 'two outputs have this path');
    targets.add(target);
  }
}

function writeContent(path: string, flags: string, content: OutputFile['content']): void {
  const file = openSync(path, flags);
  try {
    for (const piece of piecesOf(content)) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}

/** Writes every file under a temporary name, and renames them only once all are whole. */
export function writeOutputs(outputs: readonly OutputFile[]): void {
  const pending: { path: string; temporary: string; target: string }[] = [];
  try {
    for (const { path, content } of outputs) {
      withFile('write', path, () => {
        // A device or a pipe must not be replaced.
        if (statusOf(path)?.isFile() === false) return writeContent(path, 'w', content);
        const target = targetOf(path);
        const temporary = join(dirname(target), temporaryName());
        pending.push({ path, temporary, target });
        writeContent(temporary, 'wx', content);
      });
    }
    for (const { path, temporary, target } of pending) withFile('write', path, () => renameSync(temporary, target));
  } catch (error) {
    for (const { temporary } of pending) rmSync(temporary, { force: true });
    throw error;
  }
}
