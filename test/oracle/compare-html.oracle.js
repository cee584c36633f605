/* global document */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { renderHtml } from '#internal/compare/html/page.js';
import { startChromium } from '../support/chromium.js';
import { bifpack, execute, ROOT, scratch } from '../support/cli.js';
import { assemble, corpus } from '../support/llvm.js';

const open = await startChromium(t);

function compareIn(cwd, args) {
  const { status, stdout, stderr } = bifpack(['compare', ...args, '--html', 'report.html', '--json'], { cwd });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

// These three run in the page.

function readTable() {
  return Array.from(document.querySelectorAll('tbody tr'), (row) => Array.from(row.cells, (cell) => cell.textContent));
}

/** Reads each dot of the scatter plots off the axes, as a person would: between the two nearest numbered grid lines. */
function readDots() {
  const plots = [...document.querySelectorAll('svg')].slice(0, 2);
  return plots.map((plot) => {
    const ticksOf = (anchor, coordinate) =>
      Array.from(plot.querySelectorAll(`path + text[text-anchor=${anchor}]:not(.label)`), (text) => ({
        at: text.previousElementSibling.getBBox()[coordinate],
        value: Number(text.textContent.replaceAll(',', '')),
      }));
    const valueAt = (ticks, at, isLinear) => {
      const [a, b] = ticks.toSorted((one, other) => Math.abs(one.at - at) - Math.abs(other.at - at));
      const part = (at - a.at) / (b.at - a.at);
      return isLinear ? a.value + (b.value - a.value) * part : a.value * (b.value / a.value) ** part;
    };
    const unit = { MB: 1e6, kB: 1e3 }[/Package size, (..)/.exec(plot.textContent)?.[1]];
    return Array.from(plot.querySelectorAll('circle'), (dot) => ({
      tip: dot.textContent,
      across: valueAt(ticksOf('middle', 'x'), dot.cx.baseVal.value, unit) * (unit ?? 1),
      time: valueAt(ticksOf('end', 'y'), dot.cy.baseVal.value),
      isFilled: dot.getAttribute('fill') !== '#fff',
      hasInterval: dot.previousElementSibling.matches('.interval'),
    }));
  });
}

function findClashes() {
  for (const details of document.querySelectorAll('details')) details.open = true;
  return [...document.querySelectorAll('svg')].flatMap((plot) => {
    const frame = plot.getBoundingClientRect();
    const texts = Array.from(plot.querySelectorAll('text'), (text) => [text.textContent, text.getBoundingClientRect()]);
    const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const isCut = (box) =>
      box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
    return texts
      .filter(([, box], at) => isCut(box) || texts.slice(0, at).some(([, other]) => overlaps(box, other)))
      .map(([text]) => text);
  });
}

async function assertShows(t, path, report, figure) {
  const page = await open(path);
  const results = [...report.strategies, report.unsplit];
  const rows = await page.evaluate(readTable);
  t.strictSame(
    rows.map((cells) => [cells[0], cells.at(-4).split(' ')[0]]),
    [...results, { label: 'floor', load: report.floor }].map(({ label, load }) => [
      label,
      load[figure].mean.toFixed(2),
    ]),
    'the table',
  );
  const plots = await page.evaluate(readDots);
  for (const { label, packageBytes, sections, load, isOnFrontier } of results) {
    const dots = plots.map((plot) => plot.find(({ tip }) => tip.startsWith(`${label}: `)));
    const ratios = dots.flatMap((dot, at) => [dot.across / [packageBytes, sections][at], dot.time / load[figure].mean]);
    t.ok(Math.max(...ratios.map((ratio) => Math.abs(ratio - 1))) < 0.01, `${label} lies where the axes say`, { dots });
    t.match(dots[0], { isFilled: isOnFrontier, hasInterval: figure === 'measuredMs' });
  }
  t.ok(await page.evaluate(() => document.querySelector('table').offsetWidth <= document.body.clientWidth));
  t.strictSame(await page.evaluate(findClashes), [], 'no text is cut off or covered');
  t.equal(await page.evaluate(() => document.querySelectorAll('svg').length), 3 + report.strategies.length);
  t.strictSame([page.requests.length, page.log], [1, []], 'it loads nothing else, and the browser has no complaint');
  return page;
}

t.test('a real library', async (t) => {
  const cwd = scratch(t);
  const splits = ['--strategy', 'sequential', 'family', 'call-graph', '--section-size', '4', '500'];
  const report = compareIn(cwd, [corpus('rocm/ocml.bc'), ...splits]);
  const page = await assertShows(t, join(cwd, 'report.html'), report, 'estimatedMs');
  const opened = await page.evaluate(() => document.querySelector('details').textContent);
  t.match(opened, report.strategies[0].costliestSections[0].largest[0].name);

  t.test('measured times take the place of estimates', async (t) => {
    const measured = { ...structuredClone(report), measurement: { llvm: '14.0.6', programs: 9, rounds: 5 } };
    for (const load of [measured.floor, ...[...measured.strategies, measured.unsplit].map((result) => result.load)]) {
      const mean = 3 * load.estimatedMs.mean;
      load.measuredMs = { ...load.estimatedMs, mean, low: mean * 0.9, high: mean * 1.1 };
      load.measuredOverFloor = { mean: 2, low: 1.9, high: 2.1 };
    }
    writeFileSync(join(cwd, 'measured.html'), renderHtml(measured));
    await assertShows(t, join(cwd, 'measured.html'), measured, 'measuredMs');
  });

  t.test("the README's plot is a file of its own", async (t) => {
    writeFileSync(join(cwd, 'report.json'), JSON.stringify(report));
    execute(process.execPath, [join(ROOT, 'scripts/plot-load-cost.js'), 'report.json', 'images/plot.svg'], { cwd });
    const plot = await open(join(cwd, 'images/plot.svg'));
    t.strictSame((await plot.evaluate(readDots))[0], (await page.evaluate(readDots))[0]);
  });
});

t.test('names stay text, and a library of one function has plots too', async (t) => {
  const [name, file] = ['</title></svg><img src=x>&amp;', '<b>"&lt;.bc'];
  const cwd = scratch(t, { [file]: assemble(`define void @"${name}\\0A\\FF"() { ret void }`, 14) });
  const report = compareIn(cwd, [file]);
  const page = await assertShows(t, join(cwd, 'report.html'), report, 'estimatedMs');
  t.equal(await page.evaluate(() => document.querySelectorAll('img, b').length), 0);
  t.equal(await page.evaluate(() => document.title), `bifpack compare: ${file}`);
  t.match(await page.evaluate(() => document.querySelector('rect > title').textContent), `${name}\\0A\\FF: `);
});
