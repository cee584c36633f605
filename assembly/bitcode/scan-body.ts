import { Block, ConstantCode, Space } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { BlockAddressConstant } from '../../src/abi/operands.generated';
import { fail, NONE } from '../base/fault';
import { pair } from '../base/list';
import { Marks } from '../base/marks';
import { Cursor } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { readBody } from './body';
import { Global } from './global';
import { Module } from './module';
import { RecipeBook } from './recipes';
import { Bounds, scanMetadata } from './scan-metadata';
import { Effect, effectOf } from './schema';

/** In `Module.uses`, this space marks a function whose block's address the body takes. */
export const BLOCK_ADDRESS_USE = Space.BasicBlock;

const seen = new StaticArray<Marks>(Space.BasicBlock);
for (let space = 0; space < seen.length; space++) seen[space] = new Marks();
const metadataRecord = new Record();
const instructionRecipes = new RecipeBook(Block.Function);
const constantRecipes = new RecipeBook(Block.Constants);

/** Checks a body's ids, and notes what it uses from outside itself. */
class BodyScanner {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  readsNames: bool = false;
  highestValue: i32 = NONE;
  readonly valueBase: i32;

  constructor(
    readonly module: Module,
    private body: Global,
  ) {
    this.valueBase = body.valueBase;
  }

  @inline visit(space: Space, id: i32, at: i32): i32 {
    if (space == Space.Value || space == Space.Callee) {
      if (id >= this.valueBase) this.highestValue = max(this.highestValue, id);
      else this.use(space, id);
    } else if (space == Space.Metadata) this.useNode(id);
    else if (space != Space.BasicBlock) {
      if (id >= this.module.countOf(space)) fail(Fault.BadReference, space, id);
      this.use(space, id);
    }
    return id;
  }

  private useNode(id: i32): void {
    const body = this.body;
    if (id - body.metadataBase >= body.metadataEnd - body.metadataStart) fail(Fault.BadReference, Space.Metadata, id);
    this.use(Space.Metadata, body.nodeOf(id));
  }

  @inline private use(space: Space, id: i32): void {
    if (unchecked(seen[space]).add(id)) this.module.uses.push(pair(space, id));
  }

  @inline recipes(block: Block): RecipeBook {
    return block == Block.Function ? instructionRecipes : constantRecipes;
  }

  metadata(cursor: Cursor): void {
    const body = this.body;
    const bounds = new Bounds(this.module);
    cursor.enter();
    scanMetadata(bounds, cursor, metadataRecord, body.index);
    body.metadataEnd = this.module.metadata.count;
    bounds.check(Space.Type);
    bounds.check(Space.Metadata, body.metadataBase + body.metadataEnd - body.metadataStart);
    seen[Space.Metadata].widen(body.metadataEnd);
  }

  @inline record(block: i32, record: Record, cursor: Cursor): void {
    if (block == Block.Function && effectOf(record.code) == Effect.DebugRecord) this.body.hasDebugRecords = true;
    if (block != Block.Constants || record.code != ConstantCode.BlockAddress) return;
    const owner = record.field(BlockAddressConstant.Function);
    if (owner < this.valueBase) this.module.uses.push(pair(BLOCK_ADDRESS_USE, owner));
  }

  enter(block: i32): void {}

  leave(block: i32): void {}
}

export function scanBodies(module: Module): void {
  for (let index = 0; index < module.globals.length; index++) {
    if (module.global(index).hasBody) scanBody(module, module.global(index));
  }
}

/** Scans a function's body unless that is done. */
export function scanBody(module: Module, body: Global): void {
  if (body.usesStart != NONE) return;
  for (let space = 0; space < seen.length; space++) seen[space].reset(module.countOf(space));
  const start = module.uses.length;
  body.metadataStart = body.metadataEnd = module.metadata.count;
  const scanner = new BodyScanner(module, body);
  body.instructionCount = readBody<BodyScanner>(body, scanner);
  if (scanner.highestValue >= scanner.nextValue) fail(Fault.BadReference, Space.Value, scanner.highestValue);
  body.usesStart = start;
  body.usesEnd = module.uses.length;
}
