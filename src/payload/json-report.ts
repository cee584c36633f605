import type { Survey } from './survey.js';

/** Small enough to stay in the processor's cache. */
const PIECE_LENGTH = 1 << 16;

/** Writes what `mapPayloads` returns, a message to a line, with each distinct answer serialised only once. */
export function writeJsonReport(survey: Survey, write: (piece: string) => void): void {
  const endings = survey.answers.map((answer) => JSON.stringify(answer).slice(1));
  const isList = survey.platforms.length > 1;
  let piece = isList ? '[' : '';
  survey.platforms.forEach(({ name }, platform) => {
    piece += `${platform > 0 ? ',\n' : ''}{"platform":${JSON.stringify(name)},"messages":[`;
    let separator = '\n';
    let lastCaller: string | undefined;
    let opening = '';
    survey.forEachCall((caller, instruction, call) => {
      if (caller !== lastCaller) opening = `{"function":${JSON.stringify((lastCaller = caller))},"instruction":`;
      piece += `${separator}${opening}${instruction},${endings[survey.answerOf(call, platform)]}`;
      separator = ',\n';
      if (piece.length < PIECE_LENGTH) return;
      write(piece);
      piece = '';
    });
    piece += '\n]}';
  });
  write(`${piece}${isList ? ']' : ''}\n`);
}
