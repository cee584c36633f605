export { pack, type LibraryOptions, type PackOptions, type PackResult } from './api/pack.js';
export { BifpackError, type Diagnostic, type Place } from './diagnostics.js';
export type { Input, ReadOptions } from './files/read.js';
export type { HeaderFormat } from './header/header.js';
export type { PackSummary } from './package/pack.js';
