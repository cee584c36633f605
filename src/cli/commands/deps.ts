import { someOf } from '../../base/names.js';
import { openPackageFile } from '../../jobs/package.js';
import { defineCommand } from '../command.js';
import { PACKAGE_POSITIONAL, QUESTION_OPTIONS } from '../shared-options.js';
import { sectionTable, symbolTable } from '../symbol-text.js';
import { formatBytes, print, printJson } from '../terminal.js';

const MOST_EXTERNALS = 40;

export default defineCommand({
  describe: 'Show the sections and symbols that builtins need',
  positionals: { ...PACKAGE_POSITIONAL, names: { array: true, describe: 'Mangled, demangled or plain names' } },
  options: QUESTION_OPTIONS,
  examples: [['opencl.bifbc _Z3sinf cos', 'For the sin of a float and every cos']],
  run({ file, names, pointerSize, json, llvmAs }, files) {
    const report = openPackageFile(files, file, { llvmAs }).deps(names, { pointerSize });
    if (json) return printJson(report);
    print([
      `${report.sections.length} sections, ${formatBytes(report.sectionBytes)}:`,
      ...sectionTable(report.sections),
      '',
      `${report.symbols.length} symbols, ${formatBytes(report.symbolBytes)}:`,
      ...symbolTable(report.symbols),
      ...(report.externals.length > 0 ? ['', `externals: ${someOf(report.externals, ', ', MOST_EXTERNALS)}`] : []),
    ]);
  },
});
