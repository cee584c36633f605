import { Space, TypeCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { IntegerType } from '../../src/abi/operands.generated';
import { fail, NONE } from '../base/fault';
import { Span } from '../base/span';
import { Cursor } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { isBits, Module, PointerStyle, TypeTable } from './module';
import { Effect, typeEffectOf, typePattern } from './schema';
import { walk } from './walk';

/** The widest that any release of LLVM reads. */
const MOST_INTEGER_BITS: u64 = 1 << 24;

class PartLister {
  nextValue: i32 = 0;
  valueShift: i32 = 0;

  constructor(readonly module: Module) {}

  visit(space: Space, id: i32, at: i32): i32 {
    this.module.types.parts.add(id);
    return id;
  }
}

function callShapeOf(types: TypeTable, type: i32): i32 {
  if (types.codes[type] != TypeCode.Function) return NONE;
  const parameters = types.parts.size(type) - 1;
  for (let part = 1; part <= parameters; part++) {
    const code = types.codes[types.parts.item(type, part)];
    if (code == TypeCode.Metadata || code == TypeCode.Label) return NONE;
  }
  return parameters * 2 + i32(types.codes[types.parts.item(type, 0)] != TypeCode.Void);
}

/** Adds an entered block's types to the module's table. */
export function scanTypes(module: Module, cursor: Cursor, record: Record): void {
  const types = module.types;
  const lister = new PartLister(module);
  const first = types.count;
  let name: Span = 0;
  while (cursor.nextRecord(record)) {
    const code = record.code;
    if (code == TypeCode.Name) name = module.arena.keep(record.text());
    const effect = typeEffectOf(code);
    if (effect == Effect.Nothing) continue;
    walk<PartLister>(typePattern(record), record, lister);
    if (isBits(code) && record.operands[IntegerType.Width] - 1 >= MOST_INTEGER_BITS) fail(Fault.MalformedRecord, code);
    const takesName = effect == Effect.NamedType;
    types.parts.endRow();
    types.locators.push(cursor.locator);
    types.codes.push(u8(code));
    types.names.push(takesName ? name : 0);
    if (takesName) name = 0;
    // After a link of both kinds, LLVM reads the typed ones as opaque.
    if (code == TypeCode.Pointer) module.pointerStyle = max(module.pointerStyle, PointerStyle.Typed);
    if (code == TypeCode.OpaquePointer) module.pointerStyle = PointerStyle.Opaque;
    if (code == TypeCode.Pointer) types.hasTypedPointers = true;
  }
  // Only an identified struct may be named before its record, so every cycle passes through one.
  for (let type = first; type < types.count; type++) {
    for (let at = types.parts.start(type); at < types.parts.end(type); at++) {
      const part = types.parts.items[at];
      if (part >= types.count || (part >= type && !types.isIdentified(part)))
        fail(Fault.BadReference, Space.Type, part);
    }
    types.callShapes.push(callShapeOf(types, type));
  }
}
