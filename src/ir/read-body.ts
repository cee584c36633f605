// Turns the core's listing of a body into objects.
import { Block, Code, ConstantCode, Effect, FunctionCode, MetadataCode, Space } from '../abi/bitcode.js';
import { BODY_RECORDS } from '../abi/body-records.generated.js';
import { Listable, Trait } from '../abi/editing.js';
import {
  AttachmentRecord,
  BlockCountOperand,
  DebugSimpleValueOperand,
  DebugValueOperand,
} from '../abi/operands.generated.js';
import { NONE } from '../abi/symbols.js';
import { type ListedRecord, type Plain, Reference } from '../core/editing.js';
import type { BifpackError } from '../base/diagnostics.js';
import { BasicBlock } from './block.js';
import type { Body, SideRecord } from './body.js';
import { CallInstruction, newInstruction } from './call.js';
import type { DebugLocation, Instruction } from './instruction.js';
import { Metadata, textOf } from './metadata.js';
import { resultType, yieldsValue } from './result-type.js';
import type { Field, Store } from './store.js';
import type { Type } from './type.js';
import { LocalValue, Value } from './value.js';

type LocationFields = [line: number, column: number, scope: Metadata | 0, inlinedAt: Metadata | 0, ...Plain[]];

/** Stands for the result of a later instruction until the whole body is read. */
class Forward extends Value {
  constructor(
    readonly reference: Reference,
    type: Type,
  ) {
    super(type);
  }
}

class BodyReader {
  readonly #store: Store;
  readonly #firstValue: number;
  readonly #firstNode: number;
  /** A constant is made on demand, since it may be an operand of an earlier one. */
  readonly #values: (Value | (() => Value))[];
  readonly #nodes: Metadata[] = [];
  readonly #instructions: Instruction[] = [];
  /** The operand lists that hold a `Forward`. */
  readonly #unfinished: Field[][] = [];
  #bundles: SideRecord[] = [];
  #blockIndex = 0;
  #constantType: number | undefined;
  #lastLocation: DebugLocation | undefined;

  constructor(private readonly body: Body) {
    this.#store = body.store;
    this.#firstValue = body.function.traits[Trait.FirstValue];
    this.#firstNode = body.function.traits[Trait.FirstNode];
    this.#values = [...body.arguments];
  }

  read(): void {
    const { body } = this;
    const records = this.#store.editor.list(Listable.Body, body.function.id);
    for (const record of records) {
      if (record.block === Block.Function) this.#readCode(record, records.length);
      else if (record.block === Block.Constants) this.#readConstant(record);
      else if (record.block === Block.Metadata) this.#readNode(record);
      else if (record.block === Block.Names) this.#readName(record);
      else if (record.block === Block.Attachments) this.#readAttachments(record);
      else body.blockOrders.push(record);
    }
    if (this.#blockIndex !== body.blocks.length || body.blocks.length === 0) throw this.#bad('a block has no end');
    for (const fields of this.#unfinished) {
      for (const [at, field] of fields.entries())
        if (field instanceof Forward) fields[at] = this.#value(field.reference);
    }
    for (const node of this.#nodes) {
      const { value } = node;
      if (value instanceof Forward) throw this.#bad('metadata names a value that does not exist');
      if (value) body.addWrapper(node);
    }
  }

  #bad(cause: string): BifpackError {
    return this.#store.malformed(`${cause} (at ${this.body.function})`);
  }

