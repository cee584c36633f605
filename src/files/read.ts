import { type BigIntStats, fstatSync, readSync } from 'node:fs';
import type { Limit } from '../abi/limits.js';
import { type ByteSource, sourceOfBytes } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { overLimit } from '../base/sizes.js';
import { readAll } from './streams.js';
import { withFile } from './system-error.js';

/** The file behind an open descriptor. If another takes its path meanwhile, this one is still read. */
export function sourceOfFile(name: string, file: number, status: BigIntStats): ByteSource {
  const changed = () => fileError('changed', name, 'the file was written to while it was being read');
  const readInto = (target: Uint8Array, offset: number) => {
    for (let done = 0, count; done < target.length; done += count) {
      count = readSync(file, target, done, Math.min(target.length - done, 2 ** 30), offset + done);
      if (count === 0) throw changed();
    }
    if (fstatSync(file, { bigint: true }).mtimeNs !== status.mtimeNs) throw changed();
  };
  return { name, size: Number(status.size), readInto: (...range) => withFile('read', name, () => readInto(...range)) };
}

/** A pipe can be read only once, and only in order. */
export function sourceOfStream(name: string, file: number, mostBytes: Limit): ByteSource {
  const bytes = readAll(file, mostBytes);
  if (!bytes) throw fileError('over-limit', name, overLimit(mostBytes));
  return sourceOfBytes(name, bytes);
}
