import { FunctionCode, TypeCode } from '../abi/bitcode.js';
import { Column, MessageKind, NoIntrinsic, Supremum, TypeWord, ValueClass, ValueWord } from '../abi/payload.js';
import { PayloadRules } from '../core/payload.js';
import { BifpackError, usageError, type DiagnosticCode } from '../base/diagnostics.js';
import { CallInstruction } from '../ir/call.js';
import { Constant } from '../ir/constant.js';
import { IRFunction } from '../ir/function.js';
import { Instruction } from '../ir/instruction.js';
import type { Type } from '../ir/type.js';
import { Value } from '../ir/value.js';
import { checkChoice, checkCount } from '../base/options.js';
import { printable } from '../base/names.js';
import { failureOf, type Payload, payloadOf, SIMD_WIDTHS, type SimdWidth } from './layout.js';
import { type Platform, type PlatformProperties, resolvePlatform, traitsOf } from './platforms.js';

let sharedRules: PayloadRules | undefined;
const rules = () => (sharedRules ??= new PayloadRules());

function valueWord(value: Value): number {
  if (!(value instanceof Constant)) return ValueClass.Other;
  const { kind, type } = value;
  if (kind === 'undef' || kind === 'poison') return ValueClass.Undefined;
  if (kind === 'integer') {
    return ValueClass.Integer | (Math.min(Number(value.bits), ValueWord.LargestInteger) << ValueWord.ClassBits);
  }
  if (kind !== 'float') return ValueClass.Other;
  // By its bits, since a tiny number of a wide format rounds to a JavaScript zero.
  const signBit = type.code === TypeCode.PpcFp128 ? 63 : type.width - 1;
  if (value.bits === 1n << BigInt(signBit)) return ValueClass.NegativeZero;
  return value.bits === 0n ? ValueClass.PositiveZero : ValueClass.Other;
}

function typeWord(type: Type | undefined): number {
  if (type?.kind === 'pointer') return type.addressSpace;
  return type?.code === TypeCode.Half ? TypeWord.Half : TypeWord.Other;
}

function refusal(code: DiagnosticCode, call: Instruction, cause: string): BifpackError {
  const symbol = call.function.name;
  const what = call instanceof CallInstruction && call.callee.name ? `@${call.callee.name}` : call.opcode;
  return new BifpackError(code, printable(`${what} in @${symbol}: ${cause}`), { symbol });
}

/**
 * Answers IGC's questions about the message payloads of calls, for one platform. Nothing is cached, so an answer always
 * describes the call as it is now.
 *
 * A query throws a `BifpackError` with the code of a `PayloadFailure` for a call that has no payload, and with
 * `unsupported` for anything but a direct call of a GenISA function. For a GenISA call of no mapped kind, though, the
 * predicates answer false and nothing is reserved.
 */
export class PayloadMapping {
  readonly platform: PlatformProperties & { readonly name: string };
  readonly #traits: number;

  constructor(platform: Platform) {
    this.platform = resolvePlatform(platform);
    this.#traits = traitsOf(this.platform);
  }

