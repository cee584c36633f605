// What a package costs to ship, and what compressing it costs the C++ loader.
import { readFileSync, writeFileSync } from 'node:fs';
import * as bench from '../support.js';

const libclc = (path) => [bench.corpus(`libclc-${path}.bc`)];

function packed(inputs, name, ...flags) {
  const path = bench.scratch(`${name}.bifbc`);
  const { packageBytes, inputBytes } = JSON.parse(
    bench.run(bench.bifpack('pack', ...inputs, '-o', path, '--json', ...flags)),
  );
  return { path, ratio: packageBytes / inputBytes, megabytes: `${(packageBytes / 1e6).toFixed(1)} MB` };
}

function compareImports(name, timer, workload, plain, compressed) {
  const programs = bench.scratch('programs.txt');
  const rows = readFileSync(workload, 'utf8').trim().split('\n');
  writeFileSync(programs, rows.map((row) => JSON.parse(row).calls.join(' ')).join('\n'));
  const lines = bench.run([timer, programs, plain.path, compressed.path]).trim().split('\n');
  const [before, after] = lines.map((line) => JSON.parse(line));
  const both = (timeOf) => `${bench.ms(timeOf(after))} and ${bench.ms(timeOf(before))}`;
  const whole = ({ open, first }) => open + first;
  bench.target(
    `${name}: open and import, compressed against plain`,
    whole(after) / whole(before),
    { atMost: 1.3 },
    both(whole),
  );
  bench.note(
    `${name}: the open alone`,
    both(({ open }) => open),
  );
  bench.note(
    `${name}: the same import again`,
    both(({ again }) => again),
  );
}

export default function () {
  const timer = bench.buildAgainstLlvm('time-imports');
  const [igc, libclc14] = bench.workloadLibraries();
  const libraries = [
    ['IGC', bench.igcArguments(), igc.workload],
    ['libclc 14, nvptx64', libclc14.mains, libclc14.workload],
    ['libclc 14, r600', libclc('14/barts-r600--')],
    ['libclc 19, amdgcn', libclc('19/amdgcn--amdhsa')],
    ['libclc 22, amdgcn', libclc('22/amdgcn-amd-amdhsa')],
    ['ROCm', ['opencl', 'ocml', 'ockl'].map((name) => bench.corpus(`rocm/${name}.bc`))],
  ];
  for (const [name, inputs, workload] of libraries) {
    const [plain, compressed] = [
      packed(inputs, 'plain', '--header-format', 'c'),
      packed(inputs, 'compressed', '--compress'),
    ];
    const detail = `${compressed.megabytes}; plain ${plain.ratio.toFixed(2)}`;
    bench.target(`${name}: compressed against its inputs`, compressed.ratio, { atMost: 0.5 }, detail);
    if (workload) compareImports(name, timer, workload, plain, compressed);
  }

  // IGC's loader copies the whole package for each compilation.
  for (const flags of [['--strategy', 'sequential'], [], ['--discard-value-names']]) {
    const { path, ratio, megabytes } = packed(bench.igcArguments(), 'copied', ...flags);
    const { copy } = JSON.parse(bench.run([timer, '/dev/null', path]));
    bench.note(
      `IGC: ${flags.join(' ') || 'the default'}`,
      `${ratio.toFixed(2)}; ${megabytes}, copied in ${bench.ms(copy)}`,
    );
  }
}
