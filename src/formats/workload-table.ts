// Workloads as spreadsheets save them and people type them: rows of `program,builtin`, or a list of names.
import { fileError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

interface Calls {
  name: string;
  calls: string[];
  weight?: number;
  isUntitled?: true;
}

const TITLES = {
  program: /^(program|kernel|shader|application|app|file|source|name)s?([ _-]?name)?$/i,
  builtin: /^(built-?in|call|callee|function|symbol)s?([ _-]?name)?$/i,
  weight: /^weight$/i,
};

/** Splits at the separators that stand outside quotes and brackets, since `pow(float, float)` is one name. */
function split(text: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|operator[<>()]+|[\w.]+|./gs)) {
    if (token === '(' || token === '<') depth++;
    else if (token === ')' || token === '>') depth = Math.max(0, depth - 1);
    if (depth === 0 && separator.test(token)) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

const unquoted = (cell: string) => /^(["'])(.*)\1$/s.exec(cell)?.[2].replaceAll('""', '"').trim() ?? cell;

/** A demangled template starts with its result type, and a method may end in `const`: neither is a name of its own. */
function namesIn(cell: string): string[] {
  const parts = split(cell, /^[,;\t]$/).flatMap((part) => (/>\(|\) const$/.test(part) ? part : split(part, /^\s$/)));
  return parts.map(unquoted).filter((name) => name !== '');
}

function cellsOf(line: string): string[] {
  const cells = split(line, /^[,;\t]$/);
  return cells.length > 1 ? cells.map(unquoted) : namesIn(line);
}

function gather(rows: readonly Row[], file: string, titles?: Row): Calls[] {
  const columnOf = (title: RegExp) => titles?.cells.findIndex((cell) => title.test(cell));
  const [nameAt = 0, weightAt = -1] = [TITLES.program, TITLES.weight].map(columnOf);
  const programs = new Map<string, Calls>();
  let name = '';
  for (const { line, cells } of rows) {
    const refusal = (cause: string) => fileError('bad-workload', file, `line ${line} ${cause}`);
    // Files that were joined repeat their titles, and a spreadsheet's merged cell is saved in its first row only.
    if (cells.join() === titles?.cells.join()) continue;
    if (cells.some((cell) => /^"[^"]*$/.test(cell))) throw refusal('has a quote that is not closed on that line');
    name = cells[nameAt] || name;
    if (name === '') throw refusal('names no program');
    const key = name.normalize('NFKC').toLowerCase();
    const program = programs.get(key) ?? { name, calls: [], ...(!titles && { isUntitled: true }) };
    programs.set(key, program);
    const calls = cells.filter((_, at) => at !== nameAt && at !== weightAt).flatMap(namesIn);
    const number = calls.find((call) => /^[\d.]+$/.test(call));
    if (number && titles) throw refusal(`has the number ${number} in the place of a builtin; a weight looks like 1.5`);
    // The first line may be a heading.
    if (number && line > rows[0].line)
      throw refusal(`has the number ${number}; add the title line "program,builtin,weight"`);
    program.calls.push(...calls);
    if (!cells[weightAt]) continue;
    const weight = Number(cells[weightAt]);
    if (!(weight > 0 && weight < Infinity)) throw refusal('has a weight that is not a positive number, such as 1.5');
    if ((program.weight ??= weight) !== weight) throw refusal(`gives ${printable(name)} a second weight`);
  }
  return [...programs.values()];
}

/** @param lines trimmed, and empty in the place of comments */
export function parseTable(lines: readonly string[], file: string): Calls[] {
  const rows = lines.map((text, at) => ({ line: at + 1, cells: cellsOf(text) })).filter(({ cells }) => cells.join(''));
  const has = ({ cells }: Row, title: RegExp) => cells.some((cell) => title.test(cell));
  const start = rows.findIndex((row) => has(row, TITLES.program) && has(row, TITLES.builtin));
  if (start >= 0) {
    const { line, cells } = rows[start];
    const unknown = cells.find((cell) => cell && !Object.values(TITLES).some((title) => title.test(cell)));
    if (unknown === undefined) return gather(rows.slice(start + 1), file, rows[start]);
    const cause = `line ${line} has the column "${printable(unknown)}"; a table has ${Object.keys(TITLES).join(', ')}`;
    throw fileError('bad-workload', file, cause);
  }
  // The first line may be a heading. It then stands as a program that calls nothing of the library.
  const isTable = rows.length > 1 && rows.slice(1).every(({ cells }) => cells.slice(1).join(''));
  if (isTable && !rows.some(({ cells }) => /^_|^[\w:]+\(/.test(cells[0]))) return gather(rows, file);
  return [{ name: 'list', calls: rows.flatMap(({ cells }) => cells.flatMap(namesIn)) }];
}
