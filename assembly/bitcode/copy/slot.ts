import { Linkage } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Span } from '../../base/span';
import { Global } from '../global';
import { Source } from './source';

/** A global of the output. It starts as its source describes it, and the caller may change that before the copy. */
export class Slot {
  name: Span;
  linkage: Linkage;
  visibility: i32;
  unnamedAddress: i32;
  keepsComdat: bool;
  getsMark: bool = false;
  /** For an alias or ifunc: the copy of its target to point to, where the target's name means another definition. */
  aliasee: Slot | null = null;
  /** In the output's ids, where they are not the source's own. */
  type: i32 = NONE;
  target: i32 = NONE;

  constructor(
    /** Its value id. */
    readonly id: i32,
    readonly source: Source,
    readonly global: Global,
    readonly isDefinition: bool,
  ) {
    this.name = global.name;
    this.linkage = isDefinition == global.isDefinition ? global.linkage : Linkage.External;
    this.visibility = global.visibility;
    this.unnamedAddress = global.unnamedAddress;
    this.keepsComdat = isDefinition;
  }

  /** Whether this declares what its source defines. */
  get isStub(): bool {
    return this.global.isDefinition && !this.isDefinition;
  }
}

/** A source's global that stands for a slot made from another global, so that their types may differ. */
export class Binding {
  constructor(
    readonly source: Source,
    readonly global: Global,
    readonly slot: Slot,
  ) {}
}
