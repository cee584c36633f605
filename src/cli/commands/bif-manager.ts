import { packFilesJob } from '../../jobs/pack-files.js';
import type { StrategyChoice } from '../../jobs/strategy.js';
import { defineCommand } from '../command.js';
import { printJson, warn } from '../terminal.js';
import { PACK_OPTIONS } from './pack.js';

export default defineCommand({
  describe: "Pack a library, taking the arguments of IGC's BiFManager",
  positionals: {
    main: { describe: 'The main module' },
    size32: { describe: 'The module for programs with 32-bit pointers' },
    size64: { describe: 'The module for programs with 64-bit pointers' },
    output: { describe: 'The package to write' },
    header: { describe: 'The header to write' },
  },
  options: PACK_OPTIONS,
  examples: [
    ['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h', "As IGC's build calls it"],
    ['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h --discard-value-names', 'A smaller package'],
  ],
  run({ main, json, ...flags }, files) {
    const job = { inputs: [main], ...flags, strategy: flags.strategy as StrategyChoice | undefined };
    const { summary, warnings } = packFilesJob(files, job);
    warn(warnings);
    if (json) printJson({ ...summary, warnings });
  },
});
