import { View } from '../../src/abi/symbols';
import { firstOf, Ints, ints, List } from '../base/list';
import { Library } from '../link/library';
import { Joiner } from '../package/joiner';

class Joining {
  joiner!: Joiner;
  /** For each module that the sections make, the views that it serves. */
  views!: Ints;
}

export function startJoining(library: Library, sizedViews: View): Joining {
  const joiner = new Joiner(library, sizedViews);
  const views = ints();
  for (let at = 0; at < joiner.modules.length; at++) views.push(firstOf(joiner.modules[at]));
  return { joiner, views };
}

export function writeJoined(joiner: Joiner, module: i32): List<u8> {
  return joiner.write(module);
}
