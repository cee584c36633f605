// The door to `assembly/payload/`. A layout is a row of numbers, in the order of `Column`.
import { Column, type Supremum } from '../abi/payload.js';
import type { ByteSource } from '../base/byte-source.js';
import { Core } from './core.js';
import type { Bytes, Handle, Ints, Longs, Source, Span } from './exports.js';

type Survey = Handle<'survey'>;

export interface PayloadExports {
  findIntrinsic(name: Bytes): number;
  intrinsicWords(id: number): Span;
  layOutCall(id: number, argumentWords: Ints, traits: number): Ints;
  paddedCount(baseName: Bytes, isCube: boolean, count: number, traits: number): number;
  isDroppable(valueWord: number): number;
  supremumOf(firstParts: number, secondParts: number): Supremum;
  surveyPayloads(source: Source, platforms: Ints, only: Bytes | 0): Survey | 0;
  surveyCalls(survey: Survey): Ints;
  surveyFunctions(survey: Survey): Ints;
  surveyNames(survey: Survey): Bytes;
  surveyLayouts(survey: Survey): Ints;
  surveyBaseNames(survey: Survey): Longs;
}

/** The tables of `Survey` in assembly/payload/survey.ts. */
export interface SurveyedCalls {
  readonly calls: Int32Array;
  readonly functions: Int32Array;
  readonly names: Buffer;
  readonly layouts: readonly { readonly intrinsic: string; readonly layout: Int32Array }[];
}

const QUERIES_PER_COLLECTION = 1024;

/** The rules of payloads. They keep nothing between queries, so one object can serve any number of users. */
export class PayloadRules {
  readonly #core = new Core();
  readonly #wasm = this.#core.wasm;
  #queries = 0;

  findIntrinsic(name: string): number {
    return this.#wasm.findIntrinsic(this.#tidied.newName(name));
  }

  /** An intrinsic's base name, and then the meanings of its operands. */
  wordsOf(intrinsic: number): string[] {
    return this.#tidied.text(this.#wasm.intrinsicWords(intrinsic)).split(' ');
  }

  layOut(intrinsic: number, argumentWords: readonly number[], traits: number): Int32Array {
    return this.#core.ints(this.#wasm.layOutCall(intrinsic, this.#tidied.newInts(argumentWords), traits));
  }

  paddedCount(baseName: string, isCube: boolean, count: number, traits: number): number {
    return this.#wasm.paddedCount(this.#tidied.newName(baseName), isCube, count, traits);
  }

  isDroppable(valueWord: number): boolean {
    return this.#wasm.isDroppable(valueWord) !== 0;
  }

  supremumOf(firstParts: number, secondParts: number): Supremum {
    return this.#wasm.supremumOf(firstParts, secondParts);
  }

  /** Every call of a module, or of its function `only`. Undefined if it does not define that. */
  survey(bitcode: ByteSource, platforms: readonly number[], only?: string): SurveyedCalls | undefined {
    const [core, wasm] = [this.#core, this.#wasm];
    const survey = core.guard(() => {
      const name = only === undefined ? 0 : core.newName(only);
      return wasm.surveyPayloads(core.scan(bitcode), core.newInts(platforms), name);
    });
    if (survey === 0) return undefined;
    const numbers = core.ints(wasm.surveyLayouts(survey));
    const layouts = core.texts(wasm.surveyBaseNames(survey)).map((intrinsic, row) => {
      return { intrinsic, layout: numbers.subarray(row * Column.Width) };
    });
    return {
      calls: core.ints(wasm.surveyCalls(survey)),
      functions: core.ints(wasm.surveyFunctions(survey)),
      names: core.bytes(wasm.surveyNames(survey)),
      layouts,
    };
  }

  get #tidied(): Core {
    if (++this.#queries % QUERIES_PER_COLLECTION === 0) this.#core.collect();
    return this.#core;
  }
}
