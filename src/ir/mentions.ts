import { ConstantCode } from '../abi/bitcode.js';
import { BLOCK_ADDRESS_MENTION, Listable, Trait } from '../abi/editing.js';
import type { Body } from './body.js';
import { CallInstruction } from './call.js';
import { Constant } from './constant.js';
import { IRFunction } from './function.js';
import { GlobalValue, ownerOf } from './global.js';
import type { Instruction } from './instruction.js';
import { Metadata } from './metadata.js';
import { misuse } from './misuse.js';
import type { Field, Store } from './store.js';

/** These say something about a function itself, so no other constant can stand in its place. */
const NEED_A_GLOBAL: unknown[] = [ConstantCode.DsoLocalEquivalent, ConstantCode.NoCfi];

/** Who names each global. The lists only grow, so each entry is checked again when it is used. */
export class Mentions {
  /** By value id: a global or a node, or the number that `Listable.Mentions` has for one. */
  readonly #byId = new Map<number, Set<GlobalValue | Metadata | number>>();
  #hasReadCore = false;

  constructor(private readonly store: Store) {}

  /** To call when a global, its body or a node starts to use `field`. */
  note(field: Field | undefined, by: GlobalValue | Metadata): void {
    if (field instanceof Constant) for (const { id } of field.globals) this.#add(id, by);
  }

  isBlockAddressTaken(owner: GlobalValue): boolean {
    return this.#entries(owner).has(BLOCK_ADDRESS_MENTION);
  }

  usersOf(global: GlobalValue): (Instruction | GlobalValue)[] {
    return this.#namers(global).globals.flatMap((namer) => [
      ...(namer.heldConstants.some((held) => held.globals.has(global)) ? [namer] : []),
      ...(namer instanceof IRFunction ? namer.body.usersOf(global) : []),
    ]);
  }

  /** The calls that lead straight to a function, or through casts and aliases. */
  callsOf(callee: GlobalValue): CallInstruction[] {
    const names = new Set([callee]);
    const calls = [];
    for (const name of names) {
      for (const user of this.usersOf(name)) {
        if (user instanceof GlobalValue && user.isIndirect) names.add(user);
        else if (user instanceof CallInstruction && user.callee instanceof Constant && user.callee.globals.has(name))
          calls.push(user);
      }
    }
    return calls;
  }

  replace(old: GlobalValue, replacement: Constant): void {
    const users = this.usersOf(old).filter((user) => ownerOf(user) !== replacement);
    for (const user of users) checkReplacement(user, old, replacement);
    const done = new Map<Constant, Constant>([[old, replacement]]);
    const change = (constant: Constant): Constant => {
      const { type, code, fields } = constant;
      const isFixed = code === ConstantCode.BlockAddress || (NEED_A_GLOBAL.includes(code) && replacement.code);
      if (!done.has(constant) && code !== undefined && !isFixed && constant.globals.has(old)) {
        const changed = fields.map((field) => (field instanceof Constant ? change(field) : field));
        done.set(constant, this.store.constants.intern(type, code, changed));
      }
      return done.get(constant) ?? constant;
    };
    for (const user of users) user.changeConstants(change);
    const aliases = users.filter((user) => user instanceof GlobalValue).filter(({ isIndirect }) => isIndirect);
    for (const call of aliases.flatMap((alias) => this.callsOf(alias))) call.followCallee();
    for (const node of this.#nodesOf(old)) this.store.nodes.rewrap(node, change(node.value as Constant));
  }

  /** Metadata loses a global that is erased. */
  lose(global: GlobalValue): void {
    const { nodes, constants } = this.store;
    for (const node of this.#nodesOf(global)) {
      nodes.rewrap(node, constants.nothing((node.value as Constant).type));
      nodes.lost.add(node);
    }
  }

  /** The functions whose own nodes these are must then be encoded again. */
  #nodesOf(global: GlobalValue): Metadata[] {
    // Decoding a body notes its nodes.
    const bodies = this.#namers(global).globals.flatMap((namer) => (namer instanceof IRFunction ? namer.body : []));
    const nodes = this.#namers(global).nodes.filter(({ value }) => (value as Constant).globals.has(global));
    const isOwn = (body: Body) => [...body.wrappers.values()].flat().some((node) => nodes.includes(node));
    if (nodes.length > 0) for (const body of bodies.filter(isOwn)) body.touch();
    return nodes;
  }

  #namers(global: GlobalValue): { globals: GlobalValue[]; nodes: Metadata[] } {
    const { globals, nodes } = this.store;
    const entries = [...this.#entries(global)].filter((entry) => entry !== BLOCK_ADDRESS_MENTION);
    const objectOf = (id: number) => (id < 0 ? nodes.at(~id) : globals.at(id));
    const all = [...new Set(entries.map((entry) => (typeof entry === 'number' ? objectOf(entry) : entry)))];
    const live = all.filter((namer) => namer instanceof GlobalValue).filter(({ isErased }) => !isErased);
    return { globals: live.sort((a, b) => a.id - b.id), nodes: all.filter((namer) => namer instanceof Metadata) };
  }

  #entries({ id }: GlobalValue): ReadonlySet<GlobalValue | Metadata | number> {
    if (!this.#hasReadCore) {
      const pairs = this.store.editor.numbers(Listable.Mentions, 0);
      for (let at = 0; at < pairs.length; at += 2) this.#add(pairs[at], pairs[at + 1]);
      this.#hasReadCore = true;
    }
    return this.#byId.get(id) ?? new Set();
  }

  #add(id: number, by: GlobalValue | Metadata | number): void {
    this.#byId.set(id, (this.#byId.get(id) ?? new Set<typeof by>()).add(by));
  }
}

/** What the type of an opaque pointer no longer rules out. */
function checkReplacement(user: Instruction | GlobalValue, old: GlobalValue, replacement: Constant): void {
  const isCall = user instanceof CallInstruction && user.callee === old && user.functionType === old.valueType;
  if (isCall && replacement instanceof IRFunction && replacement.valueType !== old.valueType) {
    throw misuse(`${user.function} calls ${old} as ${old.valueType}, but ${replacement} is ${replacement.valueType}`);
  }
  const isThreadLocal = replacement instanceof GlobalValue && replacement.traits[Trait.IsThreadLocal] !== 0;
  if (user instanceof CallInstruction && user.callee.name.startsWith('llvm.threadlocal.address') && !isThreadLocal) {
    throw misuse(`${user.function} needs a thread-local variable in the place of ${old}, which ${replacement} is not`);
  }
  if (
    !(user instanceof GlobalValue) &&
    user.opcode === 'landingpad' &&
    ['undef', 'poison'].includes(replacement.kind)
  ) {
    throw misuse(`${user.function} catches ${old}, so ${replacement} cannot replace it`);
  }
  const isDefinition = replacement instanceof GlobalValue && !replacement.isDeclaration;
  if (user instanceof GlobalValue && user.isIndirect && !isDefinition) {
    throw misuse(`${user} must point to a definition, which ${replacement} is not`);
  }
}
