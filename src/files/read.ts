import { type BigIntStats, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Limit } from '../abi/limits.js';
import { type ByteSource, sourceOfBytes } from '../base/byte-source.js';
import { fileError } from '../base/diagnostics.js';
import { overLimit } from '../base/sizes.js';
import { here } from './locate.js';
import { readAll } from './streams.js';
import { withFile } from './system-error.js';
import { identityOf } from './write.js';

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

/** The same for a file whose descriptor cannot be kept. It is opened for each read, and must still be the same file. */
export function sourceOfPath(name: string, status: BigIntStats): ByteSource {
  const path = resolve(here(name));
  const readInto = (target: Uint8Array, offset: number) => {
    const file = openSync(path, 'r');
    try {
      if (identityOf(fstatSync(file, { bigint: true })) !== identityOf(status))
        throw fileError('changed', name, 'the file was replaced while it was being read');
      sourceOfFile(name, file, status).readInto(target, offset);
    } finally {
      closeSync(file);
    }
  };
  return { name, size: Number(status.size), readInto: (...range) => withFile('read', name, () => readInto(...range)) };
}

/** A pipe can be read only once, and only in order. */
export function sourceOfStream(name: string, file: number, mostBytes: Limit): ByteSource {
  const bytes = readAll(file, mostBytes);
  if (!bytes) throw fileError('over-limit', name, overLimit(mostBytes));
  return sourceOfBytes(name, bytes);
}
