// Reads and writes that finish before they return. Node's own stdout drops the rest of a short write, as on a full disk.
import { readSync, writeSync } from 'node:fs';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;
const CHUNK_BYTES = 1 << 16;

export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** A pipe that another process has made non-blocking answers EAGAIN. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      pause(1);
    }
  }
}

export function writeAll(file: number, content: string | Uint8Array): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length;) done += patiently(() => writeSync(file, bytes, done));
}

/** Returns nothing once there is more than `mostBytes`. */
export function readAll(file: number, mostBytes: number): Buffer | undefined {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  for (let size = 0, count; (count = patiently(() => readSync(file, chunk))) > 0;) {
    if ((size += count) > mostBytes) return undefined;
    chunks.push(Buffer.from(chunk.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}
