// The questions that the page asks of its data.
import { demangle } from '../../../base/demangle.js';
import { pageData } from '../../../base/dom.js';
import type { MapData, MapProgram, MapSection } from '../data.js';

export const data = pageData() as MapData;

/** A family or a section. */
export interface Group {
  readonly name: string;
  readonly members: readonly number[];
  readonly section?: MapSection;
}

/** What some programs need and load, together. */
export interface Use {
  readonly needed: ReadonlySet<number>;
  readonly sections: ReadonlySet<number>;
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** For each symbol, the rows that list it. */
function transposed<Row>(rows: readonly Row[], symbolsOf: (row: Row) => readonly number[]): Row[][] {
  const lists = data.names.map((): Row[] => []);
  for (const row of rows) for (const symbol of symbolsOf(row)) lists[symbol].push(row);
  return lists;
}

/** By symbol: the sections that hold it. */
export const holders = transposed(data.sections, ({ definitions }) => definitions);
export const users = once(() => transposed([...data.names.keys()], (user) => data.references[user]));

const labels: string[] = [];
export const labelOf = (symbol: number) =>
  (labels[symbol] ??= demangle(data.names[symbol]) ?? (data.names[symbol] || '(unnamed)'));

export const bytesOf = (symbols: readonly number[]) => symbols.reduce((sum, symbol) => sum + data.bytes[symbol], 0);

export const GROUPS = {
  section: once((): Group[] =>
    data.sections.map((section) => ({ name: `section ${section.id}`, members: section.definitions, section })),
  ),
  family: once((): Group[] => {
    const groups = data.familyNames.map((name) => ({ name, members: [] as number[] }));
    holders.forEach(({ length }, symbol) => length > 0 && groups[data.families[symbol]].members.push(symbol));
    return groups;
  }),
};

/** All that can be reached from a symbol, nearest first, without itself. */
export function closureOf(start: number, edges: readonly (readonly number[])[]): Set<number> {
  const found = new Set([start]);
  for (const symbol of found) for (const next of edges[symbol]) found.add(next);
  found.delete(start);
  return found;
}

export function useOf(programs: readonly MapProgram[]): Use {
  return {
    needed: new Set(programs.flatMap(({ needed }) => needed)),
    sections: new Set(programs.flatMap(({ sections }) => sections)),
  };
}

const searchTexts = once(() => data.names.map((name, symbol) => `${name}\n${labelOf(symbol)}`.toLowerCase()));

/** Every word must occur in the mangled or the demangled name. `*` parts words as a space does. */
export function matcherOf(query: string): (symbol: number) => boolean {
  const words = query.toLowerCase().match(/[^\s*]+/g) ?? [];
  return (symbol) => words.every((word) => searchTexts()[symbol].includes(word));
}
