// What users have stored must keep opening. Never write these fixtures again: add one for each new format.
// The release at fc6bb8f wrote the folder of that name, but for the batch's config, which it ran.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { batch, openPackage } from '../../dist/index.js';
import { ROOT, scratch } from '../support/cli.js';
import { fixture, fixturePath } from '../support/fixtures.js';
import { answersOf } from '../support/stored-answers.js';

// Each is records/globals.14.bc, with records/atomics.14.bc as its size32 module, in sequential sections of 4.
// The answers are those of the build that wrote it.
for (const name of ['format-1', 'fc6bb8f/globals', 'format-2', 'format-2-compressed']) {
  t.test(name, async (t) => {
    const answers = answersOf(openPackage, fixture(`stored/${name}.bifbc`));
    const stored = JSON.parse(fixture(`stored/${name}.answers.json`).bytes);
    // Those builds did not count overloads, of which this library has none.
    for (const { largestClosures } of stored.views) for (const closure of largestClosures) closure.overloads = 1;
    t.strictSame(answers, stored);
  });
}

t.test('a config with its cache, a plan and a workload', async (t) => {
  const folder = scratch(t);
  cpSync(fixturePath('stored/fc6bb8f'), folder, { recursive: true });
  cpSync(join(ROOT, 'examples/sample/builtins.14.bc'), join(folder, 'builtins.bc'));
  const { jobs } = await batch(join(folder, 'batch.json'), { cacheDir: join(folder, 'cache') });
  t.strictSame(
    jobs.map(({ status, summary }) => [status, summary.strategy]),
    [
      ['packed', 'auto: profile'],
      ['packed', 'auto: profile'],
    ],
  );
  const symbolsOf = (name) => openPackage(readFileSync(join(folder, name))).symbols('');
  t.strictSame(symbolsOf('out/planned.bifbc'), symbolsOf('sample.bifbc'), 'the plan gives the sections that it gave');
});

t.test('a package and a header that b1d4078 wrote still belong together, and link as a new one does', async (t) => {
  const stored = openPackage(fixturePath('stored/b1d4078/sample.bifbc'));
  t.match(stored.verify({ header: fixturePath('stored/b1d4078/sample.h') }), { ok: true, checked: { length: 5 } });
  const [library, kernel] = ['builtins', 'kernel'].map((name) => join(ROOT, `examples/sample/${name}.14.bc`));
  t.strictSame(stored.link(kernel).imported, openPackage(library).link(kernel).imported);
});
