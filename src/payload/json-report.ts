import type { Survey } from './survey.js';

/** The piece's memory is used again once this returns. */
type Sink = (piece: Uint8Array) => void;

const PIECE_BYTES = 1 << 16;

/** Gathers output in buffers. Joining strings instead leaves so much garbage that collecting it takes longest. */
class Pieces {
  #piece = Buffer.allocUnsafe(PIECE_BYTES);
  #length = 0;

  constructor(private readonly write: Sink) {}

  add(bytes: Uint8Array): void {
    this.#makeRoom(bytes.length);
    this.#piece.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  addText(text: string): void {
    this.#makeRoom(text.length * 3);
    this.#length += this.#piece.write(text, this.#length);
  }

  flush(): void {
    this.write(this.#piece.subarray(0, this.#length));
  }

  #makeRoom(bytes: number): void {
    if (this.#length + bytes <= this.#piece.length) return;
    this.flush();
    if (bytes > this.#piece.length) this.#piece = Buffer.allocUnsafe(bytes);
    this.#length = 0;
  }
}

/** Writes what `mapPayloads` returns, a message to a line, with each distinct answer serialised only once. */
export function writeJsonReport(survey: Survey, write: Sink): void {
  const endings = survey.answers.map((answer) => Buffer.from(`,${JSON.stringify(answer).slice(1)}`));
  const isList = survey.platforms.length > 1;
  const out = new Pieces(write);
  survey.platforms.forEach(({ name }, platform) => {
    out.addText(`${platform > 0 ? ',\n' : isList ? '[' : ''}{"platform":${JSON.stringify(name)},"messages":[`);
    let separator = '';
    let lastCaller: string | undefined;
    let opening = '';
    survey.forEachCall((caller, instruction, call) => {
      if (caller !== lastCaller) opening = `\n{"function":${JSON.stringify((lastCaller = caller))},"instruction":`;
      out.addText(separator + opening + instruction);
      out.add(endings[survey.answerOf(call, platform)]);
      separator = ',';
    });
    out.addText('\n]}');
  });
  out.addText(isList ? ']\n' : '\n');
  out.flush();
}
