import { Linkage } from '../../src/abi/bitcode';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { lengthOf, sameBytes, Span } from '../base/span';
import { literal } from '../base/text';
import { Copier } from '../bitcode/copy/copier';
import { Flag, Rule } from '../bitcode/copy/flag';
import { objectBehind } from '../bitcode/copy/globals';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { NodeRef, Source } from '../bitcode/copy/source';
import { Global, isLocal } from '../bitcode/global';
import { checkShares } from './arrays';
import { Intrinsics } from './intrinsics';
import { Import, isIntrinsic, Promises } from './names';
import { checkReleases } from './releases';
import { Selection, LINK_NOTE_LIST, Turns } from './selection';
import { inheritTarget } from './target';
import { Upgrades } from './upgrades';

const LINK_NOTE_NAME = literal(LINK_NOTE_LIST);

/** Who may keep a name that several globals have. */
const enum Claim {
  LinkedBy,
  KernelLocal,
  Other,
}

/** Joins a kernel and a selection's imports, under their original names and linkage. With no kernel, it extracts. */
export class Linker extends Output {
  /** By the kernel's globals. */
  private kernelSlots: Array<Slot | null> = [];
  private intrinsics: Intrinsics = new Intrinsics();
  private upgrades: Upgrades | null = null;
  private finalNames: Interner = new Interner();

  /** The selection must be finished. */
  constructor(
    readonly selection: Selection,
    private internalizes: bool,
    /** Stands for the host's rule for the attributes of the libraries' functions, or is 0 for none. */
    private attributeRule: u64,
  ) {
    super();
    this.joinsOrigins = true;
    this.mergesEqualStructs = selection.kernel != null;
    this.linkNoteList = LINK_NOTE_NAME.bytes;
  }

  prepare(): Copier {
    const selection = this.selection;
    const kernel = selection.kernel;
    this.addSources();
    if (kernel) {
      inheritTarget(this, selection);
      this.addKernel(kernel);
    }
    this.addImports();
    for (let place = 0; place < selection.turns.length; place++) this.addUnasked(selection.turns[place]);
    if (kernel) checkShares(this);
    this.upgrades = new Upgrades(this, kernel != null, this.attributeRule);
    const copier = new Copier(this).prepare();
    checkReleases(this);
    for (let at = 0; at < selection.names.length; at++) {
      const name = selection.names[at];
      if (name.slot && !name.isDefinedByKernel) name.limit(name.slot!);
    }
    if (this.internalizes) this.internalize();
    this.makeNamesUnique();
    return copier;
  }

  /** Whether the result would be the kernel as it is. */
  changesNothing(copier: Copier): bool {
    const kernel = this.selection.kernel;
    if (kernel == null || this.linkNotes.length > 0 || copier.lists.flags.isChanged) return false;
    for (let at = 0; at < this.slots.length; at++) {
      if (this.slots[at].source != kernel || !isAsInSource(this.slots[at])) return false;
    }
    const hasTarget =
      sameBytes(this.triple, kernel.module.triple) && sameBytes(this.dataLayout, kernel.module.dataLayout);
    return hasTarget && this.slots.length == kernel.module.globals.length;
  }

  bind(source: Source, global: Global): Slot {
    const selection = this.selection;
    if (source == selection.kernel) {
      const own = this.kernelSlots[global.index];
      // Only named metadata refers to a global that was dropped.
      return own ? own : this.addDeclaration(source, global);
    }
    const catalog = selection.turns[source.place].library.catalog;
    const either = source.symbols[global.index];
    if (either != NONE && catalog.isLocal(either)) {
      const found = selection.importOf(source.place, catalog.inView(either, selection.view));
      // Only module flags and the like name a local that nothing imported refers to.
      return found ? found.slot! : this.addDeclaration(source, global);
    }
    const name = selection.name(global.name);
    const first = name.declaration;
    if (name.slot == null && first) name.slot = this.addDeclaration(first.source, first.global);
    if (name.slot == null) name.slot = this.addDeclaration(source, global);
    if (isIntrinsic(global.name)) return this.intrinsics.bind(this, name, source, global);
    // The inputs of one package are linked to one another here, and had no turns of their own.
    if (name.slot!.source.place == source.place && !global.isDefinition) new Promises().add(global).limit(name.slot!);
    return name.slot!;
  }

