import { MetadataCode, Space } from '../../src/abi/bitcode';
import { BLOCK_ADDRESS_MENTION } from '../../src/abi/editing';
import { NONE } from '../base/fault';
import { firstOf, Ints, ints, List, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Module } from '../bitcode/module';
import { Operands } from '../bitcode/operands';
import { Manner, References } from '../bitcode/references';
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

function addMentions(mentions: Ints, module: Module, found: List<u64>, by: i32): void {
  for (let at = 0; at < found.length; at++) {
    mentions.push(module.global(secondOf(found[at])).value);
    mentions.push(firstOf(found[at]) == Manner.BlockAddress ? BLOCK_ADDRESS_MENTION : by);
  }
}

/** See `Listable.Mentions`. A body's own node counts as its function. */
export function findMentions(module: Module): Ints {
  const mentions = ints();
  const references = new References(module);
  for (let index = 0; index < module.globals.length; index++) {
    addMentions(mentions, module, references.ofGlobal(module.global(index)), module.global(index).value);
  }
  const operands = new Operands(module);
  for (let node = 0; node < module.metadata.count; node++) {
    if (module.metadata.codes[node] != MetadataCode.Value) continue;
    operands.found.clear();
    operands.addNode(node);
    if (operands.found.length == 0 || firstOf(operands.found.last) != Space.Value) continue;
    const owner = module.metadata.owners[node];
    const by = owner == NONE ? ~node : module.global(owner).value;
    addMentions(mentions, module, references.ofValue(secondOf(operands.found.last)), by);
  }
  return mentions;
}
