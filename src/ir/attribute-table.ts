import { AttributeForm, Code, Space } from '../abi/bitcode.js';
import { Listable } from '../abi/editing.js';
import { AttributeGroupRecord } from '../abi/operands.generated.js';
import { NONE } from '../abi/symbols.js';
import { type Plain, Reference } from '../core/editing.js';
import { ATTRIBUTE_KINDS } from './attribute-kinds.js';
import { type Attribute, type AttributeEntry, type AttributePlace, Attributes } from './attributes.js';
import { textOf } from './metadata.js';
import type { Field, Store } from './store.js';
import type { Type } from './type.js';

const FUNCTION_SLOT = 0xffffffff;

function placeOf(slot: number): AttributePlace {
  return slot === FUNCTION_SLOT ? 'function' : slot === 0 ? 'return' : slot - 1;
}

function slotOf(place: AttributePlace): number {
  return place === 'function' ? FUNCTION_SLOT : place === 'return' ? 0 : place + 1;
}

function endOfRange(fields: readonly Field[], at: number, width: Field): number {
  if (Number(width) <= 64) return at + 2;
  const words = BigInt(fields[at] as Plain);
  return at + 1 + Number((words >> 32n) + BigInt.asUintN(32, words));
}

/** The attribute that starts at `at` in a group's record, which the core has checked, and where it ends. */
function parseAttribute(fields: readonly Field[], at: number): [Attribute, number] {
  const form = fields[at];
  if (form === AttributeForm.Key || form === AttributeForm.KeyAndValue) {
    const keyEnd = fields.indexOf(0, at + 1);
    const end = form === AttributeForm.Key ? keyEnd : fields.indexOf(0, keyEnd + 1);
    const [name, value] = [fields.slice(at + 1, keyEnd), fields.slice(keyEnd + 1, end)].map(textOf);
    return [{ name, isString: true, value }, end + 1];
  }
  const kind = Number(fields[at + 1]);
  const attribute = { name: ATTRIBUTE_KINDS[kind - 1]?.name ?? `#${kind}`, isString: false };
  if (form === AttributeForm.Integer) return [{ ...attribute, value: BigInt(fields[at + 2] as Plain) }, at + 3];
  if (form === AttributeForm.Type) return [{ ...attribute, value: fields[at + 2] as Type }, at + 3];
  if (form === AttributeForm.Range) return [attribute, endOfRange(fields, at + 3, fields[at + 2])];
  if (form !== AttributeForm.Ranges) return [attribute, at + 2];
  let end = at + 4;
  for (let left = Number(fields[at + 2]); left > 0; left--) end = endOfRange(fields, end, fields[at + 3]);
  return [attribute, end];
}

/** Attribute lists by their ids. In bitcode a list is a group of attributes for each place. */
export class AttributeTable {
  readonly empty: Attributes;
  readonly #lists: Attributes[] = [];
  readonly #groups: AttributeEntry[][] = [];

  constructor(private readonly store: Store) {
    this.empty = new Attributes(store, []);
  }

  at(id: number): Attributes {
    if (this.#lists[id]) return this.#lists[id];
    const list = new Attributes(this.store, () => {
      const groups = this.store.editor.list(Listable.AttributeList, id)[0].operands as Reference[];
      return groups.flatMap((group) => (this.#groups[group.id] ??= this.#readGroup(group.id)));
    });
    list.id = id;
    return (this.#lists[id] = list);
  }

  atOrEmpty(id: number): Attributes {
    return id === NONE ? this.empty : this.at(id);
  }

  idOf(list: Attributes): number {
    if (list.id !== undefined) return list.id;
    const { store } = this;
    const groups = [...new Set(list.entries.map(({ place }) => place))].map((place) => {
      const fields = list.entries.flatMap((entry) => (entry.place === place ? entry.fields : []));
      const group = { code: Code.AttributeGroup, fields: [0, slotOf(place), ...fields] };
      return new Reference(Space.AttributeGroup, store.put(Listable.AttributeGroup, [group]));
    });
    return (list.id = store.put(Listable.AttributeList, [{ code: Code.AttributeList, fields: groups }]));
  }

  #readGroup(id: number): AttributeEntry[] {
    const [group] = this.store.editor.list(Listable.AttributeGroup, id);
    const fields = group.operands.map((operand) => this.store.resolve(operand));
    const entries: AttributeEntry[] = [];
    for (let at: number = AttributeGroupRecord.Attributes; at < fields.length;) {
      const [attribute, end] = parseAttribute(fields, at);
      entries.push({
        place: placeOf(Number(fields[AttributeGroupRecord.Place])),
        attribute,
        fields: fields.slice(at, end),
      });
      at = end;
    }
    return entries;
  }
}
