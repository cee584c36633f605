// The native core: the WASM, translated to C and built from native/core/.
import { fileURLToPath } from 'node:url';
import { BUILD_ID } from '../built.js';

/** By module and name, as WASM takes them. */
export type Imports = Readonly<Record<string, Readonly<Record<string, (...values: never[]) => unknown>>>>;

/** What the addon exports, beside the core's own functions. */
interface Addon {
  /** Gives this object an instance, unless the system refuses the addresses. */
  reserve(): boolean;
  /** Starts the instance afresh, in the memory that it has. */
  instantiate(): void;
  grow(pages: number): number;
  /** With at least one helper. */
  startTasks(task: string, handle: number, taskCount: number, helperCount: number): void;
  /** In the order of the tasks. Nothing means that the task failed. */
  takeResult(): Buffer | undefined;
  warm(bytes: number): void;
  /** Those of the tasks, and the one that warms. */
  stopThreads(): void;
}

/** V8's words, in the order of `wasm_rt_trap_t`. */
const TRAPS = [
  'memory access out of bounds',
  'divide result unrepresentable',
  'divide by zero',
  'float unrepresentable in integer range',
  'unreachable',
  'null function or function signature mismatch',
];

/** The half of a native core that the addon calls. It is its own memory. */
class Host {
  imports: Imports = {};
  buffer!: ArrayBuffer;
  readonly memory = this;

  show(buffer: ArrayBuffer): void {
    // The memory is unmapped once this object is collected, so every view must keep it alive.
    this.buffer = Object.assign(buffer, { owner: this });
  }

  trap(code: number): never {
    if (code > TRAPS.length) throw new RangeError('Maximum call stack size exceeded');
    throw new WebAssembly.RuntimeError(TRAPS[code - 1]);
  }
}

export type NativeCore = Host & Addon;

function load(): Error | undefined {
  // A bundle of someone else's may lie anywhere, and must not run what it finds beside it.
  const folder = /^file:.*\/dist\/(?=[^/]+\/[^/]*$)/.exec(import.meta.url)?.[0];
  if (!folder) return new Error('a bundle has none');
  const name = `core-${process.platform}-${process.arch}-${BUILD_ID.slice(0, 8)}.node`;
  try {
    process.dlopen({ exports: Host.prototype }, fileURLToPath(folder + name));
  } catch (error) {
    return error as Error;
  }
}

let loaded: { failure: Error | undefined } | undefined;

/** Returns the reason if there can be none. */
export function newNativeCore(): NativeCore | Error {
  loaded ??= { failure: load() };
  if (loaded.failure) return loaded.failure;
  const core = new Host() as NativeCore;
  try {
    if (!core.reserve()) return new RangeError('Out of memory: no addresses are left');
    core.grow(0);
    return core;
  } catch (error) {
    return error as Error;
  }
}

export const isNative = (memory: object): memory is NativeCore => memory instanceof Host;
