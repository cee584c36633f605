import type { Files, Input, ReadOptions } from '../files/files.js';
import { checkChoice, checkOptionNames, listOf } from '../base/options.js';
import { type Payload, type PayloadFailure, SIMD_WIDTHS, type SimdWidth } from '../payload/layout.js';
import { type Platform, resolvePlatform } from '../payload/platforms.js';
import { Survey } from '../payload/survey.js';

export interface PayloadOptions extends ReadOptions {
  readonly platform: Platform | readonly Platform[];
  /** Report reserved bytes for this width alone. */
  readonly simd?: SimdWidth;
  /** Map the calls of this function alone. */
  readonly function?: string;
}

/** Where a call is. */
export interface CallSite {
  readonly function: string;
  /** Its place among the function's instructions, from 0. */
  readonly instruction: number;
}

export interface PayloadReport {
  readonly platform: string;
  /** Every direct call of a GenISA function, in module order. */
  readonly messages: readonly (CallSite & (Payload | PayloadFailure))[];
}

/** @internal */
export function surveyPayloads(files: Files, input: Input, options: PayloadOptions): Survey {
  checkOptionNames(options ?? {}, { platform: true, simd: true, function: 'string', llvmAs: 'string' });
  const given = listOf(options?.platform ?? []).flatMap<Platform>((one) =>
    typeof one === 'string' ? one.split(',') : one,
  );
  const platforms = (given.length > 0 ? given : ['']).map(resolvePlatform);
  const { simd, function: only } = options;
  if (simd !== undefined) checkChoice('the SIMD width', simd, SIMD_WIDTHS);
  return new Survey(files.open(input, 'input', options), { platforms, simd, only });
}

/** @internal */
export function payloadJob(files: Files, input: Input, options: PayloadOptions): PayloadReport[] {
  const survey = surveyPayloads(files, input, options);
  // Cloning an object whole is several times faster than merging two.
  const templates = survey.answers.map((answer) => ({ function: '', instruction: 0, ...answer }));
  return survey.platforms.map(({ name }, platform) => {
    const messages: typeof templates = [];
    survey.forEachCall((caller, instruction, call) => {
      const message = { ...templates[survey.answerOf(call, platform)] };
      message.function = caller;
      message.instruction = instruction;
      messages.push(message);
    });
    return { platform: name, messages };
  });
}
