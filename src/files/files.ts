import { type BigIntStats, closeSync, existsSync, fstatSync, openSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { Limit } from '../abi/limits.js';
import { type ByteSource, read, sourceOfBytes } from '../base/byte-source.js';
import { BifpackError, type Diagnostic, fileError, usageError } from '../base/diagnostics.js';
import { textOf } from '../base/text.js';
import { skippedIn } from '../formats/archive.js';
import { formatOf, isCompilersWork } from '../formats/bitcode-file.js';
import { type Input, isInput, plainInput, type ReadOptions } from './input.js';
import { assemble, isTextualName } from './llvm-tools.js';
import { here, locate } from './locate.js';
import { sourceOfFile, sourceOfPath, sourceOfStream } from './read.js';
import { checkNoDevice, foldedCase, isDiscarded } from './path-rules.js';
import { holdSignals } from './signals.js';
import { STDIN } from './streams.js';
import { withFile } from './system-error.js';
import {
  identityOf,
  isStdout,
  type OutputFile,
  statusOf,
  targetOf,
  type Uninterrupted,
  writeOutputs,
} from './write.js';

export type { Input, ReadOptions } from './input.js';
/** @internal */
export { isInput } from './input.js';

/** Smaller files are read at once, so that a library of thousands of modules needs few descriptors. */
const BYTES_WORTH_A_DESCRIPTOR = 1 << 18;
/** macOS gives a process 256, and each of its workers may be running a job. */
const MOST_DESCRIPTORS = 8;

const withSignalsHeld: Uninterrupted = (write) => {
  const release = holdSignals();
  try {
    write();
  } finally {
    release();
  }
};

/**
 * Every read and write of one job. No file can be both, by any path, so no job need list what it reads.
 * @internal
 */
export class Files {
  /** The paths that were read, in order. */
  readonly inputs = new Set<string>();
  /** What was left out of the inputs. A job whose result has warnings takes these into them. */
  readonly notes: Diagnostic[] = [];
  /** Whether an output goes to stdout, which can then carry nothing else. */
  takesStdout = false;
  /** Is shown each input as it was given, before anything is made of it. */
  onRead: ((source: ByteSource) => void) | undefined;
  #hasReadStdin = false;
  /** By the identity of a file that exists, and by where a path leads. */
  readonly #outputs = new Map<string, string>();
  readonly #identities = new Set<string>();
  readonly #listedAt = new Map<string, string>();
  readonly #descriptors: number[] = [];

  constructor(
    private readonly uninterrupted = withSignalsHeld,
    /** What needs stdout for itself, such as `--json`. */
    private readonly stdoutUser?: string,
  ) {}

  /** Refuses an output that cannot be a file, that is named twice, or that is text and would replace a compiler's work. */
  willWrite(path: string, kind: 'binary' | 'text'): void {
    if (isDiscarded(path)) return;
    checkNoDevice(path);
    const status = withFile('write', path, () => statusOf(path));
    if (status?.isFile() && this.#outputs.has(identityOf(status)))
      throw fileError('output-twice', path, 'two outputs have this path');
    if (status?.isFile()) this.#outputs.set(identityOf(status), path);
    if (status && this.#identities.has(identityOf(status))) this.#checkInput(status);
    if (isStdout(path)) {
      const other = this.takesStdout ? 'another output' : this.stdoutUser;
      if (other) throw usageError(`"${path}" is stdout, which ${other} needs too`);
      this.takesStdout = true;
      return;
    }
    const isFolder = status?.isDirectory() ?? (path === '' || path.endsWith('/') || path.endsWith(sep));
    if (isFolder) throw fileError('cannot-write', path, 'cannot write it: it is a folder');
    if (status && !status.isFile()) return;
    const target = withFile('write', path, () => targetOf(path));
    const twin = this.#outputs.get(foldedCase(target));
    if (twin !== undefined) {
      const isSame = targetOf(twin) === target;
      const cause = isSame ? 'two outputs have this path' : `on some systems this output is the same file as ${twin}`;
      throw fileError('output-twice', path, cause);
    }
    this.#outputs.set(foldedCase(target), path);
    if (kind === 'text' && status && status.size > 0) this.#protect(path);
  }

  write(outputs: readonly OutputFile[]): void {
    writeOutputs(outputs, this.uninterrupted);
  }

  /** A module, an archive or a package. Textual IR is assembled. */
  open(input: Input, fallbackName: string, { llvmAs }: ReadOptions = {}): ByteSource {
    const source = this.bytes(input, fallbackName, Limit.PipedBytes);
    this.notes.push(...skippedIn(source));
    const mayBeText = source.size > 0 && (isTextualName(source.name) || input === '-');
    if (!mayBeText || formatOf(source) !== 'text') return source;
    if (llvmAs && basename(llvmAs) !== llvmAs) this.#checkInput(withFile('read', llvmAs, () => statusOf(llvmAs)));
    return assemble(source, llvmAs);
  }

  bytes(given: Input, fallbackName: string, mostPiped: number = Limit.TextBytes): ByteSource {
    const source = this.#sourceOf(given, fallbackName, mostPiped);
    this.onRead?.(source);
    return source;
  }

  text(input: Input, fallbackName: string): { name: string; text: string } {
    const source = this.bytes(input, fallbackName);
    return { name: source.name, text: textOf(source) };
  }

  /** Opens an option that may be a file of settings, or the settings themselves. */
  settings(given: unknown, fallbackName: string): unknown {
    return isInput(given) ? this.bytes(given, fallbackName) : given;
  }

  /** Counts a file that Node reads for the job, such as a strategy's module. */
  count(path: string): void {
    this.#checkInput(withFile('read', path, () => statusOf(path)));
    this.inputs.add(path);
  }

  /**
   * Replaces each `@list` with the paths in that file: one to a line, or apart by spaces as in a response file.
   * @param folder what those paths are relative to
   */
  expand(paths: readonly string[], folder = '.'): string[] {
    const wordsOf = (line: string) =>
      Array.from(line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), (word) => word[1] ?? word[2] ?? word[0]);
    return paths.flatMap((path) => {
      if (!path.startsWith('@')) return [path];
      const { name, text } = this.text(path.slice(1), 'list');
      const listed = text.split(/\r\n?|\n/).flatMap((raw, at) => {
        const line = raw.trim();
        const words =
          line && existsSync(here(locate(folder, line))) ? [line] : line.startsWith('#') ? [] : wordsOf(line);
        const entries = words.map((word) => locate(folder, word));
        for (const entry of entries) this.#listedAt.set(entry, `${name}: line ${at + 1}`);
        return entries;
      });
      if (listed.length === 0) throw fileError('empty-list', name, 'the list names no file');
      return listed;
    });
  }

  withNotes<Result extends { readonly warnings: readonly Diagnostic[] }>(result: Result): Result {
    return { ...result, warnings: [...this.notes.splice(0), ...result.warnings] };
  }

  /** Nothing that was opened can be read afterwards. */
  close(): void {
    for (const file of this.#descriptors.splice(0)) closeSync(file);
  }

  #sourceOf(given: Input, fallbackName: string, mostPiped: number): ByteSource {
    const input = plainInput(given);
    if (typeof input === 'string') return this.#naming(input, () => this.#openPath(input, mostPiped));
    if (input instanceof Uint8Array) return sourceOfBytes(fallbackName, input);
    const { name = fallbackName, bytes: inner } = (input ?? {}) as { name?: unknown; bytes?: unknown };
    const bytes = plainInput(inner);
    if (bytes instanceof Uint8Array && typeof name === 'string') return sourceOfBytes(name, bytes);
    throw fileError(
      'usage',
      fallbackName,
      'an input must be a path, a URL, a Uint8Array, an ArrayBuffer, a Module or { name, bytes }',
    );
  }

  /** An error about a path that came from a list says where in the list it stands. */
  #naming<T>(path: string, work: () => T): T {
    try {
      return withFile('read', path, work);
    } catch (error) {
      const place = this.#listedAt.get(path);
      if (!place || !(error instanceof BifpackError)) throw error;
      throw new BifpackError(error.code, `${place}: ${error.message}`, error);
    }
  }

  #openPath(path: string, mostPiped: number): ByteSource {
    if (path === '-') {
      if (this.#hasReadStdin) throw usageError('"-" is stdin, which only one input can be');
      this.#hasReadStdin = true;
      this.#checkInput(fstatSync(STDIN, { bigint: true }));
      return sourceOfStream('<stdin>', STDIN, mostPiped);
    }
    const file = openSync(here(path), 'r');
    this.#descriptors.push(file);
    const status = fstatSync(file, { bigint: true });
    this.#checkInput(status);
    this.inputs.add(path);
    const source = status.isFile() ? sourceOfFile(path, file, status) : sourceOfStream(path, file, mostPiped);
    const isLarge = status.isFile() && source.size >= BYTES_WORTH_A_DESCRIPTOR;
    if (isLarge && this.#descriptors.length <= MOST_DESCRIPTORS) return source;
    const detached = isLarge
      ? sourceOfPath(path, status)
      : status.isFile()
        ? sourceOfBytes(path, read(source))
        : source;
    closeSync(file);
    this.#descriptors.pop();
    return detached;
  }

  #checkInput(status: BigIntStats | undefined): void {
    if (!status) return;
    this.#identities.add(identityOf(status));
    const output = this.#outputs.get(identityOf(status));
    if (output !== undefined) throw fileError('output-is-input', output, 'this output is also an input');
  }

  /** A shell glob after an option such as `--csv` makes the first library an output, and no input. */
  #protect(path: string): void {
    const format = withFiles((files) => formatOf(files.bytes(path, path)));
    if (!isCompilersWork(format) && !isTextualName(path)) return;
    const held = format === 'text' ? 'textual IR' : format;
    throw fileError(
      'output-is-input',
      path,
      `this output is ${held}, so perhaps also an input; a text output replaces no such file`,
    );
  }
}

/** Runs a job, and closes what it opened. @internal */
export function withFiles<T>(job: (files: Files) => T, uninterrupted?: Uninterrupted): T {
  const files = new Files(uninterrupted);
  try {
    return job(files);
  } finally {
    files.close();
  }
}
