// A compile unit lists the enums, variables, imports and macros of a whole source file. A copy of it lists only what
// the copy needs: otherwise every section repeats the lists, and a debugger finds absent variables "optimized out".
import { MetadataCode, Space } from '../../src/abi/bitcode';
import {
  CompositeTypeNode,
  DerivedTypeNode,
  GlobalVariableExpressionNode,
  GlobalVariableNode,
  ImportedEntityNode,
  LexicalBlockFileNode,
  LexicalBlockNode,
} from '../../src/abi/operands.generated';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { firstOf, Ints, List, pair, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { Record } from '../bitstream/record';
import { readAttachments } from './filter';
import { Module } from './module';
import { Operands } from './operands';
import { operandsOf, valueOf } from './read-nodes';
import { UNIT_LISTS, UnitList } from './schema';

const MAX_SCOPE_DEPTH = 1000;
/** A dependant is its need, above its place in `entries`. */
const NEED_SHIFT = 28;
const record = new Record();

/** When a copy of the unit gets an entry that nothing in the copy refers to. */
export const enum Need {
  /** Never: it describes a definition, and a copy of that brings the unit. */
  WithDefinition,
  /** When it has the function in whose scope the entry lies. */
  WithFunction,
  Always,
  Never,
  /** No definition uses it, so one section of the package has it. */
  Once,
}

export class UnitEntry {
  constructor(
    readonly unit: i32,
    readonly list: UnitList,
    readonly node: i32,
    /** The unit, or the subprogram in whose scope it lies. */
    readonly scope: i32,
    /** Change it through `setNeed`. */
    public need: Need,
  ) {}
}

export class DebugUnits {
  hasUnits: bool = false;
  listsSubprograms: bool = false;
  /** In the order of their lists. */
  readonly entries: UnitEntry[] = [];
  /** By module-level node: the entries that list it. */
  private listings: Rows = new Rows();
  private knownDependants: Rows | null = null;
  /** Up to LLVM 3.9 a variable has no attachment. These are pairs of its index and a node that names it. */
  private oldDescriptions: List<u64> = new List<u64>();

  constructor(private module: Module) {
    const table = module.metadata;
    const listings = new List<u64>();
    let attached: Marks | null = null;
    for (let unit = 0; unit < table.count; unit++) {
      if (!this.isUnit(unit)) continue;
      this.hasUnits = true;
      if (attached == null) attached = attachedNodes(module);
      for (let at = 0; at < UNIT_LISTS.length; at++) this.addList(unit, UNIT_LISTS[at], attached, listings);
    }
    this.oldDescriptions.sort();
    if (this.entries.length > 0) this.listings = Rows.fromPairs(table.count, listings);
  }

  setNeed(entry: UnitEntry, need: Need): void {
    entry.need = need;
    this.knownDependants = null;
  }

  /**
   * By module-level node: the entries of a unit, or those in a subprogram's scope. They are sorted by need, since every
   * section asks a unit for one kind.
   */
  private get dependants(): Rows {
    if (this.knownDependants) return this.knownDependants!;
    const entries = this.entries;
    const dependants = new List<u64>();
    for (let need = Need.WithFunction; need <= Need.Once; need++) {
      for (let at = 0; at < entries.length; at++) {
        if (entries[at].need == need) dependants.push(pair(entries[at].scope, (need << NEED_SHIFT) | at));
      }
    }
    this.knownDependants = Rows.fromPairs(this.listings.count, dependants);
    return this.knownDependants!;
  }

  isUnit(node: i32): bool {
    const table = this.module.metadata;
    return table.codes[node] == MetadataCode.CompileUnit && table.owners[node] == NONE;
  }

  /** The places in `entries` of those that list the node. */
  listingsOf(node: i32, into: Ints): Ints {
    const rows = this.listings;
    into.clear();
    if (node < rows.count) into.append(rows.items, rows.start(node), rows.end(node));
    return into;
  }

  /** The place in `entries` of the first that lists the node, or NONE. */
  firstListing(node: i32): i32 {
    return node < this.listings.count && this.listings.size(node) > 0 ? this.listings.item(node, 0) : NONE;
  }

  /** Adds what a copy of the node needs: not a unit's whole lists, but what goes with the node. */
  addNeeds(operands: Operands, node: i32): void {
    operands.addNode(node, this.module.metadata.owners[node] == NONE);
    if (node >= this.listings.count) return;
    for (let at = this.listings.start(node); at < this.listings.end(node); at++) {
      const entry = this.entries[this.listings.items[at]];
      if (entry.need <= Need.WithFunction) operands.found.push(pair(Space.Metadata, entry.unit));
    }
    this.addDependants(operands.found, node, Need.WithFunction);
    this.addDependants(operands.found, node, Need.Always);
  }

  addDescriptionsOf(found: List<u64>, global: i32): void {
    const described = this.oldDescriptions;
    for (
      let at = described.lowerBound(pair(global, 0));
      at < described.length && firstOf(described[at]) == global;
      at++
    )
      found.push(pair(Space.Metadata, secondOf(described[at])));
  }

  hasDependants(node: i32, need: Need): bool {
    return this.firstDependant(node, need) < this.firstDependant(node, need + 1);
  }

  addDependants(found: List<u64>, node: i32, need: Need): void {
    for (let at = this.firstDependant(node, need), end = this.firstDependant(node, need + 1); at < end; at++) {
      found.push(pair(Space.Metadata, this.entries[this.dependants.items[at] - (need << NEED_SHIFT)].node));
    }
  }

  private firstDependant(node: i32, need: Need): i32 {
    if (node >= this.listings.count) return 0;
    const rows = this.dependants;
    return rows.items.lowerBound(need << NEED_SHIFT, rows.start(node), rows.end(node));
  }

  /** For a module that is split, with every body scanned: an entry goes only where it is used, or else to one section. */
  spread(): void {
    const entries = this.entries;
    if (entries.length == 0) return;
    for (let at = 0; at < entries.length; at++) {
      // Before LLVM 3.9, other nodes refer to a retained type by its name.
      const isNamed = entries[at].list == UnitList.RetainedTypes && this.module.release < Since.DirectTypeReferences;
      if (entries[at].need == Need.Always && !isNamed) this.setNeed(entries[at], Need.Never);
    }
    const used = this.nodesInUse();
    for (let at = 0; at < entries.length; at++) {
      if (entries[at].need == Need.Never && !used.has(entries[at].node)) this.setNeed(entries[at], Need.Once);
    }
  }

  private nodesInUse(): Marks {
    const module = this.module;
    const operands = new Operands(module);
    const used = new Marks().reset(module.metadata.count);
    for (let index = 0; index < module.globals.length; index++) {
      const pending = operands.found;
      pending.clear();
      operands.addGlobal(module.global(index));
      for (let at = 0; at < pending.length; at++) {
        const node = secondOf(pending[at]);
        if (firstOf(pending[at]) == Space.Metadata && used.add(node)) this.addNeeds(operands, node);
      }
    }
    return used;
  }

  private addList(unit: i32, list: UnitList, attached: Marks, listings: List<u64>): void {
    const module = this.module;
    module.read(module.metadata.locators[unit], record);
    const nodes = operandsOf(module, record.field(list) - 1);
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (node == NONE) continue;
      const variable = variableNamedBy(module, node);
      if (variable != NONE && !module.stripDebug) this.oldDescriptions.push(pair(variable, node));
      const isDescription = attached.has(node) || variable != NONE || list == UnitList.Subprograms;
      const subprogram = isDescription ? NONE : enclosingSubprogram(module, node);
      const need = isDescription ? Need.WithDefinition : subprogram == NONE ? Need.Always : Need.WithFunction;
      if (list == UnitList.Subprograms) this.listsSubprograms = true;
      listings.push(pair(node, this.entries.length));
      this.entries.push(new UnitEntry(unit, list, node, subprogram == NONE ? unit : subprogram, need));
    }
  }
}

