import t from 'tap';
import { Table } from '../../../dist/abi/symbols.js';
import { pack } from '../../../dist/index.js';
import { fixture } from '../../support/fixtures.js';
import { assemble } from '../../support/llvm.js';
import { save, tryLoad } from './harness.js';

const FOOTER_BYTES = 20;
const LEADING_PARTS = 4;
const LIBRARY = fixture('programs/classes.14.bc');
const SOUND = Buffer.from(pack(LIBRARY, { strategy: 'sequential', sectionSize: 1 }).package);
const INDEX_START = SOUND.length - FOOTER_BYTES - SOUND.readUInt32LE(SOUND.length - FOOTER_BYTES);
const BLANK = assemble('', 14);

function changed(change) {
  const bytes = Buffer.from(SOUND);
  change(bytes);
  return bytes;
}

function partOf(bytes, part) {
  const sizeOf = (at) => bytes.readUInt32LE(INDEX_START + 4 * (at + 1));
  let start = INDEX_START + 4 * (bytes.readUInt32LE(INDEX_START) + 1);
  for (let at = 0; at < part; at++) start += Math.ceil(sizeOf(at) / 4) * 4;
  return bytes.subarray(start, start + sizeOf(part));
}

const tableOf = (bytes, table) => partOf(bytes, LEADING_PARTS + table);

function assertRefuses(t, bytes, cause, flags = [], program = BLANK) {
  const { status, stderr } = tryLoad(14, program, ['--require=square_area', ...flags, save(bytes, 'bifbc')]);
  t.match({ status, stderr }, { status: 1, stderr: cause }, String(cause));
}

t.test('a damaged file is refused with the cause', async (t) => {
  const tableSize = SOUND.readUInt32LE(16);
  const cases = [
    [Buffer.alloc(0), /\.bifbc: not a package/],
    [LIBRARY.bytes, /not a package/],
    [SOUND.subarray(0, 30), /truncated inside its table/],
    [SOUND.subarray(0, tableSize + 10), /truncated in section 0/],
    [SOUND.subarray(0, INDEX_START), /has no index/],
    [SOUND.subarray(0, -1), /index is truncated/],
    [changed((bytes) => bytes.writeUInt32LE(tableSize + 1, 16)), /damaged in its first record/],
    [changed((bytes) => bytes.writeUInt32LE(7, 24)), /damaged in section 0's record/],
    [changed((bytes) => bytes.fill(255, 40, 48)), /truncated in section 0/],
    [changed((bytes) => bytes.writeUInt32LE(2, bytes.length - 12)), /has format 2, and this loader reads 1/],
    [changed((bytes) => bytes.writeUInt32LE(4, bytes.length - FOOTER_BYTES)), /index has the wrong size/],
    [changed((bytes) => partOf(bytes, 0).fill(0)), /index fails its checksum/],
    [changed((bytes) => bytes.fill(0, tableSize, INDEX_START)), /section \d+ fails its checksum/],
  ];
  for (const [bytes, cause] of cases) assertRefuses(t, bytes, cause);
});

t.test('without checksums, the index is still checked', async (t) => {
  const refuses = (change, cause) => assertRefuses(t, changed(change), cause, ['--skip-checksums']);
  // The other tables hold flags and sizes, which point into nothing that the loader reads.
  const harmless = [Table.SectionFlags, Table.SymbolFlags, Table.OriginalLengths, Table.Ordinals, Table.Sizes];
  for (let table = 0; table < Table.Count; table++) {
    if (harmless.includes(table)) continue;
    for (const number of [-2, 1 << 30]) refuses((bytes) => tableOf(bytes, table).writeInt32LE(number), /out of range/);
  }
  refuses((bytes) => tableOf(bytes, Table.Buckets).fill(0), /out of range/);
  refuses((bytes) => tableOf(bytes, Table.Homes).fill(255), /out of range/);
  refuses((bytes) => tableOf(bytes, Table.Homes).fill(0), /section 0: it does not define \S+ as the index says/);
  refuses((bytes) => bytes.writeInt32LE(-4, INDEX_START + 4), /damaged directory/);
  refuses((bytes) => partOf(bytes, 1).fill(' ').write('{}'), /damaged facts/);
  refuses((bytes) => bytes.fill(0, bytes.readUInt32LE(16), INDEX_START), /section \d+: .*bitcode/i);
});

t.test('a program that does not fit is refused', async (t) => {
  assertRefuses(t, SOUND, /no package defines circle_area/, ['--require=circle_area']);
  for (const target of ['target datalayout = "p:32:32"', 'target triple = "spir"']) {
    assertRefuses(t, SOUND, /has 32-bit pointers, and .*bifbc was not built for those/, [], assemble(target, 14));
  }
  const flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"wchar_size", i32 2}';
  assertRefuses(t, SOUND, /wchar_size.*conflicting values/, [], assemble(flags, 14));
  const constructors = '@llvm.global_ctors = appending constant [0 x { i32, void ()*, i8* }] zeroinitializer';
  assertRefuses(t, SOUND, /Appending variables linked with different const/, [], assemble(constructors, 14));
});
