import { isAscii } from 'node:buffer';
import { PayloadRules, type SurveyedCalls } from '../core/payload.js';
import { fileError } from '../base/diagnostics.js';
import type { ByteSource } from '../base/byte-source.js';
import { bitcodeOf } from '../formats/bitcode-file.js';
import { decodeName } from '../base/names.js';
import { failureOf, type Payload, type PayloadFailure, payloadOf, type SimdWidth } from './layout.js';
import { type NamedPlatform, traitsOf } from './platforms.js';

export type Answer = Payload | PayloadFailure;

export interface SurveySettings {
  readonly platforms: readonly NamedPlatform[];
  readonly simd: SimdWidth | undefined;
  readonly only: string | undefined;
}

/** A module's GenISA calls. They stay in flat arrays, so that a report costs nothing per call but its output. */
export class Survey {
  readonly platforms: readonly NamedPlatform[];
  /** Each distinct answer. */
  readonly answers: readonly Answer[];
  readonly #found: SurveyedCalls;

  constructor(file: ByteSource, { platforms, simd, only }: SurveySettings) {
    const rules = new PayloadRules();
    const found = rules.survey(bitcodeOf(file), platforms.map(traitsOf), only);
    if (!found) throw fileError('unknown-function', file.name, `it defines no function @${only}`);
    this.#found = found;
    this.platforms = platforms;
    this.answers = found.layouts.map(({ intrinsic, layout }) => {
      return failureOf(layout, intrinsic) ?? payloadOf(rules, layout, simd);
    });
  }

  /** The place in `answers` of a call's answer on one of the platforms. */
  answerOf(call: number, platform: number): number {
    return this.#found.calls[call + 1 + platform];
  }

  /** In module order. `call` is for `answerOf`. */
  forEachCall(visit: (caller: string, instruction: number, call: number) => void): void {
    const { calls, functions, names } = this.#found;
    const ascii = isAscii(names) ? names.toString('latin1') : undefined;
    const step = this.platforms.length + 1;
    for (let at = 0, call = 0, start = 0; at < functions.length; start = functions[at], at += 2) {
      const caller = ascii?.slice(start, functions[at]) ?? decodeName(names.subarray(start, functions[at]));
      for (; call < functions[at + 1]; call += step) visit(caller, calls[call], call);
    }
  }
}
