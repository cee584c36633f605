import { FunctionCode } from '../../src/abi/bitcode';
import { Fault, ReleaseFault } from '../../src/abi/faults';
import { AllocaOperand } from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { fail } from '../base/fault';
import { Record } from '../bitstream/record';
import { DataLayout, TypeSizes } from '../bitcode/data-layout';
import { Module } from '../bitcode/module';

/** The bits of an alloca's operand that hold its alignment; the others are flags. */
const ALIGNMENT_BITS = 0x71f;

function encodeAlignment(bytes: i32): u64 {
  return ctz(bytes) + 1;
}

/** The operands that a source leaves to its data layout, where the output's layout would give them other values. */
export class LayoutDefaults {
  private ownSizes: TypeSizes | null = null;
  private otherSizes: TypeSizes | null = null;

  constructor(
    private module: Module,
    private own: DataLayout,
    private other: DataLayout,
    private reader: Module,
  ) {}

  get differsForFunctions(): bool {
    return this.own.programSpace != this.other.programSpace;
  }

  get mayDiffer(): bool {
    const mayLackAlignments = this.module.release < Since.ExplicitAlignments;
    return this.differsForFunctions || this.own.allocaSpace != this.other.allocaSpace || mayLackAlignments;
  }

  /** Returns whether it changed the instruction. */
  spellOut(instruction: Record): bool {
    if (instruction.code == FunctionCode.Alloca)
      return bool(i32(this.alignAlloca(instruction)) | i32(this.placeAlloca(instruction)));
    const isLoad = instruction.code == FunctionCode.Load;
    const alignment = instruction.length - 2;
    if ((!isLoad && instruction.code != FunctionCode.Store) || instruction.field(alignment) != 0) return false;
    if (isLoad) {
      const type = instruction.field(alignment - 1);
      if (!this.alignsOtherwise(type)) return false;
      instruction.operands[alignment] = encodeAlignment(this.ownSizes!.alignments[type]);
      return true;
    }
    // A store's record does not say what it stores.
    for (let type = 0; type < this.module.types.count; type++) {
      if (this.alignsOtherwise(type)) fail(Fault.ReleaseConflict, ReleaseFault.StoreAlignment, this.reader.id);
    }
    return false;
  }

  private placeAlloca(alloca: Record): bool {
    if (alloca.length > AllocaOperand.AddressSpace || this.own.allocaSpace == this.other.allocaSpace) return false;
    if (this.reader.release < Since.AllocaAddressSpaces)
      fail(Fault.ReleaseConflict, ReleaseFault.AllocaSpace, this.reader.id);
    alloca.add(this.own.allocaSpace);
    return true;
  }

  private alignAlloca(alloca: Record): bool {
    if (alloca.field(AllocaOperand.Alignment) & ALIGNMENT_BITS) return false;
    this.measure();
    const type = alloca.field(AllocaOperand.Type);
    const alignment = this.ownSizes!.preferredAlignments[type];
    if (alignment == this.otherSizes!.preferredAlignments[type]) return false;
    alloca.operands[AllocaOperand.Alignment] |= encodeAlignment(alignment);
    return true;
  }

  private alignsOtherwise(type: i32): bool {
    this.measure();
    return this.ownSizes!.alignments[type] != this.otherSizes!.alignments[type];
  }

  private measure(): void {
    if (this.ownSizes) return;
    this.ownSizes = new TypeSizes(this.module, this.own);
    this.otherSizes = new TypeSizes(this.module, this.other);
  }
}
