// Metadata kinds, sync scopes and bundle tags: each module numbers them for itself, and they are matched by name.
import { Code, MetadataCode, Space } from '../../../src/abi/bitcode';
import { Fault } from '../../../src/abi/faults';
import { fail, FaultSite } from '../../base/fault';
import { Interner } from '../../base/interner';
import { List } from '../../base/list';
import { Span } from '../../base/span';
import { literal } from '../../base/text';
import { Record } from '../../bitstream/record';
import { BlockFormat, Writer } from '../../bitstream/writer';
import { BUNDLE_TAGS, METADATA_KINDS, SYNC_SCOPES } from './formats';
import { INTERNERS } from './scratch';
import { IdMap, Source } from './source';

/** With the empty name of the system scope, it has a fixed id whether or not a module lists it. */
const SINGLE_THREAD = literal('singlethread');
const FIXED_SCOPES = 2;
const record = new Record();

function numberNames(map: IdMap, names: List<Span>, into: Interner, fixedCount: i32 = 0): void {
  // Attachments print in the order of their kinds' records.
  map.used.sort();
  for (let at = 0; at < map.used.length; at++) {
    const id = map.used[at];
    map.ids[id] = id < fixedCount ? id : into.add(names[id]);
  }
}

function writeNames(writer: Writer, format: BlockFormat, code: i32, names: Interner): void {
  writer.enter(format);
  for (let id = 0; id < names.count; id++) {
    record.start(code);
    if (format == METADATA_KINDS) record.add(id);
    writer.write(record.addText(names.key(id)));
  }
  writer.leave();
}

export class Vocabulary {
  readonly kinds: Interner = INTERNERS.take();
  private scopes: Interner = INTERNERS.take();
  private tags: Interner = INTERNERS.take();

  constructor() {
    this.scopes.add(SINGLE_THREAD.bytes);
    this.scopes.add(0);
  }

  number(source: Source): void {
    const module = source.module;
    // A kind's record states its id, so an id below the highest may still have none.
    const kinds = source.map(Space.MetadataKind).used;
    FaultSite.set(module.id);
    for (let at = 0; at < kinds.length; at++) {
      if (module.kindNames[kinds[at]] == 0) fail(Fault.BadReference, Space.MetadataKind, kinds[at]);
    }
    numberNames(source.map(Space.MetadataKind), module.kindNames, this.kinds);
    numberNames(source.map(Space.SyncScope), module.syncScopes, this.scopes, FIXED_SCOPES);
    numberNames(source.map(Space.BundleTag), module.bundleTags, this.tags);
  }

  write(writer: Writer): void {
    if (this.kinds.count > 0) writeNames(writer, METADATA_KINDS, MetadataCode.Kind, this.kinds);
    if (this.tags.count > 0) writeNames(writer, BUNDLE_TAGS, Code.BundleTag, this.tags);
    if (this.scopes.count > FIXED_SCOPES) writeNames(writer, SYNC_SCOPES, Code.SyncScope, this.scopes);
  }
}
