import { ComdatKind, Linkage } from '../../../src/abi/bitcode';
import { NONE } from '../../base/fault';
import { Ints } from '../../base/list';
import { Span } from '../../base/span';
import { Global } from '../global';
import { Source } from './source';

export class Comdat {
  constructor(
    public name: Span,
    public kind: ComdatKind,
  ) {}
}

/** A global of the output. It starts as its source describes it, and the caller may change that before the copy. */
export class Slot {
  name: Span;
  linkage: Linkage;
  visibility: i32;
  unnamedAddress: i32;
  isConstant: bool;
  comdat: Comdat | null = null;
  /** Where its record and body are read: its global, or what the output's hook has made of that. */
  records: Global;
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
    this.isConstant = global.isConstant;
    this.records = global;
    if (isDefinition && global.comdat != NONE) {
      this.comdat = new Comdat(source.module.comdatNames[global.comdat], source.module.comdatKinds[global.comdat]);
    }
  }

  /** Whether this declares what its source defines. */
  get isStub(): bool {
    return this.global.isDefinition && !this.isDefinition;
  }
}

/** One source's part of a joined array, such as `llvm.global_ctors`. */
export class Share {
  constructor(
    readonly source: Source,
    readonly global: Global,
    /** The values to take, or null for the whole initializer. */
    public elements: Ints | null,
  ) {}
}

/** A source's global that stands for a slot made from another global, so that their types may differ. */
export class Binding {
  constructor(
    readonly source: Source,
    readonly global: Global,
    readonly slot: Slot,
  ) {}
}