  #need<T>(thing: T | undefined, what: string): T {
    if (thing === undefined) throw this.#bad(`a reference to ${what} that does not exist`);
    return thing;
  }

  #value(reference: Reference): Value {
    const { types, constants } = this.#store;
    const index = reference.id - this.#firstValue;
    if (index < 0) return constants.at(reference.id);
    const value = this.#values[index];
    if (typeof value === 'function') return (this.#values[index] = value());
    // Where the record gives no type, no result depends on it.
    return value ?? new Forward(reference, reference.type === NONE ? types.void : types.at(reference.type));
  }

  #resolve(operand: Plain | Reference): Field {
    if (!(operand instanceof Reference)) return operand;
    const { space, id } = operand;
    if (space === Space.Value) return this.#value(operand);
    if (space === Space.BasicBlock) return this.#need(this.body.blocks[id], 'a block');
    const isOwnNode = space === Space.Metadata && id >= this.#firstNode;
    return isOwnNode ? this.#need(this.#nodes[id - this.#firstNode], 'a node') : this.#store.resolve(operand);
  }

  #fields({ operands }: ListedRecord): Field[] {
    const fields = operands.map((operand) => this.#resolve(operand));
    if (fields.some((field) => field instanceof Forward)) this.#unfinished.push(fields);
    return fields;
  }

  #readConstant(record: ListedRecord): void {
    if (record.code === ConstantCode.SetType) {
      this.#constantType = (record.operands[0] as Reference).id;
      return;
    }
    const type = this.#need(this.#constantType, 'a type');
    this.#values.push(() => this.#store.constants.read(type, record.code, () => this.#fields(record)));
  }

  #readNode(record: ListedRecord): void {
    this.#nodes.push(new Metadata(this.#store, record.code, () => this.#fields(record)));
  }

  #readName({ code, operands: [named, ...letters] }: ListedRecord): void {
    const value = this.#resolve(named);
    if (!(value instanceof LocalValue)) throw this.#bad(`a name for no ${code === Code.BlockName ? 'block' : 'value'}`);
    value.ownName = textOf(letters);
    this.body.names.add(value.ownName);
  }

  #readAttachments(record: ListedRecord): void {
    const fields = this.#fields(record);
    if (fields.length % 2 === 0) this.body.attachments.load(fields);
    else
      this.#need(this.#instructions[Number(fields[AttachmentRecord.Instruction])], 'an instruction').metadata.load(
        fields.slice(1),
      );
  }

  /** Locations and debug records follow the instruction that they belong to. */
  get #last(): Instruction {
    return this.#need(this.#instructions.at(-1), 'an instruction');
  }

  #readCode(record: ListedRecord, recordCount: number): void {
    const { body } = this;
    const code: FunctionCode = record.code;
    const { effect } = BODY_RECORDS[code];
    const fields = this.#fields(record);
    if (code === FunctionCode.BlockCount) {
      const count = Number(fields[BlockCountOperand.Count]);
      if (count > recordCount) throw this.#bad('there are more blocks than instructions');
      while (body.blocks.length < count) body.blocks.push(new BasicBlock(body));
    } else if (code === FunctionCode.DebugLocation) {
      const [line, column, scope, inlinedAt, ...rest] = fields as LocationFields;
      this.#lastLocation = scope ? { line, column, scope, inlinedAt: inlinedAt || undefined, rest } : undefined;
      this.#last.location = this.#lastLocation;
    } else if (code === FunctionCode.DebugLocationAgain) this.#last.location = this.#lastLocation;
    else if (code === FunctionCode.OperandBundle) this.#bundles.push({ code, fields });
    else if (code === FunctionCode.BlockAddressUsers) body.addressUsers.push({ code, fields });
    else if (code === FunctionCode.DebugSimpleValue) this.#readSimpleValue(fields);
    else if (effect === Effect.DebugRecord) this.#last.debugRecords.push({ code, fields });
    else if (effect === Effect.Instruction || yieldsValue(code)) this.#readInstruction(record, fields);
    else throw this.#bad(`record code ${code} cannot be edited`);
  }

  /** This short form cannot refer forward, as it might have to after an edit. */
  #readSimpleValue(fields: Field[]): void {
    const value = fields[DebugSimpleValueOperand.Value] as Value;
    const wrapper = new Metadata(this.#store, MetadataCode.Value, [value.type, value]);
    this.body.addWrapper(wrapper);
    this.#last.debugRecords.push({
      code: FunctionCode.DebugValue,
      fields: fields.with(DebugValueOperand.Value, wrapper),
    });
  }

  #readInstruction(record: ListedRecord, fields: Field[]): void {
    // The old form takes its type from a pointee, which may not be written again.
    const isOld = record.code === FunctionCode.OldAtomicRmw && this.#store.types.hasOpaquePointers;
    const code = isOld ? FunctionCode.AtomicRmw : record.code;
    const block = this.#need(this.body.blocks[this.#blockIndex], 'a block');
    const type = resultType(this.#store, code, fields);
    if (!type || (isOld && type.kind === 'void'))
      throw this.#bad(`the operands of instruction ${this.#instructions.length} have the wrong types`);
    const instruction = newInstruction(block, code, fields, type);
    if (instruction instanceof CallInstruction) {
      instruction.signatureId = (record.operands[fields.indexOf(instruction.functionType)] as Reference).id;
    }
    if (this.#bundles.length > 0) [instruction.bundles, this.#bundles] = [this.#bundles, []];
    block.list.push(instruction);
    this.#instructions.push(instruction);
    if (type.kind !== 'void') this.#values.push(instruction);
    if (instruction.isTerminator) this.#blockIndex++;
  }
}

export function readBody(body: Body): Body {
  new BodyReader(body).read();
  return body;
}
