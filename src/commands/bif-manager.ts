import { packToFilesWith } from './pack.js';
import { argument, defineCommand, JSON_OPTION } from './shared/command.js';
import { PACK_JOB } from './shared/pack-options.js';
import { printJson, warn } from './shared/terminal.js';

const PATHS = {
  main: argument('The main module'),
  size32: argument('The module for programs with 32-bit pointers'),
  size64: argument('The module for programs with 64-bit pointers'),
  output: { ...argument('The package to write'), kind: 'output' },
  header: { ...argument('The header to write'), kind: 'output' },
} as const;

// eslint-disable-next-line @typescript-eslint/no-unused-vars
const { inputs, size32, size64, output, header, ...FLAGS } = PACK_JOB;

export default defineCommand({
  describe: "Pack a library, taking the arguments of IGC's BiFManager",
  options: { ...PATHS, ...FLAGS, ...JSON_OPTION },
  examples: [
    ['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h', "As IGC's build calls it"],
    ['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h --discard-value-names', 'A smaller package'],
  ],
  run({ main, json, ...job }, files) {
    const { summary, warnings } = packToFilesWith(files, { ...job, inputs: [main] });
    warn(warnings);
    if (json) printJson({ ...summary, warnings });
  },
});
