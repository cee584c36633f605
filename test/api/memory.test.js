// Each case runs in a process of its own, where the collector can be called and nothing else allocates.
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { library } from '../support/batch.js';
import { execute, ROOT, scratch } from '../support/cli.js';
import { CONSUMER_FILES } from '../support/consumer.js';

const PRELUDE = `
import { link, openPackage, pack } from '${pathToFileURL(ROOT)}dist/index.js';
/** The megabytes that are still in use, WASM memories included. */
async function live() {
  for (let round = 0; round < 3; round++) gc(), await new Promise((done) => setTimeout(done, 10));
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}`;

function measure(t, files, body) {
  const cwd = scratch(t, { ...CONSUMER_FILES, ...files, 'case.mjs': `${PRELUDE}\n${body}` });
  const { stdout, stderr } = execute(process.execPath, ['--expose-gc', 'case.mjs'], { cwd });
  t.equal(stderr, '');
  t.comment(stdout);
  return stdout.split(' ').map(Number);
}

t.test('1,000 packs and links leave memory flat', async (t) => {
  const [growth, peakGrowth] = measure(
    t,
    { 'lib.bc': library(10) },
    `const warm = openPackage(pack('lib.bc').package);
    const peak = () => process.resourceUsage().maxRSS / 1e3;
    function work(rounds) {
      for (let round = 0; round < rounds; round++) {
        link('kernel.bc', { libraries: [pack('lib.bc').package] });
        warm.link('kernel.bc');
      }
    }
    work(200);
    const [before, peakBefore] = [await live(), peak()];
    work(1000);
    console.log((await live()) - before, peak() - peakBefore);`,
  );
  t.ok(growth < 2, 'what is in use');
  t.ok(peakGrowth < 100, 'and the peak, although the loop never yields');
});

t.test('close() gives memory back while the package is still referred to', async (t) => {
  const [whileOpen, afterClose] = measure(
    t,
    { 'lib.bc': library(50_000) },
    `const before = await live();
    globalThis.opened = openPackage('lib.bc');
    opened.link('kernel.bc');
    const whileOpen = await live();
    opened.close();
    console.log(whileOpen - before, (await live()) - before);`,
  );
  t.ok(whileOpen > 10 && afterClose < whileOpen / 10);
});
