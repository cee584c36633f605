import { GlobalKind, Space } from '../../src/abi/bitcode';
import { Listable, Words } from '../../src/abi/editing';
import { Ints, ints, List } from '../base/list';
import { Span } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { Module, PointerStyle, STRING_TABLE_VERSION } from '../bitcode/module';
import { Editor } from '../edit/editor';
import { loseNodes } from '../edit/entries';
import { findUsers } from '../edit/users';
import { copyWhole } from '../edit/whole';
import { openSource } from './modules';

export function emptySource(id: i32, release: i32): Source {
  const module = new Module(id, false, false);
  module.version = STRING_TABLE_VERSION;
  module.release = release;
  return new Source(module);
}

class Edited {
  editor!: Editor;
  release: i32 = 0;
  hasTypedPointers: bool = false;
  hasOpaquePointers: bool = false;
}

export function editSource(source: Source): Edited {
  const module = source.module;
  const hasTypedPointers = module.types.hasTypedPointers;
  const hasOpaquePointers = module.pointerStyle == PointerStyle.Opaque;
  return { editor: new Editor(module), release: module.release, hasTypedPointers, hasOpaquePointers };
}

/** A source knows its module as that was when it was made, so an edited one needs a new source. */
export function sourceOfEdited(editor: Editor): Source {
  if (editor.erased.length == 0) return new Source(editor.module);
  // Only a copy leaves out what was erased, and the link's own copy would overwrite its bytes.
  const written = copyWhole(editor.module, editor.erased);
  const file = new List<u8>();
  file.append(written, 0, written.length);
  return openSource(file, editor.module.id, false, false, false);
}

export function countOf(editor: Editor, space: Space): i32 {
  return editor.module.countOf(space);
}

export function listPart(editor: Editor, part: Listable, id: i32): Ints {
  return editor.list(part, id);
}

export function putPart(editor: Editor, part: Listable, id: i32, listing: Ints): i32 {
  return editor.put(part, id, listing);
}

export function listWords(editor: Editor, list: Words, at: i32): List<Span> {
  return editor.words(list, at);
}

export function putWord(editor: Editor, list: Words, at: i32, text: List<u8>): void {
  editor.setWord(list, at, text.bytes);
}

export function findGlobal(editor: Editor, name: List<u8>): i32 {
  return editor.find(name.bytes);
}

export function globalsOfKind(editor: Editor, kind: GlobalKind): Ints {
  const globals = editor.module.globals;
  const values = ints();
  for (let at = 0; at < globals.length; at++) if (globals[at].kind == kind) values.push(globals[at].value);
  return values;
}

export function usersOf(editor: Editor, space: Space, ids: Ints): Ints {
  return findUsers(editor.module, space, ids);
}

export function writeEdited(editor: Editor, lostNodes: Ints): List<u8> {
  if (lostNodes.length > 0) loseNodes(editor.module, lostNodes);
  return copyWhole(editor.module, editor.erased);
}
