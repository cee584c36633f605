const BYTES_AHEAD = 1 << 18;

/** Named bytes that can be read in parts, so that a large file goes into the core without a copy on the way. */
export interface ByteSource {
  /** What messages call it. */
  readonly name: string;
  readonly size: number;
  /** Fills all of `target`. */
  readInto(target: Uint8Array, offset: number): void;
}

export function sourceOfBytes(name: string, bytes: Uint8Array): ByteSource {
  return {
    name,
    size: bytes.length,
    readInto: (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
  };
}

export function slice(source: ByteSource, start: number, size: number, name = source.name): ByteSource {
  return { name, size, readInto: (target, offset) => source.readInto(target, start + offset) };
}

/** For many small reads in order, each of which would be a call to the system. */
export function readingAhead(source: ByteSource): ByteSource {
  let [start, ahead]: [number, Uint8Array] = [0, new Uint8Array()];
  const readInto = (target: Uint8Array, offset: number) => {
    if (target.length > BYTES_AHEAD) return source.readInto(target, offset);
    const isMissing = offset < start || offset + target.length > start + ahead.length;
    if (isMissing) [start, ahead] = [offset, read(source, offset, BYTES_AHEAD)];
    target.set(ahead.subarray(offset - start, offset - start + target.length));
  };
  return { ...source, readInto };
}

/** Fewer bytes than asked for where the source ends. */
export function read(source: ByteSource, offset = 0, size = source.size): Buffer {
  const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(size, source.size - offset)));
  source.readInto(bytes, offset);
  return bytes;
}

/** @internal The method of an object that can stand for a file. It returns `{ name, bytes }`. */
export const AS_FILE = Symbol('as file');
