import { GlobalKind } from '../../src/abi/bitcode';
import { Misfit } from '../../src/abi/linking';
import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { Ints, List } from '../base/list';
import { hashOf, Span } from '../base/span';
import { Copier } from '../bitcode/copy/copier';
import { Source } from '../bitcode/copy/source';
import { initialize } from '../edit/initializers';
import { auditSection } from '../link/audit';
import { Library } from '../link/library';
import { Linker } from '../link/linker';
import { findMismatches, Mismatch } from '../link/mismatches';
import { PagedCatalog } from '../link/paged-catalog';
import { Selection } from '../link/selection';

/** The library asks the host for a section, under `id`, unless that is among those `scanned` already. */
export function newLibrary(catalog: PagedCatalog, id: i32, identity: List<u8>, scanned: List<Source>): Library {
  const library = new Library(catalog, id);
  library.identity.add(identity.bytes);
  for (let section = 0; section < scanned.length; section++) library.adopt(section, scanned[section]);
  return library;
}

class IndexFault {
  symbol: i32 = 0;
  /** What the symbol needs and the index omits, or NONE if the symbol itself is not where the index says. */
  omitted: i32 = 0;
}

export function audit(library: Library, section: i32): IndexFault[] {
  const pairs = auditSection(library.catalog.whole(), section, library.read(section));
  const faults = new Array<IndexFault>();
  for (let at = 0; at < pairs.length; at += 2) faults.push({ symbol: pairs[at], omitted: pairs[at + 1] });
  return faults;
}

class UndefinedUse {
  name: Span = 0;
  user: Span = 0;
}

class Selected {
  selection!: Selection;
  /** The position of the first name that was asked for and that nothing defines, or NONE. */
  unknown: i32 = 0;
  lostVariable: Span = 0;
  imported!: List<Span>;
  undefinedUses!: UndefinedUse[];
}

function arrayOf(libraries: List<Library>): Library[] {
  const array: Library[] = [];
  for (let at = 0; at < libraries.length; at++) array.push(libraries[at]);
  return array;
}

function requireNames(selection: Selection, names: List<Span>): i32 {
  for (let at = 0; at < names.length; at++) if (!selection.require(names[at])) return at;
  return NONE;
}

function describeSelection(selection: Selection, unknown: i32): Selected {
  const imported = new List<Span>();
  for (let at = 0; at < selection.imports.length; at++) {
    const next = selection.imports[at];
    if (next.earlier == null) imported.push(selection.turns[next.library].library.catalog.originalName(next.symbol));
  }
  const undefinedUses = new Array<UndefinedUse>();
  for (let id = 0; id < selection.names.length; id++) {
    const name = selection.names[id];
    for (let at = 0; !name.isDefined && at < name.users.length; at++) {
      undefinedUses.push({ name: name.spelling, user: name.users[at] });
    }
  }
  return { selection, unknown, lostVariable: selection.lostVariable, imported, undefinedUses };
}

export function selectForLink(kernel: Source, libraries: List<Library>, names: List<Span>, view: View): Selected {
  const selection = new Selection(kernel, arrayOf(libraries), view);
  const unknown = requireNames(selection, names);
  selection.finish(true);
  return describeSelection(selection, unknown);
}

export function selectToExtract(
  program: Source | null,
  libraries: List<Library>,
  names: List<Span>,
  view: View,
): Selected {
  const selection = new Selection(null, arrayOf(libraries), view);
  const unknown = requireNames(selection, names);
  if (program) selection.needUndefinedOf(program);
  // With a program, the result stands in for the library in its link, which would run the library's constructors.
  selection.finish(program != null);
  return describeSelection(selection, unknown);
}

class Signature {
  source!: Source;
  /** The library's position in the link, or NONE for the kernel. */
  library: i32 = 0;
  type: i32 = 0;
  convention: i32 = 0;
}

class CallMismatch {
  name: Span = 0;
  caller: Span = 0;
  misfit: Misfit = 0;
  argument: i32 = 0;
  user!: Signature;
  owner!: Signature;
}

class FlagNode {
  source!: Source;
  node: i32 = 0;
}

class FlagMismatch {
  isError: bool = false;
  kept!: FlagNode;
  other!: FlagNode;
}

/** Libraries by their positions in the link. */
class Rivalry {
  name: Span = 0;
  libraries!: Ints;
  /** Or else the first is used. */
  isUndefined: bool = false;
}

export function rivalriesOf(selection: Selection): Rivalry[] {
  const rivalries = new Array<Rivalry>();
  for (let id = 0; id < selection.names.length; id++) {
    const name = selection.names[id];
    const libraries = name.rivals;
    if (libraries && !name.isDefinedByKernel)
      rivalries.push({ name: name.spelling, libraries, isUndefined: name.provider == NONE });
  }
  return rivalries;
}

class PreparedLink {
  copier!: Copier;
  changesNothing: bool = false;
  mismatches!: CallMismatch[];
  flags!: FlagMismatch[];
}

function signatureOf(source: Source, type: i32, convention: i32): Signature {
  return { source, library: source.place, type, convention };
}

function describeMismatch(found: Mismatch): CallMismatch {
  const slot = found.binding.slot;
  const caller = found.caller;
  return {
    name: slot.name,
    caller: caller ? caller.name : 0,
    misfit: found.misfit,
    argument: found.argument,
    user: signatureOf(found.binding.source, found.call.type, found.call.convention),
    owner: signatureOf(slot.source, found.owner.type, found.owner.callingConvention),
  };
}

/** @param attributeRule the key of the host's rule, or nothing */
export function prepareLink(selection: Selection, internalizes: bool, attributeRule: List<u8>): PreparedLink {
  const linker = new Linker(selection, internalizes, attributeRule.length > 0 ? hashOf(attributeRule.bytes) : 0);
  const copier = linker.prepare();
  const found = findMismatches(copier);
  const mismatches = new Array<CallMismatch>();
  for (let at = 0; at < found.length; at++) mismatches.push(describeMismatch(found[at]));
  const conflicts = copier.lists.flags.conflicts;
  const flags = new Array<FlagMismatch>();
  for (let at = 0; at < conflicts.length; at++) {
    const kept = conflicts[at].kept.original;
    const other = conflicts[at].other.original;
    flags.push({
      isError: conflicts[at].isError,
      kept: { source: kept.source, node: kept.node },
      other: { source: other.source, node: other.node },
    });
  }
  return { copier, changesNothing: linker.changesNothing(copier), mismatches, flags };
}

class LinkedVariable {
  name: Span = 0;
  slot: i32 = 0;
  source!: Source;
  /** Its value id there. */
  value: i32 = 0;
  isImported: bool = false;
  /** Used, and defined by nothing. */
  isUndefined: bool = false;
}

/** The variables that the inputs share by name, even if the link has made them internal since. */
export function linkedVariables(selection: Selection, copier: Copier): LinkedVariable[] {
  const variables = new Array<LinkedVariable>();
  const slots = copier.output.slots;
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at];
    if (slot.global.kind != GlobalKind.Variable) continue;
    const name = selection.name(slot.name);
    if (name.slot != slot) continue;
    variables.push({
      name: slot.name,
      slot: at,
      source: slot.source,
      value: slot.global.value,
      isImported: name.definition != null,
      isUndefined: name.isDeclared && !name.isDefined,
    });
  }
  return variables;
}

export function initializeVariables(copier: Copier, slots: Ints, listing: Ints, internalizes: bool): void {
  initialize(copier, slots, listing, internalizes);
}

export function writeLink(copier: Copier): List<u8> {
  return copier.write(false);
}
