// A split that is smaller and slower than the default one has not lost yet, so `auto` is held to its size too.
import { formatBytes } from '../base/sizes.js';
import { DEFAULT_SIZE_LIMIT } from '../strategy/built-in.js';
import type { Entrant, Entry } from './contest.js';

/** One limit serves candidates that are up to this much larger. */
const NEAR = 1.02;
/** Two packages of one split differ in the strategy's name. */
const LONGER_NAME = 32;

const isAuto = ({ result }: Entry) => result.kind === 'strategy' && result.strategy === 'auto';

/** Returns the candidates, each with the label of its match, and the matches that were not among them. */
export function matchSizes(
  candidates: readonly Entry[],
  inputBytes: number,
  enter: (entrant: Entrant, labelOf: (made: Entry) => string) => Entry | undefined,
): { entries: Entry[]; matches: Entry[] } {
  const matches: Entry[] = [];
  const serves = ({ result, isUnhindered }: Entry, bytes: number) => {
    const limit = (result.sizeLimit ?? DEFAULT_SIZE_LIMIT) * inputBytes;
    const isNear = bytes >= Math.min(limit, result.packageBytes) - 2 * LONGER_NAME && bytes <= limit * NEAR;
    return result.sectionSize === null && (isNear || (isUnhindered && result.packageBytes <= bytes + LONGER_NAME));
  };
  const matchFor = (bytes: number) => {
    const known = [...candidates.filter(isAuto), ...matches].findLast((auto) => serves(auto, bytes));
    if (known) return known;
    const split = { sizeLimit: (bytes + LONGER_NAME) / inputBytes };
    // It cannot always get as small, and must not seem to have.
    const labelOf = ({ result }: Entry) => `auto at ${formatBytes(Math.max(bytes, result.packageBytes))}`;
    const made = enter({ kind: 'strategy', strategy: 'auto', split }, labelOf);
    if (made) matches.push(made);
    return made;
  };
  const bySize = candidates.filter((it) => !isAuto(it)).sort((a, b) => a.result.packageBytes - b.result.packageBytes);
  const labels = new Map(bySize.map((entry) => [entry, matchFor(entry.result.packageBytes)?.result.label]));
  const entries = candidates.map((entry) => {
    const autoAtSize = labels.get(entry);
    return autoAtSize === undefined ? entry : { ...entry, result: { ...entry.result, autoAtSize } };
  });
  return { entries, matches };
}
