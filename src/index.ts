export { pack, type LibraryOptions, type PackOptions, type PackResult } from './api/pack.js';
export { type CallSite, mapPayloads, type PayloadOptions, type PayloadReport } from './api/payload.js';
export { packToFiles, type PackReport } from './api/pack-files.js';
export type { PackJob } from './api/pack-job.js';
export { compareAsync, linkAsync, packAsync, packToFilesAsync } from './api/async.js';
export {
  batch,
  type BatchConfig,
  type BatchGlobs,
  type BatchOptions,
  type BatchProgress,
  type BatchResult,
  type JobResult,
} from './api/batch.js';
export type { Progress, TaskOptions } from './workers/task-options.js';
export { BifpackError, type Diagnostic, type Place } from './diagnostics.js';
export type { Input, ReadOptions } from './files/read.js';
export type { HeaderFormat } from './header/header.js';
export type { PackSummary } from './package/pack.js';
export { link, type LinkOptions } from './api/link.js';
export { openPackage, type ExtractOptions, type Package, type ViewOptions } from './api/package.js';
export type { PointerSize } from './core/index-tables.js';
export type { LinkResult, UndefinedSymbol } from './link/import.js';
export type { LinkSettings } from './link/link.js';
export type { Dependencies } from './query/dependencies.js';
export type { Difference } from './query/diff.js';
export type { ClosureInfo, Inspection, SectionInfo } from './query/inspect.js';
export type { SymbolInfo } from './query/symbols.js';
export type { Verification } from './query/verify.js';
export type { Payload, PayloadFailure, ReservedBytes, SimdWidth } from './payload/layout.js';
export { type Platform, type PlatformProperties, PLATFORMS } from './payload/platforms.js';
export { compare, type CompareOptions } from './api/compare.js';
export { recordWorkload, type StrategyChoice } from './api/strategy.js';
export type { Comparison, CostlySection, LoadFigures, Spread, StrategyResult } from './compare/report.js';
export type { GraphSymbol, LibraryGraph, Plan, Strategy } from './strategy/custom.js';
export type { SplitOptions, StrategyName } from './strategy/planner.js';
export type { Program } from './strategy/workload.js';
