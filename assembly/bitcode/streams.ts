// What is added to a scanned module lies in small bit streams of its own, which the module's locators point into like any file.
import { List } from '../base/list';
import { Cursor, Locator } from '../bitstream/cursor';
import { PADDING } from '../bitstream/decode';
import { Record } from '../bitstream/record';
import { Writer } from '../bitstream/writer';
import { Field } from './global';
import { Module, STRING_TABLE_VERSION } from './module';

const writer = new Writer();
const cursor = new Cursor();
const passed = new Record();

export function startStream(): Writer {
  writer.reset();
  return writer;
}

/** Gives the stream to the module, and returns a cursor past the stream's first record or block id. */
export function keepStream(module: Module): Cursor {
  writer.alignToWord();
  const buffer = new List<u8>();
  buffer.reserve(writer.output.length + PADDING);
  buffer.append(writer.output);
  module.buffers.push(buffer);
  cursor.openBytes(module.abbreviations, buffer.bytes).next(passed);
  return cursor;
}

export function keepRecord(module: Module, record: Record): Locator {
  startStream().write(record);
  return keepStream(module).locator;
}

/** Takes the record as `Module.readGlobal` gives it. */
export function keepGlobalRecord(module: Module, record: Record): Locator {
  if (module.version >= STRING_TABLE_VERSION) return keepRecord(module, record);
  const nameless = new Record().start(record.code);
  nameless.operands.append(record.operands, Field.Type);
  return keepRecord(module, nameless);
}
