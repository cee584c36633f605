import { MetadataCode, Space } from '../abi/bitcode.js';
import { Listable } from '../abi/editing.js';
import { ValueNode } from '../abi/operands.generated.js';
import { encodeName } from '../base/names.js';
import { Constant } from './constant.js';
import { Metadata } from './metadata.js';
import { misuse } from './misuse.js';
import type { Store } from './store.js';

/** Makes the metadata of one module. */
export class Nodes {
  /** @internal The nodes that stood for globals that have been erased. */
  readonly lost = new Set<Metadata>();
  /** @internal Whether a node has come to stand for another constant since the globals were saved. */
  hasNewValues = false;
  readonly #store: Store;
  readonly #byId = new Map<number, Metadata>();

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
  }

  string(text: string): Metadata {
    if (typeof text !== 'string') throw misuse(`${text} is not a string`);
    return new Metadata(this.#store, MetadataCode.String, [...encodeName(text)]);
  }

  /** A node such as `!{!"text", i32 1, null}`. Strings and constants are made into metadata. */
  tuple(operands: readonly (Metadata | Constant | string | null)[]): Metadata {
    const store = this.#store;
    const fields = operands.map((operand) => {
      if (operand === null) return 0;
      if (typeof operand === 'string') return this.string(operand);
      if (operand instanceof Constant) {
        const wrapper = new Metadata(store, MetadataCode.Value, [
          store.own('an operand', operand, Constant).type,
          operand,
        ]);
        store.mentions.note(operand, wrapper);
        return wrapper;
      }
      if (store.own('an operand', operand, Metadata).isLocal) throw misuse("a tuple cannot hold a function's values");
      return operand;
    });
    return new Metadata(store, MetadataCode.Tuple, fields);
  }

  /** @internal Makes a node that stands for a constant stand for another. */
  rewrap(wrapper: Metadata, value: Constant): void {
    wrapper.fields[ValueNode.Value] = value;
    this.hasNewValues = true;
    this.#store.mentions.note(value, wrapper);
    if (wrapper.id !== undefined) this.#store.put(Listable.Node, [wrapper], wrapper.id);
  }

  /** @internal Refuses what cannot be attached or listed. */
  checkNode(node: Metadata): Metadata {
    const { kind, isLocal } = this.#store.own('the node', node, Metadata);
    if (kind === 'string' || kind === 'value' || isLocal) throw misuse(`${node} must be inside a tuple here`);
    return node;
  }

  /** @internal */
  at(id: number): Metadata {
    const store = this.#store;
    let node = this.#byId.get(id);
    if (node) return node;
    const [{ code, operands }] = store.editor.list(Listable.Node, id);
    node = new Metadata(store, code, () => operands.map((operand) => store.resolve(operand)));
    node.id = id;
    this.#byId.set(id, node);
    return node;
  }

  /** @internal The core gets the node, and all that it reaches, as the module's own even if a body held them before. */
  idOf(root: Metadata): number {
    if (root.id !== undefined) return root.id;
    const store = this.#store;
    const reached = new Set([root]);
    for (const { fields } of reached) {
      for (const field of fields) if (field instanceof Metadata && field.id === undefined) reached.add(field);
    }
    const nodes = [...reached].sort((a, b) => a.serial - b.serial);
    const first = store.editor.count(Space.Metadata);
    for (const [at, node] of nodes.entries()) this.#byId.set((node.id = first + at), node);
    store.put(Listable.Node, nodes);
    return first + nodes.indexOf(root);
  }
}
