// Points each call that states an error budget at the variant that fits it. It goes by names, and sees no library.
import type { DiagnosticCode } from '../base/diagnostics.js';
import { Space, TypeCode } from '../abi/bitcode.js';
import { Words } from '../abi/editing.js';
import { type ByteSource, read } from '../base/byte-source.js';
import { IRBuilder } from '../ir/builder.js';
import { CallInstruction } from '../ir/call.js';
import { IRFunction } from '../ir/function.js';
import type { Instruction } from '../ir/instruction.js';
import { type Module, moduleOf } from '../ir/module.js';
import { CallingConvention } from '../ir/opcodes.js';
import type { Type } from '../ir/type.js';
import type { Value } from '../ir/value.js';
import {
  type AccuracyDiagnostic,
  AccuracyError,
  type AccuracyResult,
  type AccuracyRewrite,
} from './accuracy-report.js';
import type { AccuracyLevel, Rules } from './accuracy-table.js';
import { parseMaxError } from './max-error.js';

/** A more accurate variant always fits the budget. */
const NEXT_LEVEL: Partial<Record<AccuracyLevel, AccuracyLevel>> = { ep: 'low', low: 'high' };

type Details = Omit<AccuracyDiagnostic, 'code' | 'message'>;

function diagnose(where: Instruction, code: DiagnosticCode, cause: string, details: Details): AccuracyDiagnostic {
  const { file } = where.store;
  return { code, message: `${file}: in ${where.function}, ${cause}`, file, symbol: where.function.name, ...details };
}

class AccuracyPass {
  readonly rewrites: AccuracyRewrite[] = [];
  readonly warnings: AccuracyDiagnostic[] = [];
  readonly errors: AccuracyDiagnostic[] = [];

  constructor(
    private readonly module: Module,
    private readonly rules: Rules,
  ) {}

  run(): void {
    for (const { instructions } of this.#markedFunctions) {
      for (const instruction of instructions) {
        if (instruction instanceof CallInstruction) this.#visitCall(instruction);
        else if (instruction.type.code === TypeCode.Float && instruction.opcode === 'fdiv')
          this.#visitDivision(instruction);
      }
    }
  }

