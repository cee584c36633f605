// Just enough of LLVM's textual IR to show both sides of a conflict.
import { ConstantCode, MetadataCode, Space, TypeCode } from '../abi/bitcode.js';
import type { Core } from '../core/core.js';
import type { Source } from '../core/exports.js';

const MAX_DEPTH = 6;
/** Shared out among the parts, since a few wide records that name one another spell out to gigabytes. */
const MAX_PARTS = 4096;

// prettier-ignore
const SIMPLE_TYPES: Partial<Record<TypeCode, string>> = {
  [TypeCode.Void]: 'void', [TypeCode.Half]: 'half', [TypeCode.BFloat]: 'bfloat', [TypeCode.Float]: 'float',
  [TypeCode.Double]: 'double', [TypeCode.X86Fp80]: 'x86_fp80', [TypeCode.Fp128]: 'fp128', [TypeCode.PpcFp128]: 'ppc_fp128',
  [TypeCode.Label]: 'label', [TypeCode.Metadata]: 'metadata', [TypeCode.Token]: 'token', [TypeCode.X86Mmx]: 'x86_mmx',
  [TypeCode.X86Amx]: 'x86_amx',
};

// prettier-ignore
const CONVENTIONS: Record<number, string> = {
  0: 'ccc', 8: 'fastcc', 9: 'coldcc', 71: 'ptx_kernel', 72: 'ptx_device', 75: 'spir_func', 76: 'spir_kernel', 91: 'amdgpu_kernel',
};

export function conventionText(convention: number): string {
  return CONVENTIONS[convention] ?? `cc${convention}`;
}

function recordOf(core: Core, source: Source, space: Space, id: number): { code: number; operands: number[] } {
  const operands = Array.from(core.longs(core.wasm.recordOf(source, space, id)), Number);
  return { code: operands.pop() ?? 0, operands };
}

export function typeText(core: Core, source: Source, type: number, depth = 0, room = MAX_PARTS): string {
  const { code, operands } = recordOf(core, source, Space.Type, type);
  if (depth > MAX_DEPTH || operands.length > room) return '...';
  const [first, second] = operands;
  const name = core.text(core.wasm.typeNameOf(source, type));
  const part = (id: number) => typeText(core, source, id, depth + 1, room / operands.length);
  const space = (number = 0) => (number === 0 ? '' : ` addrspace(${number})`);
  switch (code) {
    case TypeCode.Integer:
      return `i${first}`;
    case TypeCode.Pointer:
      return `${part(first)}${space(second)}*`;
    case TypeCode.OpaquePointer:
      return `ptr${space(first)}`;
    case TypeCode.Array:
      return `[${first} x ${part(second)}]`;
    case TypeCode.Vector:
      return `<${operands[2] ? 'vscale x ' : ''}${first} x ${part(second)}>`;
    case TypeCode.Function:
      return `${part(second)} (${[...operands.slice(2).map(part), ...(first ? ['...'] : [])].join(', ')})`;
    case TypeCode.Target:
      return `target("${name}")`;
    case TypeCode.Opaque:
      return `%${name}`;
    case TypeCode.Struct:
    case TypeCode.LiteralStruct:
      // Two structs of one name may differ in their elements.
      return depth > 2 && name ? `%${name}` : `${name && `%${name} `}{ ${operands.slice(1).map(part).join(', ')} }`;
  }
  return SIMPLE_TYPES[code as TypeCode] ?? '?';
}

export function operandsOfNode(core: Core, source: Source, node: number): number[] {
  return recordOf(core, source, Space.Metadata, node).operands.map((operand) => operand - 1);
}

export function nodeText(core: Core, source: Source, node: number, depth = 0, room = MAX_PARTS): string {
  if (node < 0 || depth > MAX_DEPTH) return node < 0 ? 'null' : '...';
  const { code, operands } = recordOf(core, source, Space.Metadata, node);
  if (code === MetadataCode.String) return `!"${core.text(core.wasm.nodeTextOf(source, node))}"`;
  if (code === MetadataCode.Tuple || code === MetadataCode.DistinctTuple) {
    if (operands.length > room) return '!{...}';
    const part = (operand: number) => nodeText(core, source, operand - 1, depth + 1, room / operands.length);
    return `!{${operands.map(part).join(', ')}}`;
  }
  if (code !== MetadataCode.Value) return '...';
  const constant = recordOf(core, source, Space.Value, operands[1]);
  const [encoded] = constant.operands;
  const integer = encoded % 2 ? -(encoded - 1) / 2 : encoded / 2;
  const value =
    { [ConstantCode.Null]: 0, [ConstantCode.Integer]: integer }[constant.code] ?? `[${constant.operands.join(', ')}]`;
  return `${typeText(core, source, operands[0], 0, room)} ${value}`;
}
