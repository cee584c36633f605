import { GlobalKind, Linkage, ModuleCode } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Span } from '../base/span';
import { Locator } from '../bitstream/cursor';
import { Record } from '../bitstream/record';

/** Operands that the records of all four kinds of global share, or that only one kind has. */
export const enum Field {
  NameOffset = 0,
  NameLength = 1,
  Type = 2,
  Linkage = 5,
  CallingConvention = 3,
  IsDeclaration = 4,
  Collector = 10,
  Prologue = 12,
  Prefix = 15,
  Personality = 16,
  FunctionAddressSpace = 18,
  /** Constant in bit 0, an explicit type in bit 1, the address space above them. */
  VariableFlags = 3,
  Initializer = 4,
  VariableAlignment = 6,
  AliasAddressSpace = 3,
  Aliasee = 4,
}

export const EXPLICIT_TYPE = 2;
/** Past the end of every record, so that `Record.field` gives 0. */
export const ABSENT = 1000;

/** Where the other operands stand in one kind's record. */
export class Layout {
  code: i32 = 0;
  attributes: i32 = ABSENT;
  section: i32 = ABSENT;
  visibility: i32 = ABSENT;
  threadLocal: i32 = ABSENT;
  unnamedAddress: i32 = ABSENT;
  dllStorage: i32 = ABSENT;
  comdat: i32 = ABSENT;
  dsoLocal: i32 = ABSENT;
  partition: i32 = ABSENT;
}

// prettier-ignore
const LAYOUTS: Layout[] = [
  { code: ModuleCode.Function, attributes: 6, section: 8, visibility: 9, unnamedAddress: 11, dllStorage: 13, comdat: 14, dsoLocal: 17, partition: 19 },
  { code: ModuleCode.Variable, section: 7, visibility: 8, threadLocal: 9, unnamedAddress: 10, dllStorage: 12, comdat: 13, attributes: 14, dsoLocal: 15, partition: 16 },
  { code: ModuleCode.Alias, visibility: 6, dllStorage: 7, threadLocal: 8, unnamedAddress: 9, dsoLocal: 10, partition: 11 },
  { code: ModuleCode.IFunc, visibility: 6, dsoLocal: 7, partition: 8 },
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
      this.isDefinition = record.field(Field.IsDeclaration) == 0;
      this.callingConvention = record.field(Field.CallingConvention);
      this.addressSpace = record.field(Field.FunctionAddressSpace);
    } else if (this.kind == GlobalKind.Variable) {
      this.target = record.field(Field.Initializer) - 1;
      this.isDefinition = this.target != NONE;
      this.isConstant = (record.field(Field.VariableFlags) & 1) != 0;
      this.addressSpace = record.field(Field.VariableFlags) >>> 2;
    } else {
      this.target = record.field(Field.Aliasee);
      this.isDefinition = true;
      this.addressSpace = record.field(Field.AliasAddressSpace);
    }
    this.linkage = decodeLinkage(record.field(Field.Linkage));
    // IGC's own packages give declarations a linkage that only definitions may have.
    if (!this.isDefinition && this.linkage != Linkage.ExternWeak) this.linkage = Linkage.External;
  }
}
