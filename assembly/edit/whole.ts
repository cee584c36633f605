import { Linkage } from '../../src/abi/bitcode';
import { List } from '../base/list';
import { Copier } from '../bitcode/copy/copier';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';

/** Every global of one module, in its own order. */
class Whole extends Output {
  bind(source: Source, global: Global): Slot {
    return this.slots[global.index];
  }
}

/** The bytes are valid until the next copy. */
export function copyWhole(module: Module): List<u8> {
  const source = new Source(module);
  source.isWhole = source.keepsBlockOrder = true;
  const output = new Whole();
  output.addSource(source);
  output.addAssembly(source);
  for (let index = 0; index < module.globals.length; index++) {
    const slot = output.addGlobal(source, module.global(index));
    // There is nothing to join, so an appending global is collected like any other and keeps its place.
    if (slot.linkage == Linkage.Appending) slot.linkage = Linkage.External;
  }
  const copier = new Copier(output).prepare();
  for (let index = 0; index < module.globals.length; index++)
    output.slots[index].linkage = module.global(index).linkage;
  return copier.write(true);
}
