import { Fault } from '../../../src/abi/faults';
import { fail, Place } from '../../base/fault';
import { Span } from '../../base/span';
import { Global } from '../global';
import { PointerStyle } from '../module';
import { Binding, Slot } from './slot';
import { Source } from './source';

let outputCount = 0;

/** What to copy: the sources, and the globals chosen from them. Packing, extracting and linking each extend it. */
export abstract class Output {
  readonly sources: Source[] = [];
  readonly slots: Slot[] = [];
  readonly bindings: Binding[] = [];
  /** The appending globals to join, as slots that are not part of the output themselves. */
  readonly appended: Slot[] = [];
  readonly assemblies: Source[] = [];
  /** Whether module flags are combined, and structs matched by name, across origins. */
  joinsOrigins: bool = false;
  /** Whether structs with equal elements become one, as in LLVM's linker. */
  mergesEqualStructs: bool = false;
  /** Strings to add to the named list `stampList`. */
  readonly stamps: Span[] = [];
  stampList: Span = 0;
  pointerStyle: PointerStyle = PointerStyle.Unknown;
  private styleSource: i32 = 0;
  private id: i32 = ++outputCount;

  /** The slot that a reference to the global means. It may add a declaration. */
  abstract bind(source: Source, global: Global): Slot;

  /** The first source added gives the output its triple and data layout. */
  addSource(source: Source): void {
    if (source.outputId == this.id) return;
    const module = source.module;
    if (this.pointerStyle == PointerStyle.Unknown) {
      this.pointerStyle = module.pointerStyle;
      this.styleSource = module.id;
    } else if (module.pointerStyle != PointerStyle.Unknown && module.pointerStyle != this.pointerStyle) {
      const isTyped = module.pointerStyle == PointerStyle.Typed;
      Place.set(isTyped ? module.id : this.styleSource);
      fail(Fault.MixedPointerStyles, isTyped ? this.styleSource : module.id);
    }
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

  /** Adds an appending global's elements to the output's global of that name. */
  append(source: Source, global: Global): void {
    this.addSource(source);
    this.appended.push(new Slot(0, source, global, true));
  }

  addAssembly(source: Source): void {
    if (source.module.assembly != 0) this.assemblies.push(source);
  }

  private addSlot(source: Source, global: Global, isDefinition: bool): Slot {
    this.addSource(source);
    const slot = new Slot(this.slots.length, source, global, isDefinition);
    this.slots.push(slot);
    return slot;
  }
}
