// What a link notes in its result, so that a later link against the same library goes on from there. An entry is
// either `!{!"ID"}`, for a library that has given what it gives unasked, or `!{!"ID SYMBOL", ptr @variable}`.
import { GlobalKind } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { secondOf } from '../base/list';
import { Interner } from '../base/interner';
import { Span } from '../base/span';
import { Text } from '../base/text';
import { Slot } from '../bitcode/copy/slot';
import { Global, isLocal, UnnamedAddress } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { entriesOf, operandsOf, textOf, valueOf } from '../bitcode/read-nodes';
import { References } from '../bitcode/references';
import { Library } from './library';

export const LINK_NOTE_LIST = 'bifpack.linked';

export function keyOfVariable(library: Library, symbol: i32): Text {
  return new Text().add(library.identity.bytes).addAscii(' ').addNumber(library.catalog.keyOf(symbol));
}

/** Whether no name leads to the variable any more, and a program could tell it from a second copy. */
export function needsNote(slot: Slot): bool {
  if (slot.global.kind != GlobalKind.Variable || !isLocal(slot.linkage)) return false;
  return !slot.isConstant || slot.unnamedAddress == UnnamedAddress.None;
}

/** The notes that a kernel has from earlier links. */
export class Notes {
  private keys: Interner = new Interner();
  private variables: Array<Global | null> = [];

  read(module: Module): void {
    const entries = entriesOf(module, LINK_NOTE_LIST);
    for (let at = 0; at < entries.length; at++) {
      const parts = operandsOf(module, entries[at]);
      if (parts.length == 0) continue;
      const id = this.keys.add(textOf(module, parts[0]));
      if (id == this.variables.length) this.variables.push(null);
      if (parts.length > 1 && this.variables[id] == null) this.variables[id] = variableBehind(module, parts[1]);
    }
  }

  get isEmpty(): bool {
    return this.variables.length == 0;
  }

  has(key: Span): bool {
    return this.keys.find(key) != NONE;
  }

  /** Null if there is no such note, or an optimizer has deleted its variable. */
  variableOf(key: Span): Global | null {
    return this.has(key) ? this.variables[this.keys.find(key)] : null;
  }
}

function variableBehind(module: Module, node: i32): Global | null {
  const value = valueOf(module, node);
  if (value == NONE) return null;
  const found = new References(module).ofValue(value);
  if (found.length == 0) return null;
  const global = module.global(secondOf(found[0]));
  return global.kind == GlobalKind.Variable && global.isDefinition ? global : null;
}
