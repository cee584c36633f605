import { plainName } from '../base/demangle.js';
import type { Catalog } from '../core/catalog.js';

export interface Families {
  readonly names: readonly string[];
  /** By symbol: the place of its family's name. */
  readonly places: Int32Array;
}

/** The types that end a name without mangling, as in `_v4f32_p1i8`, or the number that tells locals apart. */
const ENDING = /^([a-z]{0,2}\d[a-z\d]*)$/i;

/** What overloads share: `sin` of `_Z3sinDv4_f`, and `__ocml_log2` of `__ocml_log2_f32`. */
function familyOf(name: string): string {
  const [prefix, length] = /^_ZL?(\d+)/.exec(name) ?? [];
  if (prefix) return name.slice(prefix.length, prefix.length + Number(length));
  const words = plainName(name).split(/(?=[_.])/);
  while (words.length > 1 && ENDING.test(words[words.length - 1].slice(1)) && /[^_.]/.test(words[words.length - 2]))
    words.pop();
  return words.join('') || '(unnamed)';
}

export function familiesOf(catalog: Catalog): Families {
  const known = new Map<string, number>();
  const places = Int32Array.from({ length: catalog.count }, (_, symbol) => {
    const family = familyOf(catalog.name(symbol));
    return known.get(family) ?? known.set(family, known.size).size - 1;
  });
  return { names: [...known.keys()], places };
}
