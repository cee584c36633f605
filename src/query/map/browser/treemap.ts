// Lays the tiles out, draws them, and finds the one at a point or in a direction.
import { hierarchy, type HierarchyRectangularNode, treemap, treemapSquarify } from 'd3-hierarchy';
import { formatBytes } from '../../../base/sizes.js';
import { type Colouring, INK } from './colours.js';
import { data, type Group, labelOf } from './library.js';

/** A group, with those of its members that pass the filters, largest first. */
export interface Shown {
  readonly group: Group;
  readonly symbols: readonly number[];
  readonly bytes: number;
}

/** A part of the map with a scale of its own. */
export interface Pane {
  readonly title: string;
  readonly groups: readonly Shown[];
}

interface Item {
  readonly shown?: Shown;
  readonly symbol?: number;
}

export type Tile = HierarchyRectangularNode<Item>;

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly groups: readonly Tile[];
  readonly captions: readonly { text: string; x: number; y: number; room: number }[];
}

const HEADING = 17;
const FONT = '11px Helvetica, Arial, sans-serif';
/** A tile below this many pixels across is too small to aim at, or to outline. */
const SMALLEST = 4;
/** What a kernel loads is a thousandth of a real library, so the first of two panes is enlarged to this share. */
const FIRST_SHARE = 0.66;
const CAPTION = 20;
const GUTTER = 12;

const widthOf = ({ x0, x1 }: Tile) => x1 - x0;
const heightOf = ({ y0, y1 }: Tile) => y1 - y0;
const hasHeading = (tile: Tile) => tile.depth === 1 && widthOf(tile) >= 46 && heightOf(tile) >= 2.2 * HEADING;

const bytesIn = ({ groups }: Pane) => groups.reduce((sum, { bytes }) => sum + bytes, 0);

function tilesOf(groups: readonly Shown[], [x0, y0, x1, y1]: readonly number[], hasHeadings: boolean): Tile[] {
  const childrenOf = ({ shown, symbol }: Item): Item[] | undefined => {
    if (symbol !== undefined) return undefined;
    return shown ? shown.symbols.map((member) => ({ shown, symbol: member })) : groups.map((it) => ({ shown: it }));
  };
  const root = hierarchy<Item>({}, childrenOf).sum(({ symbol }) => (symbol === undefined ? 0 : data.bytes[symbol]));
  const layout = treemap<Item>()
    .size([x1, y1])
    .tile(treemapSquarify.ratio(1.4))
    .paddingLeft(({ depth }) => (depth === 0 ? x0 : 0))
    .paddingTop((tile) => (tile.depth === 0 ? y0 : hasHeadings && hasHeading(tile) ? HEADING : 0));
  return layout(root).children ?? [];
}

export function layOut(panes: readonly Pane[], width: number, height: number): Layout {
  const [first, second] = panes;
  if (!second) {
    const groups = first ? tilesOf(first.groups, [0, 0, width, height], first.groups.length > 1) : [];
    return { width, height, groups, captions: [] };
  }
  const share = Math.min(FIRST_SHARE, Math.max(0.3, first.groups.length / 8));
  const [x, y] = width > height ? [width * share, 0] : [0, height * share];
  const boxes = [
    [0, CAPTION, x ? x - GUTTER : width, y ? y - GUTTER / 2 : height],
    [x, y + CAPTION, width, height],
  ];
  const scale = (share / (1 - share)) * (bytesIn(second) / bytesIn(first));
  const notes = [scale >= 1.5 ? `, enlarged ${Math.round(scale).toLocaleString('en')} times` : '', ''];
  if (scale <= 1 / 1.5) notes[1] = `, enlarged ${Math.round(1 / scale).toLocaleString('en')} times`;
  return {
    width,
    height,
    groups: panes.flatMap(({ groups }, at) => tilesOf(groups, boxes[at], true)),
    captions: panes.map((pane, at) => {
      const [left, top, right] = boxes[at];
      return {
        text: `${pane.title}: ${formatBytes(bytesIn(pane))}${notes[at]}`,
        x: left,
        y: top - 6,
        room: right - left,
      };
    }),
  };
}

