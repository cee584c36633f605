import { Space } from '../../../src/abi/bitcode';
import { Ints, ints, List } from '../../base/list';
import { Span } from '../../base/span';
import { Anchors } from '../anchors';
import { DebugUnits } from '../debug-units';
import { Fingerprints } from '../fingerprints';
import { Module } from '../module';
import { Operands } from '../operands';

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
  readonly operands: Operands;
  readonly units: DebugUnits;
  readonly anchors: Anchors;
  private maps: StaticArray<IdMap> = new StaticArray<IdMap>(Space.BasicBlock);
  private hashes: Fingerprints | null = null;

  constructor(readonly module: Module) {
    const units = new DebugUnits(module);
    this.operands = new Operands(module);
    this.units = units;
    this.anchors = new Anchors(module, units);
    for (let space = 0; space < this.maps.length; space++) {
      this.maps[space] = space == Space.Callee ? this.maps[Space.Value] : new IdMap();
    }
  }

  @inline map(space: Space): IdMap {
    return unchecked(this.maps[space]);
  }

  get fingerprints(): Fingerprints {
    if (this.hashes == null) this.hashes = new Fingerprints(this.module);
    return this.hashes!;
  }

  reset(): void {
    this.encodedGroups.grow(this.module.attributeGroups.length, 0);
    for (let space = 0; space < this.maps.length; space++) this.maps[space].reset(this.module.countOf(space));
  }
}
