import type { Files, Input, ReadOptions } from '../files/files.js';
import { checkOptionNames } from '../base/options.js';
import type { AccuracyResult } from '../passes/accuracy-report.js';
import { type AccuracyTable, rulesOf } from '../passes/accuracy-table.js';
import { applyAccuracy } from '../passes/accuracy.js';

export interface AccuracyOptions extends ReadOptions {
  /** The variants of another library, or a JSON file of them. Default: IGC's. */
  readonly table?: AccuracyTable | Input;
}

/** @internal */
export function accuracyJob(files: Files, input: Input, options: AccuracyOptions): AccuracyResult {
  checkOptionNames(options, { table: true, llvmAs: 'string' });
  return applyAccuracy(files.open(input, 'module', options), rulesOf(files.settings(options.table, 'table')));
}
