import { View } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { firstOf, Ints, List, secondOf } from '../base/list';
import { Span } from '../base/span';
import { Copier } from '../bitcode/copy/copier';
import { objectBehind } from '../bitcode/copy/globals';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Catalog } from '../graph/catalog';
import { auditSection } from '../link/audit';
import { Library } from '../link/library';
import { Linker } from '../link/linker';
import { findMismatches } from '../link/mismatches';
import { Selection } from '../link/selection';

export function newLibrary(catalog: Catalog, identity: List<u8>): Library {
  const library = new Library(catalog);
  library.identity.add(identity.bytes);
  return library;
}

export function loadSection(library: Library, section: i32, source: Source): void {
  library.load(section, source);
}

class IndexFault {
  symbol: i32 = 0;
  /** What the symbol needs and the index omits, or NONE if the symbol itself is not where the index says. */
  omitted: i32 = 0;
}

export function audit(library: Library, section: i32): IndexFault[] {
  const pairs = auditSection(library.catalog, section, library.section(section));
  const faults = new Array<IndexFault>();
  for (let at = 0; at < pairs.length; at += 2) faults.push({ symbol: pairs[at], omitted: pairs[at + 1] });
  return faults;
}

/** Needs the symbols' homes loaded. */
export function fingerprintsOf(library: Library, symbols: Ints): List<u64> {
  const hashes = new List<u64>();
  for (let at = 0; at < symbols.length; at++) hashes.push(library.fingerprintOf(symbols[at]));
  return hashes;
}

class WantedSection {
  /** The library's position in the link. */
  library: i32 = 0;
  section: i32 = 0;
}

class UndefinedUse {
  name: Span = 0;
  user: Span = 0;
}

class Selected {
  selection!: Selection;
  /** The position of the first name that was asked for and that nothing defines, or NONE. */
  unknown: i32 = 0;
  sections!: WantedSection[];
  imported!: List<Span>;
  undefinedUses!: UndefinedUse[];
}

function startSelection(kernel: Source | null, libraries: List<Library>, view: View): Selection {
  const selection = new Selection(kernel, view);
  for (let at = 0; at < libraries.length; at++) selection.libraries.push(libraries[at]);
  return selection;
}

function requireNames(selection: Selection, names: List<Span>): i32 {
  for (let at = 0; at < names.length; at++) {
    const name = selection.need(names[at], 0);
    name.isRequired = true;
    if (!name.isDefinedByKernel && name.definition == null) return at;
  }
  return NONE;
}

function finishSelection(selection: Selection, unknown: i32): Selected {
  selection.finish();
  const sections = new Array<WantedSection>();
  for (let at = 0; at < selection.sections.length; at++) {
    sections.push({ library: firstOf(selection.sections[at]), section: secondOf(selection.sections[at]) });
  }
  const imported = new List<Span>();
  for (let at = 0; at < selection.imports.length; at++) {
    const next = selection.imports[at];
    imported.push(selection.libraries[next.library].catalog.originalName(next.symbol));
  }
  const undefinedUses = new Array<UndefinedUse>();
  for (let id = 0; id < selection.names.length; id++) {
    const users = selection.names[id].users;
    for (let at = 0; at < users.length; at++)
      undefinedUses.push({ name: selection.spellings.key(id), user: users[at] });
  }
  return { selection, unknown, sections, imported, undefinedUses };
}

export function selectForLink(kernel: Source, libraries: List<Library>, names: List<Span>, view: View): Selected {
  kernel.isWhole = true;
  const selection = startSelection(kernel, libraries, view);
  selection.needUndefinedOf(kernel);
  const unknown = requireNames(selection, names);
  selection.needRoots();
  return finishSelection(selection, unknown);
}

export function selectToExtract(
  program: Source | null,
  libraries: List<Library>,
  names: List<Span>,
  view: View,
): Selected {
  const selection = startSelection(null, libraries, view);
  const unknown = requireNames(selection, names);
  if (program) {
    selection.needUndefinedOf(program);
    // The result stands in for the library in that program's link, which would run the library's constructors.
    selection.needRoots();
  }
  return finishSelection(selection, unknown);
}

class Signature {
  source!: Source;
  /** The library's position in the link, or NONE for the kernel. */
  library: i32 = 0;
  type: i32 = 0;
  convention: i32 = 0;
}

class SignatureMismatch {
  name: Span = 0;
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

class PreparedLink {
  copier!: Copier;
  signatures!: SignatureMismatch[];
  flags!: FlagMismatch[];
}

function signatureOf(linker: Linker, source: Source, global: Global): Signature {
  const convention = objectBehind(source.module, global).callingConvention;
  return { source, library: linker.placeOf(source), type: global.type, convention };
}

/** Needs the selection's sections loaded. */
export function prepareLink(selection: Selection, internalizes: bool): PreparedLink {
  const linker = new Linker(selection, internalizes);
  const copier = linker.prepare();
  const found = findMismatches(linker, copier);
  const signatures = new Array<SignatureMismatch>();
  for (let at = 0; at < found.length; at++) {
    const slot = found[at].slot;
    const user = signatureOf(linker, found[at].source, found[at].global);
    signatures.push({ name: slot.name, user, owner: signatureOf(linker, slot.source, slot.global) });
  }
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
  return { copier, signatures, flags };
}

export function writeLink(copier: Copier): List<u8> {
  return copier.write(true);
}
