// Times candidates by turns, program by program, so that whatever else the machine does hits them alike.
import { BifpackError } from '../base/diagnostics.js';
import { intervalOf, meanOf, ratioOf, sumOf, weightedMeanOf, widthOf } from './statistics.js';

/** One program's import. */
export interface Import {
  /** The bitcode of each section to load, lowest id first. */
  readonly sections: readonly Uint8Array[];
  readonly builtins: readonly string[];
}

export interface Measurer {
  readonly llvmVersion: string;
  /** The CPU milliseconds that IGC's way of loading takes. */
  measure(work: Import): number;
}

export interface TimedImport extends Import {
  readonly estimatedMs: number;
  /** The program's place among all, and its weight. */
  readonly program: number;
  readonly weight: number;
}

/** Fewer say too little about their own spread. */
const FEWEST_ROUNDS = 5;
const ROUNDS_TO_STOP_EARLY = 10;
/** By the estimate, so that every run takes the same samples. */
const MOST_MS_PER_ROUND = 300;
const TIGHT = 0.03;
/** For a time that also varies with the machine's speed, or with the sample of programs. */
const ROUGHLY_TIGHT = 0.1;

/** The measurements of one candidate. */
export class Series {
  /** By round: the mean time of a program. */
  readonly rounds: number[] = [];
  /** Why LLVM could not import from it. */
  failure: BifpackError | undefined;
  /** A slow candidate times every nth program, and other ones in the next round. */
  private readonly stride: number;
  readonly #times: number[][];
  readonly #estimates: number[];
  #sample = { measured: 0, estimated: 0 };

  constructor(private readonly imports: readonly TimedImport[]) {
    this.#estimates = imports.map(({ estimatedMs }) => estimatedMs);
    this.stride = Math.min(imports.length, Math.ceil(sumOf(this.#estimates) / MOST_MS_PER_ROUND));
    this.#times = imports.map(() => []);
  }

  /** For each program that was timed. */
  get times(): { program: number; weight: number; ms: number }[] {
    return this.imports.flatMap(({ program, weight }, at) =>
      this.#times[at].length > 0 ? { program, weight, ms: Math.exp(meanOf(this.#times[at].map(Math.log))) } : [],
    );
  }

  take(measurer: Measurer, program: number): void {
    if (this.failure || program % this.stride !== this.rounds.length % this.stride) return;
    try {
      // A coarse clock may not have moved.
      const time = Math.max(1e-6, measurer.measure(this.imports[program]));
      this.#times[program].push(time);
      this.#sample.measured += time * this.imports[program].weight;
      this.#sample.estimated += this.#estimates[program] * this.imports[program].weight;
    } catch (error) {
      if (!(error instanceof BifpackError)) throw error;
      this.failure = error;
    }
  }

  /** The estimates say only how a sample's programs weigh against all. Without sampling they cancel out. */
  endRound(): void {
    const weights = this.imports.map(({ weight }) => weight);
    this.rounds.push((this.#sample.measured / this.#sample.estimated) * weightedMeanOf(this.#estimates, weights));
    this.#sample = { measured: 0, estimated: 0 };
  }

  isTight(floor: Series): boolean {
    if (this.failure) return true;
    const isSampled = this.stride > 1 || floor.stride > 1;
    const isRatioTight = widthOf(ratioOf(this.rounds, floor.rounds)) <= (isSampled ? ROUGHLY_TIGHT : TIGHT);
    return isRatioTight && widthOf(intervalOf(this.rounds)) <= ROUGHLY_TIGHT;
  }
}

/** Adds rounds until every interval is tight or the time is up. Returns whether they are tight. */
export function timeByTurns(
  measurer: Measurer,
  floor: Series,
  others: readonly Series[],
  programCount: number,
  seconds: number,
): boolean {
  const all = [floor, ...others];
  const end = performance.now() + seconds * 1000;
  for (let rounds = 1; ; rounds++) {
    for (let program = 0; program < programCount; program++) {
      // None is always first, or always follows the same one.
      const order = rounds % 2 ? all : all.toReversed();
      order.forEach((_, turn) => order[(turn + program + rounds) % all.length].take(measurer, program));
    }
    if (floor.failure) throw floor.failure;
    for (const series of all) series.endRound();
    if (rounds < FEWEST_ROUNDS) continue;
    const isTight = all.every((series) => series.isTight(floor));
    if (performance.now() >= end || (isTight && rounds >= ROUNDS_TO_STOP_EARLY)) return isTight;
  }
}
