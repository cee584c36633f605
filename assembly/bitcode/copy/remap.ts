import { Space } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { fail } from '../../base/fault';
import { Record } from '../../bitstream/record';
import { Global } from '../global';
import { Module } from '../module';
import { walk } from '../walk';
import { Source } from './source';

/** The visitor that turns a source's ids into the output's. */
export class Remap {
  readonly module: Module;
  nextValue: i32 = 0;
  valueShift: i32 = 0;
  private valueBase: i32 = i32.MAX_VALUE;
  private body: Global | null = null;

  constructor(readonly source: Source) {
    this.module = source.module;
  }

  /** From here on ids are a body's, whose own values follow `moduleValues` others in the output. */
  enterBody(body: Global, moduleValues: i32): void {
    this.body = body;
    this.valueBase = body.valueBase;
    this.valueShift = moduleValues - body.valueBase;
  }

  @inline visit(space: Space, id: i32, at: i32): i32 {
    if (space == Space.BasicBlock) return id;
    if (space == Space.Value || space == Space.Callee) {
      if (id >= this.valueBase) return id + this.valueShift;
    } else if (space == Space.Metadata) {
      const body = this.body;
      if (body) id = body.nodeOf(id);
    }
    const mapped = this.source.map(space).ids[id];
    if (mapped < 0) fail(Fault.BadReference, space, id);
    return mapped;
  }

  apply(pattern: string, record: Record): Record {
    walk<Remap>(pattern, record, this);
    return record;
  }
}
