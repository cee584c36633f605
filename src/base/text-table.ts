import { printable } from './names.js';

type Cell = string | number;

/** Aligns columns. A heading that starts with `>` is set to the right, as is its column. */
export function formatTable(headings: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const cells = [headings.map((heading) => heading.replace(/^>/, '')), ...rows].map((row) =>
    row.map((cell) => printable(String(cell))),
  );
  const widths = headings.map((_, column) => cells.reduce((width, row) => Math.max(width, row[column].length), 0));
  const pad = (cell: string, column: number) =>
    headings[column].startsWith('>') ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}
