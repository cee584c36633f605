// The one operation behind packing, extracting and linking: copy chosen globals into a new module, with only what they
// use, renumbered. Its cost follows the output's size and never the sources'.
import { Code, GlobalKind, Linkage, MetadataCode, ModuleCode, Space } from '../../../src/abi/bitcode';
import { GlobalAttachmentRecord } from '../../../src/abi/operands.generated';
import { Since } from '../../../src/abi/releases';
import { NONE } from '../../base/fault';
import { ints, List } from '../../base/list';
import { lengthOf, Span } from '../../base/span';
import { literal } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { readAttachments } from '../filter';
import { namedRelease, releaseNote } from '../find-release';
import { MARK_KIND } from '../module';
import { attachmentPattern } from '../schema';
import { AppendingGlobals } from './appending';
import { Attributes } from './attributes';
import { BodyCopier, BodyStyle, DENSE_BODIES } from './bodies';
import { Collector } from './collect';
import { Constants, typeOfSlot } from './constants';
import { IDENTIFICATION, METADATA, MODULE, SECTION_MODULE } from './formats';
import { Globals } from './globals';
import { writeModuleAssembly } from './module-assembly';
import { NamedLists } from './named-lists';
import { Nodes } from './nodes';
import { Output } from './output';
import { Remap } from './remap';
import { reclaimScratch } from './scratch';
import { Sharing } from './sharing';
import { Types } from './types';
import { Vocabulary } from './vocabulary';

const MAGIC: u64 = 0xdec04342;
const MARK_NAME = literal(MARK_KIND);
const FUNCTION_MARK = literal('IGC built-in function');
const VARIABLE_MARK = literal('IGC global variable from built-in function');
const writer = new Writer();
const record = new Record();

export class Copier {
  readonly types: Types;
  readonly lists: NamedLists;
  /** Of the last `write`. */
  bodyBytes: i32 = 0;
  readonly constants: Constants;
  private sharing: Sharing;
  private nodes: Nodes;
  private attributes: Attributes;
  private vocabulary: Vocabulary;
  private markKind: i32 = NONE;
  private functionMark: i32 = NONE;
  private variableMark: i32 = NONE;

  /** Only the newest copier may be used. */
  constructor(readonly output: Output) {
    reclaimScratch();
    this.attributes = new Attributes();
    this.vocabulary = new Vocabulary();
    const types = new Types(output);
    this.types = types;
    this.lists = new NamedLists(output);
    this.constants = new Constants(output, types);
    this.sharing = new Sharing(output);
    this.nodes = new Nodes(output);
  }

  /** Finds what the output uses, and gives it its ids. Afterwards the caller may still rename slots. */
  prepare(): Copier {
    const output = this.output;
    const appending = new AppendingGlobals(output);
    const collector = new Collector(output, appending, this.sharing);
    const hasContent = output.slots.length > 0 || output.sources[0].isWhole || output.keepsLists;
    collector.useNewSlots();
    collector.useShares();
    if (hasContent) this.lists.collectCommon(collector);
    do this.lists.collectOwned(collector);
    while (collector.useNewSlots());

    this.types.number();
    for (let at = 0; at < output.sources.length; at++) {
      this.attributes.number(output.sources[at]);
      this.vocabulary.number(output.sources[at]);
    }
    this.numberConstants(appending);
    if (hasContent) this.numberMetadata();
    const newest = output.newest;
    if (namedRelease(newest.producer) == NONE) this.vocabulary.kinds.addCopy(releaseNote(newest.release).bytes);
    return this;
  }

