import { AttributeForm } from '../abi/bitcode.js';
import { Since } from '../abi/releases.js';
import { plainOf } from '../core/editing.js';
import { encodeName } from '../base/names.js';
import { ATTRIBUTE_KINDS } from './attribute-kinds.js';
import { checkName, checkWhole, misuse } from './misuse.js';
import type { Field, Store } from './store.js';
import type { Type } from './type.js';
import { INSPECT } from './value.js';

/** What an attribute is on: the function, its result, or the parameter of that index. */
export type AttributePlace = 'function' | 'return' | number;

export interface Attribute {
  readonly name: string;
  /** Whether it is written in quotes, as `"name"="value"`, rather than being one of LLVM's own. */
  readonly isString: boolean;
  /** A string's text, or the number or type in parentheses. Ranges are kept, but not shown here. */
  readonly value?: string | bigint | Type;
}

/** @internal An attribute, and its part of a group's record. */
export interface AttributeEntry {
  readonly place: AttributePlace;
  readonly attribute: Attribute;
  readonly fields: readonly Field[];
}

/** The attributes of a function or call. A list never changes: each edit returns a new one, to assign. */
export class Attributes {
  /** @internal */
  readonly store: Store;
  /** @internal Its id, once the core has it. */
  id: number | undefined;
  #entries: readonly AttributeEntry[] | (() => AttributeEntry[]);

  /** @internal Entries are read on demand, since most lists only pass through an edit. */
  constructor(store: Store, entries: readonly AttributeEntry[] | (() => AttributeEntry[])) {
    this.store = store;
    this.#entries = entries;
  }

  /** @internal */
  get entries(): readonly AttributeEntry[] {
    if (typeof this.#entries === 'function') this.#entries = this.#entries();
    return this.#entries;
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  at(place: AttributePlace): Attribute[] {
    return this.entries.filter((entry) => entry.place === place).map(({ attribute }) => attribute);
  }

  /** The attribute of this name, whether LLVM's own or a string. */
  get(place: AttributePlace, name: string): Attribute | undefined {
    return this.at(place).find((attribute) => attribute.name === name);
  }

  /** Adds one of LLVM's own attributes, such as `nounwind`, or `align` with its number. */
  with(place: AttributePlace, name: string, value?: number | bigint): Attributes {
    const index = ATTRIBUTE_KINDS.findIndex((kind) => kind.name === name);
    if (index < 0) throw misuse(`LLVM has no attribute ${name}; withString adds one in quotes`);
    const { release, takes: usually } = ATTRIBUTE_KINDS[index];
    const isSized = name === 'dead_on_return' && this.store.release >= Since.SizedDeadOnReturn && value !== undefined;
    const takes = isSized ? 'number' : usually;
    this.store.needRelease(`the attribute ${name}`, release);
    if (takes === 'other') throw misuse(`the attribute ${name} takes a type or a range, and cannot be added`);
    if ((takes === 'number') !== (value !== undefined)) {
      throw misuse(`the attribute ${name} takes ${takes === 'number' ? 'a number' : 'no value'}`);
    }
    if (value === undefined) return this.#with(place, { name, isString: false }, [AttributeForm.Enum, index + 1]);
    const number = typeof value === 'bigint' ? value : BigInt(checkWhole(name, value, 0, Number.MAX_SAFE_INTEGER));
    if (number !== BigInt.asUintN(64, number)) throw misuse(`${value} does not fit the attribute ${name}`);
    if (name.startsWith('align') && (number === 0n || number & (number - 1n))) {
      throw misuse(`${name} is ${value}; it must be a power of two`);
    }
    const fields = [AttributeForm.Integer, index + 1, plainOf(number)];
    return this.#with(place, { name, isString: false, value: number }, fields);
  }

  /** Adds `"name"="value"`. */
  withString(place: AttributePlace, name: string, value = ''): Attributes {
    const texts = (value === '' ? [name] : [name, value]).flatMap((text) => [...encodeName(checkName(text)), 0]);
    const form = value === '' ? AttributeForm.Key : AttributeForm.KeyAndValue;
    return this.#with(place, { name, isString: true, value }, [form, ...texts]);
  }

  without(place: AttributePlace, name: string): Attributes {
    const kept = this.entries.filter((entry) => entry.place !== place || entry.attribute.name !== name);
    return new Attributes(this.store, kept);
  }

  /** @internal What `console.log` shows: the attributes of each place. */
  [INSPECT](): object {
    const spell = ({ name, isString, value }: Attribute) =>
      isString ? `"${name}"${value ? `="${value}"` : ''}` : value === undefined ? name : `${name}(${value})`;
    return Object.fromEntries(this.entries.map(({ place }) => [place, this.at(place).map(spell)]));
  }

  /** @internal */
  checkFits(parameterCount: number): this {
    const beyond = this.entries.find(({ place }) => typeof place === 'number' && place >= parameterCount);
    if (beyond) throw misuse(`there is no parameter ${beyond.place} for the attribute ${beyond.attribute.name}`);
    return this;
  }

  #with(place: AttributePlace, attribute: Attribute, fields: readonly Field[]): Attributes {
    if (place !== 'function' && place !== 'return') checkWhole('the parameter', place, 0, 2 ** 31);
    return new Attributes(this.store, [...this.without(place, attribute.name).entries, { place, attribute, fields }]);
  }
}
