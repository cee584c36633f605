// Where systems disagree about what a path means.
import { basename } from 'node:path';
import { fileError } from '../base/diagnostics.js';

export const IS_WINDOWS = process.platform === 'win32';

/** Equal for paths that are one file on Windows or macOS. */
export function foldedCase(path: string): string {
  return path.normalize().toLowerCase();
}

/** Node hands Windows its paths in a form in which `NUL` is a file like any other, and one that no shell can remove. */
export function isDiscarded(path: string): boolean {
  return IS_WINDOWS && /^nul:?$/i.test(basename(path));
}

export function checkNoDevice(path: string): void {
  if (IS_WINDOWS && /^(con|prn|aux|com\d|lpt\d):?$/i.test(basename(path)))
    throw fileError('cannot-write', path, 'cannot write it: Windows keeps this name for a device');
}
