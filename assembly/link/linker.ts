import { GlobalKind, Linkage } from '../../src/abi/bitcode';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { lengthOf, mix, sameBytes, Span } from '../base/span';
import { literal } from '../base/text';
import { Copier } from '../bitcode/copy/copier';
import { objectBehind } from '../bitcode/copy/globals';
import { LinkNote, Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Global, isLocal } from '../bitcode/global';
import { withAlignment } from '../graph/precedence';
import { checkShares } from './arrays';
import { internalize, internalizeArrays } from './internalize';
import { Intrinsics } from './intrinsics';
import { Library } from './library';
import { Import, isIntrinsic, Promises } from './names';
import { keyOfVariable, LINK_NOTE_LIST, needsNote } from './notes';
import { checkReleases } from './releases';
import { Selection } from './selection';
import { inheritTarget } from './target';
import { Turns } from './turns';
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
    if (this.internalizes) internalize(this, this.hideableSlots());
    if (kernel) this.addNotes();
    this.upgrades = new Upgrades(this, kernel != null, this.attributeRule);
    const copier = new Copier(this).prepare();
    checkReleases(this);
    for (let at = 0; at < selection.names.length; at++) {
      const name = selection.names[at];
      if (name.slot && !name.isDefinedByKernel) name.limit(name.slot!);
    }
    this.makeNamesUnique();
    if (this.internalizes) internalizeArrays(this);
    return copier;
  }

  /** Whether the result would be the kernel as it is. */
  changesNothing(copier: Copier): bool {
    const kernel = this.selection.kernel;
    const lists = copier.lists;
    if (kernel == null || this.linkNotes.length > 0 || lists.flags.isChanged || lists.hasNewEntries) return false;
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
    if (slot.global.kind != GlobalKind.Variable) return this.upgrades!.apply(slot);
    const name = this.selection.name(slot.name);
    return name.slot == slot && name.alignment > 0 ? aligned(slot.source, slot.global, name.alignment) : slot.global;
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
      } else if (!turns.givesGlobals) sections.push(library.firstSection(selection.view));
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
    this.kernelSlots = new Array<Slot | null>(globals.length);
    for (let index = 0; index < globals.length; index++)
      this.kernelSlots[index] = this.addKernelGlobal(kernel, globals[index]);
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
    const known = this.kernelSlots[global.index];
    if (known) return known;
    const slot = this.addGlobal(kernel, global);
    if (slot.comdat) slot.comdat = this.selection.comdats.named(slot.comdat!.name);
    this.kernelSlots[global.index] = slot;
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
    const slot = wanted.earlier ? this.reuse(wanted, library) : this.addImport(wanted, library);
    if (!wanted.isAliasCopy && !catalog.isLocal(wanted.symbol))
      this.selection.name(catalog.originalName(wanted.symbol)).slot = slot;
    wanted.slot = slot;
    return slot;
  }

  private reuse(wanted: Import, library: Library): Slot {
    const slot = this.addKernelOwn(this.selection.kernel!, wanted.earlier!);
    // An optimizer may have seen nothing write to it.
    if (!library.globalOf(wanted.symbol).isConstant) slot.isConstant = false;
    return slot;
  }

  private addImport(wanted: Import, library: Library): Slot {
    const catalog = library.catalog;
    const slot = this.addGlobal(library.sourceOf(wanted.symbol), library.globalOf(wanted.symbol));
    slot.name = catalog.originalName(wanted.symbol);
    slot.linkage = wanted.isAliasCopy ? Linkage.Internal : catalog.linkageOf(wanted.symbol);
    const isDiscarded = wanted.isInLosingComdat && this.newest.release >= Since.DiscardedPrivateMembers;
    if (isDiscarded && slot.linkage == Linkage.Private && !slot.global.isIndirect && !isAliased(slot))
      slot.linkage = Linkage.AvailableExternally;
    slot.comdat = slot.linkage == Linkage.AvailableExternally ? null : wanted.comdat;
    return slot;
  }

  /** What a library gives whether or not the kernel needs it, and so must give only once. */
  private addUnasked(turns: Turns): void {
    const shares = turns.shares;
    for (let at = 0; at < shares.length; at++) this.append(shares[at].source, shares[at].global, shares[at].elements);
    for (let at = 0; at < turns.assemblies.length; at++) this.addAssembly(turns.library.section(turns.assemblies[at]));
    if (this.selection.kernel == null) return;
    for (let at = 0; at < turns.kept.length; at++) this.keep(turns.kept[at].source, turns.kept[at].global);
  }

  private hideableSlots(): Set<Slot> {
    const selection = this.selection;
    const slots = new Set<Slot>();
    for (let at = 0; at < selection.imports.length; at++) {
      const slot = selection.imports[at].slot!;
      if (isLocal(slot.linkage) || lengthOf(slot.name) == 0) continue;
      const name = selection.name(slot.name);
      if (!name.isRequired && !name.wasKernels) slots.add(slot);
    }
    return slots;
  }

  private addNotes(): void {
    const selection = this.selection;
    const withOwnComdats = new Set<i32>();
    for (let at = 0; at < selection.imports.length; at++) {
      const next = selection.imports[at];
      const slot = next.slot!;
      if (this.internalizes && slot.comdat && isLocal(slot.linkage)) withOwnComdats.add(next.library);
      if (next.earlier || next.isAliasCopy || !needsNote(slot)) continue;
      this.linkNotes.push(new LinkNote(keyOfVariable(selection.turns[next.library].library, next.symbol), slot));
    }
    for (let place = 0; place < selection.turns.length; place++) {
      const turns = selection.turns[place];
      if (turns.isLinkedAgain || !(turns.givesUnasked || withOwnComdats.has(place))) continue;
      this.linkNotes.push(new LinkNote(turns.library.identity));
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
  const comdat = slot.comdat;
  if (global.comdat != NONE && global.isDefinition) {
    if (comdat == null || comdat.kind != slot.source.module.comdatKinds[global.comdat]) return false;
  }
  const keepsPromises = slot.visibility == global.visibility && slot.unnamedAddress == global.unnamedAddress;
  return keepsPromises && slot.isConstant == global.isConstant;
}

function aligned(source: Source, variable: Global, alignment: i32): Global {
  const key = mix(alignment, variable.index);
  if (!source.standIns.has(key)) {
    const standIn = variable.copy(variable.index);
    standIn.locator = withAlignment(source.module, variable, alignment);
    source.standIns.set(key, standIn.locator == variable.locator ? variable : standIn);
  }
  return source.standIns.get(key);
}

function isAliased(slot: Slot): bool {
  const module = slot.source.module;
  for (let index = 0; index < module.globals.length; index++) {
    if (module.global(index).isIndirect && objectBehind(module, module.global(index)) == slot.global) return true;
  }
  return false;
}
