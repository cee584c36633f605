// A distinct node has an identity, which its copies in several sections would lose. So a section lists, for each of its
// inputs, a string of numbers and the nodes that they name. docs/formats.md has the form.
import { MetadataCode } from '../../src/abi/bitcode';
import { Fault } from '../../src/abi/faults';
import { fail, NONE } from '../base/fault';
import { Ints, ints, pair } from '../base/list';
import { byteAt, lengthOf, Span } from '../base/span';
import { Text } from '../base/text';
import { DebugUnits, Need } from './debug-units';
import { Module } from './module';
import { entriesOf, operandsOf, textOf } from './read-nodes';

export const SHARED_LIST = 'bifpack.shared';
const SPACE = 32;
const PLUS = 43;
const COLON = 58;

/** @param home for a unit, the section that lists the entries that no definition uses */
export function addToken(text: Text, id: i32, home: i32, isUnused: bool): void {
  text.addAscii(' ').addNumber(id);
  if (home != NONE) text.addAscii(':').addNumber(home);
  if (isUnused) text.addAscii('+');
}

class Tokens {
  private at: i32 = 0;

  constructor(private text: Span) {}

  take(character: i32): bool {
    if (this.at == lengthOf(this.text) || byteAt(this.text, this.at) != character) return false;
    this.at++;
    return true;
  }

  number(): i32 {
    const start = this.at;
    let value = 0;
    for (; this.at < lengthOf(this.text) && u32(byteAt(this.text, this.at) - 48) <= 9; this.at++) {
      value = value * 10 + byteAt(this.text, this.at) - 48;
    }
    if (this.at == start || this.at - start > 9) fail(Fault.MalformedRecord, MetadataCode.NamedList);
    return value;
  }
}

/** What a section's list says. */
export class SharedNodes {
  /** By node: a pair of its input and its number there. */
  readonly identities: Map<i32, u64> = new Map<i32, u64>();
  /** By unit. */
  readonly homes: Map<i32, i32> = new Map<i32, i32>();

  /** Also tells the units which of their entries to keep where nothing uses them. */
  constructor(module: Module, units: DebugUnits) {
    const entries = units.entries;
    for (let at = 0; at < entries.length; at++)
      if (entries[at].need == Need.Always) units.setNeed(entries[at], Need.Never);
    const lists = entriesOf(module, SHARED_LIST);
    for (let at = 0; at < lists.length; at++) this.read(module, units, operandsOf(module, lists[at]));
  }

  private read(module: Module, units: DebugUnits, nodes: Ints): void {
    const tokens = new Tokens(nodes.length > 0 ? textOf(module, nodes[0]) : 0);
    const input = tokens.number();
    const listings = ints();
    for (let at = 1; at < nodes.length; at++) {
      const node = nodes[at];
      if (!tokens.take(SPACE) || node == NONE) fail(Fault.MalformedRecord, MetadataCode.NamedList);
      this.identities.set(node, pair(input, tokens.number()));
      if (tokens.take(COLON)) this.homes.set(node, tokens.number());
      if (!tokens.take(PLUS)) continue;
      units.listingsOf(node, listings);
      for (let next = 0; next < listings.length; next++) {
        const entry = units.entries[listings[next]];
        if (entry.need == Need.Never) units.setNeed(entry, Need.Always);
      }
    }
  }
}