  rewrite(slot: Slot): Global {
    return this.upgrades!.apply(slot);
  }

  siblingOf(source: Source, section: i32): Source {
    return this.addSection(this.selection.turns[source.place], section, source.origin);
  }

  isLinkedAgain(source: Source): bool {
    return source.place != NONE && this.selection.turns[source.place].isLinkedAgain;
  }

  private addSources(): void {
    const selection = this.selection;
    const kernel = selection.kernel;
    if (kernel) this.addSource(kernel);
    let firstOrigin = 1;
    for (let place = 0; place < selection.turns.length; place++) {
      const turns = selection.turns[place];
      const library = turns.library;
      const sections = turns.sections;
      let highest = 0;
      // An extract has the view's triple, and LLVM merges a library's module flags even if it takes nothing else.
      if (kernel == null) {
        const entry = library.entrySection(selection.view);
        this.addSection(turns, entry, firstOrigin + library.originOf(entry));
      } else if (!givesGlobals(turns)) sections.push(library.firstSection(selection.view));
      for (let at = 0; at < sections.length; at++) {
        highest = max(highest, library.originOf(sections[at]));
        this.addSection(turns, sections[at], firstOrigin + library.originOf(sections[at]));
      }
      firstOrigin += highest + 1;
    }
  }

  private addSection(turns: Turns, section: i32, origin: i32): Source {
    const source = turns.library.section(section);
    source.origin = origin;
    source.place = turns.place;
    this.addSource(source);
    return source;
  }

  /** The kernel's globals keep their order, and an import takes the place of its declaration. */
  private addKernel(kernel: Source): void {
    const globals = kernel.module.globals;
    this.addAssembly(kernel);
    for (let index = 0; index < globals.length; index++)
      this.kernelSlots.push(this.addKernelGlobal(kernel, globals[index]));
  }

  private addKernelGlobal(kernel: Source, global: Global): Slot | null {
    const selection = this.selection;
    if (global.linkage == Linkage.Appending) {
      this.append(kernel, global);
      return null;
    }
    const isUsed = selection.used.has(global.index);
    const isDropped = selection.dropped.has(global.index);
    if (global.isLocal || lengthOf(global.name) == 0) return isDropped ? null : this.addKernelOwn(kernel, global);
    const name = selection.name(global.name);
    const declaration = name.declaration;
    if (name.definition) name.slot = this.slotFor(name.definition!);
    else if (declaration) name.slot = this.addDeclaration(declaration.source, declaration.global);
    else if (isDropped) name.slot = isUsed ? this.addDeclaration(kernel, global) : null;
    else if (global.isDefinition || !this.isJoined(global.name)) name.slot = this.addKernelOwn(kernel, global);
    return name.slot;
  }

  private addKernelOwn(kernel: Source, global: Global): Slot {
    const slot = this.addGlobal(kernel, global);
    if (slot.comdat) slot.comdat = this.selection.comdats.named(slot.comdat!.name);
    return slot;
  }

  /** Whether a library gives an appending global of this name. */
  private isJoined(name: Span): bool {
    const turns = this.selection.turns;
    for (let place = 0; place < turns.length; place++) {
      const shares = turns[place].shares;
      for (let at = 0; at < shares.length; at++) if (sameBytes(shares[at].global.name, name)) return true;
    }
    return false;
  }

  private addImports(): void {
    const imports = this.selection.imports;
    for (let at = 0; at < imports.length; at++) this.slotFor(imports[at]);
    for (let at = 0; at < imports.length; at++) {
      const slot = imports[at].slot!;
      const target = imports[at].target;
      if (target) slot.aliasee = target.slot;
      if (this.selection.kernel == null && !imports[at].isAliasCopy) this.keep(slot.source, slot.global);
    }
  }

