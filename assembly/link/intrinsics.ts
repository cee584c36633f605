import { Fault, ReleaseFault } from '../../src/abi/faults';
import { fail, NONE, FaultSite } from '../base/fault';
import { ints } from '../base/list';
import { Marks } from '../base/marks';
import { Span, startsWith } from '../base/span';
import { isNewer, Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Structs, TypeRef } from '../bitcode/copy/structs';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { Name } from './names';

/**
 * The intrinsics whose signature changed, and that LLVM's reader knows by the start of the name, in every form.
 * So two forms can stand in one module, if one takes a suffix. The reader upgrades the old one and merges them.
 */
// prettier-ignore
const KNOWN_BY_PREFIX: string[] = [
  'llvm.lifetime.start.', 'llvm.lifetime.end.', 'llvm.memcpy.', 'llvm.memmove.', 'llvm.memset.', 'llvm.objectsize.',
  'llvm.masked.load.', 'llvm.masked.store.', 'llvm.masked.gather.', 'llvm.masked.scatter.', 'llvm.ptr.annotation.',
  'llvm.amdgcn.wmma.', 'llvm.amdgcn.swmmac.',
];

function isKnownByPrefix(name: Span): bool {
  for (let at = 0; at < KNOWN_BY_PREFIX.length; at++) if (startsWith(name, KNOWN_BY_PREFIX[at])) return true;
  return false;
}

/** Such an intrinsic is named after the struct, and the reader names it again after whatever the struct is called by then. */
function mentionsStruct(module: Module, type: i32): bool {
  const types = module.types;
  const seen = new Marks().reset(types.count);
  for (const pending = ints(1, type); pending.length > 0;) {
    const next = pending.pop();
    if (types.isIdentified(next)) return true;
    if (seen.add(next)) pending.append(types.parts.items, types.parts.start(next), types.parts.end(next));
  }
  return false;
}

/** Gives each form of an intrinsic a declaration of its own. */
export class Intrinsics {
  /** Every declaration of the names that have more than one. */
  private forms: Map<Name, Slot[]> = new Map<Name, Slot[]>();

  bind(output: Output, name: Name, source: Source, global: Global): Slot {
    const first = name.slot!;
    if (first.global == global || first.isDefinition) return first;
    const forms = this.forms.has(name) ? this.forms.get(name) : [first];
    const structs = new Structs(output.erasesPointees);
    for (let at = 0; at < forms.length; at++) {
      const known = new TypeRef(forms[at].source, forms[at].global.type);
      if (structs.areCompatible(known, new TypeRef(source, global.type))) return forms[at];
    }
    if (!isKnownByPrefix(global.name) && !mentionsStruct(source.module, global.type)) {
      // Within one release it is a mismatch like any other.
      if (first.source.module.release == source.module.release) return first;
      FaultSite.set(source.module.id, NONE, global.name);
      fail(Fault.ReleaseConflict, ReleaseFault.Intrinsic, first.source.module.id);
    }
    const added = output.addDeclaration(source, global);
    forms.push(added);
    this.forms.set(name, forms);
    // The newest form keeps the name.
    if (isNewer(source.module, first.source.module)) name.slot = added;
    return added;
  }
}
