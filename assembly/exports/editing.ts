// The editable module's view of a scanned one. A global is known here by its value id.
import { GlobalKind, Space } from '../../src/abi/bitcode';
import { NONE, Place } from '../base/fault';
import { Interner } from '../base/interner';
import { Ints, ints, List } from '../base/list';
import { lengthOf, sameBytes, Span } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { Global } from '../bitcode/global';
import { Module, STRING_TABLE_VERSION } from '../bitcode/module';
import * as entries from '../edit/entries';
import { addDeclaration, setTraits, traitsOf } from '../edit/globals';
import { Lister } from '../edit/lister';
import { findUsers } from '../edit/users';
import { copyWhole } from '../edit/whole';

class Editor {
  readonly lister: Lister;
  private names: Interner = new Interner();
  private valueOfName: Ints = ints();
  /** The globals before this one are in `names`. */
  private named: i32 = 0;

  constructor(readonly module: Module) {
    this.lister = new Lister(module);
  }

  global(value: i32): Global {
    return this.module.globalOf(value)!;
  }

  find(name: Span): i32 {
    for (; this.named < this.module.globals.length; this.named++) {
      const global = this.module.global(this.named);
      if (lengthOf(global.name) > 0 && this.names.add(global.name) == this.valueOfName.length) {
        this.valueOfName.push(global.value);
      }
    }
    const id = this.names.find(name);
    return id == NONE ? NONE : this.valueOfName[id];
  }

  vocabulary(space: Space): List<Span> {
    return space == Space.MetadataKind ? this.module.kindNames : this.module.bundleTags;
  }
}

export function editSource(source: Source): Editor {
  return new Editor(source.module);
}

export function emptySource(
  id: i32,
  release: i32,
  producer: List<u8>,
  triple: List<u8>,
  dataLayout: List<u8>,
  sourceFile: List<u8>,
): Source {
  const module = new Module(id, false, false);
  module.version = STRING_TABLE_VERSION;
  module.release = release;
  module.producer = module.arena.keep(producer.bytes);
  module.triple = module.arena.keep(triple.bytes);
  module.dataLayout = module.arena.keep(dataLayout.bytes);
  module.sourceFile = module.arena.keep(sourceFile.bytes);
  return new Source(module);
}

export function editedRelease(editor: Editor): i32 {
  return editor.module.release;
}

export function editedTypeName(editor: Editor, type: i32): Span {
  return editor.module.types.names[type];
}

export function entryCount(editor: Editor, space: Space): i32 {
  return editor.module.countOf(space);
}

export function listEntry(editor: Editor, space: Space, id: i32): Ints {
  Place.set(editor.module.id);
  return editor.lister.ofEntry(space, id);
}

/** NONE for a global. */
export function constantTypeOf(editor: Editor, value: i32): i32 {
  return editor.module.globalOf(value) ? NONE : editor.module.valueTypes[value];
}

export function appendType(editor: Editor, listing: Ints): i32 {
  return entries.addType(editor.module, listing);
}

export function appendConstant(editor: Editor, type: i32, listing: Ints): i32 {
  return entries.addConstant(editor.module, type, listing);
}

export function appendNodes(editor: Editor, listing: Ints): void {
  entries.addNodes(editor.module, listing);
}

export function appendAttributeGroup(editor: Editor, listing: Ints): i32 {
  return entries.addAttributeGroup(editor.module, listing);
}

export function appendAttributeList(editor: Editor, listing: Ints): i32 {
  return entries.addAttributeList(editor.module, listing);
}

/** The names of the metadata kinds or of the bundle tags, by id. */
export function vocabularyOf(editor: Editor, space: Space): List<Span> {
  return editor.vocabulary(space);
}

export function appendWord(editor: Editor, space: Space, name: List<u8>): void {
  editor.vocabulary(space).push(editor.module.arena.keep(name.bytes));
}

export function namedListNames(editor: Editor): List<Span> {
  return editor.module.metadata.listNames;
}

export function namedListNodes(editor: Editor, name: List<u8>): Ints {
  const table = editor.module.metadata;
  const nodes = ints();
  for (let row = 0; row < table.lists.count; row++) {
    if (!sameBytes(table.listNames[row], name.bytes)) continue;
    nodes.append(table.lists.items, table.lists.start(row), table.lists.end(row));
  }
  return nodes;
}

/** The copier joins the rows of one name. */
export function appendToNamedList(editor: Editor, name: List<u8>, node: i32): void {
  const table = editor.module.metadata;
  table.listNames.push(editor.module.arena.keep(name.bytes));
  table.lists.add(node);
  table.lists.endRow();
}

export function globalsOfKind(editor: Editor, kind: GlobalKind): Ints {
  const globals = editor.module.globals;
  const values = ints();
  for (let at = 0; at < globals.length; at++) if (globals[at].kind == kind) values.push(globals[at].value);
  return values;
}

export function findGlobal(editor: Editor, name: List<u8>): i32 {
  return editor.find(name.bytes);
}

export function globalName(editor: Editor, value: i32): Span {
  return editor.global(value).name;
}

export function globalTraits(editor: Editor, value: i32): Ints {
  return traitsOf(editor.module, editor.global(value));
}

export function setGlobalTraits(editor: Editor, value: i32, traits: Ints): void {
  setTraits(editor.module, editor.global(value), traits);
}

export function appendGlobal(editor: Editor, kind: GlobalKind, name: List<u8>, type: i32, space: i32, align: i32): i32 {
  return addDeclaration(editor.module, kind, name.bytes, type, space, align).value;
}

export function listAttachments(editor: Editor, value: i32): Ints {
  return editor.lister.ofAttachments(editor.global(value));
}

export function replaceAttachments(editor: Editor, value: i32, listing: Ints): void {
  entries.setAttachments(editor.module, editor.global(value), listing);
}

/** The first id in a space that the body numbers for itself. */
export function firstLocalOf(editor: Editor, value: i32, space: Space): i32 {
  return space == Space.Value ? editor.global(value).valueBase : editor.global(value).metadataBase;
}

export function listBody(editor: Editor, value: i32): Ints {
  return editor.lister.ofBody(editor.global(value));
}

export function replaceBody(editor: Editor, value: i32, listing: Ints): void {
  entries.setBody(editor.module, editor.global(value), listing);
}

export function usersOf(editor: Editor, space: Space, ids: Ints): Ints {
  return findUsers(editor.module, space, ids);
}

export function writeEdited(editor: Editor): List<u8> {
  return copyWhole(editor.module);
}