/** The index of the global that an old variable's node names, or NONE. */
function variableNamedBy(module: Module, node: i32): i32 {
  if (module.metadata.codes[node] != MetadataCode.GlobalVariable) return NONE;
  module.read(module.metadata.locators[node], record);
  const value = valueOf(module, record.field(GlobalVariableNode.DeclarationOrOldValue) - 1);
  return value == NONE ? NONE : module.valueGlobals[value];
}

function attachedNodes(module: Module): Marks {
  const attached = new Marks().reset(module.metadata.count);
  for (let index = 0; index < module.globals.length; index++) {
    if (!readAttachments(module, module.global(index), record)) continue;
    for (let at = 2; at < record.length; at += 2) attached.add(record.field(at));
  }
  return attached;
}

/** The operand that leads from a node towards its scope, or NONE. */
// prettier-ignore
function scopeOperand(code: i32): i32 {
  switch (code) {
    case MetadataCode.GlobalVariableExpression:  return GlobalVariableExpressionNode.Variable;
    case MetadataCode.GlobalVariable:            return GlobalVariableNode.Scope;
    case MetadataCode.LexicalBlock:              return LexicalBlockNode.Scope;
    case MetadataCode.LexicalBlockFile:          return LexicalBlockFileNode.Scope;
    case MetadataCode.ImportedEntity:            return ImportedEntityNode.Scope;
    case MetadataCode.CompositeType:             return CompositeTypeNode.Scope;
    case MetadataCode.DerivedType:               return DerivedTypeNode.Scope;
  }
  return NONE;
}

function enclosingSubprogram(module: Module, node: i32): i32 {
  const table = module.metadata;
  for (let depth = 0; node != NONE && depth < MAX_SCOPE_DEPTH; depth++) {
    if (depth > 0 && table.codes[node] == MetadataCode.Subprogram) return table.isDistinct(node) ? node : NONE;
    const operand = scopeOperand(table.codes[node]);
    if (operand == NONE) break;
    module.read(table.locators[node], record);
    node = record.field(operand) - 1;
  }
  return NONE;
}
