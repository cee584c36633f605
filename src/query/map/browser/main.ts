// The map's state, and what the controls do to it.
import { byId, counted, element } from '../../../base/dom.js';
import { formatBytes } from '../../../base/sizes.js';
import { BY_GROUP, byRelation, byUse, GREY, type Selection } from './colours.js';
import { bytesOf, closureOf, data, type Group, GROUPS, labelOf, matcherOf, useOf, users } from './library.js';
import { type Actions, groupsPanel, selectionPanel, symbolsPanel } from './panel.js';
import { draw, layOut, type Layout, neighbourOf, type Pane, type Shown, type Tile, tileAt } from './treemap.js';

const HELP = 'Area is bytes. Click a name to zoom in, or a tile to see what it reaches.';
const ARROWS: Record<string, [right: number, down: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const canvas = byId<HTMLCanvasElement>('map');
const search = byId<HTMLInputElement>('search');
const [grouping, program] = ['grouping', 'program'].map(byId<HTMLSelectElement>);

let zoomed: Group | undefined;
let selection: Selection | undefined;
let colouring = BY_GROUP;
let panes: Pane[] = [];
let layout: Layout;
let cursor: Tile | undefined;

const actions: Actions = {
  zoom(group) {
    [zoomed, selection] = [group, undefined];
    update();
  },
  select(symbol) {
    const closureIn = (edges: Parameters<typeof closureOf>[1]) => closureOf(symbol as number, edges);
    selection =
      symbol === undefined ? undefined : { symbol, reaches: closureIn(data.references), reachedBy: closureIn(users()) };
    update();
  },
};

function shownOf(groups: readonly Group[], isShown: (symbol: number, group: Group) => boolean): Shown[] {
  return groups
    .flatMap((group) => {
      const symbols = group.members.filter((it) => isShown(it, group)).sort((a, b) => data.bytes[b] - data.bytes[a]);
      return symbols.length > 0 ? { group, symbols, bytes: bytesOf(symbols) } : [];
    })
    .sort((a, b) => b.bytes - a.bytes);
}

/** What has a colour stands apart from what is grey. What a chosen symbol is related to is shown wherever it lies. */
function panesOf(): Pane[] {
  const [all, matches] = [GROUPS[grouping.value as keyof typeof GROUPS](), matcherOf(search.value)];
  const inView = zoomed ? [zoomed] : all;
  if (colouring === BY_GROUP || (zoomed && !selection)) return [{ title: '', groups: shownOf(inView, matches) }];
  const isGrey = (symbol: number, group: Group) => colouring.of(symbol, group).fill === GREY;
  const coloured = shownOf(all, (symbol, group) => !isGrey(symbol, group) && (!!selection || matches(symbol)));
  const grey = shownOf(inView, (symbol, group) => isGrey(symbol, group) && matches(symbol));
  return [
    { title: selection ? 'Related' : 'Loaded', groups: coloured },
    { title: selection ? 'Unrelated' : 'Untouched', groups: grey },
  ];
}

const shownGroups = () => panes.flatMap(({ groups }) => groups);

function legendOf(): Node[] {
  const totals = new Map(colouring.shades.map((shade) => [shade, 0]));
  for (const { group, symbols } of totals.size > 0 ? shownGroups() : []) {
    for (const symbol of symbols) {
      const shade = colouring.of(symbol, group);
      totals.set(shade, (totals.get(shade) ?? 0) + data.bytes[symbol]);
    }
  }
  return Array.from(totals, ([{ name, fill }, bytes]) => {
    const swatch = element('i', {});
    swatch.style.background = fill;
    return element('span', {}, swatch, `${name} ${formatBytes(bytes)}`);
  });
}

function pathOf(): (Node | string)[] {
  const symbols = shownGroups().flatMap((group) => group.symbols);
  const copies = symbols.length - new Set(symbols).size;
  const counts = [counted(symbols.length - copies, 'definition'), copies > 0 ? counted(copies, 'copy', 'copies') : []];
  const total = `${counts.flat().join(' and ')}, ${formatBytes(bytesOf(symbols))}`;
  const whole = search.value.trim() === '' ? 'The whole library' : 'All matches';
  const out = element('button', { type: 'button', onclick: () => actions.zoom(undefined) }, whole);
  const steps = zoomed ? [out, '›', element('b', {}, zoomed.name)] : [element('b', {}, whole)];
  return [...steps, element('span', { className: 'note' }, total)];
}

function update(): void {
  const programs = program.value === 'all' ? data.programs : [data.programs[Number(program.value)]];
  const use = data.programs.length > 0 ? useOf(programs) : undefined;
  colouring = selection ? byRelation(selection) : use ? byUse(use) : BY_GROUP;
  panes = panesOf().filter(({ groups }) => groups.length > 0);
  const shown = shownGroups();
  const listing = () => {
    if (selection) return selectionPanel(selection, use, actions);
    if (shown.length === 0) return [element('h2', {}, 'Nothing matches')];
    if (!zoomed && search.value.trim() === '') return groupsPanel(panes[0], colouring, actions);
    return symbolsPanel(zoomed?.name ?? 'Matches', shown, colouring, actions);
  };
  // The button that was pressed is about to go, and the keyboard's place with it.
  const hadFocus = document.activeElement instanceof HTMLButtonElement;
  byId('panel').replaceChildren(...listing());
  byId('panel').scrollTop = 0;
  byId('path').replaceChildren(...pathOf());
  byId('legend').replaceChildren(...legendOf());
  if (hadFocus) (byId('panel').querySelector('button') ?? canvas).focus({ preventScroll: true });
  redraw();
}

function redraw(): void {
  const [previous, { clientWidth, clientHeight }] = [cursor?.data, byId('frame')];
  layout = layOut(panes, clientWidth, clientHeight);
  draw(canvas, layout, colouring);
  const tiles = steppedTiles();
  const ofGroup = tiles.filter((tile) => tile.data.shown?.group === previous?.shown?.group);
  const same = ofGroup.find((tile) => tile.data.symbol === previous?.symbol) ?? ofGroup[0] ?? tiles[0];
  point(document.activeElement === canvas ? same : undefined);
}

/** What the arrow keys move among. */
const steppedTiles = () => (zoomed ? layout.groups.flatMap(({ children = [] }) => children) : layout.groups);

function point(tile: Tile | undefined): void {
  cursor = tile;
  const { shown: own, symbol } = tile?.data ?? {};
  byId('cursor').hidden = !tile;
  if (!tile || !own) return byId('status').replaceChildren(HELP);
  const [left, top, width, height] = [tile.x0, tile.y0, tile.x1 - tile.x0, tile.y1 - tile.y0].map((it) => `${it}px`);
  Object.assign(byId('cursor').style, { left, top, width, height });
  const facts =
    symbol === undefined
      ? [own.group.name, formatBytes(own.bytes), counted(own.symbols.length, 'definition')]
      : [labelOf(symbol), formatBytes(data.bytes[symbol]), own.group.name, colouring.of(symbol, own.group).name];
  byId('status').replaceChildren(facts.filter(Boolean).join(' · '));
}

function open(tile: Tile | undefined): void {
  if (tile?.data.symbol !== undefined) actions.select(tile.data.symbol);
  else if (tile) actions.zoom(tile.data.shown?.group);
}

function goBack(): void {
  if (selection) actions.select(undefined);
  else if (zoomed) actions.zoom(undefined);
}

canvas.onpointermove = ({ offsetX, offsetY }) => point(tileAt(layout, offsetX, offsetY));
canvas.onpointerleave = canvas.onblur = () => point(undefined);
canvas.onclick = ({ offsetX, offsetY }) => open(tileAt(layout, offsetX, offsetY));
canvas.onfocus = () => point(cursor ?? steppedTiles()[0]);
canvas.onkeydown = (event) => {
  const arrow = ARROWS[event.key];
  if (arrow) point(cursor ? neighbourOf(steppedTiles(), cursor, ...arrow) : steppedTiles()[0]);
  else if (event.key === 'Enter' || event.key === ' ') open(cursor);
  else return;
  event.preventDefault();
};
document.onkeydown = (event) => {
  if (event.target === search && search.value !== '') return;
  if (event.key === 'Escape') goBack();
  if (event.key !== '/' || event.target === search) return;
  event.preventDefault();
  search.focus();
};
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  byId('panel').querySelector('button')?.focus();
};
search.oninput = grouping.onchange = () => actions.zoom(undefined);
program.onchange = update;

if (data.programs.length > 0) grouping.value = 'section';
if (data.programs.length > 1) program.append(new Option(`any of the ${data.programs.length}`, 'all'));
data.programs.forEach(({ name }, at) => program.append(new Option(name, String(at))));
(program.parentElement as HTMLElement).hidden = data.programs.length === 0;
update();
new ResizeObserver(() => {
  if (layout.width !== byId('frame').clientWidth || layout.height !== byId('frame').clientHeight) redraw();
}).observe(byId('frame'));
