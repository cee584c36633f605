import { isAscii } from 'node:buffer';
import { Column } from '../abi/payload.js';
import { Core } from '../core/core.js';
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
  readonly #calls: Int32Array;
  readonly #functions: Int32Array;
  readonly #names: Buffer;

  constructor(file: ByteSource, { platforms, simd, only }: SurveySettings) {
    const core = new Core();
    const { wasm } = core;
    const survey = core.guard(() => {
      const source = core.scan(bitcodeOf(file));
      const name = only === undefined ? 0 : core.newName(only);
      return wasm.surveyPayloads(source, core.newInts(platforms.map(traitsOf)), name);
    });
    if (survey === 0) throw fileError('unknown-function', file.name, `it defines no function @${only}`);
    const layouts = core.ints(wasm.surveyLayouts(survey));
    this.platforms = platforms;
    this.answers = core.texts(wasm.surveyBaseNames(survey)).map((intrinsic, row) => {
      const layout = layouts.subarray(row * Column.Width);
      return failureOf(layout, intrinsic) ?? payloadOf(core, layout, simd);
    });
    this.#calls = core.ints(wasm.surveyCalls(survey));
    this.#functions = core.ints(wasm.surveyFunctions(survey));
    this.#names = core.bytes(wasm.surveyNames(survey));
  }

  /** The place in `answers` of a call's answer on one of the platforms. */
  answerOf(call: number, platform: number): number {
    return this.#calls[call + 1 + platform];
  }

  /** In module order. `call` is for `answerOf`. */
  forEachCall(visit: (caller: string, instruction: number, call: number) => void): void {
    const [calls, functions, names] = [this.#calls, this.#functions, this.#names];
    const ascii = isAscii(names) ? names.toString('latin1') : undefined;
    const step = this.platforms.length + 1;
    for (let at = 0, call = 0, start = 0; at < functions.length; start = functions[at], at += 2) {
      const caller = ascii?.slice(start, functions[at]) ?? decodeName(names.subarray(start, functions[at]));
      for (; call < functions[at + 1]; call += step) visit(caller, calls[call], call);
    }
  }
}
