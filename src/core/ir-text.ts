// Just enough of LLVM's textual IR to show both sides of a conflict.
import { ConstantCode, MetadataCode, TypeCode } from '../abi/bitcode.js';
import { Listable } from '../abi/editing.js';
import { NONE } from '../abi/symbols.js';
import { decodeName } from '../base/names.js';
import { spellType } from '../base/type-text.js';
import { type Editor, type Plain, Reference } from './editing.js';

const MAX_DEPTH = 6;
/** Shared out among the parts, since a few wide records that name one another spell out to gigabytes. */
const MAX_PARTS = 4096;

// prettier-ignore
const CONVENTIONS: Record<number, string> = {
  0: 'ccc', 8: 'fastcc', 9: 'coldcc', 71: 'ptx_kernel', 72: 'ptx_device', 75: 'spir_func', 76: 'spir_kernel', 91: 'amdgpu_kernel',
};

function conventionText(convention: number): string {
  return CONVENTIONS[convention] ?? `cc${convention}`;
}

const idOf = (operand: Plain | Reference) => (operand instanceof Reference ? operand.id : NONE);

/** Two signatures and two paths must still make a message that can be read. */
const MAX_SIGNATURE = 120;

/** A type as a call passes it: without what its pointers point to. */
function passedText(module: Editor, type: number, depth = 0): string {
  const record = module.type(type);
  if (record.code === TypeCode.Pointer)
    return spellType({ ...record, code: TypeCode.OpaquePointer, parts: [] }, String);
  if (depth > 2 && record.parts.length > 0) return '...';
  let room = MAX_SIGNATURE;
  return spellType(record, (part) => {
    const text = room > 0 ? passedText(module, part, depth + 1) : '';
    room -= text.length;
    return text;
  });
}

export function signatureText(module: Editor, type: number, convention: number): string {
  const text = passedText(module, type);
  const prefix = module.type(type).code === TypeCode.Function ? `${conventionText(convention)} ` : '';
  return prefix + (text.length > MAX_SIGNATURE ? `${text.slice(0, MAX_SIGNATURE)}...` : text);
}

function typeText(module: Editor, type: number, depth = 0, room = MAX_PARTS): string {
  const record = module.type(type);
  const { code, name, parts } = record;
  if (depth > MAX_DEPTH || parts.length >= room) return '...';
  // Two structs of one name may differ in their elements.
  const label = code === TypeCode.Struct && name ? `%${name} ` : '';
  if (label && depth > 2) return `%${name}`;
  return label + spellType(record, (part) => typeText(module, part, depth + 1, room / parts.length));
}

export function operandsOfNode(module: Editor, node: number): number[] {
  return module.list(Listable.Node, node)[0].operands.map(idOf);
}

export function nodeText(module: Editor, node: number, depth = 0, room = MAX_PARTS): string {
  if (node < 0 || depth > MAX_DEPTH) return node < 0 ? 'null' : '...';
  const [{ code, operands }] = module.list(Listable.Node, node);
  if (code === MetadataCode.String) return `!"${decodeName(Buffer.from(operands.map(Number)))}"`;
  const ids = operands.map(idOf);
  if (code === MetadataCode.Tuple || code === MetadataCode.DistinctTuple) {
    if (ids.length > room) return '!{...}';
    return `!{${ids.map((id) => nodeText(module, id, depth + 1, room / ids.length)).join(', ')}}`;
  }
  if (code !== MetadataCode.Value) return '...';
  const constant = module.list(Listable.Constant, ids[1]).at(1);
  const numbers = constant?.operands.map((part) => (part instanceof Reference ? part.id : Number(part))) ?? [];
  const integer = numbers[0] % 2 ? -(numbers[0] - 1) / 2 : numbers[0] / 2;
  const value = constant && { [ConstantCode.Null]: 0, [ConstantCode.Integer]: integer }[constant.code];
  return `${typeText(module, ids[0], 0, room)} ${value ?? `[${numbers.join(', ')}]`}`;
}
