import { Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Ints, ints, List } from '../../base/list';
import { Span } from '../../base/span';
import { ListEntries } from '../list-entries';
import { DebugUnits, Need } from '../debug-units';
import { Fingerprints } from '../fingerprints';
import { Global } from '../global';
import { Module } from '../module';
import { Operands } from '../operands';
import { integerOf, operandsOf, textOf } from '../read-nodes';
import { MetadataReach } from '../references';
import { SharedNodes } from '../shared-nodes';

export const UNUSED = -1;
/** Used, but not yet given its number in the output. */
export const UNNUMBERED = -2;

/** What one output uses of one id space of one module, and the ids that it gets there. */
export class IdMap {
  readonly used: Ints = ints();
  readonly ids: Ints = ints();

  /** Costs as much as the last output used, not as much as the module holds. */
  reset(count: i32): void {
    for (let at = 0; at < this.used.length; at++) this.ids[this.used[at]] = UNUSED;
    this.used.clear();
    this.ids.grow(count, UNUSED);
  }

  /** Returns whether this is the first use. */
  @inline use(id: i32): bool {
    if (this.ids[id] != UNUSED) return false;
    this.ids[id] = UNNUMBERED;
    this.used.push(id);
    return true;
  }
}

/** A module as the copier reads it. Make one for each module and keep it: it serves one output at a time. */
export class Source {
  /** For the caller: what each global stands for. */
  symbols: Ints = ints();
  /** Sources of one origin agree on struct names and module flags. A lower origin's names win. */
  origin: i32 = 0;
  /** Whether the output keeps all of the module's named metadata and debug lists exactly as they are. */
  isWhole: bool = false;
  /** The output that it serves now. */
  outputId: i32 = 0;
  /** Whether each basic block keeps the order of its predecessors, which `llvm-dis` prints. */
  keepsBlockOrder: bool = false;
  /** By attribute group: its bits as the copier last wrote them, if they are the same in every output; or else 0. */
  readonly encodedGroups: List<Span> = new List<Span>();
  /** For a section of a package, if it lists any. */
  shared: SharedNodes | null = null;
  /** Its place among the inputs of a pack, or that of its library in a link. */
  place: i32 = NONE;
  /** What a hook has made of its globals and attribute lists, under keys of its own. */
  readonly standIns: Map<u64, Global> = new Map<u64, Global>();
  readonly standInLists: Map<u64, i32> = new Map<u64, i32>();
  readonly operands: Operands;
  readonly units: DebugUnits;
  private maps: StaticArray<IdMap> = new StaticArray<IdMap>(Space.BasicBlock);
  private knownListEntries: ListEntries | null = null;
  private knownReach: MetadataReach | null = null;
  private hashes: Fingerprints | null = null;

  constructor(readonly module: Module) {
    this.operands = new Operands(module);
    this.units = new DebugUnits(module);
    for (let space = 0; space < this.maps.length; space++) {
      this.maps[space] = space == Space.Callee ? this.maps[Space.Value] : new IdMap();
    }
  }

  /** For the nodes scanned so far. */
  get reach(): MetadataReach {
    const known = this.knownReach;
    if (known && known.nodeCount == this.module.metadata.count) return known;
    this.knownReach = new MetadataReach(this.module, this.units);
    return this.knownReach!;
  }

  get listEntries(): ListEntries {
    if (this.knownListEntries == null) this.knownListEntries = new ListEntries(this.module, this.reach);
    return this.knownListEntries!;
  }

  /** Prepares the units' lists for a split. Needs every body scanned. */
  spreadUnits(): void {
    const entries = this.units.entries;
    this.units.spread();
    let isStale = false;
    for (let at = 0; at < entries.length; at++) {
      // Only a definition's edges can make a link import the global that such an entry names.
      if (entries[at].need != Need.Once || this.reach.listOf(entries[at].node) == 0) continue;
      this.units.setNeed(entries[at], Need.Always);
      isStale = true;
    }
    if (isStale) this.knownReach = null;
  }

  @inline map(space: Space): IdMap {
    return unchecked(this.maps[space]);
  }

  get fingerprints(): Fingerprints {
    if (this.hashes == null) this.hashes = new Fingerprints(this.module);
    return this.hashes!;
  }

  reset(): void {
    for (let space = 0; space < this.maps.length; space++) this.maps[space].reset(0);
    this.widen();
  }

  /** Makes room for what a scanned body or a hook has added to the module's tables. */
  widen(): void {
    this.encodedGroups.grow(this.module.attributeGroups.length, 0);
    for (let space = 0; space < this.maps.length; space++)
      this.maps[space].ids.grow(this.module.countOf(space), UNUSED);
  }
}

/** A node of a source, or NONE. */
export class NodeRef {
  constructor(
    readonly source: Source,
    readonly node: i32,
  ) {}

  get fingerprint(): u64 {
    return this.node == NONE ? 0 : this.source.fingerprints.of(Space.Metadata, this.node);
  }

  /** Its id in the output. */
  get id(): i32 {
    return this.node == NONE ? NONE : this.source.map(Space.Metadata).ids[this.node];
  }

  /** Empty unless the node is a tuple. */
  get operands(): NodeRef[] {
    const nodes = operandsOf(this.source.module, this.node);
    const operands: NodeRef[] = [];
    for (let at = 0; at < nodes.length; at++) operands.push(new NodeRef(this.source, nodes[at]));
    return operands;
  }

  get text(): Span {
    return textOf(this.source.module, this.node);
  }

  get integer(): i64 {
    return integerOf(this.source.module, this.node);
  }
}
