import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { layOutCorpus } from '../../test/support/corpus-config.js';
import { inRelease } from '../release.js';
import { bestTimes, bifpack, corpus, ms, note, peakMegabytes, run, scratch, target } from '../support.js';

function jobsIn(folders) {
  return folders
    .flatMap((folder) => readdirSync(corpus(folder)).map((name) => join(folder, name)))
    .map((name) => ({ inputs: [corpus(name)], output: `batch/${name}.bifbc`, header: `batch/${name}.h` }));
}

const clean = () => rmSync(scratch('batch'), { recursive: true, force: true });

function compareWithRelease() {
  const jobs = jobsIn(['libclc-19']);
  const config = scratch('alone.json');
  writeFileSync(config, JSON.stringify({ jobs }));
  const command = bifpack('batch', config, '--jobs', '1', '--cache-dir', scratch('batch/cache'));
  const [pinned, pinnedRelease] = [command, inRelease(command)].map((words) => [
    'taskset',
    '--cpu-list',
    '0',
    ...words,
  ]);
  const [, ours, , release] = bestTimes(3, clean, pinned, clean, pinnedRelease);
  const what = `${jobs.length} libraries of libclc 19 on one processor, times faster than the release`;
  target(what, release / ours, { atLeast: 1.3 }, `${ms(ours)} and ${ms(release)}`);
}

function packWholeCorpus() {
  mkdirSync(scratch('batch'));
  const { config, lines, jobCount } = layOutCorpus(scratch('batch'));
  const summary = run(bifpack('batch', config)).trim();
  if (summary !== `${jobCount} packed`) throw new Error(`the corpus has ${jobCount} jobs, not "${summary}"`);
  target("lines of the manual's config, which packs the whole corpus", lines, { atMost: 14 }, summary);
}

export default function () {
  packWholeCorpus();
  compareWithRelease();
  const jobs = jobsIn(readdirSync(corpus()).filter((folder) => folder.startsWith('libclc-')));
  const config = scratch('batch.json');
  writeFileSync(config, JSON.stringify({ jobs }));
  const command = (workers) =>
    bifpack('batch', config, '--jobs', String(workers), '--cache-dir', scratch('batch/cache'));

  const best = { 1: Infinity, 2: Infinity };
  for (const workers of [1, 2, 1, 2]) {
    clean();
    best[workers] = Math.min(best[workers], ...bestTimes(1, command(workers)));
  }
  const [again, floor] = bestTimes(5, command(2), [process.execPath, '-e', '0']);
  if (run(command(2)) !== `${jobs.length} up to date\n`) throw new Error('the second run did work');
  const megabytes = jobs.reduce((sum, { inputs }) => sum + statSync(inputs[0]).size / 1e6, 0);
  note('libclc', `${jobs.length} libraries, ${megabytes.toFixed(0)} MB`);
  target('throughput of 2 workers against 1', best[1] / best[2], { atLeast: 1.6 }, `${ms(best[2])} and ${ms(best[1])}`);
  target(
    'a run with nothing changed against the first',
    again / best[2],
    { atMost: 0.1 },
    `${ms(again)}; Node starts in ${ms(floor)}`,
  );
  clean();
  note('peak memory with 2 workers', `${peakMegabytes(command(2)).toFixed(0)} MB`);
}
