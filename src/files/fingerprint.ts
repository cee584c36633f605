import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { here } from './locate.js';
import { type OutputFile, piecesOf } from './write.js';

/** What is remembered of a file. An equal stamp saves reading it; otherwise the digest decides. */
export interface Fingerprint {
  readonly stamp: string | null;
  readonly digest: string | null;
}

const CHUNK_BYTES = 1 << 20;
/** On the coarsest file systems, two changes this close can get the same times. */
const CLOCK_STEP_MS = 2000;

const newHash = () => process.getBuiltinModule('node:crypto').createHash('sha256');

/** Null for what is missing or is not a plain file, which the cache therefore never trusts. */
function statusOf(path: string) {
  try {
    const status = statSync(here(path), { bigint: true });
    return status.isFile() ? status : null;
  } catch {
    return null;
  }
}

export function sizeOf(path: string): number {
  return Number(statusOf(path)?.size ?? 0);
}

/** No program can set the change time, so a file that was edited and given its old date does not pass. */
export function stampOf(path: string): string | null {
  const status = statusOf(path);
  return status && [status.ino, status.size, status.mtimeNs, status.ctimeNs].join(':');
}

/** Whether a further change is sure to change the stamp. */
export function isSettled(path: string): boolean {
  return Date.now() - Number(statusOf(path)?.ctimeMs) > CLOCK_STEP_MS;
}

export function digestOfContent(content: OutputFile['content']): string {
  const hash = newHash();
  for (const piece of piecesOf(content)) hash.update(piece);
  return hash.digest('hex');
}

export function digestOfFile(path: string): string | null {
  if (!statusOf(path)) return null;
  let file: number | undefined;
  try {
    file = openSync(here(path), 'r');
    const [hash, chunk] = [newHash(), Buffer.allocUnsafe(CHUNK_BYTES)];
    for (let count; (count = readSync(file, chunk)) > 0;) hash.update(chunk.subarray(0, count));
    return hash.digest('hex');
  } catch {
    return null;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Reads the file only if its stamp is not that of `known`. */
export function fingerprintOf(path: string, known?: Fingerprint): Fingerprint {
  const stamp = stampOf(path);
  return stamp !== null && stamp === known?.stamp ? known : { stamp, digest: digestOfFile(path) };
}
