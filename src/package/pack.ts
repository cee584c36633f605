import { Core } from '../core/core.js';
import type { Diagnostic } from '../diagnostics.js';
import { type HeaderStyle, writeHeader } from '../header/header.js';
import { type LibraryFiles, ScannedLibrary } from './scanned-library.js';
import { writePackage, type WriteOptions } from './write-package.js';

export interface PackSettings extends Pick<WriteOptions, 'discardValueNames' | 'onSection'> {
  readonly stripDebug: boolean;
  readonly sectionSize: number;
  readonly header: HeaderStyle;
  readonly writesHeader: boolean;
}

/** What a pack made, in numbers. */
export interface PackSummary {
  /** Changes whenever the package's content does. The header names it too. */
  readonly id: string;
  readonly strategy: string;
  readonly sections: number;
  /** Definitions and externals, counted once for each view in which they differ. */
  readonly symbols: number;
  readonly inputBytes: number;
  readonly packageBytes: number;
}

export interface Packed {
  readonly pieces: readonly Uint8Array[];
  /** Empty unless it was asked for. */
  readonly header: string;
  readonly summary: PackSummary;
  readonly warnings: readonly Diagnostic[];
}

export function packLibrary(files: LibraryFiles, settings: PackSettings): Packed {
  const core = new Core();
  return core.guard(() => {
    const library = new ScannedLibrary(core, files, settings.stripDebug);
    const plan = core.wasm.planSequential(library.graph, library.constraints, settings.sectionSize);
    const strategy = 'sequential';
    const written = writePackage(library, core.wasm.place(library.graph, library.constraints, plan), {
      ...settings,
      strategy,
    });
    const isForIgc = settings.writesHeader && settings.header.format !== 'c';
    return {
      pieces: written.pieces,
      header: settings.writesHeader ? writeHeader(written, settings.header) : '',
      summary: {
        id: written.id,
        strategy,
        sections: written.extents.length,
        symbols: library.symbolCount,
        inputBytes: library.inputBytes,
        packageBytes: written.size,
      },
      warnings: [...library.clashWarnings(), ...(isForIgc ? library.igcLoaderWarnings() : [])],
    };
  });
}
