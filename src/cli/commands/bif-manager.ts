import { packFilesJob } from '../../jobs/pack-files.js';
import type { StrategyChoice } from '../../jobs/strategy.js';
import { defineCommand } from '../command.js';
import { warn } from '../terminal.js';
import { SPLIT_OPTIONS } from './pack.js';

export default defineCommand({
  describe: "Pack a library, taking the arguments of IGC's BiFManager",
  positionals: {
    main: { describe: 'The main module' },
    size32: { describe: 'The module for programs with 32-bit pointers' },
    size64: { describe: 'The module for programs with 64-bit pointers' },
    output: { describe: 'The package to write' },
    header: { describe: 'The header to write' },
  },
  options: SPLIT_OPTIONS,
  examples: [['main.bc size32.bc size64.bc OCLBiFImpl.bifbc OCLBiFImpl.h', "As IGC's build calls it"]],
  run({ main, ...job }, files) {
    warn(
      packFilesJob(files, { inputs: [main], ...job, strategy: job.strategy as StrategyChoice | undefined }).warnings,
    );
  },
});
