import { GlobalKind, Linkage, ModuleCode } from '../../src/abi/bitcode';
import { AliasRecord, FunctionRecord, IFuncRecord, VariableRecord } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { Span } from '../base/span';
import { Locator } from '../bitstream/cursor';
import { Record } from '../bitstream/record';

/** The operands that stand at one place in the records of all four kinds of global. */
export const enum Field {
  NameOffset = FunctionRecord.NameOffset,
  NameLength = FunctionRecord.NameLength,
  Type = FunctionRecord.Type,
  Linkage = FunctionRecord.Linkage,
}

/** A variable's flags have "constant" in bit 0, this in bit 1, and the address space above them. */
export const EXPLICIT_TYPE = 2;
/** What the oldest reader needs. */
export const SHORTEST_FUNCTION_RECORD = FunctionRecord.Visibility + 1;
export const SHORTEST_VARIABLE_RECORD = VariableRecord.Section + 1;
/** Past the end of every record, so that `Record.field` gives 0. */
export const ABSENT = 1000;

/** Where the other operands stand in one kind's record. */
export class Layout {
  code: i32 = 0;
  attributes: i32 = ABSENT;
  alignment: i32 = ABSENT;
  section: i32 = ABSENT;
  visibility: i32 = ABSENT;
  threadLocal: i32 = ABSENT;
  unnamedAddress: i32 = ABSENT;
  dllStorage: i32 = ABSENT;
  comdat: i32 = ABSENT;
  dsoLocal: i32 = ABSENT;
  partition: i32 = ABSENT;
}

const LAYOUTS: Layout[] = [
  {
    code: ModuleCode.Function,
    attributes: FunctionRecord.Attributes,
    alignment: FunctionRecord.Alignment,
    section: FunctionRecord.Section,
    visibility: FunctionRecord.Visibility,
    unnamedAddress: FunctionRecord.UnnamedAddress,
    dllStorage: FunctionRecord.DllStorage,
    comdat: FunctionRecord.Comdat,
    dsoLocal: FunctionRecord.DsoLocal,
    partition: FunctionRecord.PartitionOffset,
  },
  {
    code: ModuleCode.Variable,
    attributes: VariableRecord.Attributes,
    alignment: VariableRecord.Alignment,
    section: VariableRecord.Section,
    visibility: VariableRecord.Visibility,
    threadLocal: VariableRecord.ThreadLocal,
    unnamedAddress: VariableRecord.UnnamedAddress,
    dllStorage: VariableRecord.DllStorage,
    comdat: VariableRecord.Comdat,
    dsoLocal: VariableRecord.DsoLocal,
    partition: VariableRecord.PartitionOffset,
  },
  {
    code: ModuleCode.Alias,
    visibility: AliasRecord.Visibility,
    threadLocal: AliasRecord.ThreadLocal,
    unnamedAddress: AliasRecord.UnnamedAddress,
    dllStorage: AliasRecord.DllStorage,
    dsoLocal: AliasRecord.DsoLocal,
    partition: AliasRecord.PartitionOffset,
  },
  {
    code: ModuleCode.IFunc,
    visibility: IFuncRecord.Visibility,
    dsoLocal: IFuncRecord.DsoLocal,
    partition: IFuncRecord.PartitionOffset,
  },
];

export function layoutOf(kind: GlobalKind): Layout {
  return LAYOUTS[kind];
}

export const enum UnnamedAddress {
  None,
  Global,
  Local,
}

export const enum Visibility {
  Default,
  Hidden,
  Protected,
}

export const enum DllStorage {
  Default,
  Import,
  Export,
}

export function isLocal(linkage: Linkage): bool {
  return linkage == Linkage.Internal || linkage == Linkage.Private;
}

export function isLinkOnce(linkage: Linkage): bool {
  return linkage == Linkage.LinkOnce || linkage == Linkage.LinkOnceOdr;
}

