import { printable } from '../base/names.js';
import { Planner } from '../core/planner.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { type HeaderStyle, writeHeader } from '../header/header.js';
import { type Choice, resolveWorkload, type Workload } from '../strategy/choice.js';
import { describePlan, type Plan } from '../strategy/custom.js';
import type { SplitOptions } from '../strategy/built-in.js';
import { type LibraryFiles, ScannedLibrary } from '../core/scanned-library.js';
import { splitAndWrite, type WriteOptions } from './write-package.js';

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
  /** Empty unless it was asked for. */
  readonly header: string;
  readonly plan?: Plan;
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

/** @internal */
export function clashWarnings({ clashes }: ScannedLibrary): Diagnostic[] {
  return clashes.map(({ name: symbol, winner, loser: file }) => {
    const message = `${winner} and ${file} define ${printable(symbol)} differently; the first is used`;
    return { code: 'duplicate-definition', message, file, symbol };
  });
}

function igcLoaderWarnings({ indirectlyReached: symbol }: ScannedLibrary): Diagnostic[] {
  if (symbol === undefined) return [];
  const message =
    `some functions, such as ${printable(symbol)}, are reached through an alias, an address or a constructor list; ` +
    "IGC's loader follows only direct calls, and aborts or leaves them undefined. bifpack's loader and linker follow all";
  return [{ code: 'indirect-reference', message, symbol }];
}

/** @internal */
export function packLibrary(files: LibraryFiles, settings: PackSettings): Packed {
  const { header } = settings;
  const library = new ScannedLibrary(files, settings.stripDebug);
  const planner = new Planner(library, !settings.discardValueNames, header.format === 'igc-graph');
  const workload = resolveWorkload(library, settings.workload);
  const written = splitAndWrite(planner, settings, workload, settings);
  const isForIgc = settings.writesHeader && header.format !== 'c';
  return {
    pieces: written.pieces,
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
    warnings: [...clashWarnings(library), ...workload.warnings, ...(isForIgc ? igcLoaderWarnings(library) : [])],
  };
}
