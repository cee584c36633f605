// Times real imports in the user's LLVM, through the addon in native/addon.
import { rmSync } from 'node:fs';
import { BifpackError } from '../base/diagnostics.js';
import { encodeName } from '../base/names.js';
import type { Measurer } from '../compare/timing.js';
import { buildNative } from './build-native.js';
import { findLlvm } from './toolchain.js';

interface Addon {
  readonly llvmVersion: string;
  measure(sections: readonly Uint8Array[], builtins: readonly Uint8Array[]): number;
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
    measure({ sections, builtins }) {
      try {
        return addon.measure(sections, builtins.map(encodeName));
      } catch (error) {
        const cause = (error as Error).message;
        throw new BifpackError('measure-failed', `LLVM ${addon.llvmVersion} cannot measure this library: ${cause}`);
      }
    },
  };
}
