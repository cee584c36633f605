import { packFilesJob } from '../../jobs/pack-files.js';
import type { StrategyChoice } from '../../jobs/strategy.js';
import { HEADER_FORMATS } from '../../header/header.js';
import { STRATEGIES } from '../../strategy/built-in.js';
import { defineCommand } from '../command.js';
import {
  JSON_OPTION,
  MAINS_POSITIONAL,
  outputOption,
  READING_OPTIONS,
  SIZE_MODULE_OPTIONS,
} from '../shared-options.js';
import { formatBytes, print, printJson, warn } from '../terminal.js';

export const SPLIT_OPTIONS = {
  'header-format': { type: 'string', choices: HEADER_FORMATS, describe: 'The kind of header [default: igc]' },
  'header-prefix': { type: 'string', describe: 'What the names in a c header start with [default: bifpack]' },
  strategy: { type: 'string', describe: `${STRATEGIES.join(', ')}, or a .mjs file [default: auto]` },
  'section-size': { type: 'number', describe: 'Functions in each section; with no --strategy, it means sequential' },
  'section-bytes': { type: 'number', describe: 'For the strategy size: bytes of definitions in each section' },
  'size-limit': { type: 'number', describe: 'The package may be this many times its inputs [default: 1.5]' },
  workload: { type: 'string', describe: 'The programs to split for: JSON rows, or a list of names' },
} as const;

/** All but those that name the modules, the package and the header. */
export const PACK_OPTIONS = {
  depfile: { type: 'string', describe: 'Write a Make or Ninja rule that lists every file read' },
  compress: { type: 'boolean', describe: "Deflate the sections and the index; not for IGC's loaders" },
  ...SPLIT_OPTIONS,
  plan: { type: 'string', describe: 'Split by this plan, in place of a strategy' },
  'emit-plan': { type: 'string', describe: 'Write the plan too' },
  ...READING_OPTIONS,
  ...JSON_OPTION,
} as const;

export default defineCommand({
  describe: 'Split a library into a package and its lookup header',
  positionals: MAINS_POSITIONAL,
  options: {
    ...outputOption('The package to write'),
    header: { type: 'string', describe: 'The header to write' },
    ...SIZE_MODULE_OPTIONS,
    ...PACK_OPTIONS,
  },
  examples: [
    ['main.bc --size32 size32.bc --size64 size64.bc -o opencl.bifbc --header OCLBiFImpl.h', "Pack IGC's builtins"],
    ['libclc.bc -o clc.bifbc --header clc.h --header-format c --header-prefix clc', 'Pack for a compiler of your own'],
    ['libclc.bc -o clc.bifbc --compress', 'Pack to half the size, for shipping'],
  ],
  run({ json, ...job }, files) {
    const { summary, warnings } = packFilesJob(files, { ...job, strategy: job.strategy as StrategyChoice | undefined });
    warn(warnings);
    const { sections, symbols, packageBytes, strategy } = summary;
    if (json) printJson({ ...summary, warnings });
    else print(`${job.output}: ${symbols} symbols in ${sections} sections, ${formatBytes(packageBytes)} (${strategy})`);
  },
});
