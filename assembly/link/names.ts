import { GlobalKind } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Ints, List } from '../base/list';
import { Span, startsWith } from '../base/span';
import { Comdat, Slot } from '../bitcode/copy/slot';
import { Global, UnnamedAddress, Visibility } from '../bitcode/global';
import { Definition } from '../graph/precedence';
import { Mention } from './library';

export function isIntrinsic(name: Span): bool {
  return startsWith(name, 'llvm.');
}

/** One definition to import. */
export class Import {
  /** For an alias: the import of its target. */
  target: Import | null = null;
  comdat: Comdat | null = null;
  /** Whether another module's copy of its comdat won. */
  isInLosingComdat: bool = false;
  /** The kernel's variable that is this one, from an earlier link. Nothing is copied then. */
  earlier: Global | null = null;
  slot: Slot | null = null;

  constructor(
    /** Its library's place in the link. */
    readonly library: i32,
    readonly symbol: i32,
    /** Whether it is only there for an alias to point to, since its name means another definition. */
    readonly isAliasCopy: bool,
  ) {}
}

/** What all the declarations of a name promise. A link keeps only the promises that every one of them makes. */
export class Promises {
  private visibility: i32 = Visibility.Default;
  private unnamedAddress: i32 = UnnamedAddress.Global;
  private isWritten: bool = false;

  add(global: Global): Promises {
    this.visibility = narrowerVisibility(this.visibility, global.visibility);
    this.unnamedAddress = weakerUnnamedAddress(this.unnamedAddress, global.unnamedAddress);
    if (global.kind == GlobalKind.Variable && !global.isDefinition && !global.isConstant) this.isWritten = true;
    return this;
  }

  limit(slot: Slot): void {
    slot.visibility = narrowerVisibility(slot.visibility, this.visibility);
    slot.unnamedAddress = weakerUnnamedAddress(slot.unnamedAddress, this.unnamedAddress);
    if (this.isWritten && !slot.isDefinition) slot.isConstant = false;
  }
}

function narrowerVisibility(a: i32, b: i32): i32 {
  return a == Visibility.Default || b == Visibility.Hidden ? b : a;
}

function weakerUnnamedAddress(a: i32, b: i32): i32 {
  return a == UnnamedAddress.Global || b == UnnamedAddress.None ? b : a;
}

/** A name that is not local, and what it means in this link. */
export class Name extends Promises {
  isDefinedByKernel: bool = false;
  /** An `available_externally` body of the kernel, which gives way to any library that refers to its own. */
  hasKernelCopy: bool = false;
  /** The kernel's common or weak variable, until an import refers to the name; and whether a library's then replaced it. */
  tentative: Definition | null = null;
  wasKernels: bool = false;
  /** The strictest that a common variable of this name has, as in a record. */
  alignment: i32 = 0;
  /** The libraries that promise one value for the variable, and give it several. */
  rivals: Ints | null = null;
  isRequired: bool = false;
  /** Whether the module has come to refer to it without defining it. */
  isDeclared: bool = false;
  /** The declaration that did so, if it is a library's. */
  declaration: Mention | null = null;
  /** Once looked up: the library whose definition counts, or NONE, and its symbol there. */
  isLookedUp: bool = false;
  provider: i32 = NONE;
  symbol: i32 = NONE;
  definition: Import | null = null;
  slot: Slot | null = null;
  /** The names of those who referred to it while it was undefined. */
  readonly users: List<Span> = new List<Span>();

  constructor(readonly spelling: Span) {
    super();
  }

  needsAlignment(alignment: i32): void {
    this.alignment = max(this.alignment, alignment);
  }

  get isDefined(): bool {
    return this.isDefinedByKernel || this.hasKernelCopy || this.definition != null;
  }
}
