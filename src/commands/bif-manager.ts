import { packToFilesWith } from './pack.js';
import { argument, defineCommand, JSON_OPTION } from './shared/command.js';
import { PACK_JOB } from './shared/pack-options.js';
import { printJson, warn } from './shared/terminal.js';

const PATHS = {
  inputs: argument('The main module'),
  size32: argument('The module for programs with 32-bit pointers'),
  size64: argument('The module for programs with 64-bit pointers'),
  output: { ...argument('The package to write'), kind: 'output' },
  header: { ...argument('The header to write'), kind: 'output' },
} as const;

export default defineCommand({
  describe: "Pack a library, taking the arguments of IGC's BiFManager",
  // A row keeps its first place, and takes its last value.
  options: { ...(PATHS as object), ...PACK_JOB, ...PATHS, ...JSON_OPTION },
  examples: [
    ['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h', "As IGC's build calls it"],
    ['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h --discard-value-names', 'A smaller package'],
  ],
  run({ inputs, json, ...job }, files) {
    const { summary, warnings } = packToFilesWith(files, { ...job, inputs: [inputs] });
    warn(warnings);
    if (json) printJson({ ...summary, warnings });
  },
});
