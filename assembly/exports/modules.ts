import { Space } from '../../src/abi/bitcode';
import { List, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Span } from '../base/span';
import { Record } from '../bitstream/record';
import { Source } from '../bitcode/copy/source';
import { readNode } from '../bitcode/filter';
import { Module } from '../bitcode/module';
import { References } from '../bitcode/references';
import { scanModule } from '../bitcode/scan';

const record = new Record();

export function openSource(file: List<u8>, id: i32, stripsDebug: bool, dropsMarks: bool): Source {
  const module = new Module(id, stripsDebug, dropsMarks);
  scanModule(module, file);
  return new Source(module);
}

export function producerOf(source: Source): Span {
  return source.module.producer;
}

export function tripleOf(source: Source): Span {
  return source.module.triple;
}

export function dataLayoutOf(source: Source): Span {
  return source.module.dataLayout;
}

export function fileIdOf(source: Source): i32 {
  return source.module.id;
}

export function typeNameOf(source: Source, type: i32): Span {
  return source.module.types.names[type];
}

/** A node's text if it is a string, and otherwise 0. */
export function nodeTextOf(source: Source, node: i32): Span {
  return source.module.metadata.isString(node) ? source.module.metadata.locators[node] : 0;
}

/** The operands and then the code of a type, a module-level value or a node that is not a string. */
export function recordOf(source: Source, space: Space, id: i32): List<u64> {
  const module = source.module;
  if (space == Space.Metadata && module.metadata.isString(id)) record.start(module.metadata.codes[id]);
  else if (space == Space.Metadata) readNode(module, id, record);
  else if (space == Space.Value && module.globalOf(id)) record.start(0);
  else module.read(space == Space.Type ? module.types.locators[id] : module.valueLocators[id], record);
  return record.add(record.code).operands;
}

/** The functions that the module uses and does not define. */
export function undefinedFunctionsOf(source: Source): List<Span> {
  const module = source.module;
  const references = new References(module);
  const seen = new Marks().reset(module.globals.length);
  const names = new List<Span>();
  for (let index = 0; index < module.globals.length; index++) {
    const found = references.ofGlobal(module.global(index));
    for (let at = 0; at < found.length; at++) {
      const target = module.global(secondOf(found[at]));
      if (!target.isDefinition && module.isCallable(target) && seen.add(target.index)) names.push(target.name);
    }
  }
  return names;
}
