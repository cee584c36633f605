import { usageError } from '../base/diagnostics.js';
import { listOf } from '../base/options.js';
import { regularExpression } from '../base/patterns.js';
import type { ViewOptions } from '../base/target.js';
import type { OpenLibrary } from '../core/open-library.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import { extractFrom } from '../link/extract.js';
import type { LinkResult } from '../link/result.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import { defineCommand, MODULE_OUTPUT, PACKAGE_ARGUMENT, READ_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { writeModule } from './shared/write-module.js';
import { printLinked } from './shared/symbol-text.js';

export interface ExtractOptions extends ViewOptions, ReadOptions {
  /** Builtins by name. A plain name such as `sin` means all its overloads. */
  readonly func?: string | readonly string[];
  /** Builtins whose mangled names match. */
  readonly rfunc?: string | RegExp | readonly (string | RegExp)[];
  /** A program: all that linking it would import. Its pointer width is the default view. */
  readonly for?: Input;
}

const EXTRACT_OPTIONS = {
  func: { kind: 'text', many: 'list', help: 'Builtins by name; a plain name means all its overloads' },
  rfunc: { kind: 'setting', many: 'list', help: 'Builtins whose mangled names match a regular expression' },
  for: { kind: 'input', help: 'A program: take all that linking it would import' },
  pointerSize: { kind: 'choice', choices: [32, 64], help: "The view of the library [default: the program's, or 64]" },
  ...READ_OPTIONS,
} as const satisfies Table<ExtractOptions>;

export function extract(files: Files, library: OpenLibrary, options: ExtractOptions): LinkResult {
  const { func: names, rfunc = [], pointerSize } = checkOptions(EXTRACT_OPTIONS, options);
  const patterns = listOf(rfunc).map(regularExpression);
  const program = options.for === undefined ? undefined : files.open(options.for, 'program', options);
  if (names.length + patterns.length === 0 && !program)
    throw usageError('say what to extract, with --func, --rfunc or --for');
  return files.withNotes(extractFrom(library, { names, patterns, program, pointerSize }));
}

const LINEAR_FALLBACK = '--enable-experimental-regexp-engine-on-excessive-backtracks';

export default defineCommand({
  describe: 'Write one module with some builtins and exactly what they reach',
  options: { ...PACKAGE_ARGUMENT, ...EXTRACT_OPTIONS, ...MODULE_OUTPUT },
  examples: [
    ['opencl.bifbc --func sin _Z3cosf -o trig.bc', 'Every sin, and the cos of a float'],
    ['opencl.bifbc --for kernel.bc -o builtins.bc', 'A small library for llvm-link'],
  ],
  run({ file, output, json, llvmDis, ...options }, files) {
    // V8 then finishes a regular expression that backtracks without end in its linear engine.
    if (options.rfunc) process.getBuiltinModule('node:v8').setFlagsFromString(LINEAR_FALLBACK);
    const work = () => extract(files, openLibrary(files, file, options), options);
    printLinked(output, writeModule(files, { ...options, output, llvmDis }, work), json);
  },
});
