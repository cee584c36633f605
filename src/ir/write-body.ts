// Turns a changed body into a listing for the core. Its constants and nodes become the module's, as bitcode allows.
import { Block, Code, FunctionCode, MetadataCode, Space } from '../abi/bitcode.js';
import { Listing, Listable } from '../abi/editing.js';
import { type ListedRecord, type Plain, Reference } from '../core/editing.js';
import { encodeName } from '../base/names.js';
import type { Body } from './body.js';
import { CallInstruction } from './call.js';
import { checkBody } from './check-body.js';
import type { Instruction } from './instruction.js';
import { settleLocations } from './locations.js';
import { Metadata } from './metadata.js';
import type { Field } from './store.js';

/** The nodes that name the function's own values, each after its operands. */
function localNodesOf(instructions: readonly Instruction[]): Metadata[] {
  const nodes = new Set<Metadata>();
  const add = (field: Field): void => {
    if (!(field instanceof Metadata) || !field.isLocal) return;
    if (field.code === MetadataCode.ArgumentList) field.fields.forEach(add);
    nodes.add(field);
  };
  for (const { inputs, debugRecords } of instructions) {
    inputs.forEach(add);
    for (const { fields } of debugRecords) fields.forEach(add);
  }
  return [...nodes];
}

export function writeBody(body: Body): void {
  checkBody(body);
  settleLocations(body);
  const { store, blocks } = body;
  const { instructions } = body.function;
  const values = [...body.arguments, ...instructions.filter(({ type }) => type.kind !== 'void')];
  const nodes = localNodesOf(instructions);
  const locals = new Map<Field, Plain | Reference>();
  values.forEach((value, at) => locals.set(value, new Reference(Space.Value, Listing.FirstLocal + at, value.type.id)));
  nodes.forEach((node, at) => locals.set(node, new Reference(Space.Metadata, Listing.FirstLocal + at)));
  blocks.forEach((block, at) => locals.set(block, new Reference(Space.BasicBlock, at)));

  const records: ListedRecord[] = [];
  const add = (block: Block, code: number, fields: readonly Field[]) =>
    records.push({ block, code, operands: fields.map((field) => locals.get(field) ?? store.refer(field)) });

  add(Block.Function, FunctionCode.BlockCount, [blocks.length]);
  for (const { code, fields } of nodes) add(Block.Metadata, code, fields);
  let lastLocation;
  for (const instruction of instructions) {
    const { bundles, location, debugRecords } = instruction;
    for (const { code, fields } of bundles) add(Block.Function, code, fields);
    add(
      Block.Function,
      instruction.code,
      instruction instanceof CallInstruction ? instruction.written : instruction.fields,
    );
    if (location && location === lastLocation) add(Block.Function, FunctionCode.DebugLocationAgain, []);
    else if (location) {
      const { line, column, scope, inlinedAt = 0, rest = [] } = (lastLocation = location);
      add(Block.Function, FunctionCode.DebugLocation, [line, column, scope, inlinedAt, ...rest]);
    }
    for (const { code, fields } of debugRecords) add(Block.Function, code, fields);
  }
  for (const { code, fields } of body.addressUsers) add(Block.Function, code, fields);

  for (const value of values) if (value.name) add(Block.Names, Code.ValueName, [value, ...encodeName(value.name)]);
  for (const block of blocks) if (block.name) add(Block.Names, Code.BlockName, [block, ...encodeName(block.name)]);
  const attach = (owner: readonly number[], pairs: readonly Field[] = []) =>
    pairs.length > 0 && add(Block.Attachments, MetadataCode.Attachment, [...owner, ...pairs]);
  attach([], body.attachments.pairs);
  instructions.forEach(({ attachments }, at) => attach([at], attachments?.pairs));

  store.editor.put(Listable.Body, [...records, ...body.blockOrders], body.function.id);
  body.isChanged = false;
}
