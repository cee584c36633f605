import { type FlagInfo, flagsJob, listFlagsJob } from '../../jobs/flags.js';
import { usageError } from '../../base/diagnostics.js';
import { FLAG_PRESETS } from '../../passes/flag-values.js';
import { writeModule } from '../../jobs/write-module.js';
import { defineCommand } from '../command.js';
import { FLAG_VALUE_OPTIONS } from '../pass-options.js';
import { JSON_OPTION, LLVM_AS_OPTION, MODULE_OPTIONS } from '../shared-options.js';
import { formatTable, note, print, printJson } from '../terminal.js';

const READERS_SHOWN = 2;

function printList(input: string, flags: readonly FlagInfo[]): void {
  if (flags.length === 0) return print(`${input} reads no flags`);
  const rows = flags.map(({ name, type, value, readers }) => {
    const some = readers.slice(0, READERS_SHOWN).join(', ') + (readers.length > READERS_SHOWN ? ', ...' : '');
    return [name, type, value ?? '-', readers.length, some];
  });
  print(formatTable(['flag', 'type', '>value', '>readers', 'read by'], rows));
}

export default defineCommand({
  describe: "Give values to a library's flags, or list them",
  positionals: { input: { describe: 'A module, as bitcode or .ll; for --list, also a package or an archive' } },
  options: {
    ...MODULE_OPTIONS,
    output: { type: 'string', alias: 'o', describe: MODULE_OPTIONS.output.describe },
    preset: { type: 'string', choices: FLAG_PRESETS, describe: "The values that IGC's flags start with [default: vc]" },
    ...FLAG_VALUE_OPTIONS,
    list: { type: 'boolean', describe: 'Show the flags that are read, their types and their readers' },
    ...JSON_OPTION,
    ...LLVM_AS_OPTION,
  },
  examples: [
    ['linked.bc -o ready.bc --set FastRelaxedMath=true', "Use the vector compiler's values, but for one"],
    ['linked.bc -o ready.bc --set __oclc_ISA_version=gfx90a __oclc_daz_opt=0', "Set ROCm's constants"],
    ['opencl.bifbc --list --json', 'Name every function that reads each flag'],
  ],
  run({ input, output, list, json, llvmAs, llvmDis, ...settings }, files) {
    if (list) {
      const [extra] = output === undefined ? Object.keys(settings) : ['output'];
      if (extra) throw usageError(`--list only reads, so it takes no --${extra}`);
      const flags = listFlagsJob(files, input, { llvmAs });
      return json ? printJson({ flags }) : printList(input, flags);
    }
    if (output === undefined) throw usageError('name the module to write with -o, or ask for --list');
    const resolve = () => flagsJob(files, input, { ...settings, llvmAs });
    const { resolved, unresolved } = writeModule(files, { output, llvmAs, llvmDis }, resolve);
    if (json) return printJson({ resolved, unresolved });
    for (const name of unresolved) note(`unresolved: ${name}`);
    print(`${output}: ${resolved.length} flags resolved, ${unresolved.length} left without a value`);
  },
});
