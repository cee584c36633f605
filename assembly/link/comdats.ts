// Which module's copy of each comdat a link takes, by the rules of LLVM's LinkModules.
import { ComdatKind, GlobalKind, Space } from '../../src/abi/bitcode';
import { ComdatFault, Fault } from '../../src/abi/faults';
import { fail, NONE, FaultSite } from '../base/fault';
import { Interner } from '../base/interner';
import { pair } from '../base/list';
import { sameBytes, Span } from '../base/span';
import { objectBehind } from '../bitcode/copy/globals';
import { Comdat } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { DataLayout, TypeSizes } from '../bitcode/data-layout';
import { Global } from '../bitcode/global';

export const enum Winner {
  /** The comdat that the link has already. */
  Earlier,
  /** The library's, if only because there is no other. */
  Later,
  /** The library's, and the kernel's members go. */
  LaterAlone,
}

/** One module's copy of a comdat. */
export class ComdatCopy {
  constructor(
    /** Its library's place in the link, or NONE for the kernel. */
    readonly library: i32,
    readonly source: Source,
    readonly index: i32,
    readonly name: Span,
  ) {}

  get kind(): ComdatKind {
    return this.source.module.comdatKinds[this.index];
  }

  refuse(fault: ComdatFault, other: ComdatCopy): void {
    FaultSite.set(this.source.module.id, NONE, this.name);
    fail(Fault.ComdatConflict, fault, other.source.module.id);
  }

  /** The variable of the comdat's name, whose size or content the rules compare. */
  leader(other: ComdatCopy): Global {
    const module = this.source.module;
    for (let index = 0; index < module.globals.length; index++) {
      if (!sameBytes(module.global(index).name, module.comdatNames[this.index])) continue;
      const object = objectBehind(module, module.global(index));
      if (object.kind == GlobalKind.Variable) return object;
    }
    this.refuse(ComdatFault.NoVariable, other);
    return unreachable();
  }

  sizeOf(leader: Global): u64 {
    const module = this.source.module;
    return new TypeSizes(module, new DataLayout(module.dataLayout)).bytesOf(leader.type);
  }

  contentOf(leader: Global): u64 {
    return leader.isDefinition ? this.source.fingerprints.of(Space.Value, leader.target) : 0;
  }
}

function takesAnyOrLargest(kind: ComdatKind): bool {
  return kind == ComdatKind.Any || kind == ComdatKind.Largest;
}

function compare(earlier: ComdatCopy, later: ComdatCopy): Winner {
  const mayMix = takesAnyOrLargest(earlier.kind) && takesAnyOrLargest(later.kind);
  if (earlier.kind != later.kind && !mayMix) later.refuse(ComdatFault.Kinds, earlier);
  const kind = max(earlier.kind, later.kind);
  if (kind == ComdatKind.Any) return Winner.Earlier;
  if (kind == ComdatKind.NoDeduplicate) return Winner.Later;
  const first = earlier.leader(later);
  const second = later.leader(earlier);
  if (kind == ComdatKind.ExactMatch) {
    if (earlier.contentOf(first) != later.contentOf(second)) later.refuse(ComdatFault.Content, earlier);
    return Winner.Earlier;
  }
  const earlierSize = earlier.sizeOf(first);
  const laterSize = later.sizeOf(second);
  if (kind == ComdatKind.SameSize && earlierSize != laterSize) later.refuse(ComdatFault.Size, earlier);
  if (laterSize <= earlierSize) return Winner.Earlier;
  if (earlier.library != NONE) later.refuse(ComdatFault.LargerThanImported, earlier);
  return Winner.LaterAlone;
}

/** The comdats that the linked module has so far. */
export class Comdats {
  readonly copies: ComdatCopy[] = [];
  /** The libraries that an earlier link has imported from. */
  readonly linkedAgain: Set<i32> = new Set<i32>();
  private names: Interner = new Interner();
  private results: Comdat[] = [];
  private winners: Map<u64, Winner> = new Map<u64, Winner>();

  /** Notes that the module has a member of this copy. As in LLVM, the last copy to give one decides the kind. */
  join(copy: ComdatCopy): Comdat {
    const id = this.names.add(copy.name);
    if (id == this.copies.length) {
      this.copies.push(copy);
      this.results.push(new Comdat(copy.name, copy.kind));
    }
    if (!this.wasInternalized(id, copy)) this.results[id].kind = copy.kind;
    return this.results[id];
  }

  named(name: Span): Comdat {
    return this.results[this.names.find(name)];
  }

  /** Refuses copies that may not meet. */
  winnerAgainst(copy: ComdatCopy): Winner {
    const id = this.names.find(copy.name);
    if (id == NONE || this.copies[id].library == copy.library || this.wasInternalized(id, copy)) return Winner.Later;
    const key = pair(copy.library, id);
    if (!this.winners.has(key)) this.winners.set(key, compare(this.copies[id], copy));
    return this.winners.get(key);
  }

  /** Whether the kernel's comdat is an earlier link's import of this copy, whose kind internalizing has changed. */
  private wasInternalized(id: i32, copy: ComdatCopy): bool {
    const own = this.copies[id];
    return own.library == NONE && own.kind == ComdatKind.NoDeduplicate && this.linkedAgain.has(copy.library);
  }
}
