import { Linkage } from '../../src/abi/bitcode';
import { VariableRecord } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { hashOf, mix, sameBytes } from '../base/span';
import { Record } from '../bitstream/record';
import { refuseShare } from '../bitcode/copy/appending';
import { Output } from '../bitcode/copy/output';
import { Share } from '../bitcode/copy/slot';
import { layoutOf, UnnamedAddress } from '../bitcode/global';

const record = new Record();

function propertiesOf(share: Share, release: i32): u64 {
  const module = share.source.module;
  const global = share.global;
  module.readGlobal(global, record);
  const section = record.field(layoutOf(global.kind).section);
  let hash = mix(hashOf(section == 0 ? 0 : module.sectionNames[section - 1]), record.field(VariableRecord.Alignment));
  hash = mix(mix(hash, u64(global.isConstant)), global.visibility);
  hash = mix(hash, u64(global.unnamedAddress == UnnamedAddress.Global));
  return release >= Since.ComparedAppendingSpaces ? mix(hash, global.addressSpace) : hash;
}

/** As in LLVM, the appending globals of one name must be alike, and the kernel may define no other by that name. */
export function checkShares(output: Output): void {
  const firsts: Share[] = [];
  const release = output.newest.release;
  for (let at = 0; at < output.shares.length; at++) {
    const share = output.shares[at];
    let list = 0;
    while (list < firsts.length && !sameBytes(firsts[list].global.name, share.global.name)) list++;
    if (list == firsts.length) firsts.push(share);
    else if (propertiesOf(firsts[list], release) != propertiesOf(share, release)) refuseShare(share);
  }
  const globals = output.sources[0].module.globals;
  for (let list = 0; list < firsts.length; list++) {
    for (let index = 0; index < globals.length; index++) {
      const global = globals[index];
      const isRival = global.isDefinition && !global.isLocal && global.linkage != Linkage.Appending;
      if (isRival && sameBytes(global.name, firsts[list].global.name)) refuseShare(firsts[list]);
    }
  }
}
