// The forms in which a user can give a file.
import { fileURLToPath } from 'node:url';
import { AS_FILE } from '../base/byte-source.js';
import { usageError } from '../base/diagnostics.js';
import type { Module } from '../ir/module.js';

/**
 * A file's path or `file:` URL, its bytes, its bytes and a name for messages, or a module of the IR API as it is now.
 * A name that ends in `.ll` means textual IR.
 */
export type Input =
  | string
  | URL
  | Uint8Array
  | ArrayBuffer
  | Module
  | { readonly name: string; readonly bytes: Uint8Array | ArrayBuffer };

/** What every function that reads modules takes. */
export interface ReadOptions {
  /** The program that assembles `.ll` inputs. Default: `llvm-as` on `PATH`. */
  readonly llvmAs?: string;
}

const isBuffer = (value: unknown) => value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;

/** @internal */
export function isInput(value: unknown): value is Input {
  if (typeof value === 'string' || value instanceof Uint8Array || value instanceof URL || isBuffer(value)) return true;
  return Object.hasOwn(Object(value), 'bytes') || AS_FILE in Object(value);
}

/** @internal A URL as a path, a buffer as a `Uint8Array`, a module as `{ name, bytes }`, and anything else as it is. */
export function plainInput(value: unknown): unknown {
  if (isBuffer(value)) return new Uint8Array(value);
  if (!(value instanceof URL)) return (value as Partial<Module> | undefined)?.[AS_FILE]?.() ?? value;
  if (value.protocol !== 'file:')
    throw usageError(`${value.href}: only a file: URL can be read; fetch it, and give its bytes`);
  return fileURLToPath(value);
}
