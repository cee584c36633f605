import type { Payload, PayloadFailure } from './layout.js';
import type { Survey } from './survey.js';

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
export function reportsOf(survey: Survey): PayloadReport[] {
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
