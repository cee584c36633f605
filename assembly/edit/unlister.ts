// Turns listings back into records; see src/abi/editing.ts.
import { Space } from '../../src/abi/bitcode';
import { Listing } from '../../src/abi/editing';
import { Fault } from '../../src/abi/faults';
import { fail } from '../base/fault';
import { Ints, ints, List, pair } from '../base/list';
import { Record } from '../bitstream/record';
import { Module } from '../bitcode/module';
import { walk } from '../bitcode/walk';

/**
 * Every form of reference reads this as some id that points backwards. So a record with it in place of each id can be
 * walked, and `walk` puts in the real ones, each in the form that the schema wants.
 */
const STAND_IN = 2;

export class Unlister {
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  block: i32 = 0;
  readonly record: Record = new Record();
  private start: i32 = 0;
  private end: i32 = 0;
  private typedPlaces: Ints = ints();
  private untyped: List<u64> = new List<u64>();

  constructor(
    readonly module: Module,
    private listing: Ints,
  ) {}

  /** Moves on to the next record, whose plain numbers are then in place. */
  next(): bool {
    const listing = this.listing;
    if (this.end == listing.length) return false;
    this.block = listing[this.end];
    this.start = this.end + Listing.HeaderSize;
    this.record.start(listing[this.end + 1]);
    this.end = this.start + listing[this.end + 2] * Listing.OperandSize;
    for (let at = this.start; at < this.end; at += Listing.OperandSize) {
      if (listing[at] == Listing.Plain) this.record.add(pair(listing[at + 2], listing[at + 1]));
      // The rest of a call cannot be walked without its real type.
      else this.record.add(listing[at] == Space.Type ? listing[at + 1] : STAND_IN);
    }
    return true;
  }

  /** Puts in the record's references. */
  finish(pattern: string): Record {
    this.typedPlaces.clear();
    walk<Unlister>(pattern, this.record, this);
    if (this.typedPlaces.length > 0) this.addTypes();
    return this.record;
  }

  visit(space: Space, id: i32, at: i32): i32 {
    if (this.part(at, 0) != (space == Space.Callee ? Space.Value : space))
      fail(Fault.MalformedRecord, this.record.code);
    return this.part(at, 1);
  }

  meetsTyped(at: i32): void {
    if (this.part(at, 1) >= this.nextValue) this.typedPlaces.push(at);
  }

  private part(at: i32, part: i32): i32 {
    return this.listing[this.start + at * Listing.OperandSize + part];
  }

  private addTypes(): void {
    const untyped = this.untyped;
    const record = this.record;
    untyped.clear();
    untyped.append(record.operands);
    record.start(record.code);
    for (let at = 0, typed = 0; at < untyped.length; at++) {
      record.add(untyped[at]);
      if (typed < this.typedPlaces.length && this.typedPlaces[typed] == at) {
        record.add(this.part(at, 2));
        typed++;
      }
    }
  }
}
