import { Block, ConstantCode, TypeCode } from '../abi/bitcode.js';
import { BifpackError } from '../base/diagnostics.js';
import type { ListedRecord, Plain } from '../core/editing.js';
import type { LinkedVariable, PreparedLink } from '../core/linker.js';
import type { Constant } from '../ir/constant.js';
import { bitsOfFloat } from '../ir/floats.js';
import type { GlobalVariable } from '../ir/global.js';
import { Module } from '../ir/module.js';
import { type FlagValue, missingValues } from './flag-values.js';
import {
  DOUBLE_KIND,
  flagOfGlobal,
  type FlagKind,
  globalsOfFlag,
  integerKind,
  KNOWN_FLAGS,
  listedKind,
} from './known-flags.js';

export interface ResolvedFlag {
  /** The global's name. */
  readonly name: string;
  /** As LLVM prints it. */
  readonly type: string;
  /** What the global now holds. An integer is read as unsigned. */
  readonly value: number;
}

/** A local variable only looks like a flag. */
function isShared({ linkage }: GlobalVariable): boolean {
  return linkage !== 'internal' && linkage !== 'private';
}

/** @internal */
export function numberOf(constant: Constant | undefined): number | undefined {
  return constant?.unsigned === undefined ? constant?.float : Number(constant.unsigned);
}

/** @internal The flags among `variables` that no table lists, and the constant called `asked`. Each takes what fits its type. */
export function otherFlagsAmong(variables: readonly GlobalVariable[], asked: string): Map<string, FlagKind> {
  const isAsked = ({ name, isConstant, valueType: { kind } }: GlobalVariable) =>
    name === asked && isConstant && (kind === 'integer' || kind === 'float');
  const others = variables.filter(
    (each) =>
      !KNOWN_FLAGS.has(each.name) && (flagOfGlobal(each.name) === each.name || (isAsked(each) && isShared(each))),
  );
  return new Map(
    others.map(({ name, valueType: { code, kind, width } }) => [
      name,
      code === TypeCode.Double ? DOUBLE_KIND : kind === 'float' ? listedKind('Float') : integerKind(width || 32),
    ]),
  );
}

/** The constant is made for the variable's own type, whatever type the flag has in C. */
function constantFor(variable: GlobalVariable, flag: string, { value, isFloat }: FlagValue, file: string): Constant {
  if (value === undefined) throw missingValues([flag]);
  const { name, valueType: type, module } = variable;
  const { constants } = module;
  if (isFloat && type.kind === 'float') return constants.float(type, Number(value));
  if (!isFloat && type.kind === 'integer') {
    const whole = typeof value === 'bigint' ? value : BigInt(value >>> 0);
    return constants.integer(type, BigInt.asUintN(type.width, whole));
  }
  const known = KNOWN_FLAGS.get(flag);
  if (known?.wasInteger && name !== known.globals[0] && type.kind === 'integer' && type.width === 32) {
    return constants.integer(type, bitsOfFloat(TypeCode.Float, Number(value)));
  }
  const message = `${file}: @${name} has type ${type}, but its value is ${isFloat ? 'a float' : 'an integer'}`;
  throw new BifpackError('flag-type-mismatch', message, { file, symbol: name });
}

/** @internal Gives each flag that the module has its value, and changes nothing else. */
export function setFlags(module: Module, values: ReadonlyMap<string, FlagValue>): ResolvedFlag[] {
  return [...values].flatMap(([flag, value]) =>
    globalsOfFlag(flag).flatMap((name) => {
      const variable = module.getVariable(name);
      if (!variable || !isShared(variable)) return [];
      if (variable.isDeclaration || !value.isFallback)
        variable.initializer = constantFor(variable, flag, value, module.store.file);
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
      if (value.isFallback && !linked.isUndefined && !variable.isDeclaration) continue;
      const { code = ConstantCode.Null, fields } = constantFor(variable, flag, value, file);
      constants.set(linked, { block: Block.Constants, code, operands: fields as Plain[] });
    }
  }
  link.initialize(constants, internalizes);
  return Array.from(constants.keys(), ({ name }) => name);
}
