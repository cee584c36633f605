import { Linkage } from '../../src/abi/bitcode';
import { Interner } from '../base/interner';
import { Ints, ints } from '../base/list';
import { Text } from '../base/text';
import { typeOfSlot } from '../bitcode/copy/constants';
import { Copier } from '../bitcode/copy/copier';
import { Unlister } from './unlister';

/**
 * Gives variables of a prepared copy the constants of a listing, one each. Those must refer to nothing.
 * @param internalizes whether those that were declarations become internal
 */
export function initialize(copier: Copier, slots: Ints, listing: Ints, internalizes: bool): void {
  const output = copier.output;
  const unlister = new Unlister(output.sources[0].module, listing);
  const known = new Interner();
  const ids = ints();
  const key = new Text();
  for (let at = 0; unlister.next(); at++) {
    const slot = output.slots[slots[at]];
    const record = unlister.record;
    key
      .clear()
      .addNumber(typeOfSlot(slot))
      .addAscii(':')
      .addNumber(record.code)
      .addAscii(':')
      .add(record.operands.bytes);
    const constant = known.addCopy(key.bytes);
    if (constant == ids.length) ids.push(copier.constants.add(typeOfSlot(slot), record));
    slot.target = ids[constant];
    if (internalizes && !slot.isDefinition) slot.linkage = Linkage.Internal;
    // No definition can have this linkage.
    if (slot.linkage == Linkage.ExternWeak) slot.linkage = Linkage.External;
  }
}
