import { readCore } from '../built.js';

let compiled: WebAssembly.Module | undefined;

export function compiledCore(): WebAssembly.Module {
  return (compiled ??= new WebAssembly.Module(readCore()));
}

/** Spares a worker the compilation. */
export function adoptCompiledCore(module: WebAssembly.Module): void {
  compiled = module;
}
