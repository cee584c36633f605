import type { Fault } from '../abi/faults.js';
import type { IndexPart } from '../abi/symbols.js';
import type { ByteSource } from '../base/byte-source.js';
import { BifpackError } from '../base/diagnostics.js';
import { refusalOf } from '../formats/bitcode-file.js';
import { bind, type ModuleFacts } from './exports.generated.js';
import { errorOf, OUT_OF_MEMORY } from './fault.js';
import { type AttributeRule, editOperands } from './function-attributes.js';
import { type Handle, Heap, type RawExports } from './heap.js';
import { instantiate, type Memory, type Runtime } from './instance.js';
import { helpersFor, runTasks, warm } from './tasks.js';

export type Source = Handle<'Source'>;

/** The core's functions that `runTasks` can run. They import nothing from the host unless they fail. */
type Task = 'writeBatch' | 'deflatePiece';

export interface ScanOptions {
  readonly stripDebug?: boolean;
  /** Whether `!igc_bif` attachments are hidden. */
  readonly dropsMarks?: boolean;
  readonly isEdited?: boolean;
}

/** What the core asks of a library's file. */
export interface LibraryReader {
  section(id: number): Source;
  page(part: IndexPart, page: number): Uint8Array;
}

const REFUSED_MEMORY = /Out of memory|allocation failed|could not allocate/;
/** The allocator's largest block, in pages. */
const LARGEST_ALLOCATION = 2 ** 14 + 1;
/** Each use leaves a little garbage, and a collection costs as much as all that is loaded. */
const USES_PER_COLLECTION = 16;

/**
 * Fresh pages cost a tenth of a pack, so the next one takes over the memory of the last, unless Node has freed it.
 * A `WeakRef` holds its target until the program next waits, so the target is a list that can be emptied.
 */
let spare: WeakRef<Memory[]> | undefined;

function takeSpareMemory(): Memory | undefined {
  return spare?.deref()?.pop();
}

function leaveSpareMemory(memory: Memory): void {
  const list = spare?.deref() ?? [];
  list[0] = memory;
  spare = new WeakRef(list);
}

/** One instance of the core. Its objects live until `collect`, which frees all that no kept handle reaches. */
export class Core {
  /** The functions of `assembly/exports/`. They take and return plain data, and handles. */
  readonly call: ReturnType<typeof bind>;
  collections = 0;
  /** That of the link that is being prepared. */
  attributeRule: AttributeRule | undefined;
  readonly #runtime: Runtime;
  readonly #files = new Map<number, string>();
  readonly #readers = new Map<number, LibraryReader>();
  #nextFile = 0;
  #uses = 0;
  #isInUse = false;

