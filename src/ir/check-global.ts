// What LLVM's verifier asks of a global. One edit may break a rule that the next mends, so these wait until `write`.
import { ConstantCode, GlobalKind } from '../abi/bitcode.js';
import { Trait } from '../abi/editing.js';
import { Since } from '../abi/releases.js';
import { BifpackError } from '../base/diagnostics.js';
import { faultOfAttributes } from './check-attributes.js';
import { faultOnGlobal } from './check-metadata.js';
import type { Constant } from './constant.js';
import { IRFunction } from './function.js';
import { GlobalValue, GlobalVariable } from './global.js';
import { faultOfConvention } from './conventions.js';
import { CONSTRUCTOR_LISTS, faultOfMention, faultOfSignature, USED_LISTS } from './intrinsics.js';
import type { Store } from './store.js';

const INTERPOSABLE = ['weak', 'linkonce'];

/** The global behind casts and offsets. */
function baseOf(constant: Constant | undefined): GlobalValue | undefined {
  const base = constant?.kind === 'expression' ? [...constant.globals][0] : constant;
  return base instanceof GlobalValue ? base : undefined;
}

const hasCode = (global: GlobalValue) => !global.isDeclaration && global.linkage !== 'available_externally';

function faultOfLinkage(global: GlobalValue): string | undefined {
  const { linkage, isDeclaration, store } = global;
  const variable = global instanceof GlobalVariable ? global : undefined;
  const isAlias = global.traits[Trait.Kind] === GlobalKind.Alias;
  const fits = {
    external: true,
    extern_weak: isDeclaration,
    appending: !isDeclaration && variable?.valueType.kind === 'array',
    common: variable?.initializer?.code === ConstantCode.Null && !variable.isConstant,
    available_externally:
      !isDeclaration && (!global.isIndirect || (isAlias && store.release >= Since.AvailableExternallyAliases)),
  }[linkage as string];
  if (!(fits ?? !isDeclaration))
    return `this ${isDeclaration ? 'declaration' : 'definition'} cannot have ${linkage} linkage`;
  const isStrict =
    store.release < Since.PrivateComdatKeys || /windows|win32|mingw|uefi|coff/.test(global.module.triple);
  const isKey = global.traits[Trait.IsComdatKey] !== 0;
  return linkage === 'private' && isKey && isStrict ? 'a comdat is named after it, so it cannot be private' : undefined;
}

/** Of an alias or ifunc. */
function faultOfTarget(global: GlobalValue): string | undefined {
  const seen = new Set([global]);
  let target = baseOf(global.held(Trait.Target));
  for (; target?.traits[Trait.Kind] === GlobalKind.Alias; target = baseOf(target.held(Trait.Target))) {
    if (seen.size === seen.add(target).size) return 'it leads back to itself';
    if (INTERPOSABLE.includes(target.linkage) || !hasCode(target))
      return `it cannot point to the ${target.linkage} alias ${target}`;
  }
  if (global.linkage === 'available_externally') {
    const direct = global.held(Trait.Target);
    const isAlike = direct instanceof GlobalValue && direct.linkage === global.linkage && direct === target;
    return isAlike ? undefined : 'it is available_externally, so it must point to a definition that is too';
  }
  if (!target || !hasCode(target)) return `it must point to a definition, which ${target ?? 'its target'} is not`;
  const isResolver = target instanceof IRFunction && target.returnType.kind === 'pointer';
  if (global.traits[Trait.Kind] === GlobalKind.IFunc && !isResolver) return `${target} does not return a pointer`;
  return target === global ? 'it leads back to itself' : undefined;
}

