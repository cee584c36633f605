// Every target is a ratio between two things timed by turns in one run, so that a slow or busy machine cancels out.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Benchmark from 'benchmark';
import { corpus } from '../test/support/llvm.js';

export { corpus };

const folder = mkdtempSync(join(tmpdir(), 'bifpack-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

/** A path that lasts as long as this run. */
export const scratch = (name) => join(folder, name);
export const repository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The words that start one of our commands. */
export const bifpack = (...words) => [process.execPath, repository('dist/commands/bifpack.js'), ...words];
export const bifManager = (...words) => [process.execPath, repository('dist/commands/bif-manager.js'), ...words];

/** It calls nine builtins, the median of the real programs. */
export const MEDIAN_KERNEL = repository('test/fixtures/kernels/waves.14.bc');

export const igcModules = () => ['main', 'size32', 'size64'].map((name) => corpus(`igc/${name}.bc`));

export function igcArguments() {
  const [main, size32, size64] = igcModules();
  return [main, '--size32', size32, '--size64', size64];
}

/** The libraries for which there are real programs' workloads. */
export function workloadLibraries() {
  const [main, size32, size64] = igcModules();
  const workload = (name) => repository(`bench/workloads/${name}.jsonl`);
  return [
    { name: 'IGC', mains: [main], sizes: { size32, size64 }, workload: workload('igc') },
    { name: 'libclc 14', mains: [corpus('libclc-14/nvptx64--nvidiacl.bc')], sizes: {}, workload: workload('libclc') },
  ];
}

// Extra certificates would add some 50 ms to every start of Node.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** Runs a process to its end, and returns what it printed. */
export function run([program, ...words], options = {}) {
  const result = spawnSync(program, words, { env, encoding: 'utf8', maxBuffer: Infinity, ...options });
  if (result.status !== 0) throw new Error(`${program} ${words.join(' ')}: ${result.error ?? result.stderr}`);
  return result.stdout;
}

/** Compiles one of bench/'s C++ programs against LLVM 14, and returns its path. */
export function buildAgainstLlvm(name) {
  const flags = run(['llvm-config-14', '--cppflags', '--ldflags', '--libs']).trim().split(/\s+/);
  const source = repository(`bench/${name}.cpp`);
  run(['c++', '-O2', '-std=c++17', '-I', repository('native/include'), source, '-o', scratch(name), ...flags]);
  return scratch(name);
}

/** A subject for `bestTimes` that is called again and again in this process. Its time includes garbage collection. */
export const warm = (fn) => ({ fn, minSamples: 3, maxTime: 0.1 });

function timeOf(subject) {
  if (subject.fn) {
    const { stats, error } = new Benchmark(subject).run();
    if (error) throw error;
    return stats.mean * 1000;
  }
  const start = performance.now();
  if (Array.isArray(subject)) run(subject, { stdio: ['ignore', 'ignore', 'pipe'] });
  else subject();
  return performance.now() - start;
}

/** Takes processes, as lists of words, or functions. Returns the best wall time of each, in milliseconds. */
export function bestTimes(rounds, ...subjects) {
  let best = subjects.map(() => Infinity);
  for (let round = 0; round < rounds; round++)
    best = subjects.map((subject, at) => Math.min(best[at], timeOf(subject)));
  return best;
}

/** A process's peak resident memory in megabytes. */
export function peakMegabytes(words) {
  run(['/usr/bin/time', '-f', '%M', '-o', scratch('peak'), ...words]);
  return (Number(readFileSync(scratch('peak'), 'utf8')) * 1024) / 1e6;
}

/** It splits IGC's main module in about the time of IGC's own tool. */
export const llvmSplit = (main = corpus('igc/main.bc')) => ['llvm-split-14', '-j', '24', main, '-o', scratch('split')];

export const ms = (time) => `${time.toPrecision(3).replace(/.*e.*/, () => time.toFixed(0))} ms`;

/** Prints a figure that has no target. */
export function note(what, text) {
  console.log(`        ${what}: ${text}`);
}

/** Prints a figure beside its target, which is `{ atMost }` or `{ atLeast }`. A miss fails the run. */
export function target(what, value, { atMost = Infinity, atLeast = -Infinity }, detail = '') {
  const isMet = value <= atMost && value >= atLeast;
  const bound = atMost < Infinity ? `at most ${Number(atMost.toPrecision(3))}` : `at least ${atLeast}`;
  console.log(
    `${isMet ? '  met   ' : '  MISSED'}${isMet ? '' : ' '}${what}: ${Number(value.toPrecision(3))} (${bound})${detail && `; ${detail}`}`,
  );
  if (!isMet) process.exitCode = 1;
}
