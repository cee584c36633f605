import { distance } from 'fastest-levenshtein';
import { Linkage } from '../abi/bitcode.js';
import { View } from '../abi/symbols.js';
import { demangle, plainName } from '../base/demangle.js';
import { printable } from '../base/names.js';
import type { Catalog } from '../core/catalog.js';

/** How the mangled names of all the overloads of a name start, whether that is mangled, demangled or plain. */
function overloadPrefixOf(name: string, base: string): string {
  const spelt = `${base.length}${base}`;
  return name.startsWith('_Z') ? name.slice(0, name.indexOf(spelt) + spelt.length) : `_Z${spelt}`;
}

/** Why a library does not give a name, if it has something like it. */
export function hintFor(catalog: Catalog, name: string, view: View): string | undefined {
  const namesakesOf = (wanted: string) =>
    catalog.startingWith(wanted, View.Both).filter((it) => catalog.isDefined(it) && catalog.name(it) === wanted);
  const namesakes = namesakesOf(name);
  const local = namesakes.find((symbol) => catalog.has(symbol, view) && !catalog.isExported(symbol));
  if (local !== undefined)
    return `the library has it as ${catalog.linkage(local) === Linkage.Private ? 'private' : 'internal'}`;
  if (namesakes.some((symbol) => !catalog.has(symbol, view) && catalog.isExported(symbol)))
    return `the library has it only for ${view === View.Wide ? 32 : 64}-bit pointers`;

  const base = plainName(name).split('(', 1)[0];
  const isUnread = name.startsWith('_Z') && base === name;
  const overloads = isUnread ? [] : [...catalog.startingWith(overloadPrefixOf(name, base), view), ...namesakesOf(base)];
  const wanted = demangle(name) ?? name;
  const [nearest] = overloads
    .filter((symbol) => catalog.has(symbol, view) && catalog.isExported(symbol))
    .map((symbol) => {
      const [own, demangled] = [catalog.name(symbol), demangle(catalog.name(symbol))];
      return {
        own,
        demangled,
        edits: name.startsWith('_Z') ? distance(name, own) : distance(wanted, demangled ?? own),
      };
    })
    .sort((a, b) => a.edits - b.edits);
  return nearest && `the nearest overload is ${printable([nearest.own, nearest.demangled ?? []].flat().join(', '))}`;
}
