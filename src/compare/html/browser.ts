// The part of the page that holds any two candidates against each other.
import { byId, counted, element, pageData } from '../../base/dom.js';
import { formatBytes } from '../../base/sizes.js';
import {
  differencesOf,
  othersMsOf,
  type ProgramDifference,
  sectionLines,
  sectionName,
  spreadCauseOf,
} from '../differences.js';
import type { ProgramScore, StrategyResult } from '../report.js';

export interface PairData {
  readonly candidates: readonly (Pick<StrategyResult, 'label' | 'perProgram'> & { readonly colour: string })[];
  /** The two that are shown first, by their places. */
  readonly pair: readonly number[];
}

type Candidate = PairData['candidates'][number];

const PROGRAMS_AT_A_TIME = 5;
const SMALLEST_GAP = 1e-9;

const { candidates, pair } = pageData() as PairData;
const menus = ['first', 'second'].map(byId<HTMLSelectElement>);
const msText = (ms: number) => `${ms.toFixed(ms < 0.1 ? 3 : 2)} ms`;

function barOf({ label, colour }: Candidate, row: ProgramScore, longestMs: number): HTMLElement[] {
  const partOf = (ms: number, title: string, background: string, opacity = '1') => {
    const part = element('i', { title: `${title}: ${msText(ms)}` });
    Object.assign(part.style, { width: `${(100 * ms) / longestMs}%`, background, opacity });
    return part;
  };
  const parts = [
    partOf(row.estimatedMs - row.openingMs, 'the bodies that it needs', '#c5ccd3'),
    ...row.costliest.map((section) => partOf(section.estimatedMs, sectionName(section), colour)),
    partOf(othersMsOf(row), 'the other sections', colour, '0.35'),
  ];
  const measured = row.measuredMs === undefined ? '' : ` (measured ${msText(row.measuredMs)})`;
  const figures = `${msText(row.estimatedMs)}${measured}, ${counted(row.sections, 'section')}, ${formatBytes(row.bytes)}`;
  return [element('span', {}, label), element('span', { className: 'bar' }, ...parts), element('span', {}, figures)];
}

function cardOf({ first, second, gap }: ProgramDifference, both: readonly Candidate[], longestMs: number): HTMLElement {
  const [slower, row, rival] = gap > 0 ? [both[0], first, second] : [both[1], second, first];
  const spread = spreadCauseOf(row, rival);
  const others = row.sections - row.costliest.length;
  const causes = [
    ...row.costliest.map(sectionLines),
    ...(others > 0 ? [[`${counted(others, 'other section')}: ${msText(othersMsOf(row))}`]] : []),
  ];
  const bars = [first, second].flatMap((own, at) => barOf(both[at], own, longestMs));
  return element(
    'article',
    {},
    element('h3', {}, first.program, first.weight !== 1 && ` (weight ${first.weight})`),
    element('div', { className: 'bars' }, ...bars),
    element('p', {}, spread ? `In ${slower.label}, ${spread}. Its costliest are:` : `The cause, in ${slower.label}:`),
    element(
      'ul',
      {},
      ...causes.map(([facts, ...names]) =>
        element('li', {}, facts, element('div', { className: 'note' }, names.join('; '))),
      ),
    ),
  );
}

function show(count: number): void {
  const both = menus.map(({ value }) => candidates[Number(value)]);
  const all = differencesOf(both[0].perProgram, both[1].perProgram);
  const differing = all.filter(({ gap }) => Math.abs(gap) > SMALLEST_GAP);
  const [slower, shown] = [differing.filter(({ gap }) => gap > 0).length, differing.slice(0, count)];
  const gap = all.reduce((sum, it) => sum + it.gap, 0);
  const verdict =
    differing.length === 0
      ? 'The two cost every program the same.'
      : `By the estimate, ${both[0].label} is slower on ${slower} of ${counted(all.length, 'program')} and quicker on ` +
        `${differing.length - slower}. On average it takes ${msText(Math.abs(gap))} ${gap > 0 ? 'more' : 'less'}.`;
  const longestMs = Math.max(...shown.flatMap(({ first, second }) => [first.estimatedMs, second.estimatedMs]));
  byId('verdict').replaceChildren(verdict);
  byId('programs').replaceChildren(...shown.map((difference) => cardOf(difference, both, longestMs)));
  Object.assign(byId('more'), { hidden: count >= differing.length, onclick: () => show(2 * count) });
}

menus.forEach((menu, at) => {
  menu.append(...candidates.map(({ label }, place) => new Option(label, String(place))));
  menu.value = String(pair[at]);
  menu.onchange = () => show(PROGRAMS_AT_A_TIME);
});
show(PROGRAMS_AT_A_TIME);
