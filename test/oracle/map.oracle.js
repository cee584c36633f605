/* global document */
// The map of a package, in Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { formatBytes } from '#internal/base/sizes.js';
import { openPackage, pack } from '../../dist/index.js';
import { startChromium } from '../support/chromium.js';
import { scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { assemble, corpus } from '../support/llvm.js';

t.setTimeout(600_000);
const open = await startChromium(t);

function openMap(t, opened, options, width) {
  const path = join(scratch(t), 'map.html');
  writeFileSync(path, opened.map(options));
  return open(path, { width, height: 900 });
}

// These run in the page.

const textOf = (selector) => document.querySelector(selector).textContent;

/** For each colour of the legend: its pixels in the map, and the middle of the longest run of them in a row. */
function countPixels() {
  const canvas = document.querySelector('canvas');
  const { left, top } = canvas.getBoundingClientRect();
  const pixels = new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  return Array.from(document.querySelectorAll('#legend i'), ({ style }) => {
    const [red, green, blue] = style.background.match(/\d+/g).map(Number);
    const colour = ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;
    let [count, run, longest, middle] = [0, 0, 0, 0];
    pixels.forEach((pixel, at) => {
      run = pixel === colour ? run + 1 : 0;
      count += pixel === colour;
      if (run > longest) [longest, middle] = [run, at - (run >> 1)];
    });
    return { count, point: [left + (middle % canvas.width), top + Math.floor(middle / canvas.width) + 2] };
  });
}

const igc = openPackage(
  pack(corpus('igc/main.bc'), { size32: corpus('igc/size32.bc'), size64: corpus('igc/size64.bc') }).package,
);

for (const width of [1200, 400]) {
  t.test(`IGC's library at ${width} pixels, by keyboard`, async (t) => {
    const page = await openMap(t, igc, {}, width);
    const read = (selector) => page.evaluate(textOf, selector);
    const [first, second] = igc.groups('family');
    t.match(await read('#panel li'), `${first.name}${formatBytes(first.bytes)}`);
    await page.press('Tab', 'Tab', 'Tab');
    t.match(await read('#status'), `${first.name} · `);
    await page.press(width > 900 ? 'ArrowDown' : 'ArrowRight', 'Enter');
    t.match(await read('#path'), `${second.name}${second.definitions} definitions`);
    await page.press('Enter');
    t.match(await read('#panel'), /It reaches.*It is reached by/);
    await page.press('Escape', 'Escape');
    t.match(await read('#path'), /^The whole library25,/);

    await page.press('/');
    await page.type('NATIVE_sin(float)');
    await page.press('Enter', 'Enter');
    const { symbols, symbolBytes, externals } = igc.deps('native_sin(float)');
    const reached = `${symbols.length + externals.length - 1} symbols, ${formatBytes(symbolBytes - symbols[0].bytes)}`;
    t.strictSame([await read('#panel h2'), await read('#panel h3')], ['native_sin(float)', `It reaches ${reached}`]);
    await page.press('Tab', 'Enter');
    t.match(await read('#panel'), new RegExp(`^.{0,20}${symbols[1].name}.*It is reached by`));
    t.match(await read('#legend'), /reaches it [1-9]/);
    t.notOk(await page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth));
    t.strictSame([page.requests.length, page.log], [1, []], 'it loads nothing else, and the browser has no complaint');
  });

  t.test(`a kernel's colours at ${width} pixels`, async (t) => {
    const kernel = fixture('kernels/waves.14.bc');
    const page = await openMap(t, igc, { for: kernel }, width);
    const { sections, symbols } = igc.deps({ for: kernel });
    const names = new Set(symbols.map(({ name }) => name));
    const loaded = sections.flatMap(({ id }) => igc.symbols('', { section: id }));
    const [needed, inVain] = [true, false].map((isNeeded) =>
      loaded.reduce((sum, { name, bytes }) => (names.has(name) === isNeeded ? sum + bytes : sum), 0),
    );
    t.match(
      await page.evaluate(textOf, '#legend'),
      `needed ${formatBytes(needed)}loaded in vain ${formatBytes(inVain)}`,
    );
    const [green, orange, grey] = await page.evaluate(countPixels);
    const error = green.count / orange.count / (needed / inVain);
    t.ok(error > 0.75 && error < 1.33 && grey.count > 0, `area is bytes, within a factor of ${error}`);
    await page.click(...orange.point);
    t.match(await page.evaluate(textOf, '#panel'), /loaded in vain.*It reaches/);
    t.strictSame(page.log, []);
  });
}

t.test('names stay text, and a module of one function has a map too', async (t) => {
  const [name, file] = ['</script><!--<script><img src=x>&amp;', '<b>"&lt;.bc'];
  const bytes = assemble(`define void @"${name}\\0A\\FF"() { ret void }`, 14);
  const workload = [{ name: '<img src=y>', calls: [`${name}\n\udcff`] }];
  const page = await openMap(t, openPackage({ name: file, bytes }), { workload }, 1200);
  await page.click(400, 400);
  t.equal(await page.evaluate(textOf, '#panel h2'), `${name}\\0A\\FF`);
  t.strictSame([await page.evaluate(textOf, 'h1'), await page.evaluate(textOf, '#program')], [file, '<img src=y>']);
  t.strictSame([await page.evaluate(() => document.images.length), page.log], [0, []]);
});
