import { accuracyJob } from '../../jobs/accuracy.js';
import { AccuracyError, distinctWarnings } from '../../passes/accuracy-report.js';
import { writeModule } from '../../jobs/write-module.js';
import { defineCommand } from '../command.js';
import { TABLE_OPTION } from '../pass-options.js';
import { JSON_OPTION, LLVM_AS_OPTION, MODULE_OPTIONS } from '../shared-options.js';
import { note, print, printJson, someLines, warn } from '../terminal.js';

function reportFailure({ errors, result: { rewrites, warnings } }: AccuracyError, json: boolean | undefined): void {
  warn(distinctWarnings(warnings));
  someLines(errors.map(({ code, message }) => `bifpack: error: ${message} [${code}]`)).forEach(note);
  if (json) printJson({ rewrites, warnings, errors });
}

export default defineCommand({
  describe: 'Point math calls that state an error budget at the variant that fits',
  positionals: { input: { describe: 'The program before linking, as bitcode or .ll' } },
  options: { ...MODULE_OPTIONS, ...TABLE_OPTION, ...JSON_OPTION, ...LLVM_AS_OPTION },
  examples: [
    ['kernel.bc -o picked.bc', "Pick among IGC's variants"],
    ['kernel.bc -o picked.bc --table libm.json --json', 'Pick among your own, and list each call that changes'],
  ],
  run({ input, output, json, llvmDis, ...options }, files) {
    try {
      const { rewrites, warnings } = writeModule(files, { ...options, output, llvmDis }, () =>
        accuracyJob(files, input, options),
      );
      warn(distinctWarnings(warnings));
      if (json) printJson({ rewrites, warnings, errors: [] });
      else print(`${output}: ${rewrites.length} calls rewritten`);
      return 0;
    } catch (error) {
      if (!(error instanceof AccuracyError)) throw error;
      reportFailure(error, json);
      return 1;
    }
  },
});
