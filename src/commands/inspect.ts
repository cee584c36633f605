import { inspect, type Inspection, listSymbols } from '../query/inspect.js';
import { defineCommand, PACKAGE_ARGUMENT, QUESTION_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { bothNames, sectionTable, symbolTable } from './shared/symbol-text.js';
import { formatBytes, formatTable, print, printJson } from './shared/terminal.js';

/** `--json` has them all. */
const MOST_ROWS = 40;

function describe(file: string, report: Inspection): string[] {
  const { sections, externals } = report;
  const isCut = sections.length > MOST_ROWS;
  const shown = isCut ? sections.toSorted((a, b) => b.bytes - a.bytes).slice(0, MOST_ROWS / 4) : sections;
  const closures = report.largestClosures.map((closure) => [closure.sections, closure.bytes, bothNames(closure)]);
  const index =
    report.id === null ? '' : `, format ${report.formatVersion}, id ${report.id}, strategy ${report.strategy}`;
  return [
    `${file}: ${report.compressed ? 'compressed ' : ''}${report.kind}, ${formatBytes(report.bytes)}${index}`,
    `producer: ${report.producers.join(', ')}`,
    `${report.pointerSize}-bit view: ${report.triple || 'no triple'}, ${report.builtins} builtins, entry section ${report.entrySection}`,
    '',
    `${sections.length} sections${isCut ? ', of which the largest are' : ''}:`,
    ...sectionTable(shown),
    '',
    'largest closures:',
    ...formatTable(['>sections', '>bytes', 'builtin'], closures),
    '',
    `${externals.length} externals${externals.length > MOST_ROWS ? `, of which the first ${MOST_ROWS} are` : ''}:`,
    ...externals.slice(0, MOST_ROWS).map((name) => `  ${name}`),
  ];
}

export default defineCommand({
  describe: "Show a package's sections, externals and largest closures, or its symbols",
  options: {
    ...PACKAGE_ARGUMENT,
    symbols: { kind: 'text', mayBeEmpty: true, help: 'List the symbols: all, those with a text, or those of a glob' },
    ...QUESTION_OPTIONS,
  },
  examples: [
    ['opencl.bifbc', 'An overview'],
    ["opencl.bifbc --symbols 'native_*' --pointer-size 32", 'Some builtins of the 32-bit view'],
  ],
  run({ file, symbols: pattern, pointerSize = 64, json, llvmAs }, files) {
    const library = openLibrary(files, file, { llvmAs });
    const report = inspect(library, pointerSize);
    const symbols = pattern === undefined ? undefined : listSymbols(library, pattern, pointerSize);
    if (json) printJson({ ...report, symbols });
    else print(symbols ? symbolTable(symbols) : describe(file, report));
  },
});
