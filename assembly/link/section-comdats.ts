import { GlobalKind } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { List, pair, secondOf } from '../base/list';
import { Rows } from '../base/rows';
import { sameBytes, Span } from '../base/span';
import { objectBehind } from '../bitcode/copy/globals';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { References } from '../bitcode/references';
import { scanBodies } from '../bitcode/scan-body';
import { PagedCatalog } from './paged-catalog';

/** An alias is in the comdat of what it points to. */
export function comdatOf(module: Module, global: Global): i32 {
  if (module.comdatNames.length == 0 || !global.isDefinition) return NONE;
  return global.kind == GlobalKind.Alias ? objectBehind(module, global).comdat : global.comdat;
}

/** The comdats of one section, as its input had them. */
export class SectionComdats {
  /** By comdat: its globals. */
  readonly members: Rows;
  /** A comdat that is named after a promoted local was renamed with it. */
  readonly names: List<Span>;
  private references: References | null = null;

  constructor(
    private source: Source,
    catalog: PagedCatalog,
  ) {
    const module = source.module;
    const members = new List<u64>();
    const names = new List<Span>();
    names.append(module.comdatNames);
    for (let index = 0; index < module.globals.length; index++) {
      const global = module.global(index);
      const comdat = comdatOf(module, global);
      const symbol = source.symbols[index];
      if (comdat == NONE || symbol == NONE) continue;
      members.push(pair(comdat, index));
      if (sameBytes(global.name, module.comdatNames[comdat])) names[comdat] = catalog.originalName(symbol);
    }
    this.members = Rows.fromPairs(names.length, members);
    this.names = names;
  }

  /** The index has an edge from each member of a comdat to the next. This is that next one, unless it is really used. */
  neighbourOf(global: Global): i32 {
    const module = this.source.module;
    const members = this.members;
    const comdat = global.comdat;
    if (comdat == NONE || members.size(comdat) < 2) return NONE;
    let at = members.items.lowerBound(global.index, members.start(comdat), members.end(comdat));
    let next = global;
    for (let left = members.size(comdat); left > 0 && (next == global || next.isIndirect); left--) {
      at = at + 1 >= members.end(comdat) ? members.start(comdat) : at + 1;
      next = module.global(members.items[at]);
    }
    return next == global || this.uses(global, next) ? NONE : this.source.symbols[next.index];
  }

  private uses(user: Global, target: Global): bool {
    if (this.references == null) {
      scanBodies(this.source.module);
      this.references = new References(this.source.module, this.source.reach);
    }
    const found = this.references!.ofGlobal(user);
    for (let at = 0; at < found.length; at++) if (secondOf(found[at]) == target.index) return true;
    return false;
  }
}
