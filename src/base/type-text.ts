// LLVM's spelling of a type.
import { TypeCode } from '../abi/bitcode.js';

/** A type's record, with its operands sorted by kind. */
export interface TypeRecord {
  readonly code: TypeCode;
  readonly numbers: readonly number[];
  /** The ids of the types that it is made of. */
  readonly parts: readonly number[];
  readonly name: string;
}

export const NAMED_TYPES = [TypeCode.Struct, TypeCode.Opaque, TypeCode.Target];

// prettier-ignore
const SIMPLE_TYPES: Partial<Record<TypeCode, string>> = {
  [TypeCode.Void]: 'void', [TypeCode.Half]: 'half', [TypeCode.BFloat]: 'bfloat', [TypeCode.Float]: 'float',
  [TypeCode.Double]: 'double', [TypeCode.X86Fp80]: 'x86_fp80', [TypeCode.Fp128]: 'fp128', [TypeCode.PpcFp128]: 'ppc_fp128',
  [TypeCode.Label]: 'label', [TypeCode.Metadata]: 'metadata', [TypeCode.Token]: 'token', [TypeCode.X86Mmx]: 'x86_mmx',
  [TypeCode.X86Amx]: 'x86_amx',
};

/** A struct is given by its elements, even if it has a name. */
export function spellType({ code, numbers: [first, second], parts, name }: TypeRecord, spell: (id: number) => string) {
  const texts = parts.map((part) => spell(part));
  const space = first ? ` addrspace(${first})` : '';
  const fields = texts.length === 0 ? '{}' : `{ ${texts.join(', ')} }`;
  // prettier-ignore
  switch (code) {
    case TypeCode.Integer:       return `i${first}`;
    case TypeCode.Byte:          return `b${first}`;
    case TypeCode.Pointer:       return `${texts[0]}${space}*`;
    case TypeCode.OpaquePointer: return `ptr${space}`;
    case TypeCode.Array:         return `[${first} x ${texts[0]}]`;
    case TypeCode.Vector:        return `<${second ? 'vscale x ' : ''}${first} x ${texts[0]}>`;
    case TypeCode.Function:      return `${texts[0]} (${texts.slice(1).concat(first ? '...' : []).join(', ')})`;
    case TypeCode.Target:        return `target("${name}")`;
    case TypeCode.Opaque:        return `%${name}`;
    case TypeCode.Struct:
    case TypeCode.LiteralStruct: return first ? `<${fields}>` : fields;
  }
  return SIMPLE_TYPES[code] ?? '?';
}
