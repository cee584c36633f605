import { Block, Code, MetadataCode, Space } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { List } from '../../base/list';
import { Cursor } from '../../bitstream/cursor';
import { Record } from '../../bitstream/record';
import { BlockFormat, Writer } from '../../bitstream/writer';
import { NameCopier, readBody } from '../body';
import { Module } from '../module';
import { RecipeBook } from '../recipes';
import { ALIGNED_FUNCTION, ATTACHMENTS, CONSTANTS, FUNCTION, NAMES, USE_LISTS } from './formats';
import { copyNames } from './names';
import { Nodes } from './nodes';
import { Remap } from './remap';
import { Slot } from './slot';

const mark = new Record();
const order = new Record();
const constantRecipes = new RecipeBook(Block.Constants, CONSTANTS);

/** One way to write instructions. */
export class BodyStyle {
  readonly recipes: RecipeBook;
  /** The block-info block of a module with such bodies. */
  readonly info: List<u8>;

  constructor(readonly format: BlockFormat) {
    this.recipes = new RecipeBook(Block.Function, format);
    this.info = Writer.encodeInfo([CONSTANTS, format, NAMES]);
  }
}

export const DENSE_BODIES = new BodyStyle(FUNCTION);
export const ALIGNED_BODIES = new BodyStyle(ALIGNED_FUNCTION);

/** Encodes one function's body again, with the output's ids. */
export class BodyCopier extends NameCopier {
  readonly module: Module;
  nextValue: i32 = 0;
  readonly valueBase: i32;
  readonly valueShift: i32;
  private remap: Remap;
  private hasMetadata: bool = false;
  private markKind: i32 = NONE;
  private markNode: i32 = NONE;

  constructor(
    readonly writer: Writer,
    private nodes: Nodes,
    private slot: Slot,
    moduleValues: i32,
    readonly readsNames: bool,
    private style: BodyStyle,
  ) {
    super();
    const remap = new Remap(slot.source);
    remap.enterBody(slot.records, moduleValues);
    this.module = slot.source.module;
    this.remap = remap;
    this.valueBase = slot.records.valueBase;
    this.valueShift = remap.valueShift;
  }

  copy(markKind: i32, markNode: i32): void {
    this.markKind = markKind;
    this.markNode = this.slot.getsMark ? markNode : NONE;
    this.writer.enter(this.style.format);
    readBody<BodyCopier>(this.slot.records, this);
    if (this.markNode != NONE) {
      this.enter(Block.Attachments);
      this.leave(Block.Attachments);
    }
    this.writer.leave();
  }

  @inline visit(space: Space, id: i32, at: i32): i32 {
    return this.remap.visit(space, id, at);
  }

  @inline record(block: i32, record: Record, cursor: Cursor): void {
    this.writer.write(record);
  }

  @inline recipes(block: Block): RecipeBook {
    return block == Block.Function ? this.style.recipes : constantRecipes;
  }

  enter(block: i32): void {
    this.writer.enter(block == Block.Constants ? CONSTANTS : ATTACHMENTS);
  }

  leave(block: i32): void {
    if (block == Block.Attachments && this.markNode != NONE) {
      this.writer.write(mark.start(MetadataCode.Attachment).add(this.markKind).add(this.markNode));
      this.markNode = NONE;
    }
    this.writer.leave();
  }

  copyNames(cursor: Cursor): void {
    copyNames(cursor, this.writer, this.valueBase, this.nextValue, this.valueShift);
  }

  useLists(cursor: Cursor): void {
    if (!this.slot.source.keepsBlockOrder) return cursor.skip();
    cursor.enter();
    this.writer.enter(USE_LISTS);
    while (cursor.nextRecord(order)) if (order.code == Code.BlockUseOrder) this.writer.write(order);
    this.writer.leave();
  }

  metadata(cursor: Cursor): void {
    cursor.skip();
    if (!this.hasMetadata) this.nodes.writeBody(this.writer, this.remap, this.slot.records);
    this.hasMetadata = true;
  }
}
