import { fileError, usageError } from '../base/diagnostics.js';
import { type ViewOptions, viewOf } from '../base/target.js';
import type { OpenLibrary } from '../core/open-library.js';
import type { Files, Input, ReadOptions } from '../files/files.js';
import type { Program } from '../formats/workload.js';
import { checkOptions } from '../options/check.js';
import type { Table } from '../options/table.js';
import { inspect, sectionInfo } from '../query/inspect.js';
import { GROUPINGS, groupSymbols, listSymbols, SORTS, type SymbolOrder } from '../query/listing.js';
import { renderMap } from '../query/map/page.js';
import { demandOf, exportOf, readKernel } from '../query/needs.js';
import { groupTable, inspectionText, sectionTable, symbolTable } from '../query/text.js';
import { resolveWorkload } from '../strategy/choice.js';
import { KERNEL_VIEW } from './deps.js';
import { defineCommand, JSON_OPTION, PACKAGE_ARGUMENT, READ_OPTIONS, VIEW_OPTIONS } from './shared/command.js';
import { openLibrary } from './shared/library.js';
import { workloadOf } from './shared/strategy.js';
import { formatBytes, print, printJson, warn } from './shared/terminal.js';

export interface ListingOptions extends ViewOptions {
  /** Only what this section defines, its copies included. */
  readonly section?: number;
  /** `bytes` puts the largest first. Default: symbols in the input's order, and groups by bytes. */
  readonly sort?: SymbolOrder;
}

export interface MapOptions extends ViewOptions, ReadOptions {
  /** Kernels to colour the map by. Their pointer width is the default view. */
  readonly for?: Input | readonly Input[];
  /** Programs to colour the map by. */
  readonly workload?: Input | readonly Program[];
}

export const LISTING_OPTIONS = {
  section: { kind: 'count', least: 0, help: 'List the definitions of this section' },
  sort: { kind: 'choice', choices: SORTS, help: 'The order of the symbols or groups' },
  ...VIEW_OPTIONS,
} as const satisfies Table<ListingOptions>;

const MAP_OPTIONS = {
  for: { kind: 'input', many: 'list', takesModules: true, help: 'Colour the map by what these kernels need and load' },
  workload: { kind: 'input', help: 'Colour the map by what these programs need and load' },
  ...KERNEL_VIEW,
  ...READ_OPTIONS,
} as const satisfies Table<MapOptions>;

export function mapWith(files: Files, library: OpenLibrary, given: MapOptions) {
  const options = checkOptions(MAP_OPTIONS, given);
  const { catalog } = library;
  const kernels = options.for.map((kernel, at) => readKernel(files.open(kernel, `kernel ${at + 1}`, options)));
  const pointerSize = options.pointerSize ?? kernels[0]?.pointerSize ?? 64;
  const other = options.pointerSize ? undefined : kernels.find((kernel) => kernel.pointerSize !== pointerSize);
  if (other) {
    const cause = `it has ${other.pointerSize}-bit pointers and ${kernels[0].name} has ${pointerSize}; a map shows one view`;
    throw fileError('usage', other.name, cause);
  }
  const view = viewOf(pointerSize);
  const find = (names: readonly string[]) => Int32Array.from(names, (name) => exportOf(catalog, name, view));
  const workload = resolveWorkload({ symbols: catalog, find }, workloadOf(files, options.workload), view);
  const programs = [
    ...kernels.map((kernel) => ({ name: kernel.name, ...demandOf(catalog, kernel, view) })),
    ...workload.programs.map(({ name }, at) => ({ name, calls: workload.calls[at], isLinked: true })),
  ];
  return { page: renderMap(library, programs, pointerSize), warnings: workload.warnings, pointerSize };
}

export default defineCommand({
  describe: "Show a package's sections, externals and largest closures, list its symbols, or draw a map of it",
  options: {
    ...PACKAGE_ARGUMENT,
    symbols: { kind: 'text', mayBeEmpty: true, help: 'List the symbols: all, those with a text, or those of a glob' },
    group: { kind: 'choice', choices: GROUPINGS, help: 'Sum the definitions up by this' },
    ...LISTING_OPTIONS,
    html: { kind: 'output', help: 'Write a map of the package to this file' },
    ...MAP_OPTIONS,
    ...JSON_OPTION,
  },
  examples: [
    ['opencl.bifbc', 'An overview'],
    ["opencl.bifbc --symbols 'native_*' --pointer-size 32", 'Some builtins of the 32-bit view'],
    ['opencl.bifbc --section 12 --group family', 'What fills a section'],
    ['opencl.bifbc --html map.html --for kernel.bc', 'A map, coloured by what a kernel needs and loads'],
  ],
  run({ file, symbols: pattern, group, section, sort, html, json, ...options }, files) {
    if (html !== undefined) files.willWrite(html, 'text');
    else if (options.for || options.workload) throw usageError('--for and --workload colour the map, and need --html');
    const library = openLibrary(files, file, { llvmAs: options.llvmAs });
    const map = html && mapWith(files, library, { ...options, for: files.expand(options.for ?? []) });
    const listing = { section, sort, pointerSize: map ? map.pointerSize : (options.pointerSize ?? 64) };
    const isListing = (pattern ?? section ?? sort) !== undefined;
    const groups = group && groupSymbols(library, group, pattern ?? '', listing);
    const symbols = isListing && !group ? listSymbols(library, pattern ?? '', listing) : undefined;
    if (map) files.write([{ path: html, content: map.page }]);
    warn(map ? map.warnings : []);
    if (json) return printJson({ ...inspect(library, listing.pointerSize), symbols, groups });
    if (section !== undefined) print([...sectionTable([sectionInfo(library, section)]), '']);
    if (groups) print(groupTable(groups, group));
    else if (symbols) print(symbolTable(symbols));
    else if (map) print(`${html}: a map of ${file}, ${formatBytes(Buffer.byteLength(map.page))}`);
    else print(inspectionText(file, inspect(library, listing.pointerSize)));
  },
});
