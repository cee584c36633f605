// Holds each direct call against the definition that the link binds it to. Declarations may say what they like.
import { GlobalKind, Linkage, Space } from '../../src/abi/bitcode';
import { Misfit } from '../../src/abi/linking';
import { Since } from '../../src/abi/releases';
import { NONE } from '../base/fault';
import { firstOf, secondOf } from '../base/list';
import { mix } from '../base/span';
import { Copier } from '../bitcode/copy/copier';
import { objectBehind } from '../bitcode/copy/globals';
import { Binding, Slot } from '../bitcode/copy/slot';
import { Source } from '../bitcode/copy/source';
import { TypeRef } from '../bitcode/copy/structs';
import { Global } from '../bitcode/global';
import { Module } from '../bitcode/module';
import { Call, CallFinder } from './calls';
import { isIntrinsic } from './names';
import { Passing } from './passing';

export class Mismatch {
  misfit: Misfit = Misfit.None;
  /** Counts from 1, or is 0 if the misfit is not one argument's. */
  argument: i32 = 0;
  /** What takes the call: the definition, or the function behind an alias. */
  readonly owner: Global;

  constructor(
    readonly binding: Binding,
    readonly call: Call,
    readonly caller: Slot | null,
  ) {
    this.owner = ownerOf(binding.slot);
  }
}

function ownerOf(slot: Slot): Global {
  const module = slot.source.module;
  const object = objectBehind(module, slot.global);
  return module.isCallable(object) ? object : slot.global;
}

/** Only a function's own attachment uses this kind: an instruction's location is a record. */
function hasSubprogram(module: Module, global: Global): bool {
  for (let at = global.usesStart; global.hasBody && at < global.usesEnd; at++) {
    if (firstOf(module.uses[at]) == Space.MetadataKind && module.isKind(secondOf(module.uses[at]), 'dbg')) return true;
  }
  return false;
}

/** The references of one source whose calls must be looked at. */
class Suspects {
  readonly bindings: Map<i32, Binding> = new Map<i32, Binding>();
  readonly globals: Set<i32> = new Set<i32>();
}

class Inspector {
  readonly found: Mismatch[] = [];
  /** One of each misfit is enough for a name and the library that calls it. */
  private reported: Set<u64> = new Set<u64>();
  private passings: Map<Source, Passing> = new Map<Source, Passing>();

  constructor(private copier: Copier) {}

  run(): Inspector {
    const output = this.copier.output;
    const suspects = new Map<Source, Suspects>();
    for (let at = 0; at < output.bindings.length; at++) {
      const binding = output.bindings[at];
      if (!binding.slot.isDefinition) this.checkIntrinsic(binding);
      else if (this.isSuspect(binding)) {
        if (!suspects.has(binding.source)) suspects.set(binding.source, new Suspects());
        suspects.get(binding.source).bindings.set(binding.global.index, binding);
        suspects.get(binding.source).globals.add(binding.global.index);
      }
    }
    for (let at = 0; at < output.slots.length; at++) {
      const slot = output.slots[at];
      if (slot.isDefinition && slot.global.hasBody && suspects.has(slot.source))
        this.checkCalls(slot, suspects.get(slot.source));
    }
    return this;
  }

  private checkIntrinsic(binding: Binding): void {
    const global = binding.global;
    if (!isIntrinsic(binding.slot.name) || this.hasTypeOf(binding, global.type)) return;
    const mismatch = new Mismatch(binding, new Call(global, global.type, global.callingConvention, NONE), null);
    mismatch.misfit = Misfit.Intrinsic;
    this.report(mismatch);
  }

  private report(mismatch: Mismatch): void {
    const binding = mismatch.binding;
    const before = this.reported.size;
    const key = mix(mix(binding.slot.id, mismatch.misfit), binding.source.place);
    if (this.reported.add(key).size > before) this.found.push(mismatch);
  }

  private hasTypeOf(binding: Binding, type: i32): bool {
    const own = new TypeRef(binding.slot.source, binding.slot.global.type);
    return this.copier.types.structs.areCompatible(own, new TypeRef(binding.source, type));
  }

