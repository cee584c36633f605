import { ModuleCode } from '../../../src/abi/bitcode';
import { byteAt, lengthOf, Span, startsWith } from '../../base/span';
import { Text } from '../../base/text';
import { Record } from '../../bitstream/record';
import { Writer } from '../../bitstream/writer';
import { Output } from './output';

const LINE_FEED = 10;
const record = new Record();
const joined = new Record();

/** Assembly for ARM and for Thumb may meet in a link, so each piece first says which it is. */
function instructionSetOf(triple: Span): string {
  if (startsWith(triple, 'thumb')) return '.text\n.balign 2\n.thumb\n';
  return startsWith(triple, 'arm') && !startsWith(triple, 'arm64') ? '.text\n.balign 4\n.arm\n' : '';
}

function flush(output: Output, writer: Writer, text: Text): void {
  if (text.length == 0) return;
  if (output.isSection) joined.start(ModuleCode.Assembly).blob = text.bytes;
  else joined.start(ModuleCode.Assembly).addText(text.bytes);
  writer.write(joined);
  text.clear();
}

/** Pieces without properties are joined, since a reader before LLVM 23 keeps only the last record. */
export function writeModuleAssembly(output: Output, writer: Writer): void {
  const text = new Text();
  for (let at = 0; at < output.assemblies.length; at++) {
    const module = output.assemblies[at].module;
    const directives = output.joinsOrigins ? instructionSetOf(module.triple) : '';
    let hasProperties = false;
    for (let piece = 0; piece < module.assembly.length; piece++) {
      module.read(module.assembly[piece], record);
      if (record.code == ModuleCode.AssemblyProperty) {
        flush(output, writer, text);
        writer.write(record);
        hasProperties = true;
        continue;
      }
      const more = record.text();
      if (!startsWith(more, directives)) text.addAscii(directives);
      text.add(more);
      const needsEnd = lengthOf(more) > 0 ? byteAt(more, lengthOf(more) - 1) != LINE_FEED : hasProperties;
      if (needsEnd) text.list.push(u8(LINE_FEED));
      if (hasProperties) flush(output, writer, text);
      hasProperties = false;
    }
  }
  flush(output, writer, text);
}