  /** Every answer about a call at once. */
  map(call: Instruction): Payload {
    return payloadOf(rules(), this.#layOut(call));
  }

  /** Whether the instruction calls one of the intrinsics that have a mapping. The call may still be malformed. */
  isMessage(instruction: Instruction): boolean {
    return this.#intrinsicOf(instruction) >= 0;
  }

  elementCount(call: Instruction): number {
    return this.map(call).count;
  }

  /** The position of the argument that fills an element. Throws `index-range` if there is no such element. */
  operandOf(call: Instruction, element: number): number {
    const { operands } = this.map(call);
    if (Number.isInteger(element) && element in operands) return operands[element];
    throw refusal('index-range', call, `there is no element ${element} in a payload of ${operands.length}`);
  }

  /** The value that fills an element. */
  element(call: Instruction, element: number): Value {
    const position = this.operandOf(call, element);
    return (call as CallInstruction).arguments[position];
  }

  hasZeroLod(call: Instruction): boolean {
    return this.#mapIfKnown(call)?.zeroLod ?? false;
  }

  isNonHomogeneous(call: Instruction): boolean {
    return this.#mapIfKnown(call)?.nonHomogeneous ?? false;
  }

  peelsFirst(call: Instruction): boolean {
    return this.#mapIfKnown(call)?.peelFirst ?? false;
  }

  allowsSplit(call: Instruction): boolean {
    return this.#mapIfKnown(call)?.allowSplit ?? false;
  }

  /** The bytes reserved before the elements, or null if the message cannot be sent at that width. */
  leftReserved(call: Instruction, simd: SimdWidth): number | null {
    return this.#reserved(call, 'left', simd);
  }

  /** The same after the elements. */
  rightReserved(call: Instruction, simd: SimdWidth): number | null {
    return this.#reserved(call, 'right', simd);
  }

  /** Of two render-target writes, the one whose left part covers both, or null if IGC finds none. */
  supremum<Call extends Instruction>(a: Call, b: Call): Call | null {
    const [first, second] = [a, b].map((call) => {
      const layout = this.#layOut(call);
      if (layout[Column.Kind] === MessageKind.Rt) return layout[Column.Parts];
      throw refusal('unsupported', call, 'only RTWrite and RTWritePtr calls have a supremum');
    });
    return { [Supremum.None]: null, [Supremum.First]: a, [Supremum.Second]: b }[rules().supremumOf(first, second)];
  }

  /**
   * The number of operands that a sample sends when the first `count` are live.
   * @param intrinsic a base name, such as `sampleDptr`; any other name leaves the count alone
   */
  pad(intrinsic: string, isCube: boolean, count: number): number {
    if (typeof intrinsic !== 'string') throw usageError('the intrinsic must be given by its base name');
    if (count !== 0) checkCount('the count', count);
    return rules().paddedCount(intrinsic, Boolean(isCube), count, this.#traits);
  }

  /** Whether trimming may remove a value: `undef`, `poison`, an integer 0 or `+0.0`. */
  isDroppable(value: Value): boolean {
    if (!(value instanceof Value)) throw usageError('isDroppable takes a value of a module');
    return rules().isDroppable(valueWord(value));
  }

  #intrinsicOf(call: Instruction): number {
    if (!(call instanceof Instruction)) throw usageError('a payload query takes an instruction of a module');
    const isDirect = call instanceof CallInstruction && call.code === FunctionCode.Call;
    if (!isDirect || !(call.callee instanceof IRFunction)) return NoIntrinsic.NotGenIsa;
    return rules().findIntrinsic(call.callee.name);
  }

  #layOut(call: Instruction): Int32Array {
    const intrinsic = this.#intrinsicOf(call);
    if (intrinsic === NoIntrinsic.NotGenIsa || !(call instanceof CallInstruction)) {
      throw refusal('unsupported', call, 'this is not a direct call of a GenISA function');
    }
    // As in a file, where only the signature says what type an argument has.
    const types = call.functionType.parameters;
    const words = call.arguments.flatMap((value, at) => [valueWord(value), typeWord(types[at])]);
    const layout = rules().layOut(intrinsic, words, this.#traits);
    const failure = failureOf(layout, call.callee.name);
    if (failure) throw refusal(failure.error, call, failure.message);
    return layout;
  }

  #mapIfKnown(call: Instruction): Payload | undefined {
    return this.#intrinsicOf(call) === NoIntrinsic.Unmapped ? undefined : this.map(call);
  }

  #reserved(call: Instruction, side: 'left' | 'right', simd: SimdWidth): number | null {
    checkChoice('the SIMD width', simd, SIMD_WIDTHS);
    const payload = this.#mapIfKnown(call);
    return payload ? (payload[side][simd] ?? null) : 0;
  }
}
