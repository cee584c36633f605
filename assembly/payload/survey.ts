// Finds the GenISA calls in a module's bodies, and lays each out for several platforms in one pass.
import { Block, ConstantCode, FunctionCode, GlobalKind, Space } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { SetTypeConstant } from '../../src/abi/operands.generated';
import { Column, NoIntrinsic, TypeWord, ValueClass } from '../../src/abi/payload';
import { fail, NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints, List } from '../base/list';
import { Span } from '../base/span';
import { Text } from '../base/text';
import { readBody } from '../bitcode/body';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { effectOf, isInstruction } from '../bitcode/schema';
import { calledType } from '../bitcode/walk';
import { Cursor } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { Arguments } from './arguments';
import { Describer } from './describe';
import { baseNameOf, intrinsicOf } from './intrinsics';
import { layOut } from './rules';

/** A visitor for `readBody`. Calls repeat a few layouts, so each is kept once and the host words it once. */
export class Survey {
  /** For each call: its place among its function's instructions, then its layout on each platform. */
  readonly calls: Ints = ints();
  /** For each function with a call: where its name ends in `names`, and where its calls end in `calls`. */
  readonly functions: Ints = ints();
  readonly names: Text = new Text();
  /** Rows of `Column.Width` numbers, and the base name of each row's intrinsic. */
  readonly layouts: Ints = ints();
  readonly baseNames: List<Span> = new List<Span>();

  nextValue: i32 = 0;
  valueShift: i32 = 0;
  readsNames: bool = false;

  /** By module-level value. */
  private intrinsics: Ints = ints();
  private knownLayouts: Interner = new Interner();
  /** A layout, and for an unmapped intrinsic the callee, since those differ in nothing but their names. */
  private key: Ints = ints(Column.Width + 1);
  /** The value words of the body's own values, as far as its last constant. */
  private locals: Ints = ints();
  private constantType: i32 = NONE;
  private instruction: i32 = 0;
  /** The GenISA function that the record being walked calls, or NONE. */
  private callee: i32 = NONE;
  private args: Arguments = new Arguments();

  constructor(
    readonly module: Module,
    private describer: Describer,
    /** The traits of each. */
    private platforms: Ints,
  ) {
    this.intrinsics.grow(module.countOf(Space.Value), NoIntrinsic.NotGenIsa);
    for (let index = 0; index < module.globals.length; index++) {
      const global = module.global(index);
      if (global.kind == GlobalKind.Function) this.intrinsics[global.value] = intrinsicOf(global.name);
    }
  }

  addFunction(body: Global): void {
    const before = this.calls.length;
    this.locals.clear();
    this.instruction = 0;
    readBody<Survey>(body, this);
    if (this.calls.length == before) return;
    this.functions.push(this.names.add(body.name).length);
    this.functions.push(this.calls.length);
  }

  @inline visit(space: Space, id: i32, at: i32): i32 {
    if (space == Space.Callee) {
      if (id < this.intrinsics.length && this.intrinsics[id] != NoIntrinsic.NotGenIsa) this.callee = id;
      this.args.words.clear();
    } else if (this.callee != NONE && space != Space.Type) this.addArgument(space, id);
    return id;
  }

  /** Only the call's function type says what type an argument has, so a variadic one has none. */
  private addArgument(space: Space, id: i32): void {
    const local = id - this.intrinsics.length;
    let value: i32 = ValueClass.Other;
    if (space == Space.Value && local < 0) value = this.describer.moduleValue(id);
    else if (space == Space.Value && local < this.locals.length) value = this.locals[local];
    const parts = this.module.types.parts;
    const part = parts.start(calledType) + 1 + this.args.count;
    this.args.add(value, part < parts.end(calledType) ? this.describer.typeWords[parts.items[part]] : TypeWord.Other);
  }

  @inline record(block: i32, record: Record, cursor: Cursor): void {
    if (block == Block.Constants) this.addConstant(record);
    else if (block == Block.Function) {
      if (this.callee != NONE && record.code == FunctionCode.Call) this.addCall();
      this.callee = NONE;
      if (isInstruction(effectOf(record.code))) this.instruction++;
    }
  }

  private addConstant(record: Record): void {
    if (record.code == ConstantCode.SetType) this.constantType = record.field(SetTypeConstant.Type);
    const type = this.constantType;
    if (u32(type) >= u32(this.module.types.count)) fail(Fault.BadReference, Space.Type, type);
    if (record.code == ConstantCode.SetType) return;
    this.locals.grow(this.nextValue - this.intrinsics.length, ValueClass.Other);
    this.locals.push(this.describer.constant(record, type));
  }

  private addCall(): void {
    const key = this.key;
    const intrinsic = this.intrinsics[this.callee];
    key[Column.Width] = intrinsic == NoIntrinsic.Unmapped ? this.callee : NONE;
    this.calls.push(this.instruction);
    for (let platform = 0; platform < this.platforms.length; platform++) {
      layOut(intrinsic, this.args, this.platforms[platform], key);
      const layout = this.knownLayouts.addCopy(key.bytes);
      this.calls.push(layout);
      if (layout < this.baseNames.length) continue;
      this.layouts.append(key, 0, Column.Width);
      this.baseNames.push(baseNameOf(this.module.globalOf(this.callee)!.name));
    }
  }

  metadata(cursor: Cursor): void {
    cursor.skip();
  }

  enter(block: i32): void {
    this.constantType = NONE;
  }

  leave(block: i32): void {}
}
