// Explains scores by the sections of the very packages on which they were taken.
import type { SectionContent } from '../core/planner.js';
import type { Symbols } from '../core/symbols.js';
import { estimatedMsOf } from '../strategy/load-cost.js';
import type { Score } from './figures.js';
import type { CostlySection, LoadedSection, ProgramScore, ScoredSection } from './report.js';
import { sumOf } from './statistics.js';

const COSTLIEST_SECTIONS = 8;
const COSTLIEST_OF_A_PROGRAM = 3;
const LARGEST_DEFINITIONS = 5;

/** The sections that some programs load from one package. */
export class ScoredSections {
  readonly #sections = new Map<number, { facts: ScoredSection; definitions: Int32Array; bySize?: Int32Array }>();

  constructor(
    sections: readonly (SectionContent & Pick<ScoredSection, 'id' | 'bytes'>)[],
    readonly symbols: Symbols,
    fold: number | null,
    /** Only for a package that was written. */
    readonly bitcodeOf: (id: number) => Uint8Array,
  ) {
    for (const section of sections) {
      const { id, bytes, definitions } = section;
      const facts = { id, fold, bytes, definitions: definitions.length, estimatedMs: estimatedMsOf(section) };
      this.#sections.set(id, { facts, definitions });
    }
  }

  get(id: number): ScoredSection {
    return this.#entry(id).facts;
  }

  /** Ascending. */
  definitionsIn(id: number): Int32Array {
    return this.#entry(id).definitions;
  }

  largestIn(id: number): Int32Array {
    const [entry, { symbols }] = [this.#entry(id), this];
    return (entry.bySize ??= entry.definitions.toSorted((a, b) => symbols.bytes(b) - symbols.bytes(a)));
  }

  #entry(id: number) {
    const entry = this.#sections.get(id);
    if (!entry) throw new RangeError(`no program loads section ${id}`);
    return entry;
  }
}

export interface Scored {
  readonly score: Score;
  readonly from: ScoredSections;
}

function includes(ascending: Int32Array, wanted: number): boolean {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return ascending[low] === wanted;
}

export function rowOf(program: string, { score, from }: Scored, needed: ReadonlySet<number>): ProgramScore {
  const sections = Array.from(score.sections, (id) => from.get(id)).sort((a, b) => b.estimatedMs - a.estimatedMs);
  const nameOf = (symbol: number | undefined) => (symbol === undefined ? null : from.symbols.name(symbol));
  const describe = (section: ScoredSection): LoadedSection => {
    const here = [...needed].filter((symbol) => includes(from.definitionsIn(section.id), symbol));
    const unneeded = from.largestIn(section.id).find((symbol) => !needed.has(symbol));
    return {
      ...section,
      neededDefinitions: here.length,
      loadedFor: nameOf(here[0]),
      largestUnneeded: nameOf(unneeded),
    };
  };
  return {
    program,
    weight: score.weight,
    sections: sections.length,
    symbols: score.definitions,
    bytes: score.bytes,
    estimatedMs: score.estimatedMs,
    openingMs: sumOf(sections.map(({ estimatedMs }) => estimatedMs)),
    costliest: sections.slice(0, COSTLIEST_OF_A_PROGRAM).map(describe),
  };
}

export function costliestSections(scored: readonly Scored[]): { section: CostlySection; from: ScoredSections }[] {
  const weights = new Map<ScoredSections, Map<number, number>>();
  for (const { score, from } of scored) {
    const own = weights.get(from) ?? new Map<number, number>();
    for (const id of score.sections) own.set(id, (own.get(id) ?? 0) + score.weight);
    weights.set(from, own);
  }
  const merged = new Map<string | number, { section: ScoredSection; from: ScoredSections; weight: number }>();
  for (const [from, own] of weights) {
    for (const [id, weight] of own) {
      const key = weights.size > 1 ? from.definitionsIn(id).join() : id;
      const known = merged.get(key);
      if (known) known.weight += weight;
      else merged.set(key, { section: from.get(id), from, weight });
    }
  }
  const total = sumOf(scored.map(({ score }) => score.weight));
  return [...merged.values()]
    .sort((a, b) => b.weight * b.section.estimatedMs - a.weight * a.section.estimatedMs)
    .slice(0, COSTLIEST_SECTIONS)
    .map(({ section, from, weight }) => {
      const largest = Array.from(from.largestIn(section.id).subarray(0, LARGEST_DEFINITIONS), (symbol) => ({
        name: from.symbols.name(symbol),
        bytes: from.symbols.bytes(symbol),
      }));
      return { section: { ...section, loadedBy: weight / total, largest }, from };
    });
}
