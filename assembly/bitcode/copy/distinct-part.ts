import { Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { firstOf, List, pair, secondOf } from '../../base/list';
import { Marks } from '../../base/marks';
import { mix } from '../../base/span';
import { Operands } from '../operands';
import { Source } from './source';

const seen = new Marks();

/**
 * Tells apart the distinct nodes that a node is or leads to, which are not one for looking alike. It is the same for
 * their copies in the sections of one package, and 0 if there are none.
 */
export function distinctPartOf(source: Source, node: i32): u64 {
  const table = source.module.metadata;
  if (node == NONE) return 0;
  const shared = source.shared;
  const operands = new Operands(source.module);
  const pending: List<u64> = operands.found;
  let hash: u64 = 0;
  seen.reset(table.count);
  pending.push(pair(Space.Metadata, node));
  for (let at = 0; at < pending.length; at++) {
    const next = secondOf(pending[at]);
    if (firstOf(pending[at]) != Space.Metadata || !seen.add(next)) continue;
    if (!table.isDistinct(next)) operands.addNode(next);
    else if (shared && shared.identities.has(next)) hash = mix(mix(hash, source.place), shared.identities.get(next));
    else hash = mix(mix(hash, changetype<usize>(source)), next);
  }
  return hash;
}
