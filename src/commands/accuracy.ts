import type { Files, Input, ReadOptions } from '../files/files.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import { AccuracyError, type AccuracyResult, distinctWarnings } from '../passes/accuracy-report.js';
import { type AccuracyTable, rulesOf } from '../passes/accuracy-table.js';
import { applyAccuracy } from '../passes/accuracy.js';
import { ACCURACY_TABLE, argument, defineCommand, MODULE_OUTPUT, READ_OPTIONS } from './shared/command.js';
import { note, print, printJson, someLines, warn } from './shared/terminal.js';
import { writeModule } from './shared/write-module.js';

export interface AccuracyOptions extends ReadOptions {
  /** The variants of another library, or a JSON file of them. Default: IGC's. */
  readonly table?: AccuracyTable | Input;
}

const ACCURACY_OPTIONS = { table: ACCURACY_TABLE, ...READ_OPTIONS } satisfies Table<AccuracyOptions>;

export function resolveAccuracyWith(files: Files, input: Input, given: AccuracyOptions): AccuracyResult {
  const options = checkOptions(ACCURACY_OPTIONS, given);
  return applyAccuracy(files.open(input, 'module', options), rulesOf(files.settings(options.table, 'table')));
}

export default defineCommand({
  describe: 'Point math calls that state an error budget at the variant that fits',
  options: { input: argument('The program before linking, as bitcode or .ll'), ...MODULE_OUTPUT, ...ACCURACY_OPTIONS },
  examples: [
    ['kernel.bc -o picked.bc', "Pick among IGC's variants"],
    ['kernel.bc -o picked.bc --table libm.json --json', 'Pick among your own, and list each call that changes'],
  ],
  run({ input, output, json, llvmDis, ...options }, files) {
    try {
      const work = () => resolveAccuracyWith(files, input, options);
      const { rewrites, warnings } = writeModule(files, { ...options, output, llvmDis }, work);
      warn(distinctWarnings(warnings));
      if (json) printJson({ rewrites, warnings, errors: [] });
      else print(`${output}: ${rewrites.length} calls rewritten`);
      return 0;
    } catch (error) {
      if (!(error instanceof AccuracyError)) throw error;
      const { errors, result } = error;
      warn(distinctWarnings(result.warnings));
      someLines(errors.map(({ code, message }) => `bifpack: error: ${message} [${code}]`)).forEach(note);
      if (json) printJson({ rewrites: result.rewrites, warnings: result.warnings, errors });
      return 1;
    }
  },
});
