import { Since } from '../../src/abi/releases';
import { byteAt, lengthOf, Span, startsWith } from '../base/span';
import { Output } from '../bitcode/copy/output';
import { Selection } from './selection';

const DASH = 45;
const DOT = 46;

function impliesLayout(triple: Span, release: i32): bool {
  if (startsWith(triple, 'amdgcn') || startsWith(triple, 'r600')) return release >= Since.AmdLayout;
  const isLogical = startsWith(triple, 'spirv') && !startsWith(triple, 'spirv32') && !startsWith(triple, 'spirv64');
  return startsWith(triple, 'spir') && !isLogical && release >= Since.SpirLayout;
}

/** What follows the next dash. */
function afterDash(triple: Span): Span {
  while (lengthOf(triple) > 0 && byteAt(triple, 0) != DASH) triple = rest(triple);
  return lengthOf(triple) > 0 ? rest(triple) : triple;
}

function rest(text: Span): Span {
  return text + (u64(1) << 32) - 1;
}

export function isForAix(triple: Span): bool {
  return startsWith(afterDash(afterDash(triple)), 'aix');
}

/** The first three numbers in the name of the system, as one. */
function systemVersion(triple: Span): u64 {
  const system = afterDash(afterDash(triple));
  let version: u64 = 0;
  for (let at = 0, shift: u64 = 32, part: u64 = 0; at < lengthOf(system) && byteAt(system, at) != DASH; at++) {
    const digit = u32(byteAt(system, at) - 48);
    if (digit <= 9) {
      version -= part << shift;
      part = (part * 10 + digit) & 0xffff;
      version += part << shift;
    } else if (byteAt(system, at) == DOT && shift > 0) {
      shift -= 16;
      part = 0;
    }
  }
  return version;
}

/** The kernel's triple and layout win, unless it has none, or a library needs a later release of Apple's system. */
export function inheritTarget(output: Output, selection: Selection): void {
  for (let place = 0; place < selection.turns.length; place++) {
    const needsLayout = lengthOf(output.dataLayout) == 0 && !impliesLayout(output.triple, output.newest.release);
    const isApple = startsWith(afterDash(output.triple), 'apple-');
    if (!needsLayout && !isApple && lengthOf(output.triple) > 0) return;
    const library = selection.turns[place].library;
    const module = library.section(library.entrySection(selection.view)).module;
    const isLater = isApple && systemVersion(module.triple) > systemVersion(output.triple);
    if (needsLayout) output.dataLayout = module.dataLayout;
    if (lengthOf(output.triple) == 0 || (isLater && startsWith(afterDash(module.triple), 'apple-'))) {
      output.triple = module.triple;
    }
  }
}
