import { isUtf8 } from 'node:buffer';
import { Limit } from '../abi/limits.js';
import { type ByteSource, read } from './byte-source.js';
import { fileError } from './diagnostics.js';
import { overLimit } from './sizes.js';

/** The one way that a file becomes text. A byte-order mark is dropped. */
export function textOf(file: ByteSource): string {
  if (file.size > Limit.TextBytes) throw fileError('over-limit', file.name, overLimit(Limit.TextBytes));
  const bytes = read(file);
  // UTF-16 without a mark is valid UTF-8, but full of zeros.
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  throw fileError('not-utf-8', file.name, 'this is not UTF-8 text; if it is text, save it in that encoding');
}
