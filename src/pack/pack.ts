import { Core } from '../core/core.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { type HeaderStyle, writeHeader } from '../header/header.js';
import { type Choice, resolveWorkload, splitByCustom, type Workload } from '../strategy/choice.js';
import { describePlan, type Plan } from '../strategy/custom.js';
import { Planner, type Split, type SplitOptions } from '../strategy/planner.js';
import { type LibraryFiles, ScannedLibrary } from '../core/scanned-library.js';
import { writePackage, type WriteOptions } from './write-package.js';

/** @internal */
export interface PackSettings extends Pick<WriteOptions, 'discardValueNames' | 'onSection' | 'store'> {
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
export function packLibrary(files: LibraryFiles, settings: PackSettings): Packed {
  const { strategy, header, discardValueNames, onSection, store } = settings;
  const core = new Core();
  return core.guard(() => {
    const library = new ScannedLibrary(core, files, settings.stripDebug);
    const planner = new Planner(library, !discardValueNames, header.format === 'igc-graph');
    const workload = resolveWorkload(planner, settings.workload);
    const write = ({ label, plan, placement }: Split) => ({
      label,
      plan: settings.describesPlan ? describePlan(library, plan, label) : undefined,
      ...writePackage(library, placement, { strategy: label, discardValueNames, onSection, store }),
    });
    const written =
      typeof strategy === 'string'
        ? planner.splitWithinLimit(strategy, settings.split, workload.calls, write)
        : write(splitByCustom(planner, strategy, workload.programs));
    const isForIgc = settings.writesHeader && header.format !== 'c';
    return {
      pieces: written.pieces,
      header: settings.writesHeader ? writeHeader(written, header) : '',
      ...(written.plan && { plan: written.plan }),
      summary: {
        id: written.id,
        strategy: written.label,
        sections: written.extents.length,
        symbols: library.symbolCount,
        inputBytes: library.inputBytes,
        packageBytes: written.size,
      },
      warnings: [...library.clashWarnings(), ...workload.warnings, ...(isForIgc ? library.igcLoaderWarnings() : [])],
    };
  });
}
