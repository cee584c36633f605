import { readCore } from '../built.js';

let compiled: WebAssembly.Module | undefined;
let isShortRun = false;

/** For a command that is usually over before optimized WASM would repay its compilation, which is a quarter of its time. */
export function expectShortRun(): void {
  isShortRun = true;
}

export function compiledCore(): WebAssembly.Module {
  // V8 still optimizes the core's functions, once they have run some ten times as long as it usually waits.
  if (isShortRun && !compiled) process.getBuiltinModule('node:v8').setFlagsFromString('--wasm-tiering-budget=20000000');
  return (compiled ??= new WebAssembly.Module(readCore()));
}

/** Spares a worker the compilation. */
export function adoptCompiledCore(module: WebAssembly.Module): void {
  compiled = module;
}