  /** The bytes are valid until the next copy. */
  write(discardValueNames: bool, style: BodyStyle = DENSE_BODIES): List<u8> {
    const globals = new Globals(this.output, writer);
    const newest = this.output.newest;
    writer.reset();
    writer.fixed(MAGIC, 32);
    if (newest.producer != 0) {
      writer.enter(IDENTIFICATION);
      writer.write(record.start(Code.Producer).addText(newest.producer));
      writer.write(record.start(Code.Epoch).add(0));
      writer.leave();
    }
    writer.enter(this.output.isSection ? SECTION_MODULE : MODULE);
    writer.write(record.start(ModuleCode.Version).add(newest.version));
    if (this.constants.count > 0) writer.writeInfo(style.info);
    this.types.write(writer);
    this.attributes.write(writer, this.output.isSection);
    this.writeTarget();
    globals.write();
    this.constants.write(writer);
    this.vocabulary.write(writer);
    this.writeMetadata();
    globals.writeNames();
    const bodiesStart = writer.output.length;
    // No table of the bodies' offsets follows: a lazy reader finds them by their lengths just as fast.
    const slots = this.output.slots;
    for (let at = 0; at < slots.length; at++) {
      if (!slots[at].isDefinition || !slots[at].global.hasBody) continue;
      const body = new BodyCopier(writer, this.nodes, slots[at], this.constants.count, !discardValueNames, style);
      body.copy(this.markKind, this.functionMark);
    }
    this.bodyBytes = writer.output.length - bodiesStart;
    writer.leave();
    globals.writeStringTable();
    return writer.output;
  }

  private numberConstants(appending: AppendingGlobals): void {
    const slots = this.output.slots;
    const bindings = this.output.bindings;
    this.constants.number();
    appending.addTypes(this.types);
    for (let at = 0; at < bindings.length; at++) this.constants.castIfNeeded(bindings[at]);
    for (let at = 0; at < slots.length; at++) if (slots[at].aliasee) this.constants.redirect(slots[at]);
    appending.addInitializers(this.constants);
    if (slots.length > 0) this.types.showPointerStyle(typeOfSlot(slots[0]), slots[0].global.addressSpace);
  }

  private numberMetadata(): void {
    const nodes = this.nodes;
    const marksVariables = this.output.newest.release >= Since.VariableAttachments && this.marks(GlobalKind.Variable);
    const functionText = this.marks(GlobalKind.Function) ? nodes.addString(FUNCTION_MARK.bytes) : NONE;
    const variableText = marksVariables ? nodes.addString(VARIABLE_MARK.bytes) : NONE;
    const sources = this.output.sources;
    for (let at = 0; at < sources.length; at++) sources[at].map(Space.Metadata).used.sort();
    const shared = this.sharing.listsToWrite();
    this.lists.addStrings(nodes, shared);
    nodes.number(this.sharing.repeats);
    if (functionText != NONE) this.functionMark = nodes.addTuple(ints(1, functionText));
    if (variableText != NONE) this.variableMark = nodes.addTuple(ints(1, variableText));
    if (functionText != NONE || variableText != NONE) this.markKind = this.vocabulary.kinds.add(MARK_NAME.bytes);
    this.lists.number(nodes, this.constants, shared);
  }

  private marks(kind: GlobalKind): bool {
    const slots = this.output.slots;
    for (let at = 0; at < slots.length; at++) if (slots[at].getsMark && slots[at].global.kind == kind) return true;
    return false;
  }

  private writeText(code: i32, text: Span): void {
    if (lengthOf(text) == 0) return;
    if (this.output.isSection) record.start(code).blob = text;
    else record.start(code).addText(text);
    writer.write(record);
  }

  private writeTarget(): void {
    const first = this.output.sources[0];
    this.writeText(ModuleCode.Triple, this.output.triple);
    this.writeText(ModuleCode.DataLayout, this.output.dataLayout);
    writeModuleAssembly(this.output, writer);
    if (first.isWhole) this.writeText(ModuleCode.SourceFile, first.module.sourceFile);
  }

  private writeMetadata(): void {
    if (this.nodes.count == 0 && this.lists.isEmpty) return;
    writer.enter(METADATA);
    this.nodes.write(writer);
    this.lists.write(writer);
    const slots = this.output.slots;
    for (let at = 0; at < slots.length; at++) {
      const slot = slots[at];
      if (slot.isStub || slot.global.linkage == Linkage.Appending) continue;
      const hasOwn = readAttachments(slot.source.module, slot.global, record);
      if (hasOwn) new Remap(slot.source).apply(attachmentPattern(record), record);
      else record.start(MetadataCode.GlobalAttachment).add(0);
      record.operands[GlobalAttachmentRecord.Global] = slot.id;
      const isMarked = slot.getsMark && slot.global.kind == GlobalKind.Variable && this.variableMark != NONE;
      if (isMarked) record.add(this.markKind).add(this.variableMark);
      if (record.length > 1) writer.write(record);
    }
    writer.leave();
  }
}
