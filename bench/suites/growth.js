// Every command and the C++ loader, on libraries of several shapes at one and at ten times the size.
// GROWTH is a regular expression that picks lines by "SHAPE: COMMAND".
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMANDS } from '#internal/commands/index.js';
import { kernelText, libraryText, SHAPE_NAMES, workloadText } from '../growth/shapes.js';
import * as bench from '../support.js';

const SIZES = [5_000, 50_000];
const MOST_GROWTH = 13;
/** A miss is measured again, since a busy machine slows single runs. */
const MOST_ROUNDS = 2;
/** At one function a section, their dictionaries would exceed the limit. */
const DEEP_SHAPES = ['a deep chain of locals', 'a dense graph'];
const CHOSEN = new RegExp(process.env.GROWTH ?? '');

/** Each reads `l.bc`, `k.bc`, the workload `w` or a package, and writes to stdout or under `out`. */
const LINES = [
  'pack l.bc -o out/p --header out/h --workload w',
  'pack l.bc -o out/p --header out/h --header-format igc-graph --strategy sequential',
  'pack l.bc -o out/p --header out/h --header-format c --emit-plan out/plan',
  'bif-manager l.bc k.bc k.bc out/p out/h',
  'batch --each l.bc --out-dir out',
  'compare l.bc --workload w --json',
  'workload l.bc k.bc -o out/w',
  'link k.bc -l p -o out/m --internalize --set __oclc_daz_opt=1',
  'link k.bc -l l.bc -o out/m',
  'extract p --rfunc 0$ -o out/m',
  'inspect p --symbols --json',
  'deps p f0 f1 f2',
  'why p daz __oclc_daz_opt',
  'diff l.bc p',
  'verify p --header h',
  'unpack p -o out',
  'flags l.bc -o out/m --set __oclc_daz_opt=1',
  'flags p --list',
  'accuracy l.bc -o out/m',
  'payload l.bc --platform dg2',
  'loader k.bc p out/m',
  'loader k.bc per-function out/m',
];

let loader;

function commandOf(name, words) {
  if (name === 'loader') return [(loader ??= bench.buildAgainstLlvm('import-builtins')), ...words];
  return name === 'bif-manager' ? bench.bifManager(...words) : bench.bifpack(name, ...words);
}

function prepare(shape, size) {
  const cwd = bench.scratch(`${shape} ${size}`);
  mkdirSync(cwd);
  bench.run(['llvm-as-14', '-o', 'l.bc'], { cwd, input: libraryText(shape, size) });
  bench.run(['llvm-as-14', '-o', 'k.bc'], { cwd, input: kernelText(shape, size) });
  writeFileSync(join(cwd, 'w'), workloadText(shape, size));
  bench.run(bench.bifpack('pack', 'l.bc', '-o', 'p', '--header', 'h'), { cwd });
  if (!DEEP_SHAPES.includes(shape))
    bench.run(bench.bifpack('pack', 'l.bc', '-o', 'per-function', '--strategy', 'per-function'), { cwd });
  return cwd;
}

/** A run's CPU time, its peak memory and the bytes that it wrote. */
function costOf(line, cwd) {
  const out = join(cwd, 'out');
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out);
  const [name, ...words] = line.split(' ');
  const command = commandOf(name, words);
  const printed = bench.run(['/usr/bin/time', '-f', '%U %S %M', '-o', 'cost', ...command], { cwd });
  const [user, system, kilobytes] = readFileSync(join(cwd, 'cost'), 'utf8').split(' ').map(Number);
  const bytes = readdirSync(out).reduce((sum, file) => sum + statSync(join(out, file)).size, printed.length);
  return { time: 1000 * (user + system), megabytes: kilobytes / 1000, bytes };
}

function measure(what, line, folders) {
  for (let round = 1; ; round++) {
    const [small, large] = folders.map((cwd) => costOf(line, cwd));
    const growthOf = (figure) => large[figure] / small[figure];
    const atMost = Math.max(MOST_GROWTH, (growthOf('bytes') * MOST_GROWTH) / 10 || 0);
    const growth = Math.max(growthOf('time'), growthOf('megabytes'));
    if (growth > atMost && round < MOST_ROUNDS) continue;
    const detail = `${bench.ms(small.time)} to ${bench.ms(large.time)}, ${small.megabytes.toFixed(0)} to ${large.megabytes.toFixed(0)} MB`;
    return bench.target(what, growth, { atMost }, detail);
  }
}

function verifyAgainstPack(what, inputs, ...options) {
  const [path, header] = ['verified', 'verified.h'].map(bench.scratch);
  const packing = bench.bifpack('pack', ...inputs, '-o', path, '--header', header, ...options);
  const [packTime, verifyTime] = bench.bestTimes(3, packing, bench.bifpack('verify', path, '--header', header));
  bench.target(`verify against pack, ${what}`, verifyTime / packTime, { atMost: 1 }, bench.ms(verifyTime));
}

export default function () {
  const commands = Object.keys(COMMANDS);
  const unmeasured = commands.filter((name) => !LINES.some((line) => line.startsWith(`${name} `)));
  bench.note('commands that read no library', unmeasured.join(', ') || 'none');
  for (const shape of SHAPE_NAMES) {
    // That shape's library is the first one's.
    const applies = (line) =>
      shape === 'wide workload rows'
        ? line.includes('--workload')
        : !(DEEP_SHAPES.includes(shape) && line.includes('per-function'));
    const lines = LINES.filter((line) => applies(line) && CHOSEN.test(`${shape}: ${line}`));
    const folders = lines.length > 0 ? SIZES.map((size) => prepare(shape, size)) : [];
    for (const line of lines) measure(`${shape}: ${line}`, line, folders);
  }
  if (!CHOSEN.test('IGC: verify')) return;
  verifyAgainstPack('IGC', bench.igcArguments());
  verifyAgainstPack('IGC at one function a section', bench.igcArguments(), '--strategy', 'per-function');
}
