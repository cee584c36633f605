// Finds room for the labels of a scatter plot.

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** By its centre. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

/** In order of preference: beside, below, above, then the corners. */
const DIRECTIONS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [-1, 1],
];
const GAPS = [9, 20, 34, 50, 70, 95, 125];

function overlaps(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
}

function contains(outer: Box, inner: Box): boolean {
  const fits = (distance: number, room: number) => Math.abs(distance) <= room / 2;
  return fits(outer.x - inner.x, outer.width - inner.width) && fits(outer.y - inner.y, outer.height - inner.height);
}

/** Moves a label that is centred on its point to the nearest free place, or returns nothing if there is none. */
export function placeLabel(label: Box, area: Box, taken: readonly Box[]): Box | undefined {
  const candidates = GAPS.flatMap((gap) =>
    DIRECTIONS.map(([right, down]) => ({
      ...label,
      x: label.x + right * (gap + label.width / 2),
      y: label.y + down * (gap + label.height / 2),
    })),
  );
  return candidates.find((box) => contains(area, box) && !taken.some((other) => overlaps(box, other)));
}

export function nearestPointOf(box: Box, to: Point): Point {
  const clamp = (value: number, centre: number, size: number) =>
    Math.min(Math.max(value, centre - size / 2), centre + size / 2);
  return { x: clamp(to.x, box.x, box.width), y: clamp(to.y, box.y, box.height) };
}
