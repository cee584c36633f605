import { isAbsolute, join, resolve } from 'node:path';
import { IS_WINDOWS } from './path-rules.js';

/** The working folder when the running call was made. The process, which workers share, may have left it since. */
let callersFolder: string | undefined;

/** Nothing if it has been deleted, which does not matter to absolute paths. */
export function workingFolder(): string | undefined {
  try {
    return callersFolder ?? process.cwd();
  } catch {
    return undefined;
  }
}

/** Runs synchronous work as if `folder` were the working folder. */
export function inFolder<T>(folder: string | undefined, work: () => T): T {
  const outer = callersFolder;
  callersFolder = folder;
  try {
    return work();
  } finally {
    callersFolder = outer;
  }
}

/** What to hand the system for a path. Messages and depfiles keep the caller's spelling. */
export function here(path: string): string {
  if (callersFolder === undefined || path === '' || isAbsolute(path)) return path;
  // Elsewhere `link/..` is not the folder that holds the link.
  return IS_WINDOWS ? resolve(callersFolder, path) : `${callersFolder}/${path}`;
}

/** A path that was written relative to `folder`, as this process must spell it. */
export function locate(folder: string, path: string): string {
  const located = folder === '.' || isAbsolute(path) ? path : join(folder, path);
  // Only a command line or a call can mean stdin or stdout.
  return located === '-' ? './-' : located;
}
