import { isReserved } from '../base/names.js';
import { listOf } from '../base/options.js';
import { undefinedFunctionsOf } from '../core/linker.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { formatWorkload, type Program } from '../formats/workload.js';
import { checkOptions } from '../options/check.js';
import { argument, defineCommand, JSON_OPTION, output, READ_OPTIONS } from './shared/command.js';
import { print, printJson } from './shared/terminal.js';

export function recordWorkloadWith(files: Files, kernels: Input | readonly Input[], given: ReadOptions): Program[] {
  const options = checkOptions(READ_OPTIONS, given);
  const modules = listOf(kernels).map((kernel, at) => files.open(kernel, `kernel ${at + 1}`, options));
  return undefinedFunctionsOf(modules).map((used, at) => {
    return { name: modules[at].name, calls: used.filter((name) => !isReserved(name)).sort() };
  });
}

export default defineCommand({
  describe: 'Record the builtins that kernels call, for pack and compare',
  options: {
    kernels: { ...argument('The programs: bitcode, .ll, or @list files of paths'), many: 'list' },
    output: output('The workload to write, with one JSON row for each kernel'),
    ...JSON_OPTION,
    ...READ_OPTIONS,
  },
  examples: [['kernels/*.bc -o kernels.jsonl', 'Then pack with --workload kernels.jsonl']],
  run({ kernels, output, json, llvmAs }, files) {
    files.willWrite(output, 'text');
    const programs = recordWorkloadWith(files, files.expand(kernels), { llvmAs });
    files.write([{ path: output, content: formatWorkload(programs) }]);
    const summary = { programs: programs.length, names: new Set(programs.flatMap(({ calls }) => calls)).size };
    if (json) printJson(summary);
    else print(`${output}: ${summary.programs} programs that call ${summary.names} names`);
  },
});
