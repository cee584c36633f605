import { Core } from '../core/core.js';
import type { ByteSource } from '../base/byte-source.js';
import { withProgram } from '../link/import.js';
import type { Program } from '../formats/workload.js';

export function recordPrograms(kernels: readonly ByteSource[]): Program[] {
  const core = new Core();
  return kernels.map((kernel) => {
    core.collect();
    const used = core.guard(() =>
      withProgram(core, kernel, (source) => core.texts(core.wasm.undefinedFunctionsOf(source))),
    );
    return { name: kernel.name, calls: used.filter((name) => !name.startsWith('llvm.')).sort() };
  });
}
