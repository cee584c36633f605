/* global document */
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { comparisonPage } from '../../dist/index.js';
import { startChromium } from '../support/chromium.js';
import { bifpack, execute, ROOT, scratch } from '../support/cli.js';
import { assemble, corpus } from '../support/llvm.js';

t.setTimeout(900_000);
const open = await startChromium(t);

function compareIn(cwd, args) {
  const { status, stdout, stderr } = bifpack(['compare', ...args, '--html', 'report.html', '--json'], { cwd });
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

// These run in the page.

function readTable() {
  return Array.from(document.querySelectorAll('.wide tbody tr'), (row) =>
    Array.from(row.cells, (cell) => cell.textContent),
  );
}

/** Reads each dot of the scatter plots off the axes, as a person would: between the numbered grid lines on either side. */
function readDots() {
  const plots = [...document.querySelectorAll('svg')].filter((plot) => plot.checkVisibility()).slice(0, 2);
  return plots.map((plot) => {
    const ticksOf = (anchor, coordinate) =>
      Array.from(plot.querySelectorAll(`path + text[text-anchor=${anchor}]:not(.label)`), (text) => ({
        at: text.previousElementSibling.getBBox()[coordinate],
        value: Number(text.textContent.replaceAll(',', '')),
      }));
    const valueAt = (ticks, at, isLinear) => {
      const [a, ...others] = ticks.toSorted((one, other) => Math.abs(one.at - at) - Math.abs(other.at - at));
      const b = others.find((tick) => (tick.at - at) * (a.at - at) <= 0) ?? others[0];
      const part = (at - a.at) / (b.at - a.at);
      return isLinear ? a.value + (b.value - a.value) * part : a.value * (b.value / a.value) ** part;
    };
    const unit = { MB: 1e6, kB: 1e3 }[/Package size, (..)/.exec(plot.textContent)?.[1]];
    return Array.from(plot.querySelectorAll('circle'), (dot) => ({
      tip: dot.textContent,
      across: valueAt(ticksOf('middle', 'x'), dot.cx.baseVal.value, unit) * (unit ?? 1),
      time: valueAt(ticksOf('end', 'y'), dot.cy.baseVal.value),
      place: [dot.cx.baseVal.value, dot.cy.baseVal.value],
      isFilled: dot.getAttribute('fill') !== '#fff',
      hasInterval: dot.previousElementSibling.matches('.interval'),
    }));
  });
}

function findClashes() {
  for (const details of document.querySelectorAll('details')) details.open = true;
  return [...document.querySelectorAll('svg')].flatMap((plot) => {
    if (!plot.checkVisibility()) return [];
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

function choosePair(...labels) {
  document.querySelectorAll('select').forEach((menu, at) => {
    menu.selectedIndex = [...menu.options].findIndex(({ text }) => text === labels[at]);
    menu.dispatchEvent(new Event('change'));
  });
  return Array.from(document.querySelectorAll('article'), (card) => card.innerText);
}

async function assertShows(t, path, report, figure, width = 1200) {
  const page = await open(path, { width });
  const results = [...report.strategies, ...report.sizeMatched, report.unsplit];
  const rows = await page.evaluate(readTable);
  t.strictSame(
    rows.map((cells) => [cells[0], cells.at(-4).split(' ')[0]]),
    [...results, { label: 'floor', load: report.floor }].map(({ label, load, isCrossValidated }) => [
      isCrossValidated ? `${label} *` : label,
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
  const overflows = () =>
    [document.documentElement, ...document.querySelectorAll('.scrolls')].some((it) => it.scrollWidth > it.clientWidth);
  t.notOk(await page.evaluate(overflows), 'nothing needs scrolling sideways');
  const scaleOfPlots = () => [...document.querySelectorAll('svg')].find((it) => it.checkVisibility()).getScreenCTM().a;
  t.ok((await page.evaluate(scaleOfPlots)) > 0.9, 'the text of the plots is not shrunk');
  t.strictSame(await page.evaluate(findClashes), [], 'no text is cut off or covered');
  t.equal(await page.evaluate(() => document.querySelectorAll('.wide svg').length), 3 + report.strategies.length);
  t.strictSame([page.requests.length, page.log], [1, []], 'it loads nothing else, and the browser has no complaint');
  return page;
}

t.test("IGC's library", async (t) => {
  const cwd = scratch(t);
  const [main, size32, size64] = ['main', 'size32', 'size64'].map((name) => corpus(`igc/${name}.bc`));
  const programs = ['--workload', join(ROOT, 'bench/workloads/igc.jsonl')];
  const strategies = ['--strategy', 'auto', 'family', 'per-function'];
  const report = compareIn(cwd, [main, '--size32', size32, '--size64', size64, ...programs, ...strategies]);
  const [auto, family] = report.strategies;
  const gapAt = (at) => family.perProgram[at].estimatedMs - auto.perProgram[at].estimatedMs;
  const worst = family.perProgram[[...family.perProgram.keys()].sort((a, b) => gapAt(b) - gapAt(a))[0]];
  for (const width of [1200, 400]) {
    const page = await assertShows(t, join(cwd, 'report.html'), report, 'estimatedMs', width);
    const [card] = await page.evaluate(choosePair, 'family', auto.label);
    t.ok(card.startsWith(worst.program) && card.includes(`section ${worst.costliest[0].id}: `), card);
    t.strictSame(await page.evaluate(choosePair, 'family', 'family'), []);
    const [dots] = await page.evaluate(readDots);
    const [one, other] = [auto, family].map(({ label }) => dots.find(({ tip }) => tip.startsWith(`${label}: `)).place);
    t.ok(one[0] - other[0] > width / 12 && one[1] - other[1] > 90, 'the far candidates do not flatten these two');
  }
});

t.test("the manual's example of a strategy", async (t) => {
  const cwd = scratch(t);
  copyFileSync(corpus('libclc-14/nvptx64--nvidiacl.bc'), join(cwd, 'libclc.bc'));
  copyFileSync(join(ROOT, 'bench/workloads/libclc.jsonl'), join(cwd, 'kernels.jsonl'));
  const example = /### Write it[^]*?\n###/.exec(readFileSync(join(ROOT, 'docs/strategies.md'), 'utf8'))[0];
  // Its figures move with every change to the writer, and its words must not.
  const masked = (text) => text.replace(/\d[\d.]*/g, 'N');
  const printed = [];
  for (const [, language, text] of example.matchAll(/```(\w+)\n([^]*?)```/g)) {
    if (language === 'js') writeFileSync(join(cwd, 'mine.mjs'), text);
    else if (language === 'text') t.ok(masked(printed.at(-1)).includes(masked(text)), printed.at(-1));
    else {
      const { status, stdout, stderr } = bifpack(text.trim().split(' ').slice(1), { cwd });
      t.equal(status, 0, stderr);
      printed.push(stdout);
    }
  }
  const [before, after] = printed.map((text) => Number(/takes (\S+) times/.exec(text)?.[1]));
  t.ok(before > 1.3 && after < 1.25, `it loses by ${before}, and then by ${after}`);
  const page = await open(join(cwd, 'report.html'));
  t.match(await page.evaluate(() => document.querySelector('article').innerText), /remap.cl[^]*640 definitions/);
  const [dots] = await (await open(join(cwd, 'plots/time-against-size.svg'))).evaluate(readDots);
  t.equal(dots.filter(({ tip }) => tip.startsWith('mine.mjs most=')).length, 3);
});

t.test('a sweep of section sizes', async (t) => {
  const cwd = scratch(t);
  const splits = ['--strategy', 'sequential', 'family', 'call-graph', '--section-size', '4', '500'];
  const report = compareIn(cwd, [corpus('rocm/ocml.bc'), ...splits]);
  const page = await assertShows(t, join(cwd, 'report.html'), report, 'estimatedMs');
  const opened = await page.evaluate(() => document.querySelector('details').textContent);
  t.match(opened, report.strategies[0].costliestSections.flatMap(({ largest }) => largest)[0].name);

  t.test('measured times take the place of estimates', async (t) => {
    const measured = { ...structuredClone(report), measurement: { llvm: '14.0.6', programs: 9, rounds: 5 } };
    for (const load of [
      measured.floor,
      ...[...measured.strategies, ...measured.sizeMatched, measured.unsplit].map((result) => result.load),
    ]) {
      const mean = 3 * load.estimatedMs.mean;
      load.measuredMs = { ...load.estimatedMs, mean, low: mean * 0.9, high: mean * 1.1 };
      load.measuredOverFloor = { mean: 2, low: 1.9, high: 2.1 };
    }
    writeFileSync(join(cwd, 'measured.html'), comparisonPage(measured));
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
  const [name, file] = ['</script></title></svg><img src=x>&amp;', '<b>"&lt;.bc'];
  const cwd = scratch(t, { [file]: assemble(`define void @"${name}\\0A\\FF"() { ret void }`, 14) });
  const report = compareIn(cwd, [file]);
  const page = await assertShows(t, join(cwd, 'report.html'), report, 'estimatedMs');
  t.equal(await page.evaluate(() => document.querySelectorAll('img, b').length), 0);
  t.equal(await page.evaluate(() => document.title), `bifpack compare: ${file}`);
  t.match(await page.evaluate(() => document.querySelector('rect > title').textContent), `${name}\\0A\\FF: `);
});
