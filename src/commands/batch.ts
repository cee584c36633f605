import { usageError } from '../base/diagnostics.js';
import { holdSignals } from '../files/signals.js';
import { EACH_JOB } from './batch/config.js';
import { BATCH_OPTIONS, runBatch } from './batch/run.js';
import type { BatchProgress, Orphan } from './batch/types.js';
import { argument, defineCommand, JSON_OPTION } from './shared/command.js';
import { formatBytes, note, print, printJson, someLines, warn } from './shared/terminal.js';

const OUTCOMES = {
  packed: 'packed',
  stale: 'to pack',
  skipped: 'up to date',
  failed: 'failed',
  cancelled: 'not started',
};

/** The warnings of a skipped job were shown when it was packed. */
function showLine({ done, total, job }: BatchProgress): void {
  if (job.status === 'failed') note(`[${done}/${total}] ${job.output}: failed`);
  if (job.status !== 'packed') return;
  note(`[${done}/${total}] ${job.output}: ${job.summary.sections} sections, ${formatBytes(job.summary.packageBytes)}`);
  warn(job.warnings);
}

/** A bar on a terminal, and plain lines for a log. Both go to stderr. */
async function progressDisplay() {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return { show: showLine, clear() {} };
  const { default: bars } = await import('cli-progress');
  const style = { format: '{bar} {value}/{total} jobs', clearOnComplete: true, linewrap: true };
  const bar = new bars.SingleBar(style, bars.Presets.shades_classic);
  const show = (progress: BatchProgress) => {
    if (progress.job.status === 'packed' && progress.job.warnings.length > 0) {
      bar.stop();
      showLine(progress);
    }
    if (bar.isActive) bar.update(progress.done);
    else bar.start(progress.total, progress.done);
  };
  return { show, clear: () => bar.stop() };
}

export default defineCommand({
  describe: 'Pack many libraries in parallel, skipping those that are up to date',
  options: {
    config: { ...argument('A JSON file of jobs'), required: false },
    ...BATCH_OPTIONS,
    ...JSON_OPTION,
    keepFolders: { kind: 'switch', needs: 'each', help: "Mirror in --out-dir the folders below a glob's fixed part" },
    ...EACH_JOB,
    each: { ...EACH_JOB.each, required: false, needs: 'outDir' },
    outDir: { ...EACH_JOB.outDir, required: false, needs: 'each' },
  },
  examples: [
    ["--each 'libclc/*.bc' --out-dir packages --header-format c", 'Pack every target of libclc'],
    ['builtins.json --shard 2/4', "Do one machine's share of a config"],
  ],
  async run({ config, each, outDir = '', keepFolders, json, ...flags }) {
    const { dryRun, force, prune, jobs, failFast, shard, cacheDir, ...defaults } = flags;
    const source = each ? { each, outDir, keepFolders, defaults } : config;
    if (!source || (each && config)) throw usageError('give either a config file or --each');
    if (config && Object.keys(defaults).length > 0)
      throw usageError("pack's flags go with --each; a config file has its own defaults");
    const { show: onProgress, clear } = await progressDisplay();
    const options = { dryRun, force, prune, jobs, failFast, shard, cacheDir, onProgress };
    const stop = new AbortController();
    const running = runBatch(source, { ...options, signal: stop.signal }).finally(clear);
    // Ctrl-C lets the writes that have begun finish, and then ends the process as it would have.
    const release = holdSignals(() => (stop.abort(), running.catch(() => undefined)));
    const result = await running.finally(release);
    for (const job of result.jobs) {
      if (job.status === 'failed') note(`bifpack: error: ${job.output} was not packed: ${job.error.message}`);
      if (job.status === 'stale' && !json) print(`${job.output}: ${job.reason}`);
    }
    const left = prune && !dryRun ? 'it was kept, since it has changed' : '--prune removes it';
    const fateOf = ({ path, removed }: Orphan) => `${path}: its input is gone; ${removed ? 'removed' : left}`;
    someLines(result.orphans.map(fateOf)).forEach(note);
    const counts = Object.entries(OUTCOMES).flatMap(([status, words]) => {
      const count = result.jobs.filter((job) => job.status === status).length;
      return count > 0 ? [`${count} ${words}`] : [];
    });
    if (json) printJson(result);
    else print(counts.join(', ') || 'no jobs');
    return result.ok ? 0 : 1;
  },
});
