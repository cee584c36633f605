// The door to `assembly/payload/`. A layout is a row of numbers, in the order of `Column`.
import { Column, type Supremum } from '../abi/payload.js';
import type { ByteSource } from '../base/byte-source.js';
import { Core } from './core.js';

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
  readonly #call = this.#core.call;
  #queries = 0;

  findIntrinsic(name: string): number {
    return this.#tidied.call.findIntrinsic(name);
  }

  /** An intrinsic's base name, and then the meanings of its operands. */
  wordsOf(intrinsic: number): string[] {
    return this.#tidied.call.intrinsicWords(intrinsic).split(' ');
  }

  layOut(intrinsic: number, argumentWords: readonly number[], traits: number): Int32Array {
    return this.#tidied.call.layOutCall(intrinsic, argumentWords, traits);
  }

  paddedCount(baseName: string, isCube: boolean, count: number, traits: number): number {
    return this.#tidied.call.paddedCount(baseName, isCube, count, traits);
  }

  isDroppable(valueWord: number): boolean {
    return this.#call.isDroppable(valueWord);
  }

  supremumOf(firstParts: number, secondParts: number): Supremum {
    return this.#call.supremumOf(firstParts, secondParts);
  }

  /** Every call of a module, or of its function `only`. Undefined if it does not define that. */
  survey(bitcode: ByteSource, platforms: readonly number[], only?: string): SurveyedCalls | undefined {
    const survey = this.#call.surveyPayloads(this.#core.scan(bitcode), platforms, only);
    if (!survey) return undefined;
    const layouts = survey.baseNames.map((intrinsic, row) => {
      return { intrinsic, layout: survey.layouts.subarray(row * Column.Width) };
    });
    return { ...survey, layouts };
  }

  get #tidied(): Core {
    if (++this.#queries % QUERIES_PER_COLLECTION === 0) this.#core.collect();
    return this.#core;
  }
}
