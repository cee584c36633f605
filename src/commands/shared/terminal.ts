// Results go to stdout, and warnings to stderr.
import { BifpackError, type Diagnostic } from '../../base/diagnostics.js';
import { printable } from '../../base/names.js';
import type { Files } from '../../files/files.js';
import { STDERR, STDOUT, writeAll } from '../../files/streams.js';

export { formatBytes } from '../../base/sizes.js';
export { formatTable } from '../../base/text-table.js';

const MOST_LINES = 20;

/** Whether an output of the running command has taken stdout. What would be printed then goes to stderr. */
let isStdoutTaken = () => false;

export function yieldStdoutTo(files: Files): void {
  isStdoutTaken = () => files.takesStdout;
}

/** For text that is safe to show and has its own line ends. */
export function printRaw(text: string | Uint8Array): void {
  try {
    writeAll(isStdoutTaken() ? STDERR : STDOUT, text);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // A reader such as `head` has seen enough.
    if (code !== 'EPIPE') throw new BifpackError('cannot-write', `cannot write the result: ${message}`);
  }
}

export function print(lines: string | readonly string[]): void {
  const all = [lines].flat();
  if (all.length > 0) printRaw(`${all.map(printable).join('\n')}\n`);
}

export function printJson(value: unknown): void {
  printRaw(`${JSON.stringify(value, null, 2)}\n`);
}

export function note(line: string): void {
  try {
    writeAll(STDERR, `${printable(line)}\n`);
  } catch (error) {
    // There is nowhere left to say it, but the exit status.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') process.exitCode = 1;
  }
}

/** The start of a list of lines. */
export function someLines(lines: readonly string[]): readonly string[] {
  const more = lines.length - MOST_LINES;
  return more > 1 ? [...lines.slice(0, MOST_LINES), `... and ${more} more like these; --json lists them all`] : lines;
}

export function warn(warnings: readonly Diagnostic[]): void {
  for (const kind of new Set(warnings.map(({ code }) => code))) {
    const lines = warnings.flatMap(({ code, message }) => (code === kind ? `warning: ${message} [${code}]` : []));
    someLines(lines).forEach(note);
  }
}
