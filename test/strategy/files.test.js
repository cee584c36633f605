// Users' own strategies, plans and workloads.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { openPackage, pack, recordWorkload } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { ODD_NAMES } from '../support/graph-model.js';
import { MAIN, packSmall } from '../support/small-library.js';
import { tinyModule } from '../support/tiny-bitcode.js';

t.test('a function sees the graph and decides the sections', async (t) => {
  let cos;
  const strategy = ({ symbols }) => {
    cos = symbols.find(({ name }) => name === '_Z3cosf');
    return [false, true].map((isSin) => symbols.flatMap(({ name }) => (name.includes('sin') === isSin ? [name] : [])));
  };
  const opened = openPackage(packSmall(MAIN, { strategy, sectionSize: undefined }).package);
  t.strictSame(
    opened.symbols('_Z').map(({ section }) => section),
    [1, 1, 0],
  );
  t.match(cos, { isBuiltin: true, pointerSizes: [32, 64] });
  t.strictSame(cos.references.sort(), ['reduce', 'width', 'width#2']);
});

t.test('a plan is refused by name', async (t) => {
  const library = fixture('programs/library.22.bc');
  const { sections } = pack(library, { strategy: 'per-function', emitPlan: true }).plan;
  const without = (gone) => sections.map((section) => section.filter((name) => name !== gone));
  const refusals = [
    [{ sections: without('apply') }, /leaves out: apply$/],
    [{ sections: [...without('saturate'), ['saturate']] }, /must share a section: saturate from clamp$/],
    [{ sections: [...sections, ['apply']] }, /twice: apply$/],
    [{ sections: [...sections, ['aply']] }, /does not define: aply$/],
    [{ sections, copied: ['calls'] }, /cannot be copied: calls$/],
    [{ sections: 'all' }, /list of lists/],
    [{ format: 2, sections }, /format 2/],
    [Buffer.from('{'), /not JSON/],
  ];
  for (const [plan, message] of refusals) t.throws(() => pack(library, { plan }), { code: 'bad-plan', message });
});

t.test('a workload is recorded from kernels', async (t) => {
  const calls = [
    '_Z13get_global_idj',
    '_Z3dotDv4_fS_',
    '_Z3expf',
    '_Z3mixDv4_fS_f',
    '_Z3sinf',
    '_Z4fabsf',
    '_Z4fminff',
    '_Z4sqrtf',
  ];
  t.strictSame(recordWorkload(fixture('kernels/waves.14.bc')), [
    { name: 'kernels/waves.14.bc', calls: [...calls, '_Z6vload4mPU3AS1Kf'] },
  ]);
});

t.test('the commands, with odd names', async (t) => {
  const cwd = scratch(t, {
    'lib.bc': tinyModule([
      ...ODD_NAMES.map((name) => ({ name })),
      { name: 'anonymous', isUnnamed: true, linkage: 'internal' },
    ]),
    'k.bc': tinyModule([{ name: 'kernel', calls: ODD_NAMES }]),
    '=each,one.mjs': 'export default ({ symbols }) => symbols.map(({ name }) => [name]);',
    'throws.mjs': 'export default () => { throw new Error("no luck"); };',
  });
  const run = (line) => bifpack(line.split(' '), { cwd });
  t.equal(run('workload k.bc -o w.jsonl').status, 0);
  t.match(run('pack lib.bc -o a --strategy ./=each,one.mjs --emit-plan plan.json --workload w.jsonl'), {
    stdout: /18 sections/,
    stderr: /^$/,
  });
  t.equal(run('pack lib.bc -o b --plan plan.json').status, 0);
  t.strictSame(readFileSync(join(cwd, 'b')), readFileSync(join(cwd, 'a')));
  t.match(run('pack lib.bc -o a --strategy throws.mjs'), {
    status: 1,
    stderr: /^bifpack: error: throws.mjs: .*no luck\n$/,
  });
  t.match(run('pack lib.bc -o a --strategy best'), { status: 2, stderr: /call-graph/ });

  t.match(run('compare lib.bc'), { stdout: /one builtin each[^]*\nunsplit [^]*\nfloor /, stderr: /no --workload/ });
  const csv = run('compare lib.bc --strategy =each,one.mjs --workload w.jsonl --csv').stdout.split('\n');
  t.match(csv, [/^strategy,sectionSize,sections,/, /^"'=each,one.mjs",,18,/, /^unsplit,/, /^floor,/]);
  const listed = run('inspect a --symbols').stdout;
  t.equal(listed.trimEnd().split('\n').length, ODD_NAMES.length + 2, 'one line for each');
  t.match(listed, 'line\\0Abreak');
  t.match(listed, 'not\\FF\\FEutf8');
});
