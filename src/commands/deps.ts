import { usageError } from '../base/diagnostics.js';
import type { PointerSize, ViewOptions } from '../base/target.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import { dependenciesOf } from '../query/dependencies.js';
import { type Kernel, readKernel } from '../query/needs.js';
import { dependenciesText } from '../query/text.js';
import { defineCommand, JSON_OPTION, PACKAGE_ARGUMENT, READ_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { print, printJson } from './shared/terminal.js';

/** A kernel, where a question takes names: it stands for all that linking it would import. */
export interface ForKernel extends ReadOptions {
  readonly for: Input;
}

const FOR_KERNEL = {
  for: { kind: 'input', help: 'Ask about all that this kernel calls' },
  ...READ_OPTIONS,
} as const satisfies Table<ForKernel>;

export const KERNEL_VIEW = {
  pointerSize: { kind: 'choice', choices: [32, 64], help: "The view [default: the kernel's, or 64]" },
} as const;
export const KERNEL_QUESTION = { ...FOR_KERNEL, ...KERNEL_VIEW, ...JSON_OPTION };

export const isForKernel = (given: unknown): given is ForKernel => typeof given === 'object' && 'for' in (given ?? {});

export function askerOf(files: Files, given: ForKernel, view: ViewOptions): [Kernel, PointerSize] {
  const kernel = readKernel(files.open(given.for, 'kernel', checkOptions(FOR_KERNEL, given)));
  return [kernel, checkOptions(KERNEL_VIEW, view).pointerSize ?? kernel.pointerSize];
}

export default defineCommand({
  describe: 'Show the sections and symbols that builtins or a kernel need, and what each call costs',
  options: {
    ...PACKAGE_ARGUMENT,
    names: { kind: 'text', positional: true, many: 'list', help: 'Mangled, demangled or plain names' },
    ...KERNEL_QUESTION,
  },
  examples: [
    ['opencl.bifbc _Z3sinf cos', 'For the sin of a float and every cos'],
    ['opencl.bifbc --for kernel.bc', 'What a kernel imports and loads, and what dropping each call would save'],
  ],
  run({ file, names, for: kernel, pointerSize, json, llvmAs }, files) {
    if (!names === !kernel) throw usageError(`give the argument <names> or --for KERNEL${names ? ', not both' : ''}`);
    const [asker, size] = kernel ? askerOf(files, { for: kernel, llvmAs }, { pointerSize }) : [names, pointerSize];
    const report = dependenciesOf(openLibrary(files, file, { llvmAs }), asker ?? [], size ?? 64);
    if (json) printJson(report);
    else print(dependenciesText(report));
  },
});
