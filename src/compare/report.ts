import type { PointerSize } from '../base/target.js';
import type { Diagnostic } from '../base/diagnostics.js';
import type { HeaderFormat } from '../header/header.js';
import type { Params } from '../strategy/custom.js';

/** A figure over all programs. */
export interface Spread {
  readonly mean: number;
  readonly median: number;
  readonly p95: number;
}

/** A measured figure, with its 95% confidence interval. */
export interface Interval {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/** What programs load. */
export interface LoadFigures {
  readonly sections: Spread;
  /** Definitions, needed or not. */
  readonly symbols: Spread;
  readonly bytes: Spread;
  readonly estimatedMs: Spread;
  /** Only when it was measured. The interval is that of the mean. */
  readonly measuredMs?: Spread & Interval;
  /** Only when it was measured: against the floor's time in the same rounds, so that the machine's speed cancels out. */
  readonly measuredOverFloor?: Interval;
  /** The estimated time at every fifth percentile, from 0 to 100. */
  readonly percentilesMs: readonly number[];
  /** The same of the measured time. */
  readonly measuredPercentilesMs?: readonly number[];
}

/** A section of the package on which programs were scored. */
export interface ScoredSection {
  readonly id: number;
  /**
   * Under cross-validation, which of the packages it is in, from 1. Those learnt from part of the workload, so their ids
   * are not those of the package that `pack` writes. Otherwise null.
   */
  readonly fold: number | null;
  readonly bytes: number;
  readonly definitions: number;
  /** The time to open and link it, with none of its bodies. */
  readonly estimatedMs: number;
}

/** A section that programs spend much on. Equal sections of several folds count as one. */
export interface CostlySection extends ScoredSection {
  /** The share of programs that load it, by their weights. */
  readonly loadedBy: number;
  /** Only when it was measured. */
  readonly measuredMs?: number;
  /** Its largest definitions. */
  readonly largest: readonly { readonly name: string; readonly bytes: number }[];
}

/** A section as one program loads it. */
export interface LoadedSection extends ScoredSection {
  readonly neededDefinitions: number;
  /** The needed definition nearest to the program's calls, or null if it needs none. */
  readonly loadedFor: string | null;
  /** The largest definition that the program does not need, or null if it needs all. */
  readonly largestUnneeded: string | null;
}

/** What one program loads from one candidate. */
export interface ProgramScore {
  readonly program: string;
  readonly weight: number;
  readonly sections: number;
  readonly symbols: number;
  readonly bytes: number;
  readonly estimatedMs: number;
  /** The part of that which goes to opening sections. The rest is the bodies that it needs, which no split changes. */
  readonly openingMs: number;
  /** Only when this program was timed. */
  readonly measuredMs?: number;
  /** The three sections that take longest to open. */
  readonly costliest: readonly LoadedSection[];
}

/** How one candidate did: a strategy at one setting, a plan or a package. */
export interface StrategyResult {
  /** Unique in the report, such as `sequential 1000` or `auto: profile`. */
  readonly label: string;
  /** The strategy's name, or that of the file. */
  readonly strategy: string;
  readonly kind: 'strategy' | 'plan' | 'package';
  readonly sectionSize: number | null;
  readonly sectionBytes: number | null;
  readonly sizeLimit: number | null;
  /** What `--param` gave it. */
  readonly params: Params;
  readonly sections: number;
  readonly packageBytes: number;
  /** 0 for a given package. */
  readonly headerBytes: number;
  /** The shared scan, planning, and writing the package and header in memory. 0 for a given package. */
  readonly packMs: number;
  /** Whether it learns, and each program was therefore scored on a split that learnt only from the workload's others. */
  readonly isCrossValidated: boolean;
  /** Whether nothing else in the report is as small and as quick to load, and better in one of the two. */
  readonly isOnFrontier: boolean;
  /** Only when it was measured: the labels of those that the measurements cannot tell from it. */
  readonly tiedWith?: readonly string[];
  readonly load: LoadFigures;
  /** The label of `auto` at this candidate's size, in `strategies` or `sizeMatched`. */
  readonly autoAtSize?: string;
  /** A row for each program, in one order for all candidates. Without a workload, an even sample of 200 builtins. */
  readonly perProgram: readonly ProgramScore[];
  /** By the share of programs that load them times their time: measured if it was, and otherwise estimated. */
  readonly costliestSections: readonly CostlySection[];
}

/** A candidate that could not be scored. */
export interface FailedCandidate extends Diagnostic {
  readonly label: string;
}

/** A figure that is worse than the baseline's by more than is allowed. */
export interface Regression {
  readonly label: string;
  /** `failure` is a candidate that the baseline scored and that now fails. */
  readonly figure: 'packageBytes' | 'estimatedMs' | 'measuredOverFloor' | 'failure';
  readonly message: string;
}

/** What it takes to repeat a comparison. */
export interface Provenance {
  /** Null if it did not come from a command line. */
  readonly command: readonly string[] | null;
  readonly bifpack: string;
  /** The LLVM that measured, if any did. */
  readonly llvm: string | null;
  /** What wrote the library's modules. */
  readonly producers: readonly string[];
  readonly processor: string;
  /** The estimate's nanoseconds for one of each thing that it counts. */
  readonly weights: Readonly<Record<string, number>>;
  /** Every file that was read. */
  readonly inputs: readonly { readonly name: string; readonly bytes: number; readonly sha256: string }[];
}

export interface Measurement {
  readonly llvm: string;
  /** How many of the programs were timed. */
  readonly programs: number;
  readonly rounds: number;
  /** Whether time ran out before the intervals were tight. */
  readonly isNoisy: boolean;
}

export interface Comparison {
  readonly inputs: readonly string[];
  readonly inputBytes: number;
  readonly pointerSize: PointerSize;
  /** With `igc-graph`, programs load what that loader would. */
  readonly headerFormat: HeaderFormat;
  /** What strategies learnt from. If this and `testWorkload` are null, each builtin alone stood for a program. */
  readonly workload: string | null;
  /** What the candidates were scored on, if that was not `workload`. */
  readonly testWorkload: string | null;
  readonly programs: number;
  /** Only when times were measured. */
  readonly measurement?: Measurement;
  /** Every candidate that could be scored. */
  readonly strategies: readonly StrategyResult[];
  /** `auto` with each candidate's size as its limit. They count for the frontier, and not for `best` or a baseline. */
  readonly sizeMatched: readonly StrategyResult[];
  readonly failures: readonly FailedCandidate[];
  /** The main modules as one section. */
  readonly unsplit: StrategyResult;
  /** For each program, a module with exactly what it needs. No split beats it. */
  readonly floor: LoadFigures;
  /** The label of the candidate with the lowest mean: measured if it was, and otherwise estimated. It may be tied. */
  readonly best: string;
  /** Only with a baseline. */
  readonly regressions?: readonly Regression[];
  readonly provenance: Provenance;
  readonly warnings: readonly Diagnostic[];
}
