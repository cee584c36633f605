// The lists beside the map. They offer all that the map does, to a keyboard or a screen reader too.
import { counted, element } from '../../../base/dom.js';
import { formatBytes } from '../../../base/sizes.js';
import { byUse, type Colouring, REACHED, REACHING, type Selection } from './colours.js';
import { bytesOf, data, type Group, holders, labelOf, type Use } from './library.js';
import type { Pane, Shown } from './treemap.js';

export interface Actions {
  readonly zoom: (group: Group | undefined) => void;
  readonly select: (symbol: number | undefined) => void;
}

interface Row {
  readonly label: string;
  readonly detail: string;
  readonly colour?: string | undefined;
  readonly onclick: () => void;
}

const ROWS_AT_A_TIME = 40;

const note = (text: string) => element('p', { className: 'note' }, text);

/** Lets a line end after an underscore. */
const breakable = (name: string) => name.split(/(?<=[^_]_)/).flatMap((word) => [word, element('wbr', {})]);

function listOf<Item>(items: readonly Item[], rowOf: (item: Item) => Row, step = ROWS_AT_A_TIME): HTMLElement {
  const list = element('ul', {});
  const more = element('button', { type: 'button' });
  const extend = () => {
    const added = items.slice(list.children.length, list.children.length + step).map((item) => {
      const { label, detail, colour = 'transparent', onclick } = rowOf(item);
      const cells = [element('span', {}, ...breakable(label)), element('span', { className: 'note' }, detail)];
      const button = element('button', { type: 'button', onclick }, ...cells);
      button.style.borderLeftColor = colour;
      list.append(element('li', {}, button));
      return button;
    });
    more.textContent = `Show more (${(items.length - list.children.length).toLocaleString('en')} left)`;
    more.hidden = items.length === list.children.length;
    step = ROWS_AT_A_TIME;
    return added;
  };
  extend();
  more.onclick = () => extend()[0].focus();
  return element('div', {}, list, more);
}

function symbolRow(symbol: number, colour: string | undefined, { select }: Actions): Row {
  const detail = holders[symbol].length > 0 ? formatBytes(data.bytes[symbol]) : 'undefined';
  return { label: labelOf(symbol), detail, colour, onclick: () => select(symbol) };
}

export function groupsPanel({ title, groups }: Pane, colouring: Colouring, actions: Actions): Node[] {
  const [needed, inVain] = colouring.shades;
  const rowOf = ({ group, symbols, bytes }: Shown): Row => {
    const used = symbols.filter((symbol) => colouring.of(symbol, group) === needed);
    const family = data.familyNames[data.families[used[0] ?? symbols[0]]];
    return {
      label: group.section ? `${group.section.id}: ${family}` : group.name,
      detail: needed ? `${Math.round((100 * bytesOf(used)) / bytes)}% of ${formatBytes(bytes)}` : formatBytes(bytes),
      colour: (used.length === 0 ? colouring.of(symbols[0], group) : 2 * bytesOf(used) < bytes ? inVain : needed).fill,
      onclick: () => actions.zoom(group),
    };
  };
  const count = groups[0].group.section
    ? counted(groups.length, 'section')
    : counted(groups.length, 'family', 'families');
  return [
    element('h2', {}, `${count} ${title.toLowerCase()}`),
    note(needed ? 'Largest first, with the share that is needed' : 'Largest first'),
    listOf(groups, rowOf),
  ];
}

/** @param title what the groups are */
export function symbolsPanel(title: string, groups: readonly Shown[], colouring: Colouring, actions: Actions): Node[] {
  const homes = new Map(groups.flatMap(({ group, symbols }) => symbols.map((symbol) => [symbol, group] as const)));
  const shadeOf = (symbol: number) => colouring.of(symbol, homes.get(symbol) as Group);
  const rankOf = (symbol: number) => colouring.shades.indexOf(shadeOf(symbol));
  const symbols = [...homes.keys()].sort((a, b) => rankOf(a) - rankOf(b) || data.bytes[b] - data.bytes[a]);
  const section = groups.length === 1 && groups[0].group.section;
  const whole = section ? `. The section is ${formatBytes(section.bytes)} of bitcode.` : '';
  return [
    element('h2', {}, title),
    note(`${counted(symbols.length, 'definition')}, ${formatBytes(bytesOf(symbols))}${whole}`),
    listOf(symbols, (symbol) => symbolRow(symbol, shadeOf(symbol).fill, actions)),
  ];
}

export function selectionPanel(selection: Selection, use: Use | undefined, actions: Actions): Node[] {
  const { symbol, reaches, reachedBy } = selection;
  const [home, ...copies] = holders[symbol];
  const facts = [
    data.natureNames[data.natures[symbol]],
    home && formatBytes(data.bytes[symbol]),
    home && `section ${home.id}${copies.length > 0 ? ` and ${counted(copies.length, 'other')}` : ''}`,
    home && use && byUse(use).of(symbol, { name: '', members: [] }).name,
  ];
  const related = (title: string, found: ReadonlySet<number>, colour: string) => {
    const symbols = [...found].sort((a, b) => Math.sign(holders[b].length) - Math.sign(holders[a].length));
    const amount = found.size > 0 ? `${counted(found.size, 'symbol')}, ${formatBytes(bytesOf(symbols))}` : 'nothing';
    return [element('h3', {}, `${title} ${amount}`), listOf(symbols, (other) => symbolRow(other, colour, actions), 10)];
  };
  return [
    element('button', { type: 'button', onclick: () => actions.select(undefined) }, '‹ Back to the list'),
    element('h2', {}, ...breakable(labelOf(symbol))),
    element('p', { hidden: labelOf(symbol) === data.names[symbol] }, element('code', {}, data.names[symbol])),
    note(facts.filter(Boolean).join(' · ')),
    ...related('It reaches', reaches, REACHED.fill),
    ...related('It is reached by', reachedBy, REACHING.fill),
  ];
}
