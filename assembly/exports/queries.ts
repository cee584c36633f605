import { NONE } from '../base/fault';
import { Ints, List } from '../base/list';
import { Span } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { PartHashes } from '../bitcode/part-hashes';
import { Library } from '../link/library';

class DefinitionParts {
  type: u64 = 0;
  attributes: u64 = 0;
  body: u64 = 0;
  /** The release that wrote it. */
  release: i32 = 0;
  hasTypedPointers: bool = false;
  /** Whether LLVM may rewrite something of that part in a way that its hash does not see through. */
  areAttributesInDoubt: bool = false;
  isBodyInDoubt: bool = false;
}

export function partsOf(
  library: Library,
  symbols: Ints,
  renamed: Ints,
  newNames: List<Span>,
  spansReleases: bool,
): DefinitionParts[] {
  const catalog = library.catalog.whole();
  const names = new List<Span>();
  for (let symbol = 0; symbol < catalog.count; symbol++) names.push(catalog.originalName(symbol));
  for (let at = 0; at < renamed.length; at++) names[renamed[at]] = newNames[at];
  const hashers = new Map<Source, PartHashes>();
  const all = new Array<DefinitionParts>();
  for (let at = 0; at < symbols.length; at++) {
    const source = library.sourceOf(symbols[at]);
    const module = source.module;
    if (!hashers.has(source)) {
      const own = new List<Span>();
      for (let index = 0; index < source.symbols.length; index++) {
        own.push(source.symbols[index] == NONE ? module.global(index).name : names[source.symbols[index]]);
      }
      hashers.set(source, new PartHashes(module, own, spansReleases));
    }
    const hasher = hashers.get(source);
    const global = library.globalOf(symbols[at]);
    const parts = new DefinitionParts();
    parts.release = module.release;
    parts.hasTypedPointers = module.types.hasTypedPointers;
    parts.type = hasher.ofType(global);
    parts.body = hasher.ofContent(global);
    parts.isBodyInDoubt = hasher.takeDoubt();
    parts.attributes = hasher.ofAttributes(global);
    parts.areAttributesInDoubt = hasher.takeDoubt();
    all.push(parts);
  }
  return all;
}
