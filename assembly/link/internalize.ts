// Makes the imports internal, by the rules of LLVM's Internalize.cpp.
import { ComdatKind, ConstantCode, GlobalKind, Linkage } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { VariableRecord } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import {
  ANNOTATION_LIST,
  COMPILER_USED_LIST,
  CONSTRUCTOR_LIST,
  DESTRUCTOR_LIST,
  USED_LIST,
} from '../../src/abi/reserved-names';
import { fail } from '../base/fault';
import { sameBytes, Span, spells, startsWith } from '../base/span';
import { Record } from '../bitstream/record';
import { readShare } from '../bitcode/copy/appending';
import { objectBehind } from '../bitcode/copy/globals';
import { Output } from '../bitcode/copy/output';
import { Comdat, Slot } from '../bitcode/copy/slot';
import { DllStorage, isLocal, layoutOf } from '../bitcode/global';
import { References } from '../bitcode/references';
import { isForAix } from './target';

const LLVM_ARRAYS: string[] = [USED_LIST, COMPILER_USED_LIST, CONSTRUCTOR_LIST, DESTRUCTOR_LIST, ANNOTATION_LIST];
const record = new Record();

/** Whether something outside the module reaches the definition by its name, whoever brought it. */
function isReachedFromOutside(slot: Slot): bool {
  if (!slot.isDefinition || slot.linkage == Linkage.AvailableExternally) return true;
  slot.source.module.readGlobal(slot.global, record);
  if (!isLocal(slot.linkage) && record.field(layoutOf(slot.global.kind).dllStorage) == DllStorage.Export) return true;
  return slot.global.kind == GlobalKind.Variable && record.field(VariableRecord.IsExternallyInitialized) != 0;
}

/** Whether a back end, or the host of a GPU, may refer to the name where the IR does not. */
function isImplied(name: Span, triple: Span, release: i32): bool {
  if (spells(name, '__llvm_rpc_client')) return startsWith(triple, 'nvptx') && release >= Since.NvptxRpcClient;
  const guard = release >= Since.AixCanary && isForAix(triple) ? '__ssp_canary_word' : '__stack_chk_guard';
  return spells(name, guard) || spells(name, '__stack_chk_fail');
}

/** The members of `llvm.used`. Those of `llvm.compiler.used` stay listed, but need not stay visible. */
function usedSlots(output: Output): Set<Slot> {
  const used = new Set<Slot>();
  for (let at = 0; at < output.shares.length; at++) {
    const share = output.shares[at];
    if (!spells(share.global.name, USED_LIST) || readShare(share, record).code != ConstantCode.Aggregate) continue;
    const references = new References(share.source.module);
    for (let next = 0; next < record.length; next++) {
      if (references.ofValue(record.field(next)).length == 0) continue;
      used.add(output.bind(share.source, references.baseOf(record.field(next))));
    }
  }
  return used;
}

/** An alias is in the comdat of what it points to. */
function comdatOf(output: Output, slot: Slot): Comdat | null {
  for (let steps = 0; slot.global.kind == GlobalKind.Alias && slot.aliasee; steps++) {
    if (steps == output.slots.length) fail(Fault.BadAliasee);
    slot = slot.aliasee!;
  }
  if (slot.global.kind != GlobalKind.Alias || !slot.isDefinition) return slot.comdat;
  return output.bind(slot.source, objectBehind(slot.source.module, slot.global)).comdat;
}

class Members {
  count: i32 = 0;
  staysVisible: bool = false;
}

/**
 * A comdat's members become internal together or not at all. As in LLVM, that is settled before `llvm.used` and the
 * implied names are looked at, and the kernel's own comdats of locals are changed too.
 * @param hideable the definitions that the link has brought, and that nobody has asked for by name
 */
export function internalize(output: Output, hideable: Set<Slot>): void {
  const release = output.newest.release;
  const used = usedSlots(output);
  const slots = output.slots;
  const comdats: Array<Comdat | null> = [];
  const membersOf = new Map<Comdat, Members>();
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at];
    const comdat = comdatOf(output, slot);
    comdats.push(comdat);
    if (comdat == null) continue;
    if (!membersOf.has(comdat)) membersOf.set(comdat, new Members());
    const members = membersOf.get(comdat);
    members.count++;
    if (isReachedFromOutside(slot) || !(isLocal(slot.linkage) || hideable.has(slot))) members.staysVisible = true;
  }
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at];
    const comdat = comdats[at];
    if (comdat) {
      const members = membersOf.get(comdat);
      if (members.staysVisible) continue;
      if (members.count == 1 || release < Since.InternalComdats) slot.comdat = null;
      // The members still need one another, but another object's copy must no longer replace them.
      else if (!startsWith(output.triple, 'wasm')) comdat.kind = ComdatKind.NoDeduplicate;
    } else if (!hideable.has(slot) || slot.global.kind == GlobalKind.IFunc || used.has(slot)) continue;
    else if (isReachedFromOutside(slot) || isImplied(slot.name, output.triple, release)) continue;
    if (!isLocal(slot.linkage)) slot.linkage = Linkage.Internal;
  }
}

function isLlvmArray(name: Span): bool {
  for (let at = 0; at < LLVM_ARRAYS.length; at++) if (spells(name, LLVM_ARRAYS[at])) return true;
  return false;
}

/** The appending globals that a library has added to. They have slots only once the copy is prepared. */
export function internalizeArrays(output: Output): void {
  for (let at = 0; at < output.slots.length; at++) {
    const slot = output.slots[at];
    if (slot.linkage != Linkage.Appending || isLlvmArray(slot.name) || isReachedFromOutside(slot)) continue;
    for (let next = 0; next < output.shares.length; next++) {
      const share = output.shares[next];
      if (!share.source.isWhole && sameBytes(share.global.name, slot.name)) slot.linkage = Linkage.Internal;
    }
  }
}
