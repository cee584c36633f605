import type { DiagnosticCode } from './codes.js';
import { printable, someOf } from './names.js';

export type { DiagnosticCode };

/** Where a diagnostic applies, as far as that is known. */
export interface Place {
  readonly file?: string;
  /** The function or other global. */
  readonly symbol?: string;
}

/** A warning or an error as data. Codes are stable; messages may be reworded. */
export interface Diagnostic extends Place {
  readonly code: DiagnosticCode;
  readonly message: string;
}

/** Every failure that bifpack means to report. The code `usage` says that an option is wrong, rather than an input. */
export class BifpackError extends Error implements Diagnostic {
  /** @internal A bundler renames a class that mentions itself. */
  static override readonly name: string = 'BifpackError';
  override readonly name = 'BifpackError';
  readonly file?: string;
  readonly symbol?: string;

  constructor(
    readonly code: DiagnosticCode,
    message: string,
    place: Place = {},
  ) {
    super(message);
    this.file = place.file;
    this.symbol = place.symbol;
    // As in Node's own errors. Of all its properties, a clone keeps only this one and the message.
    this.stack = this.stack?.replace(/^\w*Error/, `BifpackError [${code}]`);
  }

  /** Gives back the class and the code of an error that `postMessage` or `structuredClone` has copied, if it was one. */
  static from(copy: unknown): BifpackError | undefined {
    if (copy instanceof BifpackError) return copy;
    const code = copy instanceof Error && /^BifpackError \[([^\]]+)\]/.exec(copy.stack ?? '')?.[1];
    return code
      ? Object.assign(new BifpackError(code as DiagnosticCode, copy.message, copy as Place), { stack: copy.stack })
      : undefined;
  }
}

/** @internal */
export function fileError(code: DiagnosticCode, file: string, cause: string): BifpackError {
  return new BifpackError(code, `${file}: ${cause}`, { file });
}

/** @internal */
export function usageError(message: string): BifpackError {
  return new BifpackError('usage', message);
}

/** Of definitions that should be equal, and are not. @internal */
export function rivalWarning(symbol: string, [first, ...others]: readonly string[], isUndefined: boolean): Diagnostic {
  const outcome = isUndefined ? 'it stays undefined, until --set or the kernel gives its value' : 'the first is used';
  const message = `${first} and ${someOf(others, ', ', 3)} define ${printable(symbol)} differently; ${outcome}`;
  return { code: 'duplicate-definition', message, file: others[0], symbol };
}
