import { NONE, View } from '../abi/symbols.js';
import { printable } from '../base/names.js';
import { Planner } from '../core/planner.js';
import { type Diagnostic, rivalWarning } from '../base/diagnostics.js';
import { type HeaderStyle, LOADERS, writeHeader } from '../header/header.js';
import { type Choice, resolveWorkload, type Workload } from '../strategy/choice.js';
import { describePlan, type Plan } from '../strategy/custom.js';
import { DEFAULT_SIZE_LIMIT, type SplitOptions } from '../strategy/built-in.js';
import { type LibraryFiles, ScannedLibrary } from '../core/scanned-library.js';
import { splitAndWrite, type WriteOptions, writePackage } from './write-package.js';

/** @internal */
export interface PackSettings extends WriteOptions {
  readonly discardValueNames: boolean;
  readonly stripDebug: boolean;
  readonly strategy: Choice;
  readonly split: SplitOptions;
  readonly workload: Workload | undefined;
  readonly header: HeaderStyle;
  readonly writesHeader: boolean;
  readonly describesPlan: boolean;
}

/** What a pack made, in numbers. */
export interface PackSummary {
  /** Changes whenever the package's content does. The header names it too. */
  readonly id: string;
  /** `auto` adds its choice, as in `auto: call-graph`. */
  readonly strategy: string;
  readonly sections: number;
  /** Definitions and externals, counted once for each view in which they differ. */
  readonly symbols: number;
  readonly inputBytes: number;
  readonly packageBytes: number;
}

/** @internal */
export interface Packed {
  readonly pieces: Iterable<Uint8Array>;
  /** For when the pieces have been read. */
  readonly close: () => void;
  /** Empty unless it was asked for. */
  readonly header: string;
  readonly plan?: Plan;
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

/** @internal */
export function clashWarnings(library: ScannedLibrary): Diagnostic[] {
  const byName = new Map<string, string[]>();
  for (const { name, winner, loser } of library.clashes) {
    if (!byName.get(name)?.push(loser)) byName.set(name, [winner, loser]);
  }
  const definitions = library.find([...byName.keys()], View.Wide);
  return Array.from(byName, ([symbol, files], at) => rivalWarning(symbol, files, definitions[at] === NONE));
}

function igcLoaderWarnings({ indirectlyReached: symbol }: ScannedLibrary): Diagnostic[] {
  if (symbol === undefined) return [];
  const message =
    `some functions, such as ${printable(symbol) || 'one without a name'}, are reached through an alias, an address or a constructor list; ` +
    "IGC's loader follows only direct calls, and aborts or leaves them undefined. bifpack's loader and linker follow all";
  return [{ code: 'indirect-reference', message, symbol }];
}

/** A small library's index alone passes the default limit, and nobody need hear of that. */
const EXCESS_WORTH_A_WARNING = 1 << 16;

function sizeWarnings(library: ScannedLibrary, size: number, { strategy, split, header }: PackSettings): Diagnostic[] {
  const { sizeLimit = DEFAULT_SIZE_LIMIT, sectionSize = split.sectionBytes } = split;
  const aimsAtLimit =
    typeof strategy === 'string' && !['sequential', 'per-function'].includes(strategy) && !sectionSize;
  const excess = size - sizeLimit * library.inputBytes;
  if (split.sizeLimit === undefined ? !aimsAtLimit || excess < EXCESS_WORTH_A_WARNING : excess <= 0) return [];
  const cause = !aimsAtLimit
    ? 'this way of splitting has no size limit'
    : header.format !== 'c' && library.indirectlyReached !== undefined
      ? "IGC's loaders need each function in a table or list in a section of its own, and --header-format c does not"
      : 'no split is that small, because of the index';
  const ratio = (size / library.inputBytes).toFixed(2);
  return [
    {
      code: 'over-size-limit',
      message: `the package is ${ratio} times its inputs, over the size limit of ${sizeLimit}: ${cause}`,
    },
  ];
}

function packScanned(library: ScannedLibrary, settings: PackSettings): Packed {
  const { header } = settings;
  const planner = new Planner(library, settings.discardValueNames, LOADERS[header.format]);
  const workload = resolveWorkload(library, settings.workload);
  const written = splitAndWrite(planner, settings, workload, (split) => writePackage(planner, split, settings));
  const isForIgc = settings.writesHeader && header.format !== 'c';
  return {
    pieces: written.pieces,
    close: () => library.close(),
    header: settings.writesHeader ? writeHeader(written, header) : '',
    ...(settings.describesPlan && { plan: describePlan(library, written.plan, written.label) }),
    summary: {
      id: written.id,
      strategy: written.label,
      sections: written.extents.length,
      symbols: library.symbolCount,
      inputBytes: library.inputBytes,
      packageBytes: written.size,
    },
    warnings: [
      ...clashWarnings(library),
      ...workload.warnings,
      ...sizeWarnings(library, written.size, settings),
      ...(isForIgc ? igcLoaderWarnings(library) : []),
    ],
  };
}

/** @internal */
export function packLibrary(files: LibraryFiles, settings: PackSettings): Packed {
  const library = new ScannedLibrary(files, settings.stripDebug, LOADERS[settings.header.format]);
  try {
    return packScanned(library, settings);
  } catch (error) {
    library.close();
    throw error;
  }
}
