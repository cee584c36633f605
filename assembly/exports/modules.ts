import { List, secondOf } from '../base/list';
import { Marks } from '../base/marks';
import { Span } from '../base/span';
import { Source } from '../bitcode/copy/source';
import { Module } from '../bitcode/module';
import { hasUnversionedDebugInfo } from '../bitcode/read-nodes';
import { References } from '../bitcode/references';
import { scanModule } from '../bitcode/scan';

export function openSource(file: List<u8>, id: i32, stripDebug: bool, dropsMarks: bool, isEdited: bool): Source {
  const module = new Module(id, stripDebug, dropsMarks);
  scanModule(module, file);
  // An edit may yet add the version.
  if (stripDebug || isEdited || !hasUnversionedDebugInfo(module)) return new Source(module);
  return openSource(file, id, true, dropsMarks, isEdited);
}

class ModuleFacts {
  fileId: i32 = 0;
  producer: Span = 0;
  triple: Span = 0;
  dataLayout: Span = 0;
}

export function factsOf(source: Source): ModuleFacts {
  const module = source.module;
  return { fileId: module.id, producer: module.producer, triple: module.triple, dataLayout: module.dataLayout };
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
