import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { batch, openPackage } from '../../dist/index.js';
import { ROOT, scratch } from '../support/cli.js';
import { corpus, verify } from '../support/llvm.js';

t.test("the manual's config packs the whole corpus", async (t) => {
  const [, config] = /```json\n([^`]*)```/.exec(readFileSync(join(ROOT, 'docs/batch.md'), 'utf8'));
  t.ok(config.trim().split('\n').length < 15);
  const folder = scratch(t, { 'builtins.json': config });
  const parts = readdirSync(corpus()).filter((name) => /^(igc|rocm|libclc-\d+)$/.test(name));
  for (const part of parts) symlinkSync(corpus(part), join(folder, part));
  const { jobs } = await batch(join(folder, 'builtins.json'));
  t.same(
    jobs.filter(({ status }) => status !== 'packed'),
    [],
  );
  // Two jobs take three files each.
  t.equal(jobs.length, parts.flatMap((part) => readdirSync(corpus(part))).length - 4);
  for (const [output, llvm] of [
    ['igc', 14],
    ['libclc-22/barts-r600--', 22],
    ['rocm', 15],
    ['rocm/hip', 15],
  ]) {
    t.equal(verify(openPackage(join(folder, `out/${output}.bifbc`)).section(0), llvm), '', output);
  }
});
