// Which library's definition a name means.
import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { ints } from '../base/list';
import { Definition, isOdr, rankOf } from '../graph/precedence';
import { Library } from './library';
import { Name } from './names';

export class Providers {
  constructor(
    private libraries: Library[],
    private view: View,
  ) {}

  /** Returns the library's place in the link, or NONE. It reads a section only where the index cannot decide. */
  lookUp(name: Name): i32 {
    if (name.isLookedUp) return name.provider;
    name.isLookedUp = true;
    for (let place = 0; place < this.libraries.length; place++) {
      const symbol = this.symbolIn(place, name);
      if (symbol == NONE) continue;
      const linkage = this.libraries[place].catalog.linkageOf(symbol);
      if (linkage == Linkage.Common) name.needsAlignment(this.definitionAt(place, symbol).commonAlignment);
      if (name.provider != NONE && !this.beatsProvider(place, symbol, name)) continue;
      name.provider = place;
      name.symbol = symbol;
    }
    if (name.provider == NONE) return NONE;
    if (this.libraries[name.provider].catalog.linkageOf(name.symbol) != Linkage.Common) name.alignment = 0;
    if (this.libraries.length > 1) this.findRivals(name);
    return name.provider;
  }

  /**
   * Whether a variable of the kernel gives way, now that an import refers to it. `llvm-link --only-needed` keeps it
   * in any case, and the import then writes past its end, or misses its initial value.
   */
  replacesKernels(name: Name): bool {
    const own = name.tentative;
    if (own == null || this.lookUp(name) == NONE) return false;
    const other = this.definitionAt(name.provider, name.symbol);
    name.tentative = null;
    if (own.linkage != Linkage.Common && other.linkage != Linkage.Common) return false;
    if (other.linkage == Linkage.Common) name.needsAlignment(own.commonAlignment);
    if (other.global.kind != GlobalKind.Variable || !other.beats(own)) return false;
    name.add(own.global);
    name.wasKernels = true;
    return true;
  }

  private symbolIn(place: i32, name: Name): i32 {
    const catalog = this.libraries[place].catalog;
    const symbol = catalog.find(name.spelling, this.view);
    return symbol != NONE && catalog.isDefined(symbol) ? symbol : NONE;
  }

  private definitionAt(place: i32, symbol: i32): Definition {
    const library = this.libraries[place];
    return new Definition(library.sourceOf(symbol), library.globalOf(symbol), library.catalog.linkageOf(symbol));
  }

  private beatsProvider(place: i32, symbol: i32, name: Name): bool {
    const linkage = this.libraries[place].catalog.linkageOf(symbol);
    if (linkage == Linkage.Common)
      return this.definitionAt(place, symbol).beats(this.definitionAt(name.provider, name.symbol));
    return rankOf(linkage) < rankOf(this.libraries[name.provider].catalog.linkageOf(name.symbol));
  }

  /** ROCm has dozens of files that each set one constant. Any choice among them would be a guess. */
  private findRivals(name: Name): void {
    const first = name.provider;
    const catalog = this.libraries[first].catalog;
    if (catalog.kindOf(name.symbol) != GlobalKind.Variable || !isOdr(catalog.linkageOf(name.symbol))) return;
    for (let place = first + 1; place < this.libraries.length; place++) {
      const symbol = this.symbolIn(place, name);
      if (symbol == NONE) continue;
      const own = this.definitionAt(first, name.symbol);
      const other = this.definitionAt(place, symbol);
      if (!other.isOdrVariable) continue;
      const contradicts = own.contradicts(other);
      if (!contradicts && this.libraries[first].contentOf(name.symbol) == this.libraries[place].contentOf(symbol))
        continue;
      if (name.rivals == null) name.rivals = ints(1, first);
      name.rivals!.push(place);
      if (contradicts && own.global.isConstant && other.global.isConstant) name.provider = NONE;
    }
  }
}