/** Of `llvm.used`, the constructors and their like. */
function faultOfList(list: GlobalVariable): string | undefined {
  const { name, initializer, valueType } = list;
  if (![...USED_LISTS, ...CONSTRUCTOR_LISTS].includes(name)) return undefined;
  if (!initializer || list.linkage !== 'appending') return 'it must be defined, with appending linkage';
  if (CONSTRUCTOR_LISTS.includes(name)) {
    const [priority, ...pointers] = valueType.element?.fields ?? [];
    const isEntry = priority?.width === 32 && [1, 2].includes(pointers.length);
    return isEntry && pointers.every(({ kind }) => kind === 'pointer') ? undefined : 'it must hold { i32, ptr, ptr }';
  }
  const members = Array.from({ length: valueType.length }, (_, at) => baseOf(initializer.element(at)));
  const isSound = members.length > 0 && members.every((member) => member?.name);
  return isSound ? undefined : 'it must list globals that have names';
}

function faultOfFunction(subject: IRFunction): string | undefined {
  const { attributes, valueType, returnType, store } = subject;
  const before = store.attributes.atOrEmpty(subject.savedAttributes);
  if (subject.isIntrinsic) {
    const fault = faultOfSignature(subject.name, valueType);
    if (fault) return fault;
  }
  const { parameters } = valueType;
  const isFresh = subject.isDeclaration;
  const fault =
    attributes === before
      ? undefined
      : faultOfAttributes({ attributes, before, result: returnType, parameters, isFresh });
  if (
    attributes.get('function', 'naked') &&
    !before.get('function', 'naked') &&
    subject.arguments.some(({ users }) => users.length > 0)
  )
    return 'a naked function cannot use its arguments';
  if (attributes.get('function', 'builtin')?.isString === false) return 'the attribute builtin goes only on a call';
  if (!subject.isIntrinsic && attributes.entries.some(({ attribute }) => attribute.name === 'immarg')) {
    return 'the attribute immarg goes only on an intrinsic';
  }
  return fault ?? faultOfConvention(subject.callingConvention, valueType, attributes);
}

function faultOfAttachments(global: GlobalValue): string | undefined {
  const entries = global.metadata.entries();
  if (global.isIndirect && entries.length > 0) return 'an alias or ifunc has no metadata';
  return entries.map(([kind, node]) => faultOnGlobal(kind, node, global)).find(Boolean);
}

/** Of a global whose own record has changed. */
function faultOfGlobal(global: GlobalValue): string | undefined {
  return (
    faultOfLinkage(global) ??
    global.heldConstants.map(faultOfMention).find(Boolean) ??
    (global instanceof IRFunction ? faultOfFunction(global) : undefined) ??
    (global instanceof GlobalVariable ? faultOfList(global) : undefined)
  );
}

/** A body that names a changed global has been read. */
const isRead = (global: GlobalValue) => !(global instanceof IRFunction) || global.isDeclaration || global.isBodyRead;

/** Refuses the edits since the last save if they leave a global that LLVM would refuse. */
export function checkGlobals(store: Store): void {
  const { globals } = store;
  const check = (subjects: readonly GlobalValue[], faultOf: (global: GlobalValue) => string | undefined) => {
    for (const subject of subjects) {
      const fault = subject.isErased ? undefined : faultOf(subject);
      if (fault)
        throw new BifpackError('invalid-ir', `${subject}: ${fault}`, { file: store.file, symbol: subject.name });
    }
  };
  const edited = [...globals.changed].filter(({ isEdited }) => isEdited);
  check(edited, faultOfGlobal);
  check(edited, faultOfAttachments);
  if (edited.length === 0 && !store.nodes.hasNewValues) return;
  // These depend on globals other than themselves.
  check(
    [GlobalKind.Alias, GlobalKind.IFunc].flatMap((kind) => globals.ofKind(kind)),
    faultOfTarget,
  );
  check(
    USED_LISTS.flatMap((name) => store.module.getVariable(name) ?? []),
    faultOfGlobal,
  );
  if (!store.nodes.hasNewValues) return;
  check(
    [GlobalKind.Variable, GlobalKind.Function].flatMap((kind) => globals.ofKind(kind)).filter(isRead),
    faultOfAttachments,
  );
}
