// The entries of `!llvm.module.flags`: each is a tuple of a behaviour, a key and a value.
import { Since } from '../abi/releases.js';
import { faultOfFlag } from './check-metadata.js';
import { Constant } from './constant.js';
import type { Metadata } from './metadata.js';
import { checkName, lookUp, misuse, refuseIf, wordFor } from './misuse.js';
import type { Module } from './module.js';
import type { Store } from './store.js';

/** @internal */
export const FLAGS_LIST = 'llvm.module.flags';

const BEHAVIORS = {
  error: 1,
  warning: 2,
  require: 3,
  override: 4,
  append: 5,
  appendUnique: 6,
  max: 7,
  min: 8,
} as const;

/** What a link does when two modules have the flag. */
export type FlagBehavior = keyof typeof BEHAVIORS;

/** An entry of `!llvm.module.flags`, such as `PIC Level`. */
export interface ModuleFlag {
  readonly key: string;
  readonly behavior: FlagBehavior;
  /** A number for an integer that one holds exactly, text for a string, and otherwise the node. */
  readonly value: number | string | Metadata;
}

const FIRST_RELEASES: Partial<Record<FlagBehavior, number>> = {
  max: Since.MaxFlagBehavior,
  min: Since.MinFlagBehavior,
};

function integerIn(node: Metadata | null): number | undefined {
  const integer = node?.value instanceof Constant ? Number(node.value.unsigned) : NaN;
  return Number.isSafeInteger(integer) ? integer : undefined;
}

function plainValueOf<Node extends Metadata | null>(node: Node): number | string | Node {
  return integerIn(node) ?? node?.text ?? node;
}

/** @internal Undefined for what LLVM would not take for a flag. */
export function flagOfNode({ operands: [rule, name, node] }: Metadata): ModuleFlag | undefined {
  const [behavior, key] = [wordFor(BEHAVIORS, integerIn(rule) ?? 0), name?.text];
  return behavior && key !== undefined && node ? { key, behavior, value: plainValueOf(node) } : undefined;
}

/** @internal */
export function nodeOfFlag(
  store: Store,
  key: string,
  given: ModuleFlag['value'] | Constant,
  behavior: FlagBehavior,
): Metadata {
  const i32 = (number: number) => store.constants.integer(store.types.integer(32), number);
  const rule = i32(lookUp("a module flag's behavior", BEHAVIORS, behavior));
  store.needRelease(`the behavior ${behavior}`, FIRST_RELEASES[behavior] ?? 0);
  const node = store.nodes.tuple([rule, checkName(key), typeof given === 'number' ? i32(given) : given]);
  const value = node.operands[2];
  const refuse = (wanted: string) => misuse(`a module flag with the behavior ${behavior} needs ${wanted}`);
  if (!value) throw refuse('a value');
  if ((behavior === 'max' || behavior === 'min') && value.value?.type.kind !== 'integer') throw refuse('an integer');
  if (behavior === 'min' && Number((value.value as Constant).signed) < 0) throw refuse('a number that is not negative');
  if (behavior.startsWith('append') && value.kind !== 'tuple') throw refuse('a tuple');
  if (behavior === 'require' && (value.operands.length !== 2 || value.operands[0]?.text === undefined)) {
    throw refuse("a tuple of another flag's key and value");
  }
  refuseIf(faultOfFlag(key, value, undefined));
  return node;
}

/** The version of debug information that every release since 3.7 writes and reads. */
const DEBUG_VERSION = 3;

/** @internal What only all the flags together can get wrong. */
export function faultOfFlags(module: Module): string | undefined {
  const { moduleFlags } = module;
  const valueOf = (wanted?: string) =>
    moduleFlags.find(({ key, behavior }) => key === wanted && behavior !== 'require')?.value;
  for (const { behavior, value } of moduleFlags) {
    const [key, required] = behavior === 'require' ? (value as Metadata).operands : [];
    if (key && valueOf(key.text) !== plainValueOf(required))
      return `a module flag requires another value of "${key.text}"`;
  }
  if (module.namedMetadata.get('llvm.dbg.cu')?.length && valueOf('Debug Info Version') !== DEBUG_VERSION)
    return `LLVM drops all debug information unless the flag "Debug Info Version" is ${DEBUG_VERSION}`;
  return undefined;
}
