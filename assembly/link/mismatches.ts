import { Copier } from '../bitcode/copy/copier';
import { objectBehind } from '../bitcode/copy/globals';
import { Binding } from '../bitcode/copy/slot';
import { TypeRef } from '../bitcode/copy/structs';
import { Linker } from './linker';
import { isIntrinsic } from './names';

function isMismatch(copier: Copier, binding: Binding): bool {
  const slot = binding.slot;
  const module = slot.source.module;
  const userModule = binding.source.module;
  // Two declarations may disagree without harm, but no intrinsic can be called through a cast.
  if (!slot.isDefinition && !isIntrinsic(slot.name)) return false;
  const isCalled = userModule.isCallable(binding.global);
  if (isCalled != module.isCallable(slot.global)) return true;
  if (!isCalled) return false;
  const convention = objectBehind(module, slot.global).callingConvention;
  if (!slot.global.isIndirect || objectBehind(module, slot.global).hasBody) {
    if (slot.isDefinition && convention != objectBehind(userModule, binding.global).callingConvention) return true;
  }
  const own = new TypeRef(slot.source, slot.global.type);
  return !copier.types.structs.areCompatible(own, new TypeRef(binding.source, binding.global.type));
}

/** The references whose function type or calling convention is not that of what they are linked to. */
export function findMismatches(linker: Linker, copier: Copier): Binding[] {
  const found: Binding[] = [];
  for (let at = 0; at < linker.bindings.length; at++) {
    if (isMismatch(copier, linker.bindings[at])) found.push(linker.bindings[at]);
  }
  return found;
}
