// A function's denormal modes, which are two strings up to LLVM 22 and one number since.
import { ClangSince } from '../abi/releases.js';
import { DENORMAL_MODES } from '../rules/clang.js';

/** Each is "output,input", or one word for both, or missing. */
export interface Denormals {
  readonly general?: string;
  readonly floats?: string;
}

const DEFAULT_MODE = 'ieee,ieee';

/** Spells a mode in full, with the caller's in the place of each `dynamic`. */
export function resolveMode(mode = '', callers = 'dynamic,dynamic'): string {
  const [output, input] = mode.split(',');
  const parts = [output || 'ieee', input || output || 'ieee'];
  return parts.map((part, at) => (part === 'dynamic' ? callers.split(',')[at] : part)).join();
}

export function floatModeOf({ general, floats }: Denormals): string {
  return resolveMode(floats ?? general);
}

export function denormalsOfEnvironment(environment: number): Denormals {
  const modeAt = (shift: number) => [shift, shift + 2].map((at) => DENORMAL_MODES[(environment >> at) & 3]).join();
  return { general: modeAt(0), floats: modeAt(4) };
}

/** Nothing for the default. */
export function environmentOf(denormals: Denormals): number | undefined {
  const words = `${resolveMode(denormals.general)},${floatModeOf(denormals)}`.split(',');
  return (
    words.reduce((bits, word, at) => bits | (Math.max(DENORMAL_MODES.indexOf(word), 0) << (2 * at)), 0) || undefined
  );
}

/** The modes that this release of clang leaves on a builtin. */
export function mergeDenormals(own: Denormals, given: Denormals, release: number): Denormals {
  if (release < ClangSince.MergedModes)
    return { general: given.general ?? own.general, floats: given.floats ?? own.floats };
  const general = resolveMode(own.general, resolveMode(given.general));
  const ownFloats = own.floats ?? (release < ClangSince.DenormalEnvironment ? 'dynamic' : own.general);
  const floats = resolveMode(ownFloats, floatModeOf(given));
  if (general !== DEFAULT_MODE) return { general, floats };
  return floats === DEFAULT_MODE ? {} : { floats };
}
