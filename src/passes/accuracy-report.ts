import { BifpackError, type Diagnostic } from '../base/diagnostics.js';
import type { AccuracyLevel } from './accuracy-table.js';

export interface AccuracyRewrite {
  /** The function that holds the call. */
  readonly symbol: string;
  /** The old callee, or `fdiv`. */
  readonly from: string;
  readonly to: string;
  /** The budget, as the module spells it. */
  readonly maxError: string;
}

/** Its `symbol` is the function that holds the instruction. */
export interface AccuracyDiagnostic extends Diagnostic {
  /** For `accuracy-fallback`: the table's key, and the level that it lacks. */
  readonly key?: string;
  readonly level?: AccuracyLevel;
  /** For `accuracy-below-one`. */
  readonly callee?: string;
  readonly maxError?: string;
  /** For `accuracy-type-clash`: the variant, the type that it needs, and the type of what has its name. */
  readonly target?: string;
  readonly wantedType?: string;
  readonly foundType?: string;
  /** For `accuracy-bad-metadata`. */
  readonly instruction?: string;
}

export interface AccuracyResult {
  /** The input itself if nothing is rewritten. */
  readonly bitcode: Uint8Array;
  readonly rewrites: readonly AccuracyRewrite[];
  /** One for each missing level of each call. */
  readonly warnings: readonly AccuracyDiagnostic[];
}

/** Thrown once the whole module has been gone through. Its code and place are those of the first error. */
export class AccuracyError extends BifpackError {
  readonly errors: readonly AccuracyDiagnostic[];
  /** What was done in spite of the errors. A call in it may be less accurate than it asks to be. */
  readonly result: AccuracyResult;

  /** @internal */
  constructor(errors: readonly AccuracyDiagnostic[], result: AccuracyResult) {
    super(errors[0].code, [...new Set(errors.map(({ message }) => message))].join('; '), errors[0]);
    this.errors = errors;
    this.result = result;
  }
}

/** @internal The first warning for each key and level, which is enough for a reader. */
export function distinctWarnings(warnings: readonly AccuracyDiagnostic[]): AccuracyDiagnostic[] {
  const seen = new Set<string>();
  return warnings.filter(({ key, level }) => seen.size < seen.add(`${key} ${level}`).size);
}
