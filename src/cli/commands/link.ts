import { type KernelOutcome, linkEachJob } from '../../jobs/link-each.js';
import { linkJob } from '../../jobs/link.js';
import { usageError } from '../../base/diagnostics.js';
import { FLAG_PRESETS } from '../../passes/flag-values.js';
import { writeModule } from '../../jobs/write-module.js';
import { defineCommand } from '../command.js';
import { FLAG_VALUE_OPTIONS, TABLE_OPTION } from '../pass-options.js';
import { JSON_OPTION, LLVM_AS_OPTION, MODULE_OPTIONS } from '../shared-options.js';
import { expectShortRun } from '../short-run.js';
import { printLinked } from '../symbol-text.js';
import { note, printJson, warn } from '../terminal.js';

async function printEach(outcomes: Iterable<KernelOutcome>, json: boolean | undefined): Promise<number> {
  const all: KernelOutcome[] = [];
  for (const outcome of outcomes) {
    all.push(outcome);
    if ('error' in outcome) note(`bifpack: error: ${outcome.kernel} was not linked: ${outcome.error.message}`);
    else if (json) warn(outcome.warnings);
    else printLinked(outcome.output, outcome, false);
    // A signal that came during the write is acted on here.
    await new Promise(setImmediate);
  }
  if (json) printJson(all);
  return all.some((outcome) => 'error' in outcome) ? 1 : 0;
}

export default defineCommand({
  describe: 'Link the builtins that a kernel needs into it',
  positionals: {
    kernels: { array: true, describe: 'The program, as bitcode or .ll; with --out-dir, several or @list files' },
  },
  options: {
    library: { type: 'string', alias: 'l', array: true, required: true, describe: 'Packages, archives or modules' },
    ...MODULE_OPTIONS,
    output: { type: 'string', alias: 'o', describe: MODULE_OPTIONS.output.describe },
    'out-dir': { type: 'string', describe: 'Link each kernel on its own, and write it here under its file name' },
    internalize: { type: 'boolean', describe: 'Give what is imported internal linkage' },
    'as-builtins': {
      type: 'boolean',
      describe: "As clang does: internalize, pass on the kernel's attributes, set ROCm's constants",
    },
    require: { type: 'string', array: true, describe: 'Import these names too' },
    'no-undefined': { type: 'boolean', describe: 'Fail if a name stays undefined' },
    'allow-undefined': { type: 'string', array: true, describe: 'Globs of names that --no-undefined lets pass' },
    'allow-mismatch': { type: 'boolean', describe: 'Link calls of the wrong type as LLVM does, with a warning' },
    accuracy: { type: 'boolean', describe: 'First point calls that state an error budget at the variant that fits' },
    ...TABLE_OPTION,
    flags: { type: 'string', choices: FLAG_PRESETS, describe: "Afterwards give the library's flags these values" },
    ...FLAG_VALUE_OPTIONS,
    ...JSON_OPTION,
    ...LLVM_AS_OPTION,
  },
  examples: [
    ['kernel.bc --library opencl.bifbc -o linked.bc --internalize', 'Make a kernel ready to optimise'],
    [
      'kernel.bc --library opencl.bifbc -o linked.bc --accuracy --flags vc',
      'Pick math variants, link, and set the flags',
    ],
    ['a.bc b.bc --library opencl.bifbc --out-dir linked', 'Link many kernels in one process'],
    ['kernel.bc --library opencl.bc ocml.bc ockl.bc -o linked.bc --as-builtins', "Link ROCm for the kernel's GPU"],
  ],
  run({ kernels, library, output, outDir, json, llvmDis, ...flags }, files) {
    if (flags.allowUndefined && !flags.noUndefined) throw usageError('--allow-undefined needs --no-undefined');
    if (output !== undefined && outDir !== undefined) throw usageError('give --output or --out-dir, not both');
    expectShortRun();
    const options = () => ({ ...flags, libraries: files.expand(library) });
    if (outDir !== undefined)
      return printEach(linkEachJob(files, files.expand(kernels), { outDir, llvmDis }, options()), json);
    if (output === undefined) throw usageError('a link needs --output, or --out-dir');
    if (kernels.length > 1)
      throw usageError(`there are ${kernels.length} kernels; --output takes one, and --out-dir any number`);
    const link = () => linkJob(files, kernels[0], options());
    return printLinked(output, writeModule(files, { ...flags, output, llvmDis }, link), json);
  },
});