  constructor({ reusesMemory = false } = {}) {
    const raise = (fault: Fault, first: number, second: number, id: number, block: number, ...spans: bigint[]) => {
      const nameOfFile = (file: number) => this.#files.get(file);
      const [symbol, producer] = spans.map(heap.text);
      throw errorOf({ fault, first, second, nameOfFile, file: nameOfFile(id), block, symbol, producer });
    };
    const readSection = (library: number, section: number) => this.#readers.get(library)?.section(section);
    const readPage = (library: number, part: IndexPart, page: number) =>
      heap.newBytes(this.#readers.get(library)?.page(part, page) ?? '');
    const editAttributes = (operands: number) => heap.newInts(editOperands(this.attributeRule, heap.ints(operands)));
    const imports = {
      fault: { raise },
      library: { readSection },
      'paged-catalog': { readPage },
      changes: { editAttributes },
    };
    this.#runtime = this.#guarded(() => instantiate(imports, reusesMemory ? takeSpareMemory() : undefined))();
    const heap = new Heap(this.#runtime);
    const calls = Object.entries<(...values: never[]) => unknown>(bind(this.#runtime as unknown as RawExports, heap));
    this.call = Object.fromEntries(calls.map(([name, call]) => [name, this.#guarded(call)])) as Core['call'];
  }

  keep<T extends Handle>(handle: T): T {
    this.#runtime.__pin(handle);
    return handle;
  }

  release(handle: Handle): void {
    this.#runtime.__unpin(handle);
  }

  collect(): void {
    this.#runtime.__collect();
    this.collections++;
  }

  /** Runs work whose handles need not outlive it, and now and then collects what earlier work left. */
  use<T>(work: () => T): T {
    if (this.#isInUse) return work();
    if (++this.#uses % USES_PER_COLLECTION === 0) this.collect();
    this.#isInUse = true;
    try {
      return work();
    } finally {
      this.#isInUse = false;
    }
  }

  /** For a core that is about to grow to this size, and then to run tasks. */
  expect(bytes: number): void {
    warm(this.#runtime.memory, bytes);
  }

  wouldSpread(taskCount: number): boolean {
    return helpersFor(this.#runtime.memory, taskCount) > 0;
  }

  /** Yields the bytes that the function gives for each number below `count`, in order, from any number of threads. */
  runTasks<Name extends Task>(name: Name, handle: Parameters<Core['call'][Name]>[0], count: number): Iterable<Buffer> {
    return runTasks(this.#runtime.memory, { name, handle, count }, (task) => this.call[name](handle as never, task));
  }

  /** Nothing that came from this core may be used afterwards, but for copies. */
  giveUpMemory(): void {
    leaveSpareMemory(this.#runtime.memory);
  }

  get memoryBytes(): number {
    return this.#runtime.memory.buffer.byteLength;
  }

  /** Gives a file a number for faults to report. */
  addFile(name: string): number {
    this.#files.set(this.#nextFile, name);
    return this.#nextFile++;
  }

  /** Returns the number under which a library in the core asks for its sections and pages. */
  addLibrary(name: string, reader: LibraryReader): number {
    const id = this.addFile(name);
    this.#readers.set(id, reader);
    return id;
  }

  removeLibrary(id: number): void {
    this.#readers.delete(id);
  }

  /** Scans a bare bit stream. */
  scan(bitcode: ByteSource, { stripDebug = false, dropsMarks = false, isEdited = false }: ScanOptions = {}): Source {
    try {
      return this.call.openSource(bitcode, this.addFile(bitcode.name), stripDebug, dropsMarks, isEdited);
    } catch (error) {
      throw refusalOf(bitcode) ?? error;
    }
  }

  /** Scans a module for the length of one use. */
  withModule<T>(bitcode: ByteSource, work: (source: Source) => T): T {
    const id = this.#nextFile;
    try {
      return this.use(() => work(this.scan(bitcode)));
    } finally {
      this.#files.delete(id);
    }
  }

  factsOf(source: Source): ModuleFacts & { readonly file: string } {
    const facts = this.call.factsOf(source);
    return { ...facts, file: this.#files.get(facts.fileId) ?? '' };
  }

  #guarded<T>(call: (...values: never[]) => T): (...values: never[]) => T {
    return (...values) => {
      try {
        return call(...values);
      } catch (error) {
        throw this.#explain(error as Error);
      }
    };
  }

  #explain(error: Error): Error {
    if (error instanceof RangeError && REFUSED_MEMORY.test(error.message)) {
      const hint = 'under `ulimit -v`, run Node with --disable-wasm-trap-handler';
      return new BifpackError('out-of-memory', `out of memory: the system gives no more (${hint})`);
    }
    if (!(error instanceof WebAssembly.RuntimeError)) return error;
    if (error.message === 'unreachable' && this.#isFull()) return new BifpackError('out-of-memory', OUT_OF_MEMORY);
    const bug = new BifpackError('internal', `this is a bug in bifpack: its core stopped with "${error.message}"`);
    return Object.assign(bug, { cause: error });
  }

  /** The allocator has no way but a trap to say that it failed, so ask for memory again. Untouched pages cost nothing. */
  #isFull(): boolean {
    try {
      return this.#runtime.memory.grow(LARGEST_ALLOCATION) < 0;
    } catch {
      return true;
    }
  }
}
