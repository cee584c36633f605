import { ConstantCode, MetadataCode, Space } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { BlockAddressConstant } from '../../src/abi/operands.generated';
import { Closure } from '../base/closure';
import { fail, NONE } from '../base/fault';
import { firstOf, Ints, ints, List, pair, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Rows } from '../base/rows';
import { DebugUnits } from './debug-units';
import { Global } from './global';
import { Module } from './module';
import { Operands } from './operands';
import { BLOCK_ADDRESS_USE } from './scan-body';

export const enum Manner {
  Call,
  Address,
  BlockAddress,
  Metadata,
}

/** Looks through constants, and through metadata if it is given a `MetadataReach`, for the globals behind them. */
export class References {
  /** Pairs of a manner and a global's index. A global may come in several manners. */
  readonly found: List<u64> = new List<u64>();
  /** The size of the records passed on the way. */
  bits: u64 = 0;
  /** How many of them were constants. */
  constantCount: i32 = 0;
  private operands: Operands;
  private seen: Marks = new Marks();
  private seenLists: Marks = new Marks();

  constructor(
    private module: Module,
    private reach: MetadataReach | null = null,
  ) {
    this.operands = new Operands(module);
  }

  ofGlobal(global: Global): List<u64> {
    this.operands.found.clear();
    this.bits = this.operands.addGlobal(global);
    this.constantCount = 0;
    return this.follow();
  }

  ofValue(value: i32): List<u64> {
    this.operands.found.clear();
    this.operands.found.push(pair(Space.Value, value));
    return this.follow();
  }

  /** The one global that an alias, or an entry of `llvm.used`, points into. */
  baseOf(value: i32): Global {
    const found = this.ofValue(value);
    if (found.length == 0) fail(Fault.BadAliasee);
    return this.module.global(secondOf(found[0]));
  }

  private follow(): List<u64> {
    const module = this.module;
    const pending = this.operands.found;
    const reach = this.reach;
    this.found.clear();
    this.seen.reset(module.countOf(Space.Value));
    if (reach) this.seenLists.reset(reach.lists.count);
    for (let at = 0; at < pending.length; at++) {
      const space = firstOf(pending[at]);
      const id = secondOf(pending[at]);
      if (space == Space.Metadata && reach) this.addReached(reach, reach.listOf(id));
      if (space != Space.Value && space != Space.Callee && space != BLOCK_ADDRESS_USE) continue;
      const global = module.valueGlobals[id];
      if (global == NONE) {
        if (this.seen.add(id)) this.addConstant(id);
      } else if (space == Space.Callee) this.found.push(pair(Manner.Call, global));
      else if (space == BLOCK_ADDRESS_USE) this.found.push(pair(Manner.BlockAddress, global));
      else if (this.seen.add(id)) this.found.push(pair(Manner.Address, global));
    }
    return this.found;
  }

  private addConstant(value: i32): void {
    const operands = this.operands;
    this.bits += operands.addConstant(value);
    this.constantCount++;
    if (operands.record.code == ConstantCode.BlockAddress) {
      operands.found.push(pair(BLOCK_ADDRESS_USE, operands.record.field(BlockAddressConstant.Function)));
    }
  }

  private addReached(reach: MetadataReach, list: i32): void {
    if (!this.seenLists.add(list)) return;
    const lists = reach.lists;
    for (let at = lists.start(list); at < lists.end(list); at++)
      this.found.push(pair(Manner.Metadata, lists.items[at]));
  }
}

/** Only the empty one. */
const NO_LISTS = new Rows(ints(2));

/** The globals that each metadata node names, directly or not. It covers the nodes scanned when it is made. */
export class MetadataReach {
  lists: Rows = NO_LISTS;
  /** Stays empty in the many modules whose metadata names no global. */
  private listOfNode: Ints = ints();
  readonly nodeCount: i32;

  constructor(module: Module, units: DebugUnits) {
    this.nodeCount = module.metadata.count;
    const named = hasValueNodes(module) ? namedGlobals(module) : NO_LISTS;
    if (named.items.length > 0) {
      const closure = new Closure(module.globals.length);
      this.listOfNode = closure.solve(nodeEdges(module, units), named);
      this.lists = closure.lists;
    }
  }

  listOf(node: i32): i32 {
    return node < this.listOfNode.length ? this.listOfNode[node] : 0;
  }
}

function hasValueNodes(module: Module): bool {
  for (let node = 0; node < module.metadata.count; node++)
    if (module.metadata.codes[node] == MetadataCode.Value) return true;
  return false;
}

function namedGlobals(module: Module): Rows {
  const named = new Rows();
  const operands = new Operands(module);
  const references = new References(module);
  for (let node = 0; node < module.metadata.count; node++) {
    operands.found.clear();
    if (module.metadata.codes[node] == MetadataCode.Value) operands.addNode(node);
    if (operands.found.length > 0 && firstOf(operands.found.last) == Space.Value) {
      const found = references.ofValue(secondOf(operands.found.last));
      for (let at = 0; at < found.length; at++) named.add(secondOf(found[at]));
    }
    named.endRow();
  }
  return named;
}

function nodeEdges(module: Module, units: DebugUnits): Rows {
  const edges = new Rows();
  const operands = new Operands(module);
  for (let node = 0; node < module.metadata.count; node++) {
    const found = operands.found;
    found.clear();
    units.addNeeds(operands, node);
    for (let at = 0; at < found.length; at++) if (firstOf(found[at]) == Space.Metadata) edges.add(secondOf(found[at]));
    edges.endRow();
  }
  return edges;
}
