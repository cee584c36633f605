export {
  compare,
  link,
  listFlags,
  mapPayloads,
  openPackage,
  pack,
  packToFiles,
  readModule,
  recordWorkload,
  resolveAccuracy,
  resolveFlags,
} from './api/sync.js';
export type { PackReport, PackResult } from './commands/pack.js';
export type { LibraryOptions, PackJob, PackOptions } from './commands/shared/pack-options.js';
export type { PayloadOptions } from './commands/payload.js';
export type { CallSite, PayloadReport } from './payload/report.js';
export { type Abortable, type AsyncPackage, type AsyncPackageOptions, openPackageAsync } from './api/async-package.js';
export { compareAsync, linkAsync, packAsync, packToFilesAsync } from './api/async.js';
export { comparisonCsv, comparisonPage, comparisonPlots, readWorkload } from './api/reports.js';
export { batch } from './api/batch.js';
export type * from './commands/batch/types.js';
export type { Progress, TaskOptions } from './workers/task-options.js';
export { BifpackError, type Diagnostic, type DiagnosticCode, type Place } from './base/diagnostics.js';
export type { Input, ReadOptions } from './files/files.js';
export type { HeaderFormat } from './header/header.js';
export type { PackSummary } from './pack/pack.js';
export type { ExtractOptions } from './commands/extract.js';
export type { LinkOptions, Package } from './commands/package.js';
export type { PointerSize, ViewOptions } from './base/target.js';
export type { LinkResult, UndefinedSymbol } from './link/result.js';
export type { LinkSettings } from './link/link.js';
export type { ForKernel } from './commands/deps.js';
export type { ListingOptions, MapOptions } from './commands/inspect.js';
export type { Call, CallCost, Dependencies, MissingCall, NeededSection, NeededSymbol } from './query/dependencies.js';
export type { Grouping, SymbolGroup, SymbolOrder } from './query/listing.js';
export type { ChangedSymbol, ChangeReason, Difference, SizeChange } from './query/diff.js';
export type { ClosureInfo, Inspection, SectionInfo } from './query/inspect.js';
export type { SymbolInfo } from './query/symbols.js';
export type { Verification } from './query/verify.js';
export type { Payload, PayloadFailure, ReservedBytes, SimdWidth } from './payload/layout.js';
export { PayloadMapping } from './payload/mapping.js';
export { type Platform, type PlatformProperties, PLATFORMS } from './payload/platforms.js';
export { type CompareOptions } from './commands/compare.js';
export { type StrategyChoice } from './strategy/choice.js';
export type {
  Comparison,
  CostlySection,
  FailedCandidate,
  Interval,
  LoadedSection,
  LoadFigures,
  Measurement,
  ProgramScore,
  Provenance,
  Regression,
  ScoredSection,
  Spread,
  StrategyResult,
} from './compare/report.js';
export type { GraphSymbol, LibraryGraph, Params, ParamValue, Plan, Strategy } from './strategy/custom.js';
export type { PlanEstimate } from './strategy/estimate.js';
export type { SplitOptions, StrategyName } from './strategy/built-in.js';
export type { Program } from './formats/workload.js';
export { createModule, type ModuleOptions } from './ir/create-module.js';
export type { Attachments } from './ir/attachments.js';
export type { Attribute, AttributePlace, Attributes } from './ir/attributes.js';
export { BasicBlock } from './ir/block.js';
export { IRBuilder } from './ir/builder.js';
export { CallInstruction, type OperandBundle } from './ir/call.js';
export { Constant, type ConstantKind } from './ir/constant.js';
export type { Constants } from './ir/constants.js';
export type { BuilderOptions } from './ir/emitter.js';
export { IRFunction } from './ir/function.js';
export { GlobalValue, GlobalVariable, type Linkage, type Visibility } from './ir/global.js';
export type { BinaryOperation, MemoryOptions } from './ir/instruction-builder.js';
export { type DebugLocation, Instruction, PhiInstruction } from './ir/instruction.js';
export { Metadata, type MetadataKind } from './ir/metadata.js';
export type { FunctionOptions, Module, VariableOptions } from './ir/module.js';
export type { FlagBehavior, ModuleFlag } from './ir/module-flags.js';
export type { Nodes } from './ir/nodes.js';
export {
  CallingConvention,
  type Cast,
  type FastMathFlag,
  type FloatPredicate,
  type IntegerPredicate,
} from './ir/opcodes.js';
export type { Type, TypeKind } from './ir/type.js';
export type { Types } from './ir/types.js';
export { Argument, Value } from './ir/value.js';
export { type AccuracyOptions } from './commands/accuracy.js';
export { type FlagInfo, type FlagOptions, type FlagResult, type FlagSettings } from './commands/flags.js';
export {
  type AccuracyDiagnostic,
  AccuracyError,
  type AccuracyResult,
  type AccuracyRewrite,
} from './passes/accuracy-report.js';
export type { AccuracyLevel, AccuracyTable } from './passes/accuracy-table.js';
export type { FlagPreset, FlagValues } from './passes/flag-values.js';
export type { ResolvedFlag } from './passes/flags.js';
