import { GlobalKind } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { isOdr } from '../graph/resolution';
import { Import } from './names';
import { Selection } from './selection';

/**
 * The other libraries that give an imported variable another value, although its linkage promises one. ROCm has dozens
 * of files that each set one constant. Functions are left alone: comparing them would read a section for each.
 */
export function rivalsOf(selection: Selection, imported: Import): Ints | null {
  const own = selection.turns[imported.library].library;
  const symbol = imported.symbol;
  if (own.catalog.kindOf(symbol) != GlobalKind.Variable || !isOdr(own.catalog.linkageOf(symbol))) return null;
  const rivals = ints();
  for (let place = 0; place < selection.turns.length; place++) {
    const library = selection.turns[place].library;
    const other = library == own ? NONE : library.catalog.find(own.catalog.originalName(symbol), selection.view);
    if (other == NONE || !library.catalog.isDefined(other) || !isOdr(library.catalog.linkageOf(other))) continue;
    if (library.fingerprintOf(other) != own.fingerprintOf(symbol)) rivals.push(place);
  }
  return rivals.length > 0 ? rivals : null;
}
