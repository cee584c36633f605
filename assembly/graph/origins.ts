// Sorts inputs into origins: sets that can share a section without any definition printing differently.
import { Space } from '../../src/abi/bitcode';
import { List } from '../base/list';
import { hashOf, lengthOf, mix } from '../base/span';
import { Source } from '../bitcode/copy/source';

/** What a module assumes, as keys and values by turns. Two modules agree if no key has two values. */
function assumptionsOf(source: Source): List<u64> {
  const module = source.module;
  const hashes = source.fingerprints;
  const assumptions = new List<u64>();
  let header = mix(mix(hashOf(module.producer), hashOf(module.triple)), hashOf(module.dataLayout));
  const flags = source.listEntries.flags;
  for (let at = 0; at < flags.length; at++) header += hashes.of(Space.Metadata, flags[at]);
  assumptions.push(0);
  assumptions.push(header);
  if (module.pointerStyle != 0) {
    assumptions.push(1);
    assumptions.push(module.pointerStyle);
  }
  for (let type = 0; type < module.types.count; type++) {
    if (!module.types.isIdentified(type) || module.types.names[type] == 0) continue;
    assumptions.push(~hashOf(module.types.names[type]));
    assumptions.push(hashes.of(Space.Type, type));
  }
  for (let index = 0; index < module.globals.length; index++) {
    const global = module.global(index);
    if (global.isLocal || lengthOf(global.name) == 0) continue;
    assumptions.push(hashOf(global.name));
    assumptions.push(mix(hashes.of(Space.Type, global.type), global.addressSpace));
  }
  return assumptions;
}

function agrees(known: Map<u64, u64>, assumptions: List<u64>): bool {
  for (let at = 0; at < assumptions.length; at += 2) {
    if (known.has(assumptions[at]) && known.get(assumptions[at]) != assumptions[at + 1]) return false;
  }
  return true;
}

export function assignOrigins(sources: Source[]): void {
  const origins: Map<u64, u64>[] = [];
  for (let input = 0; input < sources.length && sources.length > 1; input++) {
    const assumptions = assumptionsOf(sources[input]);
    let origin = 0;
    while (origin < origins.length && !agrees(origins[origin], assumptions)) origin++;
    if (origin == origins.length) origins.push(new Map<u64, u64>());
    for (let at = 0; at < assumptions.length; at += 2) origins[origin].set(assumptions[at], assumptions[at + 1]);
    sources[input].origin = origin;
  }
}
