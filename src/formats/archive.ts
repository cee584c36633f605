// Reads `ar` archives, with GNU or BSD long names.
import { type Diagnostic, fileError } from '../base/diagnostics.js';
import { printable, someOf } from '../base/names.js';
import { type ByteSource, read, slice } from '../base/byte-source.js';
import { bitcodeOf, formatOf } from './bitcode-file.js';

const MAGIC_BYTES = 8;
const HEADER_BYTES = 60;
const HEADER = /^(?<name>.{16}).{32}(?<size>\d[\d ]{9})`\n$/s;
const SYMBOL_TABLE = /^(\/|\/SYM64\/|\/<ECSYMBOLS>\/|__\.SYMDEF.*)$/;

function membersOf(archive: ByteSource): ByteSource[] {
  const members: ByteSource[] = [];
  let longNames = '';
  for (let offset = MAGIC_BYTES; offset < archive.size; offset += offset % 2) {
    const header = HEADER.exec(read(archive, offset, HEADER_BYTES).toString('latin1'))?.groups;
    let start = offset + HEADER_BYTES;
    const end = start + Number(header?.size);
    if (!header || !(end <= archive.size)) {
      throw fileError('malformed-archive', archive.name, `the archive is truncated or damaged at byte ${offset}`);
    }
    let name = header.name.trimEnd();
    if (/^#1\/\d+$/.test(name)) {
      const length = Math.min(Number(name.slice(3)), end - start);
      name = read(archive, start, length).toString().split('\0', 1)[0];
      start += length;
    } else if (/^\/\d+$/.test(name)) name = longNames.slice(Number(name.slice(1))).split(/[\n\0]/, 1)[0];
    if (name === '//') longNames = read(archive, start, end - start).toString('latin1');
    else if (!SYMBOL_TABLE.test(name)) {
      members.push(slice(archive, start, end - start, `${archive.name}(${printable(name.replace(/\/$/, ''))})`));
    }
    offset = end;
  }
  if (members.length === 0) throw fileError('not-bitcode', archive.name, 'the archive is empty');
  return members;
}

const isModule = (member: ByteSource) => formatOf(member).endsWith('bitcode');

/** The bit streams in a file that is one module or an archive of them. Other members, as in a Rust `.rlib`, are skipped. */
export function modulesOf(file: ByteSource): ByteSource[] {
  if (formatOf(file) !== 'an archive') return [bitcodeOf(file)];
  const members = membersOf(file);
  // With no module at all, a member says best what is wrong.
  return (members.some(isModule) ? members.filter(isModule) : members.slice(-1)).map(bitcodeOf);
}

/** Names the members that `modulesOf` skips. */
export function skippedIn(file: ByteSource): Diagnostic[] {
  const skipped = formatOf(file) === 'an archive' ? membersOf(file).filter((member) => !isModule(member)) : [];
  if (skipped.length === 0) return [];
  const message = `these members are not bitcode, and were skipped: ${someOf(skipped.map(({ name }) => name))}`;
  return [{ code: 'skipped-member', message, file: file.name }];
}