  /** Most references lead from one section to another of the same input, and reading their bodies again would slow a link. */
  private isSuspect(binding: Binding): bool {
    const source = binding.source;
    const slot = binding.slot;
    if (source.place != slot.source.place) return true;
    if (source.units.hasUnits && slot.source.units.hasUnits) return true;
    const declared = objectBehind(source.module, binding.global);
    const type = source.map(Space.Type).ids[binding.global.type];
    const isSameType = type == slot.source.map(Space.Type).ids[slot.global.type];
    return !isSameType || declared.callingConvention != ownerOf(slot).callingConvention;
  }

  private checkCalls(caller: Slot, suspects: Suspects): void {
    const calls = new CallFinder(caller.source.module, suspects.globals).callsIn(caller.global);
    for (let at = 0; at < calls.length; at++) {
      const mismatch = new Mismatch(suspects.bindings.get(calls[at].callee.index), calls[at], caller);
      mismatch.misfit = this.lacksLocation(mismatch) ? Misfit.Location : this.misfitOf(mismatch);
      if (mismatch.misfit != Misfit.None) this.report(mismatch);
    }
  }

  private passingOf(source: Source): Passing {
    if (!this.passings.has(source)) this.passings.set(source, new Passing(source.module));
    return this.passings.get(source);
  }

  private misfitOf(mismatch: Mismatch): Misfit {
    const call = mismatch.call;
    const owner = mismatch.owner;
    const user = this.passingOf(mismatch.binding.source);
    const taker = this.passingOf(mismatch.binding.slot.source);
    if (!taker.module.isCallable(owner)) return Misfit.Variable;
    const given = user.module.types.parts;
    const taken = taker.module.types.parts;
    if (user.shapeOf(given.item(call.type, 0)) != taker.shapeOf(taken.item(owner.type, 0))) return Misfit.Result;
    const count = given.size(call.type) + call.moreTypes.length;
    const surplus = count - taken.size(owner.type);
    const isVariadic = user.isVariadic(call.type);
    // C calls a function without a prototype as if it were variadic, so only the definition's being so makes a demand.
    if (taker.isVariadic(owner.type) ? !isVariadic : surplus > 0) return Misfit.ArgumentCount;
    if (surplus < 0 && !(isVariadic && call.isForwarding)) return Misfit.ArgumentCount;
    const declared = user.attributesOf(call.callee);
    const defined = taker.attributesOf(owner);
    for (let at = 1; at < min(count, taken.size(owner.type)); at++) {
      const type = at < given.size(call.type) ? given.item(call.type, at) : call.moreTypes[at - given.size(call.type)];
      const parameter = taken.item(owner.type, at);
      mismatch.argument = at;
      if (type != NONE && user.shapeOf(type) != taker.shapeOf(parameter)) return Misfit.ArgumentType;
      if (!owner.hasBody) continue;
      const own = user.placeOf(call.attributes, at, type);
      // A call that says nothing has the attributes of its callee, which a section's declarations leave out.
      if (own == 0 && mismatch.binding.source.place == mismatch.binding.slot.source.place) continue;
      const place = own != 0 ? own : user.placeOf(declared, at, type);
      if (place != taker.placeOf(defined, at, parameter)) return Misfit.ArgumentPlace;
    }
    mismatch.argument = 0;
    return owner.hasBody && call.convention != owner.callingConvention ? Misfit.Convention : Misfit.None;
  }

  private lacksLocation(mismatch: Mismatch): bool {
    const callee = mismatch.binding.slot;
    const caller = mismatch.caller!;
    if (mismatch.call.hasLocation || callee.global.kind != GlobalKind.Function) return false;
    const isInterposable = callee.linkage == Linkage.Weak || callee.linkage == Linkage.LinkOnce;
    if (isInterposable && this.copier.output.newest.release >= Since.SparedInterposableCallees) return false;
    if (!hasSubprogram(caller.source.module, caller.global)) return false;
    return hasSubprogram(callee.source.module, callee.global) && this.hasTypeOf(mismatch.binding, mismatch.call.type);
  }
}

export function findMismatches(copier: Copier): Mismatch[] {
  return new Inspector(copier).run().found;
}
