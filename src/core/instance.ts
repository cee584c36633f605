// Starts an instance of the core: natively where that can be done, and otherwise as WASM.
import { instantiateSync } from '@assemblyscript/loader';
import { BifpackError, usageError } from '../base/diagnostics.js';
import { type Imports, isNative, newNativeCore } from './addon.js';
import { compiledCore } from './compiled.js';
import type { HeapExports } from './heap.js';

export type Memory = HeapExports['memory'];

export interface Runtime extends HeapExports {
  __pin(handle: number): number;
  __unpin(handle: number): void;
  __collect(): void;
}

function memoryFor(spare: Memory | undefined): Memory {
  const forced = process.env.BIFPACK_CORE;
  if (forced && forced !== 'wasm' && forced !== 'native')
    throw usageError(`BIFPACK_CORE must be wasm or native, not "${forced}"`);
  if (spare && (!forced || isNative(spare) === (forced === 'native'))) return spare;
  const native = forced === 'wasm' ? undefined : newNativeCore();
  if (native && !(native instanceof Error)) return native;
  if (!native || forced !== 'native') return new WebAssembly.Memory({ initial: 1 });
  if (native instanceof RangeError) throw native;
  throw new BifpackError(
    'no-native-core',
    `BIFPACK_CORE asks for the native core, and there is none: ${native.message}`,
  );
}

/** @param spare the memory of an instance that is no longer used */
export function instantiate(imports: Imports, spare?: Memory): Runtime {
  const memory = memoryFor(spare);
  // An object's size in bytes lies just before it.
  const text = (at: number) =>
    at && Buffer.from(memory.buffer, at >>> 0, new Uint32Array(memory.buffer)[(at >>> 2) - 1]).toString('utf16le');
  const abort = (message: number, file: number, line: number, column: number) => {
    throw new Error(`abort: ${text(message)} at ${text(file)}:${line}:${column}`);
  };
  if (!isNative(memory)) {
    const env = { abort, memory: memory as WebAssembly.Memory };
    return instantiateSync(compiledCore(), { ...imports, env }).exports as unknown as Runtime;
  }
  memory.imports = { ...imports, env: { abort } };
  memory.instantiate();
  return memory as unknown as Runtime;
}
