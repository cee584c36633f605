// Times real imports in the user's LLVM, through the addon in native/addon.
import { rmSync } from 'node:fs';
import { BifpackError, usageError } from '../base/diagnostics.js';
import { encodeName } from '../base/names.js';
import type { Measurer, SectionLists } from '../compare/trial.js';
import { buildNative } from './build-native.js';
import { findLlvm } from './toolchain.js';

interface Addon {
  readonly llvmVersion: string;
  measure(packageBytes: Uint8Array, pointerSize: number, programs: Uint8Array[][], sections: SectionLists): number[];
}

function openAddon(path: string): Addon {
  // Unlike `require`, this is left alone by bundlers.
  const module = { exports: {} };
  try {
    process.dlopen(module, path);
  } catch (error) {
    rmSync(path, { force: true });
    const cause = (error as Error).message;
    throw new BifpackError('addon-build', `the addon does not load, and will be rebuilt next time: ${cause}`);
  }
  return module.exports as Addon;
}

/** Builds the addon on first use, which takes some seconds. */
export function loadMeasurer(options: { readonly llvmConfig?: string | undefined }): Measurer {
  const addon = openAddon(buildNative('addon', findLlvm(options.llvmConfig)));
  return {
    llvmVersion: addon.llvmVersion,
    measure(packageBytes, pointerSize, programs, sections) {
      if (sections && sections.length !== programs.length) {
        throw usageError(`there are ${programs.length} programs, and ${sections.length} lists of sections`);
      }
      const names = programs.map((program) => program.map(encodeName));
      try {
        return addon.measure(packageBytes, pointerSize, names, sections ?? []);
      } catch (error) {
        const cause = (error as Error).message;
        throw new BifpackError('measure-failed', `LLVM ${addon.llvmVersion} cannot measure this library: ${cause}`);
      }
    },
  };
}
