import { MetadataCode } from '../abi/bitcode.js';
import { ValueNode } from '../abi/operands.generated.js';
import { decodeName } from '../base/names.js';
import type { Field, Store } from './store.js';
import { LocalValue, Value } from './value.js';

/** `debug` is any of the specialised nodes, such as `DISubprogram`. */
export type MetadataKind = 'string' | 'value' | 'tuple' | 'debug';

/** @internal */
export function textOf(fields: readonly unknown[]): string {
  return decodeName(Buffer.from(fields.map(Number)));
}

let made = 0;

/** A metadata string, node, or value in a node. To change an attachment, attach a new node. */
export class Metadata extends Value {
  /** @internal A bundler renames a class that mentions itself. */
  static override readonly name: string = 'Metadata';
  /** @internal */
  readonly code: MetadataCode;
  /** @internal Nodes are written in the order that they were read or made, which puts operands first. */
  readonly serial = made++;
  /** @internal Its id among the module's nodes, once the core has it there. */
  id: number | undefined;
  #fields: Field[] | (() => Field[]);

  /** @internal Fields are read on demand, since a graph of nodes can be deep and have cycles. */
  constructor(store: Store, code: MetadataCode, fields: Field[] | (() => Field[])) {
    super(store.types.metadata);
    this.code = code;
    this.#fields = fields;
  }

  get kind(): MetadataKind {
    if (this.code === MetadataCode.String) return 'string';
    if (this.code === MetadataCode.Value) return 'value';
    return this.code === MetadataCode.Tuple || this.code === MetadataCode.DistinctTuple ? 'tuple' : 'debug';
  }

  /** A string's text. */
  get text(): string | undefined {
    return this.kind === 'string' ? textOf(this.fields) : undefined;
  }

  /** The value that a `value` stands for. */
  get value(): Value | undefined {
    return this.kind === 'value' ? (this.fields[ValueNode.Value] as Value) : undefined;
  }

  /** A tuple's operands, with `null` where it has none; or the nodes that a debug node refers to. */
  get operands(): (Metadata | null)[] {
    const { lost } = this.store.nodes;
    if (this.kind === 'tuple')
      return this.fields.map((field) => (field instanceof Metadata && !lost.has(field) ? field : null));
    return this.kind === 'debug' ? this.fields.filter((field) => field instanceof Metadata) : [];
  }

  /** @internal */
  get fields(): Field[] {
    if (typeof this.#fields === 'function') this.#fields = this.#fields();
    return this.#fields;
  }

  /** @internal Whether only a function's own block can hold it. */
  get isLocal(): boolean {
    return this.code === MetadataCode.ArgumentList || this.value instanceof LocalValue;
  }

  override toString(): string {
    return `a metadata ${this.kind === 'debug' ? 'node' : this.kind}`;
  }
}
