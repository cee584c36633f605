import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SectionStore } from '../pack/write-package.js';
import { temporaryName } from './replace.js';
import { withFile } from './system-error.js';

const MEMORY_BYTES = 32 << 20;
const CHUNK_BYTES = 1 << 20;

/** Holds a large package's sections in a nameless file, since a package is written only once all of it is known. */
export class Spool implements SectionStore {
  #held: Uint8Array[] = [];
  #size = 0;
  #file: number | undefined;

  constructor(private readonly memoryBytes = MEMORY_BYTES) {}

  clear(): void {
    this.#held = [];
    this.#size = 0;
    this.close();
  }

  add(bytes: Uint8Array): void {
    this.#size += bytes.length;
    if (this.#size <= this.memoryBytes) this.#held.push(bytes);
    else withFile('write', tmpdir(), () => writeFileSync((this.#file ??= openNameless()), bytes));
  }

  /** Each piece lasts until the next is asked for. */
  *[Symbol.iterator](): Iterator<Uint8Array> {
    yield* this.#held;
    if (this.#file === undefined) return;
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let at = 0, count; (count = readSync(this.#file, chunk, 0, CHUNK_BYTES, at)) > 0; at += count) {
      yield chunk.subarray(0, count);
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

function openNameless(): number {
  const path = join(tmpdir(), temporaryName());
  const file = openSync(path, 'ax+');
  rmSync(path);
  return file;
}
