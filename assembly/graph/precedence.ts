// Which of several definitions of a name counts. A pack asks this of its inputs, and a link of its libraries.
import { ConstantCode, GlobalKind, Linkage } from '../../src/abi/bitcode';
import { VariableRecord } from '../../src/abi/operands.generated';
import { NONE } from '../base/fault';
import { mix } from '../base/span';
import { Locator } from '../bitstream/cursor';
import { Record } from '../bitstream/record';
import { Source } from '../bitcode/copy/source';
import { DataLayout, TypeSizes } from '../bitcode/data-layout';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { keepGlobalRecord } from '../bitcode/streams';

/** The lower wins. */
export const enum Rank {
  Strong,
  Common,
  Weak,
  Copy,
}

/** Stands for an initializer that holds an address, or anything else that only a later link can work out. */
const NOT_PLAIN: u64 = 1;
const MAX_NESTING = 64;
const record = new Record();

export function rankOf(linkage: Linkage): Rank {
  if (linkage == Linkage.AvailableExternally) return Rank.Copy;
  if (linkage == Linkage.Common) return Rank.Common;
  return linkage >= Linkage.Weak ? Rank.Weak : Rank.Strong;
}

/** Whether the linkage promises that all definitions of the name are the same. */
export function isOdr(linkage: Linkage): bool {
  return linkage == Linkage.LinkOnceOdr || linkage == Linkage.WeakOdr;
}

export class Definition {
  constructor(
    readonly source: Source,
    readonly global: Global,
    /** The one that it had in its input, which a section does not keep. */
    readonly linkage: Linkage,
  ) {}

  /** On a tie the earlier stays. */
  beats(earlier: Definition): bool {
    if (this.linkage == Linkage.Common && earlier.linkage == Linkage.Common) return this.bytes > earlier.bytes;
    return rankOf(this.linkage) < rankOf(earlier.linkage);
  }

  /** Whether both are variables that promise one value, and hold different numbers. */
  contradicts(other: Definition): bool {
    if (!this.isOdrVariable || !other.isOdrVariable) return false;
    const own = new PlainData(this.source.module).hashOf(this.global.target, 0);
    const others = new PlainData(other.source.module).hashOf(other.global.target, 0);
    return own != others && own != NOT_PLAIN && others != NOT_PLAIN;
  }

  /** As its record has it: larger for a stricter one. 0 unless it is common. */
  get commonAlignment(): i32 {
    if (this.linkage != Linkage.Common) return 0;
    this.source.module.readGlobal(this.global, record);
    return record.field(VariableRecord.Alignment);
  }

  get isOdrVariable(): bool {
    return this.global.kind == GlobalKind.Variable && isOdr(this.linkage);
  }

  private get bytes(): u64 {
    const module = this.source.module;
    return new TypeSizes(module, new DataLayout(module.dataLayout)).bytesOf(this.global.type);
  }
}

/** A record of the variable with at least that alignment, which all who share a common variable may count on. */
export function withAlignment(module: Module, variable: Global, alignment: i32): Locator {
  module.readGlobal(variable, record);
  if (record.field(VariableRecord.Alignment) >= alignment) return variable.locator;
  record.setField(VariableRecord.Alignment, alignment);
  return keepGlobalRecord(module, record);
}

/** Hashes the numbers in a constant by their places. Types, zeros and padding do not count. */
class PlainData {
  private known: Map<i32, u64> = new Map<i32, u64>();

  constructor(private module: Module) {}

  hashOf(value: i32, depth: i32): u64 {
    if (this.module.valueGlobals[value] != NONE || depth > MAX_NESTING) return NOT_PLAIN;
    if (!this.known.has(value)) this.known.set(value, this.compute(value, depth));
    return this.known.get(value);
  }

  private compute(value: i32, depth: i32): u64 {
    const constant = new Record();
    this.module.read(this.module.valueLocators[value], constant);
    if (!holdsNumbers(constant.code) && constant.code != ConstantCode.Aggregate) return NOT_PLAIN;
    let hash: u64 = 0;
    for (let at = 0; at < constant.length; at++) {
      let part = constant.operands[at];
      if (constant.code == ConstantCode.Aggregate) {
        part = this.hashOf(constant.field(at), depth + 1);
        if (part == NOT_PLAIN) return part;
      }
      if (part != 0) hash = mix(mix(hash, at), part);
    }
    return hash;
  }
}

// prettier-ignore
function holdsNumbers(code: i32): bool {
  switch (code) {
    case ConstantCode.Null: case ConstantCode.Undef: case ConstantCode.Poison:
    case ConstantCode.Integer: case ConstantCode.WideInteger: case ConstantCode.Float:
    case ConstantCode.Data: case ConstantCode.String: case ConstantCode.CString:
      return true;
  }
  return false;
}