/** Retired numbers mean what LLVM's reader takes them for. */
// prettier-ignore
function decodeLinkage(code: i32): Linkage {
  switch (code) {
    case 1: return Linkage.Weak;
    case 4: return Linkage.LinkOnce;
    case 10: return Linkage.WeakOdr;
    case 11: return Linkage.LinkOnceOdr;
    case 13: case 14: return Linkage.Private;
    case 5: case 6: case 15: return Linkage.External;
  }
  return u32(code) > u32(Linkage.LinkOnceOdr) ? Linkage.External : code;
}

/** A function, variable, alias or ifunc of a scanned module. */
export class Global {
  name: Span = 0;
  locator: Locator = 0;
  /** Its record of metadata attachments, or 0. A function's definition has them in its body instead. */
  attachments: Locator = 0;
  /** The bits of a function's block, after the block's id. */
  bodyStart: u64 = 0;
  bodyEnd: u64 = 0;
  type: i32 = 0;
  addressSpace: i32 = 0;
  callingConvention: i32 = 0;
  comdat: i32 = NONE;
  /** The value that an alias or ifunc points to, or that a variable starts with. */
  target: i32 = NONE;
  /** The first ids that the body numbers for itself. */
  valueBase: i32 = 0;
  metadataBase: i32 = 0;
  // Known once the body is scanned: its nodes in the module's metadata table, and its rows of `Module.uses`.
  metadataStart: i32 = 0;
  metadataEnd: i32 = 0;
  usesStart: i32 = NONE;
  usesEnd: i32 = NONE;
  instructionCount: i32 = 0;
  linkage: Linkage = Linkage.External;
  visibility: u8 = 0;
  unnamedAddress: u8 = 0;
  isDefinition: bool = false;
  isConstant: bool = false;
  /** Whether it carries a package's `!igc_bif`. For a function, known once the body is scanned. */
  isMarked: bool = false;
  /** Known once the body is scanned. */
  hasDebugRecords: bool = false;

  constructor(
    readonly kind: GlobalKind,
    /** Its place in `Module.globals`. */
    readonly index: i32,
    readonly value: i32,
  ) {}

  @inline get isLocal(): bool {
    return isLocal(this.linkage);
  }

  @inline get hasBody(): bool {
    return this.kind == GlobalKind.Function && this.isDefinition;
  }

  @inline get isIndirect(): bool {
    return this.kind == GlobalKind.Alias || this.kind == GlobalKind.IFunc;
  }

  /** The place in the module's metadata table of an id that the body uses. */
  @inline nodeOf(id: i32): i32 {
    return id < this.metadataBase ? id : id - this.metadataBase + this.metadataStart;
  }

  /** A twin that can be given another record or body. It keeps the index for as long as it keeps the body. */
  copy(index: i32): Global {
    const copy = new Global(this.kind, index, this.value);
    memory.copy(changetype<usize>(copy), changetype<usize>(this), offsetof<Global>());
    store<i32>(changetype<usize>(copy), index, offsetof<Global>('index'));
    return copy;
  }

  describe(record: Record): void {
    const layout = layoutOf(this.kind);
    this.type = record.field(Field.Type);
    this.comdat = record.field(layout.comdat) - 1;
    this.visibility = u8(record.field(layout.visibility) & 3);
    this.unnamedAddress = u8(record.field(layout.unnamedAddress) & 3);
    if (this.kind == GlobalKind.Function) {
      this.isDefinition = record.field(FunctionRecord.IsDeclaration) == 0;
      this.callingConvention = record.field(FunctionRecord.CallingConvention);
      this.addressSpace = record.field(FunctionRecord.AddressSpace);
    } else if (this.kind == GlobalKind.Variable) {
      this.target = record.field(VariableRecord.Initializer) - 1;
      this.isDefinition = this.target != NONE;
      this.isConstant = (record.field(VariableRecord.Flags) & 1) != 0;
      this.addressSpace = record.field(VariableRecord.Flags) >>> 2;
    } else {
      this.target = record.field(AliasRecord.Target);
      this.isDefinition = true;
      this.addressSpace = record.field(AliasRecord.AddressSpace);
    }
    this.linkage = decodeLinkage(record.field(Field.Linkage));
    // IGC's own packages give declarations a linkage that only definitions may have.
    if (!this.isDefinition && this.linkage != Linkage.ExternWeak) this.linkage = Linkage.External;
  }
}
