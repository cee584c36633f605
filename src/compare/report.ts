import type { PointerSize } from '../base/target.js';
import type { Diagnostic } from '../base/diagnostics.js';
import type { HeaderFormat } from '../header/header.js';

/** A figure over all programs. */
export interface Spread {
  readonly mean: number;
  readonly median: number;
  readonly p95: number;
}

/** What programs load. */
export interface LoadFigures {
  readonly sections: Spread;
  /** Definitions, needed or not. */
  readonly symbols: Spread;
  readonly bytes: Spread;
  readonly estimatedMs: Spread;
  /** Only when it was measured. */
  readonly measuredMs?: Spread;
  /** The estimated time at every fifth percentile, from 0 to 100. */
  readonly percentilesMs: readonly number[];
}

/** A section that programs spend much on. */
export interface CostlySection {
  readonly id: number;
  readonly bytes: number;
  readonly definitions: number;
  /** The share of programs that load it. */
  readonly loadedBy: number;
  /** Its largest definitions. */
  readonly largest: readonly { readonly name: string; readonly bytes: number }[];
}

export interface StrategyResult {
  /** Unique in the report, such as `sequential 1000` or `auto: profile`. */
  readonly label: string;
  readonly strategy: string;
  readonly sectionSize: number | null;
  readonly sections: number;
  readonly packageBytes: number;
  readonly headerBytes: number;
  /** The shared scan, planning, and writing the package and header in memory. */
  readonly packMs: number;
  /** Whether it learns, and each program was therefore scored on a split that learnt only from others. */
  readonly isCrossValidated: boolean;
  readonly load: LoadFigures;
  /** By the share of programs that load them times their size. */
  readonly costliestSections: readonly CostlySection[];
}

export interface Comparison {
  readonly inputs: readonly string[];
  readonly inputBytes: number;
  readonly pointerSize: PointerSize;
  /** With `igc-graph`, programs load what that loader would. */
  readonly headerFormat: HeaderFormat;
  /** Null if there was none, and each builtin alone stood for a program. */
  readonly workload: string | null;
  readonly programs: number;
  /** Only when times were measured: the LLVM that did it, and how many of the programs it timed. */
  readonly measurement?: { readonly llvm: string; readonly programs: number };
  readonly strategies: readonly StrategyResult[];
  /** The main modules as one section. */
  readonly unsplit: StrategyResult;
  /** For each program, a module with exactly what it needs. No split beats it. */
  readonly floor: LoadFigures;
  /** The label of the strategy with the lowest mean: measured if it was, and otherwise estimated. */
  readonly best: string;
  readonly warnings: readonly Diagnostic[];
}
