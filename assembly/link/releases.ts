// Choices that LLVM's reader makes once for a whole module, and that no rewriting here can make right for every source.
import { MetadataCode, Space } from '../../src/abi/bitcode';
import { Fault, ReleaseFault } from '../../src/abi/faults';
import { ExpressionNode } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { fail, FaultSite } from '../base/fault';
import { startsWith } from '../base/span';
import { Record } from '../bitstream/record';
import { Output } from '../bitcode/copy/output';
import { Source } from '../bitcode/copy/source';
import { flagOf, integerOf } from '../bitcode/read-nodes';

/** Before this version of an expression, `llvm.dbg.declare` of an argument had one `DW_OP_deref` more. */
const DIRECT_DECLARATIONS = 2;
export const DEREF: u64 = 6;
// prettier-ignore
const BRANCH_FLAGS: string[] = [
  'branch-target-enforcement', 'branch-protection-pauth-lr', 'guarded-control-stack',
  'sign-return-address', 'sign-return-address-all', 'sign-return-address-with-bkey',
];
const record = new Record();

function refuse(fault: ReleaseFault, source: Source, other: Source): void {
  FaultSite.set(source.module.id);
  fail(Fault.ReleaseConflict, fault, other.module.id);
}

/** One old expression makes the reader take a leading `DW_OP_deref` from new ones too. */
function checkExpressions(sources: Source[]): void {
  let old: Source | null = null;
  let indirect: Source | null = null;
  for (let at = 0; at < sources.length; at++) {
    const module = sources[at].module;
    const used = sources[at].map(Space.Metadata).used;
    for (let next = 0; sources[at].units.hasUnits && next < used.length; next++) {
      if (module.metadata.codes[used[next]] != MetadataCode.Expression) continue;
      module.read(module.metadata.locators[used[next]], record);
      if (record.field(ExpressionNode.Flags) >> 1 < DIRECT_DECLARATIONS) old = sources[at];
      else if (record.operand(ExpressionNode.Element) == DEREF) indirect = sources[at];
    }
  }
  if (old && indirect && old != indirect) refuse(ReleaseFault.Expressions, old, indirect);
}

function checkBranchProtection(sources: Source[]): void {
  for (let key = 0; key < BRANCH_FLAGS.length; key++) {
    let asking: Source | null = null;
    let other: Source | null = null;
    for (let at = 0; at < sources.length; at++) {
      const module = sources[at].module;
      if (integerOf(module, flagOf(module, BRANCH_FLAGS[key])) == 1) asking = sources[at];
      else if (module.globals.length > 0) other = sources[at];
    }
    if (asking && other) refuse(ReleaseFault.BranchProtection, asking, other);
  }
}

/** Needs the output collected. */
export function checkReleases(output: Output): void {
  const triple = output.triple;
  const isArm = startsWith(triple, 'arm') || startsWith(triple, 'thumb') || startsWith(triple, 'aarch64');
  checkExpressions(output.sources);
  if (isArm && output.newest.release >= Since.MovedBranchFlags) checkBranchProtection(output.sources);
}
