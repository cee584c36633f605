import { Block, ConstantCode, TypeCode } from '../abi/bitcode.js';
import { BifpackError } from '../base/diagnostics.js';
import type { ListedRecord, Plain } from '../core/editing.js';
import type { LinkedVariable, PreparedLink } from '../core/linker.js';
import type { Constant } from '../ir/constant.js';
import { bitsOfFloat } from '../ir/floats.js';
import type { GlobalVariable } from '../ir/global.js';
import { Module } from '../ir/module.js';
import type { FlagValue } from './flag-values.js';
import { flagOfGlobal, type FlagKind, globalsOfFlag, KINDS, KNOWN_FLAGS, wholeKind } from './known-flags.js';

export interface ResolvedFlag {
  /** The global's name. */
  readonly name: string;
  /** As LLVM prints it. */
  readonly type: string;
  /** What the global now holds. An integer is read as unsigned. */
  readonly value: number;
}

/** IGC's older libraries declare this float as an `i32`, and load it through a cast. */
const FLOAT_IN_INTEGER = '__ProfilingTimerResolution';

/** @internal The variable, unless it is local: then it only looks like a flag. */
export function flagVariable(module: Module, name: string): GlobalVariable | undefined {
  const variable = module.getVariable(name);
  return variable?.linkage === 'internal' || variable?.linkage === 'private' ? undefined : variable;
}

/** @internal */
export function numberOf(constant: Constant | undefined): number | undefined {
  return constant?.unsigned === undefined ? constant?.float : Number(constant.unsigned);
}

/** @internal The flags among `variables` that are not known by name. Each takes what fits its type. */
export function otherFlagsAmong(variables: readonly GlobalVariable[]): Map<string, FlagKind> {
  const others = variables.filter(({ name }) => !KNOWN_FLAGS.has(name) && flagOfGlobal(name) === name);
  return new Map(
    others.map(({ name, valueType: { kind, width } }) => {
      const half = 2 ** (Math.min(width || 32, 32) - 1);
      const whole = wholeKind(width > 32 ? 0 : -half, 2 * half - 1);
      const parse = (value: unknown) => KINDS.bool.parse(value) ?? whole.parse(value);
      return [name, kind === 'float' ? KINDS.float : { ...whole, parse }];
    }),
  );
}

/** The constant is made for the variable's own type, whatever type the flag has in C. */
function constantFor(variable: GlobalVariable, { value, isFloat }: FlagValue, file: string): Constant {
  const { name, valueType: type, module } = variable;
  const { constants } = module;
  if (isFloat && type.kind === 'float') return constants.float(type, value);
  if (!isFloat && type.kind === 'integer')
    return constants.integer(type, BigInt.asUintN(type.width, BigInt(value >>> 0)));
  if (name === FLOAT_IN_INTEGER && type.kind === 'integer' && type.width === 32) {
    return constants.integer(type, bitsOfFloat(TypeCode.Float, value));
  }
  const message = `${file}: @${name} has type ${type}, but its value is ${isFloat ? 'a float' : 'an integer'}`;
  throw new BifpackError('flag-type-mismatch', message, { file, symbol: name });
}

/** @internal Gives each flag that the module has its value, and changes nothing else. */
export function setFlags(module: Module, values: ReadonlyMap<string, FlagValue>): ResolvedFlag[] {
  return [...values].flatMap(([flag, value]) =>
    globalsOfFlag(flag).flatMap((name) => {
      const variable = flagVariable(module, name);
      if (!variable) return [];
      variable.initializer = constantFor(variable, value, module.store.file);
      // No definition can have this linkage.
      if (variable.linkage === 'extern_weak') variable.linkage = 'external';
      return { name, type: String(variable.valueType), value: Number(numberOf(variable.initializer)) };
    }),
  );
}

/** @internal The same in a link that is about to be written. Returns the names of the globals. */
export function setLinkedFlags(
  link: PreparedLink,
  values: ReadonlyMap<string, FlagValue>,
  file: string,
  internalizes: boolean,
): string[] {
  const variables = new Map(link.variables().map((variable) => [variable.name, variable]));
  const constants = new Map<LinkedVariable, ListedRecord>();
  for (const [flag, value] of values) {
    for (const linked of globalsOfFlag(flag).flatMap((name) => variables.get(name) ?? [])) {
      const variable = new Module(linked.open()).store.globals.at(linked.value) as GlobalVariable;
      const { code = ConstantCode.Null, fields } = constantFor(variable, value, file);
      constants.set(linked, { block: Block.Constants, code, operands: fields as Plain[] });
    }
  }
  link.initialize(constants, internalizes);
  return Array.from(constants.keys(), ({ name }) => name);
}
