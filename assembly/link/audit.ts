import { SymbolFlag } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, ints, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { sameBytes } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { References } from '../bitcode/references';
import { scanBodies } from '../bitcode/scan-body';
import { Catalog } from '../graph/catalog';
import { VIEWS } from '../graph/symbols';

/** What the index says that one definition refers to. One set serves every section, so none pays for the library's size. */
const listed = new Marks();

/** If every reference is covered like this, then by induction the dictionary covers all that a builtin reaches. */
function isCovered(catalog: Catalog, user: i32, either: i32, isDefinedHere: bool): bool {
  for (let view = 0; view < VIEWS.length; view++) {
    const target = catalog.inView(either, VIEWS[view]);
    if (!catalog.has(user, VIEWS[view]) || target == NONE || !catalog.isDefined(target)) continue;
    const own = catalog.needs[view][user];
    const inherited = catalog.needs[view][target];
    if (!isDefinedHere && !catalog.lists.holds(own, catalog.homes[target])) return false;
    for (let at = catalog.lists.start(inherited); own != inherited && at < catalog.lists.end(inherited); at++) {
      if (!catalog.lists.holds(own, catalog.lists.items[at])) return false;
    }
  }
  return true;
}

/**
 * Holds one loaded section against the index. Returns two symbols for each fault: a user and a reference of its that the
 * index does not cover, or a symbol that the section does not hold as the index says and NONE.
 */
export function auditSection(catalog: Catalog, section: i32, source: Source): Ints {
  const module = source.module;
  const faults = ints();
  scanBodies(module);
  const references = new References(module, source.reach);
  for (let index = 0; index < module.globals.length; index++) {
    const global = module.global(index);
    const member = catalog.members.item(section, index);
    const symbol = member >> 1;
    if (member == NONE) continue;
    const isHome = catalog.homes[symbol] == section && catalog.ordinals[symbol] == index;
    const isPlaced = global.isDefinition ? isHome || catalog.has(symbol, SymbolFlag.Copied) : !isHome;
    if (!isPlaced || global.isDefinition != bool(member & 1) || !sameBytes(global.name, catalog.packagedName(symbol))) {
      faults.push(symbol);
      faults.push(NONE);
    }
    if (!global.isDefinition) continue;
    listed.reset(catalog.count);
    for (let edge = catalog.edges.start(symbol); edge < catalog.edges.end(symbol); edge++) {
      listed.add(catalog.keyOf(catalog.edges.items[edge]));
    }
    const found = references.ofGlobal(global);
    for (let at = 0; at < found.length; at++) {
      const target = secondOf(found[at]);
      const referred = source.symbols[target];
      if (referred == NONE) continue;
      const isListed = listed.has(catalog.keyOf(referred));
      if (isListed && isCovered(catalog, symbol, referred, module.global(target).isDefinition)) continue;
      faults.push(symbol);
      faults.push(referred);
    }
  }
  return faults;
}
