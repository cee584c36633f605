import { batch, type BatchGlobs, type BatchPreview, type BatchResult } from '../../batch/batch.js';
import { usageError } from '../../base/diagnostics.js';
import { printable } from '../../base/names.js';
import { progressDisplay } from '../batch-progress.js';
import { defineCommand } from '../command.js';
import { interruptible } from '../interruptible.js';
import { JSON_OPTION, LIBRARY_OPTIONS } from '../shared-options.js';
import { note, print, printJson } from '../terminal.js';
import { PACK_OPTIONS, SPLIT_OPTIONS } from './pack.js';

const OUTCOMES = {
  packed: 'packed',
  stale: 'to pack',
  skipped: 'up to date',
  failed: 'failed',
  cancelled: 'not started',
};

function sourceOfJobs(
  config: string | undefined,
  { each, outDir, keepFolders, defaults }: Partial<BatchGlobs>,
): string | BatchGlobs {
  if (config !== undefined && !each) {
    if (outDir === undefined && !keepFolders && Object.keys(defaults ?? {}).length === 0) return config;
    throw usageError("--out-dir, --keep-folders and pack's flags go with --each; a config file has its own defaults");
  }
  if (config !== undefined || !each) throw usageError('give either a config file or --each');
  return { each, outDir: outDir ?? '', keepFolders, defaults };
}

function summaryOf({ jobs }: BatchResult | BatchPreview): string {
  const counts = Object.entries(OUTCOMES).flatMap(([status, words]) => {
    const count = jobs.filter((job) => job.status === status).length;
    return count > 0 ? [`${count} ${words}`] : [];
  });
  return counts.join(', ') || 'no jobs';
}

export default defineCommand({
  describe: 'Pack many libraries in parallel, skipping those that are up to date',
  positionals: { config: { optional: true, describe: 'A JSON file of jobs' } },
  options: {
    each: { type: 'string', array: true, describe: "Pack each file that these globs match, with pack's flags below" },
    'out-dir': { type: 'string', describe: 'Where --each writes NAME.bifbc and NAME.h' },
    'keep-folders': { type: 'boolean', describe: "Mirror in --out-dir the folders below each glob's fixed part" },
    'dry-run': { type: 'boolean', describe: 'List what would be packed and why, and write nothing' },
    force: { type: 'boolean', describe: 'Pack the jobs that are up to date too' },
    jobs: { type: 'number', alias: 'j', describe: 'The most worker threads [default: one for each core]' },
    'fail-fast': { type: 'boolean', describe: 'Start no job after one has failed' },
    shard: { type: 'string', describe: 'K/N: only every Nth job, from the Kth on' },
    'cache-dir': { type: 'string', describe: '[default: .bifpack-cache beside the config, or in --out-dir]' },
    ...JSON_OPTION,
    compress: PACK_OPTIONS.compress,
    ...SPLIT_OPTIONS,
    ...LIBRARY_OPTIONS,
  },
  examples: [
    ["--each 'libclc/*.bc' --out-dir packages --header-format c", 'Pack every target of libclc'],
    ['builtins.json --shard 2/4', "Do one machine's share of a config"],
  ],
  async run({ config, each, outDir, keepFolders, dryRun, force, jobs, failFast, shard, cacheDir, json, ...flags }) {
    const source = sourceOfJobs(config, { each, outDir, keepFolders, defaults: flags as BatchGlobs['defaults'] });
    const display = await progressDisplay();
    const result = await interruptible<BatchResult | BatchPreview>((signal) => {
      const options = { jobs, failFast, shard, cacheDir, force, signal };
      if (dryRun) return batch(source, { ...options, dryRun });
      return batch(source, { ...options, onProgress: display.show }).finally(display.clear);
    });
    for (const job of result.jobs)
      if (job.status === 'failed') note(`bifpack: error: ${job.output} was not packed: ${job.error.message}`);
    if (json) printJson(result);
    else {
      for (const job of result.jobs) if (job.status === 'stale') print(printable(`${job.output}: ${job.reason}`));
      print(summaryOf(result));
    }
    return result.ok ? 0 : 1;
  },
});
