import { Linkage } from '../../src/abi/bitcode';
import { NONE } from '../base/fault';
import { Interner } from '../base/interner';
import { firstOf, pair, secondOf } from '../base/list';
import { lengthOf, Span, startsWith } from '../base/span';
import { literal } from '../base/text';
import { Copier } from '../bitcode/copy/copier';
import { Output } from '../bitcode/copy/output';
import { Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { Global, isLocal, UnnamedAddress, Visibility } from '../bitcode/global';
import { Import, isAppending, Selection, STAMP_LIST } from './selection';

const STAMP_NAME = literal(STAMP_LIST);

function narrowerVisibility(a: i32, b: i32): i32 {
  return a == Visibility.Default || b == Visibility.Hidden ? b : a;
}

function weakerUnnamedAddress(a: i32, b: i32): i32 {
  return a == UnnamedAddress.Global || b == UnnamedAddress.None ? b : a;
}

/** Joins a kernel and a selection's imports, under their original names and linkage. With no kernel, it extracts. */
export class Linker extends Output {
  private slotOfName: Map<i32, Slot> = new Map<i32, Slot>();
  private slotOfImport: Map<Import, Slot> = new Map<Import, Slot>();
  private slotOfKernel: Map<i32, Slot> = new Map<i32, Slot>();
  private libraryOf: Map<Source, i32> = new Map<Source, i32>();
  private finalNames: Interner = new Interner();

  /** The selection's sections must be loaded. */
  constructor(
    readonly selection: Selection,
    private internalizes: bool,
  ) {
    super();
  }

  prepare(): Copier {
    const selection = this.selection;
    const kernel = selection.kernel;
    this.joinsOrigins = true;
    this.mergesEqualStructs = kernel != null;
    this.addSources();
    if (kernel) this.addKernel(kernel);
    const appended = new Set<u64>();
    for (let at = 0; at < selection.imports.length; at++) {
      const next = selection.imports[at];
      const library = selection.libraries[next.library];
      if (!isAppending(library, next.symbol)) this.slotFor(next);
      // A section holds one array for the symbols of several inputs.
      else if (appended.size < appended.add(changetype<usize>(library.globalOf(next.symbol))).size) {
        this.append(library.sourceOf(next.symbol), library.globalOf(next.symbol));
      }
    }
    for (let at = 0; at < selection.imports.length; at++) {
      const target = selection.imports[at].target;
      if (target) this.slotFor(selection.imports[at]).aliasee = this.slotFor(target);
    }
    for (let at = 0; at < selection.assemblies.length; at++)
      this.addAssembly(selection.sourceOf(selection.assemblies[at]));
    this.stampList = STAMP_NAME.bytes;
    for (let at = 0; kernel && at < selection.stamped.length; at++) {
      this.stamps.push(selection.libraries[selection.stamped[at]].identity.bytes);
    }
    const copier = new Copier(this).prepare();
    if (this.internalizes) this.internalize();
    this.makeNamesUnique();
    return copier;
  }

  bind(source: Source, global: Global): Slot {
    if (source == this.selection.kernel) return this.merge(this.slotOfKernel.get(global.index), global);
    const place = this.libraryOf.get(source);
    const catalog = this.selection.libraries[place].catalog;
    const either = source.symbols[global.index];
    if (either != NONE && catalog.isLocal(either)) {
      const found = this.selection.importOf(place, catalog.inView(either, this.selection.view));
      // Only module flags and the like name a local that nothing imported refers to.
      return found && this.slotOfImport.has(found) ? this.slotOfImport.get(found) : this.addDeclaration(source, global);
    }
    const name = this.nameId(global.name);
    if (!this.slotOfName.has(name)) this.slotOfName.set(name, this.addDeclaration(source, global));
    const slot = this.slotOfName.get(name);
    return isOtherGeneration(slot, source, global) ? this.addDeclaration(source, global) : this.merge(slot, global);
  }

  /** The library's place in the link, or NONE for the kernel. */
  placeOf(source: Source): i32 {
    return this.libraryOf.has(source) ? this.libraryOf.get(source) : NONE;
  }

  private nameId(name: Span): i32 {
    this.selection.name(name);
    return this.selection.spellings.find(name);
  }

  private addSources(): void {
    const selection = this.selection;
    const kernel = selection.kernel;
    this.addSource(kernel ? kernel : selection.sourceOf(pair(0, selection.entrySection)));
    let firstOrigin = 1;
    let highestOrigin = 0;
    for (let at = 0; at < selection.sections.length; at++) {
      const place = firstOf(selection.sections[at]);
      const source = selection.sourceOf(selection.sections[at]);
      if (at > 0 && place != firstOf(selection.sections[at - 1])) firstOrigin = highestOrigin + 1;
      source.origin = firstOrigin + selection.libraries[place].originOf(secondOf(selection.sections[at]));
      highestOrigin = max(highestOrigin, source.origin);
      this.libraryOf.set(source, place);
      this.addSource(source);
    }
  }

  /** The kernel's globals keep their order, and an import takes the place of its declaration. */
  private addKernel(kernel: Source): void {
    const globals = kernel.module.globals;
    this.addAssembly(kernel);
    for (let index = 0; index < globals.length; index++) {
      const global = globals[index];
      if (global.linkage == Linkage.Appending) {
        this.append(kernel, global);
        continue;
      }
      const isNamed = !global.isLocal && lengthOf(global.name) > 0;
      const definition = isNamed ? this.selection.name(global.name).definition : null;
      const slot = definition ? this.slotFor(definition) : this.addGlobal(kernel, global);
      if (isNamed) this.slotOfName.set(this.nameId(global.name), slot);
      this.slotOfKernel.set(index, slot);
    }
  }

  private slotFor(wanted: Import): Slot {
    if (this.slotOfImport.has(wanted)) return this.slotOfImport.get(wanted);
    const library = this.selection.libraries[wanted.library];
    const slot = this.addGlobal(library.sourceOf(wanted.symbol), library.globalOf(wanted.symbol));
    slot.name = library.catalog.originalName(wanted.symbol);
    slot.linkage = wanted.isShadow ? Linkage.Internal : library.catalog.linkageOf(wanted.symbol);
    slot.keepsComdat = !wanted.isShadow && slot.linkage != Linkage.AvailableExternally;
    if (!wanted.isShadow && !library.catalog.isLocal(wanted.symbol)) this.slotOfName.set(this.nameId(slot.name), slot);
    this.slotOfImport.set(wanted, slot);
    return slot;
  }

  /** A declaration's promises limit those of the definition that takes its place. The kernel's definitions stand. */
  private merge(slot: Slot, global: Global): Slot {
    if (global.isDefinition || (slot.isDefinition && slot.source == this.selection.kernel)) return slot;
    slot.visibility = narrowerVisibility(slot.visibility, global.visibility);
    slot.unnamedAddress = weakerUnnamedAddress(slot.unnamedAddress, global.unnamedAddress);
    if (slot.linkage == Linkage.ExternWeak) slot.linkage = global.linkage;
    return slot;
  }

  private internalize(): void {
    const selection = this.selection;
    for (let at = 0; at < selection.imports.length; at++) {
      const next = selection.imports[at];
      if (!this.slotOfImport.has(next)) continue;
      const slot = this.slotOfImport.get(next);
      const isKept = slot.source.anchors.keptOf.size(slot.global.index) > 0 || selection.name(slot.name).isRequired;
      if (isKept || isLocal(slot.linkage) || slot.linkage == Linkage.AvailableExternally) continue;
      slot.linkage = Linkage.Internal;
      slot.keepsComdat = false;
    }
  }

  /** Names that are linked by keep their spelling; then the kernel's locals have first pick. */
  private makeNamesUnique(): void {
    const taken = this.finalNames;
    for (let round = 0; round < 3; round++) {
      for (let at = 0; at < this.slots.length; at++) {
        const slot = this.slots[at];
        const isOwnLocal = slot.source == this.selection.kernel && isLocal(slot.linkage);
        const name = this.selection.spellings.find(slot.name);
        const isLinkedBy = this.slotOfName.has(name) ? this.slotOfName.get(name) == slot : !isLocal(slot.linkage);
        const turn = isLinkedBy ? 0 : isOwnLocal ? 1 : 2;
        if (turn == round && lengthOf(slot.name) > 0) slot.name = taken.addUnique(slot.name);
      }
    }
  }
}

/**
 * LLVM 22 took a parameter from the lifetime markers. Its reader knows an old one by the start of its name, so both
 * kinds can stand in one module under different names.
 */
function isOtherGeneration(slot: Slot, source: Source, global: Global): bool {
  if (!startsWith(global.name, 'llvm.lifetime.')) return false;
  return slot.source.module.types.parts.size(slot.global.type) != source.module.types.parts.size(global.type);
}
