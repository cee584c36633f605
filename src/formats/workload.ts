import { fileError } from '../base/diagnostics.js';

/** A program, as the builtins that it calls. */
export interface Program {
  readonly name: string;
  readonly calls: readonly string[];
}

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
  const calls = fieldOf(row, 'calls');
  if (!isNameList(calls)) throw fileError('bad-workload', file, `${place} needs "calls", a list of names`);
  return { name: String(fieldOf(row, 'name') ?? place), calls };
}

function parseRows(text: string, file: string): Program[] {
  const parse = (json: string, place: string): unknown => {
    try {
      return JSON.parse(json);
    } catch (error) {
      throw fileError('bad-workload', file, `${place} is not JSON: ${(error as SyntaxError).message}`);
    }
  };
  if (text.trimStart().startsWith('[')) {
    const rows = parse(text, 'the file') as unknown[];
    return isNameList(rows)
      ? [{ name: 'list', calls: rows }]
      : rows.map((row, at) => programOf(row, file, `row ${at + 1}`));
  }
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const place = `line ${at + 1}`;
    return /^\s*(#|\/\/|$)/.test(line) ? [] : [programOf(parse(line, place), file, place)];
  });
}

/** One JSON row for each program, or else a plain list of the names that one program calls. @internal */
export function parseWorkload(text: string, file: string): Program[] {
  const words = () => text.replace(/^\s*(#|\/\/).*/gm, '').match(/[^\s,;"']+/g) ?? [];
  const programs = /^\s*[[{]/m.test(text) ? parseRows(text, file) : [{ name: 'list', calls: words() }];
  if (programs.every(({ calls }) => calls.length === 0)) throw fileError('bad-workload', file, 'it names no builtin');
  return programs;
}

/** @internal */
export function formatWorkload(programs: readonly Program[]): string {
  return programs.map(({ name, calls }) => `${JSON.stringify({ name, calls })}\n`).join('');
}
