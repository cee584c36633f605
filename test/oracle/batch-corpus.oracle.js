import { join } from 'node:path';
import t from 'tap';
import { batch, openPackage } from '../../dist/index.js';
import { scratch } from '../support/cli.js';
import { layOutCorpus } from '../support/corpus-config.js';
import { verify } from '../support/llvm.js';

t.test("the manual's config packs the whole corpus", async (t) => {
  const folder = scratch(t);
  const { config, lines, jobCount } = layOutCorpus(folder);
  t.ok(lines < 15);
  const { jobs } = await batch(config);
  t.same(
    jobs.filter(({ status }) => status !== 'packed'),
    [],
  );
  t.equal(jobs.length, jobCount);
  for (const [output, llvm] of [
    ['igc', 14],
    ['libclc-22/barts-r600--', 22],
    ['rocm', 15],
    ['rocm/hip', 15],
  ]) {
    t.equal(verify(openPackage(join(folder, `out/${output}.bifbc`)).section(0), llvm), '', output);
  }
});
