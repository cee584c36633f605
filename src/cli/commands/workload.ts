import { writeWorkload } from '../../jobs/strategy.js';
import { defineCommand } from '../command.js';
import { JSON_OPTION, LLVM_AS_OPTION, outputOption } from '../shared-options.js';
import { print, printJson } from '../terminal.js';

export default defineCommand({
  describe: 'Record the builtins that kernels call, for pack and compare',
  positionals: { kernels: { array: true, describe: 'The programs: bitcode, .ll, or @list files of paths' } },
  options: {
    ...outputOption('The workload to write, with one JSON row for each kernel'),
    ...JSON_OPTION,
    ...LLVM_AS_OPTION,
  },
  examples: [['kernels/*.bc -o kernels.jsonl', 'Then pack with --workload kernels.jsonl']],
  run({ kernels, output, json, llvmAs }, files) {
    const programs = writeWorkload(files, kernels, output, { llvmAs });
    const summary = { programs: programs.length, names: new Set(programs.flatMap(({ calls }) => calls)).size };
    if (json) printJson(summary);
    else print(`${output}: ${summary.programs} programs that call ${summary.names} names`);
  },
});
