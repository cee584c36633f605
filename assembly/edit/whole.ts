import { Linkage, Space } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { fail } from '../base/fault';
import { Ints, List } from '../base/list';
import { Copier } from '../bitcode/copy/copier';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';

/** The globals of one module, in its own order. */
class Whole extends Output {
  /** By global. */
  readonly slotOf: (Slot | null)[] = [];

  bind(source: Source, global: Global): Slot {
    const slot = this.slotOf[global.index];
    if (slot == null) fail(Fault.BadReference, Space.Value, global.value);
    return slot!;
  }
}

/** Leaves out the globals that `erased` marks. The bytes are valid until the next copy. */
export function copyWhole(module: Module, erased: Ints): List<u8> {
  const source = new Source(module);
  source.isWhole = source.keepsBlockOrder = true;
  const output = new Whole();
  output.addSource(source);
  output.addAssembly(source);
  erased.grow(module.globals.length, 0);
  for (let index = 0; index < module.globals.length; index++) {
    output.slotOf.push(erased[index] ? null : output.addGlobal(source, module.global(index)));
  }
  const slots = output.slots;
  // There is nothing to join, so an appending global is collected like any other and keeps its place.
  for (let at = 0; at < slots.length; at++)
    if (slots[at].linkage == Linkage.Appending) slots[at].linkage = Linkage.External;
  const copier = new Copier(output).prepare();
  for (let at = 0; at < slots.length; at++) slots[at].linkage = slots[at].global.linkage;
  return copier.write(false);
}
