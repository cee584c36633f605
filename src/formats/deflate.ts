// Inflates raw deflate against a preset dictionary, and has the checksum that goes with it. The core deflates.
import { crc32, inflateRawSync } from 'node:zlib';
import { Limit } from '../abi/limits.js';
import { step } from '../base/steps.js';

export { crc32 };

/** Deflate looks no further back. */
export const WINDOW_BYTES = 1 << 15;
/** No deflate stream grows by more. */
export const GREATEST_GROWTH = 1032;
const [SMALLEST_CHUNK, LARGEST_CHUNK] = [64, 1 << 24];

function mayInflateTo(storedSize: number, size: number): boolean {
  return size > 0 && size <= Math.min(storedSize * GREATEST_GROWTH, Limit.ModuleBytes);
}

/** Returns nothing unless the stream is sound and gives exactly `size` bytes. */
export function inflate(stream: Uint8Array, size: number, dictionary: Uint8Array): Buffer | undefined {
  if (!mayInflateTo(stream.length, size)) return undefined;
  // One byte to spare, or Node takes a second chunk to learn that the stream has ended.
  const chunkSize = Math.min(Math.max(size + 1, SMALLEST_CHUNK), LARGEST_CHUNK);
  try {
    const bytes = step(() => inflateRawSync(stream, { dictionary, chunkSize, maxOutputLength: size }));
    return bytes.length === size ? bytes : undefined;
  } catch (error) {
    if (/^(Z_(DATA|BUF)_ERROR|ERR_BUFFER_TOO_LARGE)$/.test((error as NodeJS.ErrnoException).code ?? ''))
      return undefined;
    throw error;
  }
}
