// Renames several files into place, so that all are replaced or none is.
import { copyFileSync, existsSync, linkSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { IS_WINDOWS } from './path-rules.js';
import { pause } from './streams.js';
import { withFile } from './system-error.js';

export interface Replacement {
  /** As the user gave it. */
  readonly path: string;
  readonly temporary: string;
  readonly target: string;
}

/** Windows cannot replace a file that is open, and a virus scanner or an indexer opens each new one for a moment. */
const PAUSES = IS_WINDOWS ? [10, 20, 50, 100, 200, 300, 400] : [];
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];

export function temporaryName(): string {
  return `.bifpack-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}

function rename(from: string, to: string, pauses = PAUSES): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (pauses.length === 0 || !IN_USE.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    pause(pauses[0]);
    rename(from, to, pauses.slice(1));
  }
}

/** A link leaves the file in its place meanwhile, and keeps its date. Some file systems have none. */
function keep(target: string, kept: string): void {
  try {
    linkSync(target, kept);
  } catch {
    copyFileSync(target, kept);
  }
}

export function replaceTogether(replacements: readonly Replacement[]): void {
  // Nothing can fail after the last.
  const kept = replacements
    .slice(0, -1)
    .map(({ target }) => (existsSync(target) ? join(dirname(target), temporaryName()) : undefined));
  const undo = (at: number) => (kept[at] ? rename(kept[at], replacements[at].target) : rmSync(replacements[at].target));
  let done = 0;
  try {
    kept.forEach(
      (copy, at) => copy && withFile('write', replacements[at].path, () => keep(replacements[at].target, copy)),
    );
    for (const { path, temporary, target } of replacements) {
      withFile('write', path, () => rename(temporary, target));
      done++;
    }
  } catch (error) {
    while (done-- > 0) withFile('write', replacements[done].path, () => undo(done));
    removeAll(kept);
    throw error;
  }
  removeAll(kept);
}

function removeAll(paths: readonly (string | undefined)[]): void {
  for (const path of paths) if (path) rmSync(path, { force: true });
}
