import { someOf } from '../base/names.js';
import { dependenciesOf } from '../query/dependencies.js';
import { argument, defineCommand, PACKAGE_ARGUMENT, QUESTION_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { sectionTable, symbolTable } from './shared/symbol-text.js';
import { formatBytes, print, printJson } from './shared/terminal.js';

const MOST_EXTERNALS = 40;

export default defineCommand({
  describe: 'Show the sections and symbols that builtins need',
  options: {
    ...PACKAGE_ARGUMENT,
    names: { ...argument('Mangled, demangled or plain names'), kind: 'text', many: 'list' },
    ...QUESTION_OPTIONS,
  },
  examples: [['opencl.bifbc _Z3sinf cos', 'For the sin of a float and every cos']],
  run({ file, names, pointerSize = 64, json, llvmAs }, files) {
    const report = dependenciesOf(openLibrary(files, file, { llvmAs }), names, pointerSize);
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
