// Puts measurements into a comparison's results.
import type { BifpackError, Diagnostic } from '../base/diagnostics.js';
import type { Entry } from './contest.js';
import { withMeasurements } from './figures.js';
import type { CostlySection, LoadFigures, Measurement, ProgramScore } from './report.js';
import { areTied, intervalOf, widthOf } from './statistics.js';
import { type Measurer, Series, timeByTurns, type TimedImport } from './timing.js';

export interface Measuring {
  readonly measurer: Measurer;
  /** How long the rounds may take. */
  readonly seconds: number;
}

interface Measured {
  /** For each entry its result, or why LLVM could not import from it. */
  readonly outcomes: readonly (Entry['result'] | BifpackError)[];
  readonly floor: LoadFigures;
  readonly measurement: Measurement;
  readonly warnings: readonly Diagnostic[];
}

function timeSections(measurer: Measurer, { result, costliest }: Entry): CostlySection[] {
  return result.costliestSections
    .map((section, at) => ({ ...section, measuredMs: measurer.measure({ sections: [costliest[at]], builtins: [] }) }))
    .sort((a, b) => b.loadedBy * b.measuredMs - a.loadedBy * a.measuredMs);
}

function timeRows({ times }: Series, { result, listed }: Entry): ProgramScore[] {
  const byProgram = new Map(times.map(({ program, ms }) => [program, { measuredMs: ms }]));
  return result.perProgram.map((row, at) => ({ ...row, ...byProgram.get(listed[at]) }));
}

function noiseWarning(all: readonly Series[]): Diagnostic {
  const widest = Math.max(...all.map(({ rounds }) => widthOf(intervalOf(rounds))));
  const message =
    `the machine is too noisy: after ${all[0].rounds.length} rounds a time is still uncertain by ${Math.round(100 * widest)}%, ` +
    'so real differences may show as ties; stop other work, or raise --measure-time';
  return { code: 'noisy-machine', message };
}

export function measureEntries(
  { measurer, seconds }: Measuring,
  entries: readonly Entry[],
  floorLoad: LoadFigures,
  floorImports: readonly TimedImport[],
): Measured {
  const floor = new Series(floorImports);
  const all = entries.map(({ imports }) => new Series(imports));
  const isTight = timeByTurns(measurer, floor, all, floorImports.length, seconds);
  const outcomes = entries.map((entry, at) => {
    const series = all[at];
    const isTied = (other: Series) => other !== series && !other.failure && areTied(series.rounds, other.rounds);
    return (
      series.failure ?? {
        ...entry.result,
        tiedWith: entries.flatMap(({ result }, other) => (isTied(all[other]) ? result.label : [])),
        load: withMeasurements(entry.result.load, series, floor),
        perProgram: timeRows(series, entry),
        costliestSections: timeSections(measurer, entry),
      }
    );
  });
  const rounds = floor.rounds.length;
  return {
    outcomes,
    floor: withMeasurements(floorLoad, floor, floor),
    measurement: { llvm: measurer.llvmVersion, programs: floorImports.length, rounds, isNoisy: !isTight },
    warnings: isTight ? [] : [noiseWarning([floor, ...all.filter(({ failure }) => !failure)])],
  };
}
