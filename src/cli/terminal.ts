// Results go to stdout, and warnings to stderr.
import type { Diagnostic } from '../base/diagnostics.js';
import { printable } from '../base/names.js';

export { formatBytes } from '../base/sizes.js';

type Cell = string | number;

const watched = new WeakSet<NodeJS.WriteStream>();

function write(stream: NodeJS.WriteStream, text: string | Uint8Array): void {
  if (!watched.has(stream)) {
    watched.add(stream);
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // A reader such as `head` has seen enough.
      if (error.code === 'EPIPE') return;
      if (stream === process.stdout)
        process.stderr.write(`bifpack: error: cannot write the result: ${error.message}\n`);
      process.exitCode = 1;
    });
  }
  stream.write(text);
}

export function print(lines: string | readonly string[]): void {
  const all = [lines].flat();
  if (all.length > 0) write(process.stdout, `${all.map(printable).join('\n')}\n`);
}

/** For text that is safe to show and has its own line ends. Returns whether the stream has finished with the bytes. */
export function printRaw(text: Uint8Array): boolean {
  write(process.stdout, text);
  return process.stdout.writableLength === 0;
}

export function printJson(value: unknown): void {
  write(process.stdout, `${JSON.stringify(value, null, 2)}\n`);
}

export function note(line: string): void {
  write(process.stderr, `${printable(line)}\n`);
}

export function warn(warnings: readonly Diagnostic[]): void {
  for (const { code, message } of warnings) note(`warning: ${message} [${code}]`);
}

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