  private slotFor(wanted: Import): Slot {
    if (wanted.slot) return wanted.slot!;
    const library = this.selection.turns[wanted.library].library;
    const catalog = library.catalog;
    const slot = this.addGlobal(library.sourceOf(wanted.symbol), library.globalOf(wanted.symbol));
    slot.name = catalog.originalName(wanted.symbol);
    slot.linkage = wanted.isAliasCopy ? Linkage.Internal : catalog.linkageOf(wanted.symbol);
    const isDiscarded = wanted.isInLosingComdat && this.newest.release >= Since.DiscardedPrivateMembers;
    if (isDiscarded && slot.linkage == Linkage.Private && !isAliased(slot)) slot.linkage = Linkage.AvailableExternally;
    slot.comdat = slot.linkage == Linkage.AvailableExternally ? null : wanted.comdat;
    if (!wanted.isAliasCopy && !catalog.isLocal(wanted.symbol)) this.selection.name(slot.name).slot = slot;
    wanted.slot = slot;
    return slot;
  }

  /** What a library gives whether or not the kernel needs it, and so must give only once. */
  private addUnasked(turns: Turns): void {
    const shares = turns.shares;
    for (let at = 0; at < shares.length; at++) this.append(shares[at].source, shares[at].global, shares[at].elements);
    for (let at = 0; at < turns.assemblies.length; at++) this.addAssembly(turns.library.section(turns.assemblies[at]));
    if (this.selection.kernel == null) return;
    for (let at = 0; at < turns.kept.length; at++) this.keep(turns.kept[at].source, turns.kept[at].global);
    const needsNote = !turns.isLinkedAgain && (turns.givesUnasked || appendsToFlags(turns));
    if (needsNote) this.linkNotes.push(turns.library.identity.bytes);
  }

  private internalize(): void {
    const selection = this.selection;
    for (let at = 0; at < selection.imports.length; at++) {
      const slot = selection.imports[at].slot!;
      const isKept = slot.source.listEntries.keptOf.size(slot.global.index) > 0 || selection.name(slot.name).isRequired;
      if (isKept || isLocal(slot.linkage) || slot.linkage == Linkage.AvailableExternally) continue;
      slot.linkage = Linkage.Internal;
      slot.comdat = null;
    }
  }

  private makeNamesUnique(): void {
    const claims = new Array<Claim>(this.slots.length);
    for (let at = 0; at < this.slots.length; at++) claims[at] = this.claimOf(this.slots[at]);
    for (let claim = Claim.LinkedBy; claim <= Claim.Other; claim++) {
      for (let at = 0; at < this.slots.length; at++) {
        const slot = this.slots[at];
        if (claims[at] == claim && lengthOf(slot.name) > 0) slot.name = this.finalNames.addUnique(slot.name);
      }
    }
  }

  private claimOf(slot: Slot): Claim {
    if (slot.linkage == Linkage.Appending || this.selection.name(slot.name).slot == slot) return Claim.LinkedBy;
    return slot.source == this.selection.kernel && isLocal(slot.linkage) ? Claim.KernelLocal : Claim.Other;
  }
}

function isAsInSource(slot: Slot): bool {
  const global = slot.global;
  if (slot.isStub || slot.records != global) return false;
  const keepsPromises = slot.visibility == global.visibility && slot.unnamedAddress == global.unnamedAddress;
  return keepsPromises && slot.isConstant == global.isConstant;
}

function givesGlobals(turns: Turns): bool {
  for (let at = 0; at < turns.sections.length; at++)
    if (turns.library.catalog.memberCount(turns.sections[at]) > 0) return true;
  return false;
}

function appendsToFlags(turns: Turns): bool {
  for (let at = 0; at < turns.sections.length; at++) {
    const source = turns.library.section(turns.sections[at]);
    const flags = source.listEntries.flags;
    for (let next = 0; next < flags.length; next++)
      if (new Flag(new NodeRef(source, flags[next])).rule == Rule.Append) return true;
  }
  return false;
}

function isAliased(slot: Slot): bool {
  const module = slot.source.module;
  for (let index = 0; index < module.globals.length; index++) {
    if (module.global(index).isIndirect && objectBehind(module, module.global(index)) == slot.global) return true;
  }
  return false;
}