/** The names in one library tend to differ at their ends, so a long one loses its first words. Returns its width. */
function writeIn(pen: CanvasRenderingContext2D, text: string, x: number, y: number, room: number): number {
  const widthOfText = (it: string) => pen.measureText(it).width;
  const ends = Array.from(text.matchAll(/[_(]/g), ({ index }) => `…${text.slice(index + Number(text[index] === '_'))}`);
  const last = ends[ends.length - 1] ?? text;
  const kept = Math.floor((last.length * room) / widthOfText(last)) - 2;
  const written = [text, ...ends].find((it) => widthOfText(it) <= room) ?? (kept < 4 ? '' : `${last.slice(0, kept)}…`);
  pen.fillText(written, x, y, room);
  return widthOfText(written);
}

function drawSymbol(pen: CanvasRenderingContext2D, tile: Tile, group: Group, colouring: Colouring): void {
  const [symbol, width, height] = [tile.data.symbol as number, widthOf(tile), heightOf(tile)];
  const { fill, ink } = colouring.of(symbol, group);
  const gap = Math.min(width, height) >= SMALLEST ? Math.min(1, Math.min(width, height) / 16) : 0;
  pen.fillStyle = fill;
  pen.fillRect(tile.x0, tile.y0, width - gap, height - gap);
  if (width < 64 || height < 17) return;
  pen.fillStyle = ink;
  writeIn(pen, labelOf(symbol), tile.x0 + 4, tile.y0 + 13, width - 8);
  if (height >= 32) writeIn(pen, formatBytes(data.bytes[symbol]), tile.x0 + 4, tile.y0 + 27, width - 8);
}

function drawHeading(pen: CanvasRenderingContext2D, tile: Tile, { group, bytes }: Shown, fill: string): void {
  const room = widthOf(tile) - 8;
  pen.globalAlpha = 0.4;
  pen.fillStyle = fill;
  pen.fillRect(tile.x0, tile.y0, widthOf(tile), HEADING);
  pen.globalAlpha = 1;
  pen.fillStyle = INK;
  pen.font = `bold ${FONT}`;
  const isShortened = group.section && pen.measureText(group.name).width > room;
  const width = writeIn(pen, isShortened ? `${group.section.id}` : group.name, tile.x0 + 4, tile.y0 + 13, room);
  pen.font = FONT;
  if (width + 54 <= room) pen.fillText(formatBytes(bytes), tile.x0 + 10 + width, tile.y0 + 13);
}

export function draw(
  canvas: HTMLCanvasElement,
  { width, height, groups, captions }: Layout,
  colouring: Colouring,
): void {
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = FONT.replace('11px', '13px');
  for (const { text, x, y, room } of captions) pen.fillText(text, x, y, room);
  pen.font = FONT;
  pen.strokeStyle = '#fff';
  for (const tile of groups) {
    const [shown, members] = [tile.data.shown as Shown, tile.children ?? []];
    // Tiles thinner than a pixel would let the page show through.
    const ground = colouring.of(shown.symbols[0], shown.group).fill;
    const top = members[0].y0;
    pen.fillStyle = ground;
    pen.globalAlpha = 0.35;
    pen.fillRect(tile.x0, top, widthOf(tile), tile.y1 - top);
    pen.globalAlpha = 1;
    for (const member of members) drawSymbol(pen, member, shown.group, colouring);
    if (top > tile.y0) drawHeading(pen, tile, shown, ground);
  }
  for (const tile of groups) {
    pen.lineWidth = Math.min(2, Math.min(widthOf(tile), heightOf(tile)) / 12);
    pen.strokeRect(tile.x0, tile.y0, widthOf(tile), heightOf(tile));
  }
}

/** A symbol's tile, or its group's where that has a heading or the symbol is too small to be meant. */
export function tileAt({ groups }: Layout, x: number, y: number): Tile | undefined {
  const isHit = ({ x0, x1, y0, y1 }: Tile) => x >= x0 && x < x1 && y >= y0 && y < y1;
  const group = groups.find(isHit);
  const member = group?.children?.find(isHit);
  const isOnlyGroup = groups.length === 1;
  return member && (isOnlyGroup || Math.min(widthOf(member), heightOf(member)) >= SMALLEST) ? member : group;
}

/** The tile across the edge of `from` that faces a direction, at the middle of that edge or nearest to it. */
export function neighbourOf(tiles: readonly Tile[], from: Tile, right: number, down: number): Tile {
  const x = (from.x0 + from.x1 + right * widthOf(from)) / 2;
  const y = (from.y0 + from.y1 + down * heightOf(from)) / 2;
  const isBeyond = ({ x0, x1, y0, y1 }: Tile) => right * ((x0 + x1) / 2 - x) + down * ((y0 + y1) / 2 - y) > 0;
  const distanceTo = ({ x0, x1, y0, y1 }: Tile) => Math.max(x0 - x, 0, x - x1) + Math.max(y0 - y, 0, y - y1);
  const [first = from, ...others] = tiles.filter(isBeyond);
  return others.reduce((nearest, next) => (distanceTo(next) < distanceTo(nearest) ? next : nearest), first);
}
