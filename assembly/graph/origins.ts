// Sorts inputs into origins: sets that can share a section without any definition printing differently.
import { Space } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { hashOf, lengthOf, mix } from '../base/span';
import { Inputs } from './inputs';

/** What a module assumes, as keys and values by turns. Two modules agree if no key has two values. */
function assumptionsOf(inputs: Inputs, input: i32, usesOfName: Ints): List<u64> {
  const source = inputs.sources[input];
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
    const name = inputs.nameOf[inputs.firstNodes[input] + index];
    if (global.isLocal || lengthOf(global.name) == 0 || (name != NONE && usesOfName[name] == 1)) continue;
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

export function assignOrigins(inputs: Inputs): void {
  const sources = inputs.sources;
  // Most names are in one input only, where nothing can disagree with them.
  const usesOfName = ints(inputs.names.count);
  for (let node = 0; node < inputs.count; node++) if (inputs.nameOf[node] != NONE) usesOfName[inputs.nameOf[node]]++;
  const origins: Map<u64, u64>[] = [];
  for (let input = 0; input < sources.length && sources.length > 1; input++) {
    const assumptions = assumptionsOf(inputs, input, usesOfName);
    let origin = 0;
    while (origin < origins.length && !agrees(origins[origin], assumptions)) origin++;
    if (origin == origins.length) origins.push(new Map<u64, u64>());
    for (let at = 0; at < assumptions.length; at += 2) origins[origin].set(assumptions[at], assumptions[at + 1]);
    sources[input].origin = origin;
  }
}
