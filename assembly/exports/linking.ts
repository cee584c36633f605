import { View } from '../../src/abi/symbols';
import { firstOf, Ints, ints, List, secondOf } from '../base/list';
import { Span } from '../base/span';
import { Copier } from '../bitcode/copy/copier';
import { Flag } from '../bitcode/copy/flags';
import { objectBehind } from '../bitcode/copy/globals';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Catalog } from '../graph/catalog';
import { auditSection } from '../link/audit';
import { Library } from '../link/library';
import { Linker } from '../link/linker';
import { findMismatches } from '../link/mismatches';
import { Selection } from '../link/selection';

export function newLibrary(catalog: Catalog): Library {
  return new Library(catalog);
}

export function libraryIdentity(library: Library): List<u8> {
  return library.identity.list;
}

export function loadSection(library: Library, section: i32, source: Source): void {
  library.load(section, source);
}

export function audit(library: Library, section: i32): Ints {
  return auditSection(library.catalog, section, library.section(section));
}

export function fingerprintOf(library: Library, symbol: i32): u64 {
  return library.fingerprintOf(symbol);
}

export function newSelection(kernel: Source | null, view: View): Selection {
  if (kernel) kernel.isWhole = true;
  return new Selection(kernel, view);
}

export function addLibrary(selection: Selection, library: Library): void {
  selection.libraries.push(library);
}

export function needUndefinedOf(selection: Selection, program: Source): void {
  selection.needUndefinedOf(program);
}

export function needRoots(selection: Selection): void {
  selection.needRoots();
}

/** Returns whether anything defines the name. */
export function needName(selection: Selection, spelling: List<u8>): bool {
  const name = selection.need(spelling.bytes, 0);
  name.isRequired = true;
  return name.isDefinedByKernel || name.definition != null;
}

/** Returns a library's place and a section for each section that the link reads. */
export function finishSelection(selection: Selection): Ints {
  selection.finish();
  const sections = ints();
  for (let at = 0; at < selection.sections.length; at++) {
    sections.push(firstOf(selection.sections[at]));
    sections.push(secondOf(selection.sections[at]));
  }
  return sections;
}

/** The name of each import. */
export function importedNames(selection: Selection): List<Span> {
  const names = new List<Span>();
  for (let at = 0; at < selection.imports.length; at++) {
    const next = selection.imports[at];
    names.push(selection.libraries[next.library].catalog.originalName(next.symbol));
  }
  return names;
}

/** An undefined name and one of its users, by turns. */
export function undefinedUses(selection: Selection): List<Span> {
  const uses = new List<Span>();
  for (let id = 0; id < selection.names.length; id++) {
    const users = selection.names[id].users;
    for (let at = 0; at < users.length; at++) {
      uses.push(selection.spellings.key(id));
      uses.push(users[at]);
    }
  }
  return uses;
}

export function newLinker(selection: Selection, internalizes: bool): Linker {
  return new Linker(selection, internalizes);
}

export function prepareLink(linker: Linker): Copier {
  return linker.prepare();
}

export function writeCopy(copier: Copier): List<u8> {
  return copier.write(true);
}

function describeSide(sides: List<u64>, linker: Linker, source: Source, global: Global): void {
  sides.push(changetype<usize>(source));
  sides.push(linker.placeOf(source) + 1);
  sides.push(global.type);
  sides.push(objectBehind(source.module, global).callingConvention);
}

/** For each: the name; then for the reference and its target a source, a library's place plus one, a type and a calling convention. */
export function mismatchesOf(linker: Linker, copier: Copier): List<u64> {
  const found = findMismatches(linker, copier);
  const sides = new List<u64>();
  for (let at = 0; at < found.length; at++) {
    sides.push(found[at].slot.name);
    describeSide(sides, linker, found[at].source, found[at].global);
    describeSide(sides, linker, found[at].slot.source, found[at].slot.global);
  }
  return sides;
}

function describeFlag(numbers: Ints, flag: Flag): void {
  numbers.push(changetype<i32>(flag.original.source));
  numbers.push(flag.original.node);
}

/** For each: whether it is an error, then a source and a node for each of the two flags. */
export function flagConflictsOf(copier: Copier): Ints {
  const conflicts = copier.lists.flags.conflicts;
  const numbers = ints();
  for (let at = 0; at < conflicts.length; at++) {
    numbers.push(i32(conflicts[at].isError));
    describeFlag(numbers, conflicts[at].kept);
    describeFlag(numbers, conflicts[at].other);
  }
  return numbers;
}
