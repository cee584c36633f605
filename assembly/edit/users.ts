import { Space } from '../../src/abi/bitcode';
import { firstOf, Ints, ints, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Module } from '../bitcode/module';
import { scanBody } from '../bitcode/scan-body';

/** The value ids of the functions whose bodies use any of `ids`, so that only those need be decoded. */
export function findUsers(module: Module, space: Space, ids: Ints): Ints {
  const wanted = new Marks().reset(module.countOf(space));
  for (let at = 0; at < ids.length; at++) wanted.add(ids[at]);
  const uses = module.uses;
  const users = ints();
  for (let index = 0; index < module.globals.length; index++) {
    const body = module.global(index);
    if (!body.hasBody) continue;
    scanBody(module, body);
    let at = body.usesStart;
    while (at < body.usesEnd && !(firstOf(uses[at]) == space && wanted.has(secondOf(uses[at])))) at++;
    if (at < body.usesEnd) users.push(body.value);
  }
  return users;
}
