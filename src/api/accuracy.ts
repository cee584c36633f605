import { type Input, openInput, type ReadOptions, settingsFile } from '../files/read.js';
import { checkOptionNames } from '../base/options.js';
import type { AccuracyResult } from '../passes/accuracy-report.js';
import { type AccuracyTable, rulesOf } from '../passes/accuracy-table.js';
import { applyAccuracy } from '../passes/accuracy.js';

export interface AccuracyOptions extends ReadOptions {
  /** The variants of another library, or a JSON file of them. Default: IGC's. */
  readonly table?: AccuracyTable | Input;
}

/**
 * Points each call that has the attribute `"fpbuiltin-max-error"` at the library variant that fits that budget, and turns
 * each `float` division that needs it into a call. Run it before linking.
 * @throws AccuracyError with every error in the module
 */
export function resolveAccuracy(input: Input, options: AccuracyOptions = {}): AccuracyResult {
  checkOptionNames(options, { table: true, llvmAs: 'string' });
  return applyAccuracy(openInput(input, 'module', options), rulesOf(settingsFile(options.table, 'table')));
}
