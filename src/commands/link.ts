import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BifpackError, usageError } from '../base/diagnostics.js';
import { expectShortRun } from '../core/compiled.js';
import type { OpenLibrary } from '../core/open-library.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { withFile } from '../files/system-error.js';
import { areSame } from '../formats/contents.js';
import { linkKernel, type LinkSettings } from '../link/link.js';
import type { LinkResult } from '../link/result.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import type { AccuracyTable } from '../passes/accuracy-table.js';
import type { FlagPreset } from '../passes/flag-values.js';
import type { linkPasses } from '../passes/link-passes.js';
import { FLAG_PRESETS } from '../rules/vendors.js';
import type { FlagSettings } from './flags.js';
import {
  ACCURACY_TABLE,
  argument,
  defineCommand,
  FLAG_SETTINGS,
  MODULE_OUTPUT,
  READ_OPTIONS,
} from './shared/command.js';
import { OPEN_PACKAGES, openLibrary } from './shared/library.js';
import { printLinked } from './shared/symbol-text.js';
import { note, printJson, warn } from './shared/terminal.js';
import { writeModule } from './shared/write-module.js';

export interface LinkOptionsWith<Opened> extends LinkSettings, FlagSettings, ReadOptions {
  /** In order. One that is given twice, under any name, counts once. */
  readonly libraries: readonly (Opened | Input)[];
  /**
   * Do what clang does with device libraries: internalize, give the imports the attributes that the kernel was compiled
   * with, and define ROCm's `__oclc_*` constants to match.
   */
  readonly asBuiltins?: boolean;
  /** First point calls that state an error budget at the variant that fits, as `resolveAccuracy` does. */
  readonly accuracy?: boolean;
  /** The variants for `accuracy`, or a JSON file of them. Default: IGC's. */
  readonly table?: AccuracyTable | Input;
  /** Afterwards give the flags this preset's values, as `resolveFlags` does. With only `set` or `values`, `vc` fills those that have none. */
  readonly flags?: FlagPreset;
}

export const LINK_OPTIONS = {
  libraries: { kind: 'input', flag: 'library', letter: 'l', many: 'repeated', help: 'A package, archive or module' },
  internalize: { kind: 'switch', help: 'Give what is imported internal linkage' },
  asBuiltins: { kind: 'switch', help: "As clang: internalize, pass on the kernel's attributes, set ROCm's constants" },
  require: { kind: 'text', many: 'list', help: 'Import these names too' },
  noUndefined: { kind: 'switch', help: 'Fail if a name stays undefined' },
  allowUndefined: { kind: 'text', many: 'list', help: 'Globs of names that --no-undefined lets pass' },
  allowMismatch: { kind: 'switch', help: 'Link calls of the wrong type as LLVM does, with a warning' },
  accuracy: { kind: 'switch', help: 'First point calls that state an error budget at the variant that fits' },
  table: { ...ACCURACY_TABLE, needs: 'accuracy' },
  flags: { kind: 'choice', choices: FLAG_PRESETS, help: "Afterwards give the library's flags these values" },
  ...FLAG_SETTINGS,
  ...READ_OPTIONS,
} as const satisfies Table<LinkOptionsWith<object>>;

/** The passes bring the whole IR model, so the command loads them only if an option asks for one. */
type Passes = typeof linkPasses | undefined;

/** Opens the libraries once, for any number of kernels. It adds to `opened` those that need closing. */
function linkerOf(files: Files, given: LinkOptionsWith<object>, passesFor: Passes, opened: OpenLibrary[] = []) {
  const options = checkOptions(LINK_OPTIONS, given);
  if (options.libraries.length === 0) throw usageError('a link needs at least one library');
  const [table, values] = [files.settings(options.table, 'table'), files.settings(options.values, 'values')];
  const all = Array.from(new Set(options.libraries), (library, at) => {
    const known = OPEN_PACKAGES.get(library as object);
    return known ?? opened[opened.push(openLibrary(files, library as Input, options, `library ${at + 1}`)) - 1];
  });
  const libraries = all.filter((one) => all.find(({ contents }) => areSame(contents, one.contents)) === one);
  const passes = passesFor?.({ ...options, table, values }) ?? [];
  return (kernel: Input): LinkResult =>
    files.withNotes(linkKernel(files.open(kernel, 'kernel', options), libraries, options, passes));
}

