import { Fault } from '../../src/abi/faults';
import { SectionFlag, Table } from '../../src/abi/symbols';
import { fail, NONE, Place } from '../base/fault';
import { ints, List } from '../base/list';
import { Span } from '../base/span';
import { Text } from '../base/text';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Catalog } from '../graph/catalog';

/** An open package: its catalog, and the sections that have been read so far. */
export class Library {
  /** Tells this library from every other, in the note that a link leaves of what it imported unasked. */
  readonly identity: Text = new Text();
  private sections: Map<i32, Source> = new Map<i32, Source>();

  constructor(readonly catalog: Catalog) {}

  section(id: i32): Source {
    return this.sections.get(id);
  }

  originOf(section: i32): i32 {
    return this.catalog.sectionFlags[section] >> SectionFlag.OriginShift;
  }

  load(id: i32, source: Source): void {
    const members = this.catalog.members;
    Place.set(source.module.id);
    if (members.size(id) != source.module.globals.length) fail(Fault.BadIndex, Table.Members);
    source.symbols = ints();
    for (let at = members.start(id); at < members.end(id); at++) source.symbols.push(members.items[at] >> 1);
    this.sections.set(id, source);
  }

  /** These two need the symbol's home loaded. */
  sourceOf(symbol: i32): Source {
    return this.section(this.catalog.homes[symbol]);
  }

  globalOf(symbol: i32): Global {
    const module = this.sourceOf(symbol).module;
    const global = module.global(this.catalog.ordinals[symbol]);
    Place.set(module.id);
    if (!global.isDefinition || global.kind != this.catalog.kindOf(symbol)) fail(Fault.BadIndex, Table.Ordinals);
    return global;
  }

  /** A hash of the symbol's definition that does not depend on how it was packed. */
  fingerprintOf(symbol: i32): u64 {
    const source = this.sourceOf(symbol);
    if (source.fingerprints.names == null) {
      const names = new List<Span>();
      for (let index = 0; index < source.symbols.length; index++) {
        const member = source.symbols[index];
        names.push(member == NONE ? source.module.global(index).name : this.catalog.originalName(member));
      }
      source.fingerprints.names = names;
    }
    return source.fingerprints.ofDefinition(this.globalOf(symbol));
  }
}
