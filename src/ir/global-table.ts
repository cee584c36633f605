import { GlobalKind, type Space } from '../abi/bitcode.js';
import { Listable, Trait } from '../abi/editing.js';
import { checkGlobals } from './check-global.js';
import { IRFunction } from './function.js';
import { GlobalValue, GlobalVariable } from './global.js';
import type { Store } from './store.js';

/** The globals that have been asked for, by value id. */
export class GlobalTable {
  /** Those whose record, attachments or body the core must be given again. */
  readonly changed = new Set<GlobalValue>();
  readonly #byId = new Map<number, GlobalValue>();

  constructor(private readonly store: Store) {}

  at(id: number): GlobalValue {
    const { store } = this;
    let global = this.#byId.get(id);
    if (global) return global;
    const traits = store.editor.numbers(Listable.Global, id);
    const kind = traits[Trait.Kind];
    const Class =
      kind === GlobalKind.Function ? IRFunction : kind === GlobalKind.Variable ? GlobalVariable : GlobalValue;
    global = new Class(store, id, traits);
    this.#byId.set(id, global);
    return global;
  }

  ofKind(kind: GlobalKind): GlobalValue[] {
    return Array.from(this.store.editor.globalsOfKind(kind), (id) => this.at(id)).filter(({ isErased }) => !isErased);
  }

  save(): void {
    checkGlobals(this.store);
    this.store.nodes.hasNewValues = false;
    for (const global of this.changed) {
      global.save();
      this.changed.delete(global);
    }
  }

  /** The functions whose bodies use any of these attribute lists or metadata kinds. No body is decoded for this. */
  usersOf(space: Space.AttributeList | Space.MetadataKind, ids: readonly number[]): IRFunction[] {
    if (ids.length === 0) return [];
    this.save();
    return Array.from(this.store.editor.usersOf(space, ids), (id) => this.at(id) as IRFunction);
  }
}
