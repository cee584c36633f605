// Finds the functions that use something, so that only those need be decoded.
import { Space } from '../../src/abi/bitcode';
import { firstOf, Ints, ints, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Module } from '../bitcode/module';
import { References } from '../bitcode/references';
import { scanBody } from '../bitcode/scan-body';

/** Pairs of one of `ids` and a function whose body uses it. A global counts also where a constant holds it. */
export function findUsers(module: Module, space: Space, ids: Ints): Ints {
  const wanted = new Marks().reset(module.countOf(space));
  for (let at = 0; at < ids.length; at++) wanted.add(ids[at]);
  const references = new References(module);
  const pairs = ints();
  for (let index = 0; index < module.globals.length; index++) {
    const body = module.global(index);
    if (!body.hasBody) continue;
    scanBody(module, body);
    const uses = space == Space.Value ? references.ofGlobal(body) : module.uses;
    const end = space == Space.Value ? uses.length : body.usesEnd;
    for (let at = space == Space.Value ? 0 : body.usesStart; at < end; at++) {
      if (space != Space.Value && firstOf(uses[at]) != space) continue;
      const id = space == Space.Value ? module.global(secondOf(uses[at])).value : secondOf(uses[at]);
      if (!wanted.has(id)) continue;
      pairs.push(id);
      pairs.push(body.value);
    }
  }
  return pairs;
}
