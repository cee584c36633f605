import { Linkage } from '../../src/abi/bitcode';
import { SectionFlag } from '../../src/abi/symbols';
import { NONE } from '../base/fault';
import { List } from '../base/list';
import { Span } from '../base/span';
import { Record } from '../bitstream/record';
import { readAttachments } from '../bitcode/filter';
import { Module } from '../bitcode/module';
import { scanBody } from '../bitcode/scan-body';
import { Catalog } from '../graph/catalog';
import { Dictionary } from '../graph/dictionary';
import { Graph } from '../graph/graph';
import { VIEWS } from '../graph/symbols';

/** Without an index nothing says what a section's definitions once were, so the marked ones count as external. */
export function restoreMarked(module: Module): void {
  const record = new Record();
  for (let index = 0; index < module.globals.length; index++) {
    const global = module.global(index);
    if (global.hasBody) scanBody(module, global);
    else readAttachments(module, global, record);
    if (global.isMarked && global.isDefinition && !global.isLocal) global.linkage = Linkage.External;
  }
}

/** The catalog of modules that were not packed here: each is a section as it stands. */
export function catalogOf(graph: Graph): Catalog {
  const inputs = graph.inputs;
  const catalog = new Catalog();
  const names = new List<Span>();
  for (let symbol = 0; symbol < graph.count; symbol++) {
    names.push(graph.nameOf(symbol));
    catalog.homes.push(graph.isDefined(symbol) ? graph.inputOf(symbol) : NONE);
    catalog.ordinals.push(graph.isDefined(symbol) ? graph.globalOf(symbol).index : NONE);
  }
  catalog.describe(graph, names, new List<bool>().grow(graph.count, false));
  for (let input = 0; input < inputs.sources.length; input++) {
    const source = inputs.sources[input];
    for (let index = 0; index < source.symbols.length; index++) {
      const symbol = source.symbols[index];
      catalog.members.add(symbol == NONE ? NONE : symbol * 2 + i32(source.module.global(index).isDefinition));
    }
    catalog.members.endRow();
    const assembly = source.module.assembly.length > 0 ? SectionFlag.HasAssembly : 0;
    catalog.sectionFlags.push(inputs.views[input] | assembly | (source.origin << SectionFlag.OriginShift));
  }
  for (let view = 0; view < VIEWS.length; view++) catalog.entrySections.push(inputs.entryInput(VIEWS[view]));
  const isInlined = new List<bool>().grow(graph.edges.items.length, false);
  catalog.setDictionary(new Dictionary(graph, catalog.homes, isInlined, inputs.sources.length));
  return catalog;
}
