import { NONE } from '../../base/fault';
import { firstOf, Ints, ints, secondOf } from '../../base/list';
import { Span } from '../../base/span';
import { Text } from '../../base/text';
import { Global } from '../global';
import { Module, PointerStyle } from '../module';
import { Binding, Share, Slot } from './slot';
import { Source } from './source';

let outputCount = 0;

/** An entry of named metadata: a string, and perhaps the address of a global. */
export class LinkNote {
  constructor(
    readonly text: Text,
    readonly slot: Slot | null = null,
  ) {}
}

/** What to copy: the sources, and the globals chosen from them. Packing, extracting and linking each extend it. */
export abstract class Output {
  readonly sources: Source[] = [];
  readonly slots: Slot[] = [];
  readonly bindings: Binding[] = [];
  readonly shares: Share[] = [];
  readonly assemblies: Source[] = [];
  /** Those of the first source, unless the caller changes them. */
  triple: Span = 0;
  dataLayout: Span = 0;
  /** Whether module flags are combined, and structs matched by name, across origins. */
  joinsOrigins: bool = false;
  /** Whether structs with equal elements become one, as in LLVM's linker. */
  mergesEqualStructs: bool = false;
  /** Whether it gets its sources' module flags and named metadata even without a global. */
  keepsLists: bool = false;
  /** For the named list `linkNoteList`. */
  readonly linkNotes: LinkNote[] = [];
  linkNoteList: Span = 0;
  /** For a section of a package: its id. It then lists the nodes that it may share with other sections. */
  section: i32 = NONE;
  pointerStyle: PointerStyle = PointerStyle.Unknown;
  private hasTypedPointers: bool = false;
  private newestModule: Module | null = null;
  private id: i32 = ++outputCount;

  get isSection(): bool {
    return this.section != NONE;
  }

  /** The slot that a reference to the global means. It may add a declaration. */
  abstract bind(source: Source, global: Global): Slot;

  /**
   * The one hook for changing a source's records on their way: it returns the global whose record and body the slot
   * gets. That may be a stand-in, made in the source's own ids, which the copy then treats like any other.
   */
  rewrite(slot: Slot): Global {
    return slot.global;
  }

  /** In a pack: the section that gets those entries of a compile unit that no definition uses. */
  homeOfUnit(source: Source, unit: i32): i32 {
    return NONE;
  }

  /** In a link: another section of the source's package, added to the sources. */
  siblingOf(source: Source, section: i32): Source {
    return unreachable();
  }

  /** Whether an earlier link has merged the source's module flags into the first source's. */
  isLinkedAgain(source: Source): bool {
    return false;
  }

  /** The source whose release the output claims, since a reader of that release understands them all. */
  get newest(): Module {
    return this.newestModule!;
  }

  /** Whether typed pointers stand beside opaque ones, so that a reader makes them all opaque. */
  get erasesPointees(): bool {
    return this.hasTypedPointers && this.pointerStyle == PointerStyle.Opaque;
  }

  addSource(source: Source): void {
    if (source.outputId == this.id) return;
    const module = source.module;
    const newest = this.newestModule;
    if (newest == null) {
      this.triple = module.triple;
      this.dataLayout = module.dataLayout;
    }
    if (newest == null || isNewer(module, newest)) this.newestModule = module;
    this.pointerStyle = max(this.pointerStyle, module.pointerStyle);
    if (module.types.hasTypedPointers) this.hasTypedPointers = true;
    source.outputId = this.id;
    this.sources.push(source);
    source.reset();
  }

  addGlobal(source: Source, global: Global): Slot {
    return this.addSlot(source, global, global.isDefinition);
  }

  addDeclaration(source: Source, global: Global): Slot {
    return this.addSlot(source, global, false);
  }

  /** Adds an appending global's elements, or some of them, to the output's global of that name. */
  append(source: Source, global: Global, elements: Ints | null = null): void {
    this.addSource(source);
    this.shares.push(new Share(source, global, elements));
  }

  /** Lists the global in `llvm.used` and `llvm.compiler.used` if its source does. */
  keep(source: Source, global: Global): void {
    const listEntries = source.listEntries;
    for (let at = listEntries.keptOf.start(global.index); at < listEntries.keptOf.end(global.index); at++) {
      const kept = listEntries.kept[listEntries.keptOf.items[at]];
      const list = source.module.global(firstOf(kept));
      const last = this.shares.length > 0 ? this.shares[this.shares.length - 1] : null;
      if (last && last.global == list && last.elements) last.elements!.push(secondOf(kept));
      else this.append(source, list, ints(1, secondOf(kept)));
    }
  }

  addAssembly(source: Source): void {
    if (source.module.assembly.length > 0) this.assemblies.push(source);
  }

  private addSlot(source: Source, global: Global, isDefinition: bool): Slot {
    this.addSource(source);
    const slot = new Slot(this.slots.length, source, global, isDefinition);
    this.slots.push(slot);
    return slot;
  }
}

export function isNewer(module: Module, other: Module): bool {
  return module.version == other.version ? module.release > other.release : module.version > other.version;
}