export function linkWith(files: Files, kernel: Input, options: LinkOptionsWith<object>, passes: Passes): LinkResult {
  const opened: OpenLibrary[] = [];
  try {
    return linkerOf(files, options, passes, opened)(kernel);
  } finally {
    for (const library of opened) library.close();
  }
}

function checkNames(kernels: readonly string[]): void {
  const byName = new Map<string, string>();
  for (const kernel of kernels) {
    if (kernel === '-') throw usageError('"-" is stdin, which has no file name for --out-dir');
    const rival = byName.get(basename(kernel));
    if (rival !== undefined)
      throw usageError(`${rival} and ${kernel} have one file name, and so would have one output`);
    byName.set(basename(kernel), kernel);
  }
}

/** A fault of the libraries or the options stops them all, and a kernel's own stops no other. */
async function linkEach(
  files: Files,
  kernels: string[],
  outDir: string,
  options: LinkOptionsWith<object>,
  { json, llvmDis, passes }: { json?: boolean; llvmDis?: string; passes: Passes },
) {
  checkNames(kernels);
  // An output may be a later kernel under another name. One that cannot be read fails in its turn.
  for (const kernel of kernels) if (existsSync(kernel)) files.count(kernel);
  const linkOne = linkerOf(files, options, passes);
  withFile('write', outDir, () => mkdirSync(outDir, { recursive: true }));
  const outcomes: object[] = [];
  for (const kernel of kernels) {
    const output = join(outDir, basename(kernel));
    try {
      const report = writeModule(files, { ...options, output, llvmDis }, () => linkOne(kernel));
      outcomes.push({ kernel, output, ...report });
      if (json) warn(report.warnings);
      else printLinked(output, report, false);
    } catch (error) {
      if (!(error instanceof BifpackError) || error.code === 'usage') throw error;
      const { code, message, file, symbol } = error;
      outcomes.push({ kernel, output, error: { code, message, file, symbol } });
      note(`bifpack: error: ${kernel} was not linked: ${message}`);
    }
    // A signal that came during the write is acted on here.
    await new Promise(setImmediate);
  }
  if (json) printJson(outcomes);
  return outcomes.some((outcome) => 'error' in outcome) ? 1 : 0;
}

export default defineCommand({
  describe: 'Link the builtins that a kernel needs into it',
  options: {
    kernels: {
      ...argument('The program, as bitcode or .ll; with --out-dir, several or @list files'),
      many: 'list',
      manyWith: 'outDir',
    },
    ...LINK_OPTIONS,
    libraries: { ...LINK_OPTIONS.libraries, required: true },
    allowUndefined: { ...LINK_OPTIONS.allowUndefined, needs: 'noUndefined' },
    ...MODULE_OUTPUT,
    output: { ...MODULE_OUTPUT.output, required: false },
    outDir: { kind: 'folder', help: 'Link each kernel on its own, and write it here under its file name' },
  },
  examples: [
    ['kernel.bc --library opencl.bifbc -o linked.bc --internalize', 'Make a kernel ready to optimise'],
    [
      'kernel.bc --library opencl.bifbc -o linked.bc --accuracy --flags vc',
      'Pick math variants, link, and set the flags',
    ],
    ['a.bc b.bc --library opencl.bifbc --out-dir linked', 'Link many kernels in one process'],
    ['kernel.bc -l opencl.bc -l ocml.bc -l ockl.bc -o linked.bc --as-builtins', "Link ROCm for the kernel's GPU"],
  ],
  async run({ kernels, libraries, output, outDir, json, llvmDis, ...flags }, files) {
    if (output !== undefined && outDir !== undefined) throw usageError('give --output or --out-dir, not both');
    expectShortRun();
    const options = { ...flags, libraries: files.expand(libraries) };
    const needsPasses = flags.asBuiltins || flags.accuracy || (flags.flags ?? flags.set ?? flags.values) !== undefined;
    const passes = needsPasses ? (await import('../passes/link-passes.js')).linkPasses : undefined;
    if (outDir !== undefined) return linkEach(files, files.expand(kernels), outDir, options, { json, llvmDis, passes });
    if (output === undefined) throw usageError('a link needs --output, or --out-dir');
    if (kernels.length > 1)
      throw usageError(`there are ${kernels.length} kernels; --output takes one, and each library needs its own -l`);
    const report = writeModule(files, { ...flags, output, llvmDis }, () =>
      linkWith(files, kernels[0], options, passes),
    );
    return printLinked(output, report, json);
  },
});
