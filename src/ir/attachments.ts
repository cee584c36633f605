import { Words } from '../abi/editing.js';
import type { Reference } from '../core/editing.js';
import type { Metadata } from './metadata.js';
import { checkName, misuse, refuseIf } from './misuse.js';
import type { Field, Store } from './store.js';
import { INSPECT } from './value.js';

type Judge = (kind: string, node: Metadata) => string | undefined;

/** The metadata attached to an instruction or global. A global may have several nodes of one kind. */
export class Attachments {
  readonly #store: Store;
  readonly #onChange: () => void;
  readonly #faultOf: Judge | undefined;
  /** Kinds stay ids, so that a body can be read and written without the module's list of their names. */
  #entries: (readonly [kind: Reference, node: Metadata])[] = [];

  /** @internal */
  constructor(store: Store, onChange: () => void, faultOf?: Judge) {
    this.#faultOf = faultOf;
    this.#store = store;
    this.#onChange = onChange;
  }

  /** The first node of a kind, such as `fpmath`. */
  get(kind: string): Metadata | undefined {
    return this.#entries.find(([known]) => this.#nameOf(known) === kind)?.[1];
  }

  /** Replaces whatever is attached under this kind. */
  set(kind: string, node: Metadata): void {
    if (checkName(kind) === '') throw misuse('a metadata kind needs a name');
    if (kind === 'dbg') throw misuse("!dbg cannot be attached; set an instruction's debugLocation instead");
    this.#store.nodes.checkNode(node);
    refuseIf(this.#faultOf?.(kind, node));
    this.delete(kind);
    this.#entries.push([this.#store.referToWord(Words.MetadataKinds, kind), node]);
  }

  delete(kind: string): void {
    this.#onChange();
    this.#entries = this.#entries.filter(([known]) => this.#nameOf(known) !== kind);
  }

  entries(): (readonly [kind: string, node: Metadata])[] {
    return this.#entries.map(([kind, node]) => [this.#nameOf(kind), node]);
  }

  /** @internal */
  [INSPECT](): object {
    return this.entries();
  }

  /** @internal Takes a record's kinds and nodes, by turns. */
  load(pairs: readonly Field[]): void {
    for (let at = 0; at < pairs.length; at += 2) {
      this.#entries.push([pairs[at] as Reference, pairs[at + 1] as Metadata]);
    }
  }

  /** @internal The reverse of `load`. */
  get pairs(): Field[] {
    return this.#entries.flat();
  }

  #nameOf({ id }: Reference): string {
    return this.#store.vocabulary(Words.MetadataKinds)[id];
  }
}