  /** The core finds them, so that no other function is decoded. */
  get #markedFunctions(): IRFunction[] {
    const { store } = this.module;
    const { attribute } = this.rules;
    const allLists = Array.from({ length: store.editor.count(Space.AttributeList) }, (_, id) => id);
    const lists = allLists.filter((id) => store.attributes.at(id).get('function', attribute));
    const kinds = store.vocabulary(Words.MetadataKinds).flatMap((kind, id) => (kind === attribute ? id : []));
    const users = [store.globals.usersOf(Space.AttributeList, lists), store.globals.usersOf(Space.MetadataKind, kinds)];
    return [...new Set(users.flat())].sort((a, b) => a.id - b.id);
  }

  #visitCall(call: CallInstruction): void {
    const { callee } = call;
    const maxError = call.attributes.get('function', this.rules.attribute)?.value;
    if (typeof maxError !== 'string' || call.opcode !== 'call') return;
    const isDirect = callee instanceof IRFunction && callee.valueType === call.functionType;
    if (!isDirect || callee.name === this.rules.divideFloat) return;
    const name = this.#variantOf(call, callee.name, this.#levelOf(call, callee, maxError));
    if (name === undefined || name === callee.name) return;
    const isNew = !this.module.getGlobal(name);
    const target = this.#declare(call, name, callee.returnType, call.arguments, callee.callingConvention);
    if (!target) return;
    if (isNew) target.attributes = callee.attributes;
    call.retarget(target);
    this.rewrites.push({ symbol: call.function.name, from: callee.name, to: name, maxError });
  }

  #levelOf(call: Instruction, { name, returnType }: IRFunction, maxError: string): AccuracyLevel {
    const { highFrom, lowFrom, epFromFloat, epFromOther, sqrtMarker } = this.rules;
    const budget = parseMaxError(maxError);
    if (budget < highFrom) {
      if (sqrtMarker !== null && name.includes(sqrtMarker)) return 'cr';
      const cause = `a call to ${name} allows an error of "${maxError}"; only a square root can have less than ${highFrom} ULP`;
      this.errors.push(diagnose(call, 'accuracy-below-one', cause, { callee: name, maxError }));
    }
    if (budget < lowFrom) return 'high';
    return budget < (returnType.code === TypeCode.Float ? epFromFloat : epFromOther) ? 'low' : 'ep';
  }

  #variantOf(call: Instruction, callee: string, wanted: AccuracyLevel): string | undefined {
    const { builtins, cropMarker } = this.rules;
    const isCropped = !builtins.has(callee) && cropMarker !== null && callee.includes(cropMarker);
    const key = isCropped ? callee.slice(callee.indexOf(cropMarker)) : callee;
    const variants = builtins.get(key);
    for (let level: AccuracyLevel | undefined = wanted; variants && level; level = NEXT_LEVEL[level]) {
      const variant = variants[level];
      if (variant) return variant;
      const next = NEXT_LEVEL[level];
      const cause = `${key} has no ${level} variant; ${next ? `trying ${next}` : 'the call stays as it is'}`;
      this.warnings.push(diagnose(call, 'accuracy-fallback', cause, { key, level }));
    }
    return undefined;
  }

  #visitDivision(division: Instruction): void {
    const { attribute, fdivKeptFrom, divideFloat } = this.rules;
    const node = division.metadata.get(attribute);
    if (!node || divideFloat === null) return;
    const maxError = node.kind === 'tuple' ? node.operands[0]?.text : undefined;
    if (maxError === undefined) {
      const cause = `the !${attribute} of ${division} does not start with a string`;
      this.errors.push(diagnose(division, 'accuracy-bad-metadata', cause, { instruction: String(division) }));
      return;
    }
    if (parseMaxError(maxError) >= fdivKeptFrom) return;
    const target = this.#declare(division, divideFloat, division.type, division.operands, CallingConvention.spirFunc);
    if (!target) return;
    const call = new IRBuilder(division).createCall(target, division.operands);
    call.callingConvention = CallingConvention.spirFunc;
    // An attribute ends at a NUL, which metadata may hold. The budget is malformed then, and must stay so.
    call.attributes = call.attributes.withString('function', attribute, maxError.replaceAll('\0', '\\00'));
    const { name } = division;
    division.replaceAllUsesWith(call);
    // In unreachable code a division can be its own operand.
    call.replaceInput(division, call);
    division.erase();
    call.name = name;
    this.rewrites.push({ symbol: call.function.name, from: 'fdiv', to: divideFloat, maxError });
  }

  #declare(
    where: Instruction,
    name: string,
    result: Type,
    values: Value[],
    convention: number,
  ): IRFunction | undefined {
    const { module } = this;
    const type = module.types.function(
      result,
      values.map((value) => value.type),
    );
    const target = module.getGlobal(name) ?? module.addFunction(name, type);
    if (target instanceof IRFunction && target.valueType === type) {
      target.callingConvention = convention;
      return target;
    }
    const found = `${target instanceof IRFunction ? 'a function' : 'a global'} of type ${target.valueType}`;
    const details = { target: name, wantedType: String(type), foundType: String(target.valueType) };
    const cause = `${name} must be a function of type ${type}, but is ${found}`;
    this.errors.push(diagnose(where, 'accuracy-type-clash', cause, details));
    return undefined;
  }
}

/** Leaves it to the caller to write the module, unless it throws. */
export function rewriteCalls(module: Module, file: ByteSource, rules: Rules): Omit<AccuracyResult, 'bitcode'> {
  const pass = new AccuracyPass(module, rules);
  pass.run();
  const { rewrites, warnings, errors } = pass;
  const result = { rewrites, warnings: [...rules.warnings, ...warnings] };
  if (errors.length > 0) throw new AccuracyError(errors, withBitcode(module, file, result));
  return result;
}

function withBitcode(module: Module, file: ByteSource, result: Omit<AccuracyResult, 'bitcode'>): AccuracyResult {
  return { bitcode: result.rewrites.length > 0 ? module.write() : read(file), ...result };
}

export function applyAccuracy(file: ByteSource, rules: Rules): AccuracyResult {
  const module = moduleOf(file);
  return withBitcode(module, file, rewriteCalls(module, file, rules));
}
