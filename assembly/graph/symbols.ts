import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { SymbolFlag, View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints } from '../base/list';
import { Rows } from '../base/rows';

/**
 * A library's definitions and externals, and who refers to whom. Where a name means one thing in each view, the two
 * symbols are twins; an edge leads to either, and `inView` finds the right one.
 */
export class Symbols {
  flags: Ints = ints();
  twins: Ints = ints();
  /** In bytes of the input. */
  sizes: Ints = ints();
  edges: Rows = new Rows();

  @inline get count(): i32 {
    return this.flags.length;
  }

  @inline has(symbol: i32, flag: i32): bool {
    return (this.flags[symbol] & flag) != 0;
  }

  @inline viewsOf(symbol: i32): View {
    return this.flags[symbol] & View.Both;
  }

  @inline inView(symbol: i32, view: View): i32 {
    return this.has(symbol, view) ? symbol : this.twins[symbol];
  }

  /** The same number for both twins. */
  @inline keyOf(symbol: i32): i32 {
    return this.twins[symbol] == NONE ? symbol : min(symbol, this.twins[symbol]);
  }

  @inline kindOf(symbol: i32): GlobalKind {
    return (this.flags[symbol] >> SymbolFlag.KindShift) & 3;
  }

  @inline linkageOf(symbol: i32): Linkage {
    return (this.flags[symbol] >> SymbolFlag.LinkageShift) & 31;
  }

  @inline isDefined(symbol: i32): bool {
    return this.has(symbol, SymbolFlag.Defined);
  }

  @inline isLocal(symbol: i32): bool {
    return this.has(symbol, SymbolFlag.Local);
  }

  isBuiltin(symbol: i32): bool {
    return this.isDefined(symbol) && !this.isLocal(symbol) && this.kindOf(symbol) != GlobalKind.Variable;
  }
}

export const VIEWS: StaticArray<View> = [View.Narrow, View.Wide];
