import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { fileError } from '../base/diagnostics.js';
import { type ByteSource, read, sourceOfBytes } from '../base/byte-source.js';
import { formatOf } from '../formats/bitcode-file.js';
import { locate } from './locate.js';
import { withFile } from './system-error.js';

/** A file's path, its bytes, or its bytes and a name for messages. A name that ends in `.ll` means textual IR. */
export type Input = string | Uint8Array | { readonly name: string; readonly bytes: Uint8Array };

/** What every function that reads modules takes. */
export interface ReadOptions {
  /** The program that assembles `.ll` inputs. Default: `llvm-as` on `PATH`. */
  readonly llvmAs?: string;
}

function readRange(path: string, target: Uint8Array, offset: number): void {
  const file = openSync(path, 'r');
  try {
    for (let done = 0, count; done < target.length; done += count) {
      count = readSync(file, target, done, target.length - done, offset + done);
      if (count === 0) throw fileError('truncated', path, 'the file shrank while it was being read');
    }
  } finally {
    closeSync(file);
  }
}

function sourceOfPath(path: string): ByteSource {
  return withFile('read', path, () => {
    const status = statSync(path);
    // A pipe can be read only once, and only in order.
    if (!status.isFile()) return sourceOfBytes(path, readFileSync(path));
    const readInto = (target: Uint8Array, offset: number) =>
      withFile('read', path, () => readRange(path, target, offset));
    return { name: path, size: status.size, readInto };
  });
}

function assemble(text: ByteSource, program: string): ByteSource {
  // Loaded here, since it would add to the start-up of every other run.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const run = spawnSync(program, ['-', '-o', '-'], { input: read(text), maxBuffer: Infinity });
  if (run.status === null) {
    const cause = `textual IR needs LLVM's assembler, and "${program}" did not run; put llvm-as on PATH or name it with --llvm-as`;
    throw fileError('no-assembler', text.name, cause);
  }
  if (run.status === 0) return sourceOfBytes(text.name, run.stdout);
  const complaint = run.stderr
    .toString()
    .split('\n', 1)[0]
    .replace(/^.*<stdin>:/, 'line ');
  throw fileError('bad-assembly', text.name, `${program} refuses it: ${complaint}`);
}

/** @internal */
export function openBytes(input: Input, fallbackName: string): ByteSource {
  if (typeof input === 'string') return sourceOfPath(input);
  if (input instanceof Uint8Array) return sourceOfBytes(fallbackName, input);
  if (!(input?.bytes instanceof Uint8Array)) {
    throw fileError('usage', fallbackName, 'an input must be a path, a Uint8Array or { name, bytes }');
  }
  return sourceOfBytes(input.name, input.bytes);
}

/** @internal */
export function openInput(input: Input, fallbackName: string, { llvmAs = 'llvm-as' }: ReadOptions = {}): ByteSource {
  const source = openBytes(input, fallbackName);
  return /\.ll$/i.test(source.name) && source.size > 0 && formatOf(source) === 'text'
    ? assemble(source, llvmAs)
    : source;
}

/** @internal */
export function isInput(value: unknown): value is Input {
  return typeof value === 'string' || value instanceof Uint8Array || Object.hasOwn(Object(value), 'bytes');
}

/** @internal Opens an option that may be a file of settings, or the settings themselves. */
export function settingsFile(given: unknown, fallbackName: string): unknown {
  return isInput(given) ? openBytes(given, fallbackName) : given;
}

/** @internal */
export function nameOfInput(input: Input, fallbackName: string): string {
  return typeof input === 'string' ? input : input instanceof Uint8Array ? fallbackName : input.name;
}

/** @internal */
export function readText(input: Input, fallbackName = 'text'): string {
  return new TextDecoder().decode(read(openBytes(input, fallbackName)));
}

/**
 * Replaces each `@list` with the paths in that file: one to a line, or apart by spaces as in a response file.
 * @param folder what those paths are relative to
 * @internal
 */
export function expandLists(paths: readonly string[], folder = '.'): string[] {
  const wordsOf = (line: string) =>
    Array.from(line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), (word) => word[1] ?? word[2] ?? word[0]);
  return paths.flatMap((path) => {
    if (!path.startsWith('@')) return [path];
    const lines = readText(path.slice(1))
      .split(/[\r\n]+/)
      .map((line) => line.trim());
    const listed = lines.flatMap((line) =>
      existsSync(locate(folder, line)) ? [line] : line.startsWith('#') ? [] : wordsOf(line),
    );
    if (listed.length === 0) throw fileError('empty-list', path.slice(1), 'the list names no file');
    return listed.map((entry) => locate(folder, entry));
  });
}
