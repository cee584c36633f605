import { GlobalKind, MetadataCode, Space, TypeCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { FunctionRecord, OpaquePointerType, PointerType } from '../../src/abi/operands.generated';
import { fail, NONE } from '../base/fault';
import { Ints, ints, List } from '../base/list';
import { Rows } from '../base/rows';
import { Span, spells } from '../base/span';
import { Arena } from '../base/text';
import { Abbreviations, Locator } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { Global } from './global';

export const enum PointerStyle {
  Unknown,
  Typed,
  Opaque,
}

/** Before this version of the module block, names are in a symbol table and records have no name operands. */
export const STRING_TABLE_VERSION = 2;
export const MARK_KIND = 'igc_bif';

const scratch = new Record();

/** Whether a type is `iN` or `bN`, which are alike in memory. */
export function isBits(code: TypeCode): bool {
  return code == TypeCode.Integer || code == TypeCode.Byte;
}

export class TypeTable {
  readonly locators: List<Locator> = new List<Locator>();
  readonly codes: List<u8> = new List<u8>();
  readonly names: List<Span> = new List<Span>();
  /** The types that each is made of. A function's result comes first. */
  readonly parts: Rows = new Rows();
  /** Twice a function's number of parameters, plus 1 if it has a result. NONE unless all of them are plain values. */
  readonly callShapes: Ints = ints();
  hasTypedPointers: bool = false;

  @inline get count(): i32 {
    return this.codes.length;
  }

  isPointer(type: i32): bool {
    return this.codes[type] == TypeCode.Pointer || this.codes[type] == TypeCode.OpaquePointer;
  }

  /** Whether the type is a struct with an identity of its own, rather than one known by its elements. */
  isIdentified(type: i32): bool {
    return this.codes[type] == TypeCode.Struct || this.codes[type] == TypeCode.Opaque;
  }
}

/** What makes two copies of a node one node to LLVM. */
export const enum Identity {
  Content,
  /** Uniqued, but it closes a cycle, and a reader does not compare cycles. */
  Cycle,
  Distinct,
}

/** The module's nodes, and after them those of every body scanned so far. */
export class MetadataTable {
  /** For a string, its bytes. */
  readonly locators: List<Locator> = new List<Locator>();
  readonly codes: List<u8> = new List<u8>();
  /** The `Global.index` of the function whose body holds the node, or NONE. */
  readonly owners: Ints = ints();
  readonly identities: List<u8> = new List<u8>();
  /** What `filter.ts` has worked out about tuples, as far as it has been asked. */
  readonly verdicts: List<u16> = new List<u16>();
  readonly listNames: List<Span> = new List<Span>();
  readonly lists: Rows = new Rows();

  @inline get count(): i32 {
    return this.codes.length;
  }

  add(code: i32, locator: Locator, owner: i32, identity: Identity = Identity.Content): void {
    this.codes.push(u8(code));
    this.locators.push(locator);
    this.owners.push(owner);
    this.identities.push(u8(identity));
  }

  @inline isString(node: i32): bool {
    return this.codes[node] == MetadataCode.String;
  }

  isDistinct(node: i32): bool {
    return this.identities[node] == Identity.Distinct;
  }

  isTuple(node: i32): bool {
    return this.codes[node] == MetadataCode.Tuple || this.codes[node] == MetadataCode.DistinctTuple;
  }
}

/** Where everything in one bitcode file lies. Records stay in the file's bytes and are decoded again when needed. */
export class Module {
  /** What the locators point into. */
  readonly buffers: List<u8>[] = [];
  readonly arena: Arena = new Arena();
  readonly abbreviations: Abbreviations = new Abbreviations();
  producer: Span = 0;
  release: i32 = 0;
  version: i32 = 0;
  triple: Span = 0;
  dataLayout: Span = 0;
  /** The records of its module assembly. Those of a piece's properties come before the piece. */
  readonly assembly: List<Locator> = new List<Locator>();
  sourceFile: Span = 0;
  stringTable: Span = 0;
  pointerStyle: PointerStyle = PointerStyle.Unknown;

  readonly types: TypeTable = new TypeTable();
  readonly metadata: MetadataTable = new MetadataTable();
  /** By the id that each record gives itself; 0 where there is none. */
  readonly attributeGroups: List<Locator> = new List<Locator>();
  readonly attributeLists: List<Locator> = new List<Locator>();
  readonly globals: Global[] = [];
  /** Rewritten forms of functions, which no value refers to. Their indexes count down from -2. */
  readonly standIns: Global[] = [];
  // By value id. A constant has a locator and a type, a global its index.
  readonly valueLocators: List<Locator> = new List<Locator>();
  readonly valueTypes: Ints = ints();
  readonly valueGlobals: Ints = ints();
  readonly comdatNames: List<Span> = new List<Span>();
  readonly comdatKinds: Ints = ints();
  readonly sectionNames: List<Span> = new List<Span>();
  readonly collectorNames: List<Span> = new List<Span>();
  readonly kindNames: List<Span> = new List<Span>();
  readonly syncScopes: List<Span> = new List<Span>();
  readonly bundleTags: List<Span> = new List<Span>();
  /** Pairs of a space and an id outside the body, each once for every scanned body that uses it. */
  readonly uses: List<u64> = new List<u64>();

  constructor(
    /** The host's number for the file, which faults report. */
    readonly id: i32,
    public stripDebug: bool,
    readonly dropsMarks: bool,
  ) {}

  @inline global(index: i32): Global {
    return unchecked(this.globals[index]);
  }

  /** The function whose body holds the node. */
  ownerOf(node: i32): Global | null {
    const owner = this.metadata.owners[node];
    return owner == NONE ? null : owner >= 0 ? this.global(owner) : this.standIns[-2 - owner];
  }

  globalOf(value: i32): Global | null {
    return this.valueGlobals[value] == NONE ? null : this.global(this.valueGlobals[value]);
  }

  // prettier-ignore
  countOf(space: Space): i32 {
    switch (space) {
      case Space.Type:           return this.types.count;
      case Space.Value:
      case Space.Callee:         return this.valueGlobals.length;
      case Space.Metadata:       return this.metadata.count;
      case Space.AttributeList:  return this.attributeLists.length;
      case Space.AttributeGroup: return this.attributeGroups.length;
      case Space.MetadataKind:   return this.kindNames.length;
      // Single-thread and system scope need no entry.
      case Space.SyncScope:      return max(this.syncScopes.length, 2);
      case Space.BundleTag:      return this.bundleTags.length;
    }
    return 0;
  }

  /** Returns the record's size in bits. */
  @inline read(locator: Locator, record: Record): i32 {
    return this.abbreviations.reread(locator, record);
  }

  readAttributeGroup(group: i32, record: Record): void {
    if (this.attributeGroups[group] == 0) fail(Fault.BadReference, Space.AttributeGroup, group);
    this.read(this.attributeGroups[group], record);
  }

  /** Gives an older record the name operands that newer ones start with. */
  normalizeGlobal(record: Record): void {
    if (this.version >= STRING_TABLE_VERSION) return;
    const operands = record.add(0).add(0).operands;
    memory.copy(operands.data + 16, operands.data, (operands.length - 2) << 3);
    operands[FunctionRecord.NameOffset] = 0;
    operands[FunctionRecord.NameLength] = 0;
  }

  readGlobal(global: Global, record: Record): i32 {
    const bits = this.read(global.locator, record);
    this.normalizeGlobal(record);
    return bits;
  }

  addressSpaceOf(pointerType: i32): i32 {
    this.read(this.types.locators[pointerType], scratch);
    return scratch.field(scratch.code == TypeCode.Pointer ? PointerType.AddressSpace : OpaquePointerType.AddressSpace);
  }

  /** Whether the global is called, rather than loaded from. */
  isCallable(global: Global): bool {
    return global.kind != GlobalKind.Variable && this.types.codes[global.type] == TypeCode.Function;
  }

  /** The row of `metadata.lists` that has this name, or NONE. */
  findList(name: string): i32 {
    const names = this.metadata.listNames;
    for (let list = 0; list < names.length; list++) if (spells(names[list], name)) return list;
    return NONE;
  }

  isKind(kind: i32, name: string): bool {
    return u32(kind) < u32(this.kindNames.length) && spells(this.kindNames[kind], name);
  }
}
