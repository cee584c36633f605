// The typed face of `assembly/exports/payload.ts`.
import type { Supremum } from '../abi/payload.js';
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
