import { isAbsolute, join } from 'node:path';

/** A path that was written relative to `folder`, as this process must spell it. */
export function locate(folder: string, path: string): string {
  const located = folder === '.' || isAbsolute(path) ? path : join(folder, path);
  // Only a command line or a call can mean stdin or stdout.
  return located === '-' ? './-' : located;
}
