// Why one candidate is slower than another. The page's script runs this too.
import { demangle } from '../base/demangle.js';
import { formatBytes } from '../base/sizes.js';
import type { LoadedSection, ProgramScore, ScoredSection } from './report.js';

export interface ProgramDifference {
  readonly first: ProgramScore;
  readonly second: ProgramScore;
  /** What the program adds to the difference of the estimated means. It is positive where the first is slower. */
  readonly gap: number;
}

/** The largest first. */
export function differencesOf(first: readonly ProgramScore[], second: readonly ProgramScore[]): ProgramDifference[] {
  const total = first.reduce((sum, { weight }) => sum + weight, 0);
  return first
    .map((row, at) => ({
      first: row,
      second: second[at],
      gap: ((row.estimatedMs - second[at].estimatedMs) * row.weight) / total,
    }))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
}

/** The time of a program's sections beyond the costliest. */
export const othersMsOf = ({ openingMs, costliest }: ProgramScore) =>
  costliest.reduce((rest, { estimatedMs }) => rest - estimatedMs, openingMs);

/** Nothing if the costliest sections of the slower one are most of the gap. */
export function spreadCauseOf(slower: ProgramScore, quicker: ProgramScore): string | undefined {
  const isSpread = 2 * (othersMsOf(slower) - othersMsOf(quicker)) > slower.openingMs - quicker.openingMs;
  const counts = `${slower.sections} sections against ${quicker.sections}, with ${slower.symbols} definitions against ${quicker.symbols}`;
  return isSpread ? `no one section is the cause: it opens ${counts}` : undefined;
}

export const nameText = (name: string) => demangle(name) ?? (name || '(unnamed)');

export const sectionName = ({ id, fold }: ScoredSection) => `section ${id}${fold === null ? '' : ` of fold ${fold}`}`;

export function sectionLines(section: LoadedSection): string[] {
  const { estimatedMs, bytes, definitions, neededDefinitions, loadedFor, largestUnneeded } = section;
  const need = definitions === 0 ? 'empty' : `${neededDefinitions} of its ${definitions} definitions needed`;
  return [
    `${sectionName(section)}: ${estimatedMs.toFixed(2)} ms, ${formatBytes(bytes)}, ${need}`,
    ...(loadedFor === null ? [] : [`loaded for ${nameText(loadedFor)}`]),
    ...(largestUnneeded === null ? [] : [`the largest in vain is ${nameText(largestUnneeded)}`]),
  ];
}
