import { fileError } from '../base/diagnostics.js';
import { printable } from '../base/names.js';
import { parseTable } from './workload-table.js';

/** A program, as the builtins that it calls. */
export interface Program {
  readonly name: string;
  /** Each is mangled, demangled (`sin(float)`) or plain (`sin`, for every overload). */
  readonly calls: readonly string[];
  /** How much it counts beside the other programs. Default: 1. */
  readonly weight?: number;
  /** @internal It comes from a table without a title line, which only the library can tell from a list of names. */
  readonly isUntitled?: true;
}

const KEYS = ['name', 'calls', 'weight'];

/** @internal */
export function fieldOf(object: unknown, key: string): unknown {
  if (typeof object !== 'object' || object === null) return undefined;
  return Object.entries(object).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

/** @internal */
export function isNameList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === 'string');
}

/** @internal */
export function programOf(row: unknown, file: string, place: string): Program {
  const refusal = (cause: string) => fileError('bad-workload', file, `${place} ${cause}`);
  const keys = typeof row === 'object' && !Array.isArray(row) ? Object.keys(row ?? {}) : [];
  const unknown = keys.find((key) => !KEYS.includes(key.toLowerCase()));
  if (unknown !== undefined) throw refusal(`has the key "${printable(unknown)}"; a row has ${KEYS.join(', ')}`);
  const [name, calls, weight] = KEYS.map((key) => fieldOf(row, key));
  if (!isNameList(calls)) throw refusal('needs "calls", a list of names');
  const program = { name: String(name ?? place), calls };
  if (weight === undefined) return program;
  if (typeof weight === 'number' && weight > 0 && weight < Infinity) return { ...program, weight };
  throw refusal('has a weight that is not a positive number');
}

function parseJson(given: readonly string[], file: string): Program[] {
  const parse = (json: string, place: string): unknown => {
    try {
      return JSON.parse(json);
    } catch (error) {
      throw fileError(
        'bad-workload',
        file,
        `${place} is not JSON: ${(error as SyntaxError).message.replace(/\s+/g, ' ')}`,
      );
    }
  };
  const titleAt = given.findIndex((line) => line !== '');
  const lines = /["{}[\]]/.test(given[titleAt]) ? given : given.with(titleAt, '');
  const first = lines.findIndex((line) => line !== '');
  if (lines[first].startsWith('[')) {
    const rows = parse(lines.join('\n'), 'the file') as unknown[];
    return isNameList(rows)
      ? [{ name: 'list', calls: rows }]
      : rows.map((row, at) => programOf(row, file, `row ${at + 1}`));
  }
  // No object lies inside a row, so one that is printed on several lines ends at the first line that ends in a brace.
  const programs: Program[] = [];
  for (let start = first, end = first; start < lines.length; start = ++end) {
    if (lines[start] === '') continue;
    while (end + 1 < lines.length && !/\},?$/.test(lines[end]) && !lines[end + 1].startsWith('{')) end++;
    const [json, place] = [lines.slice(start, end + 1).join('\n'), `line ${start + 1}`];
    programs.push(programOf(parse(json.replace(/,$/, ''), place), file, place));
  }
  return programs;
}

/** JSON rows, a table of programs and their builtins, or a list of the names that one program calls. @internal */
export function parseWorkload(text: string, file: string): Program[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim().replace(/^(#|\/\/|```).*/, ''));
  const programs = lines.some((line) => /^[[{]/.test(line)) ? parseJson(lines, file) : parseTable(lines, file);
  if (programs.every(({ calls }) => calls.length === 0)) throw fileError('bad-workload', file, 'it names no builtin');
  return programs;
}

/** @internal */
export function formatWorkload(programs: readonly Program[]): string {
  return programs.map(({ name, calls }) => `${JSON.stringify({ name, calls })}\n`).join('');
}
