import t from 'tap';
import { deflateRawSync } from 'node:zlib';
import { pack } from '../../../dist/index.js';
import { execute } from '../../support/cli.js';
import { fixture } from '../../support/fixtures.js';
import { assemble } from '../../support/llvm.js';
import {
  COLUMNS,
  indexStartOf,
  pagesIn,
  putTogether,
  putTogetherFormat1,
  takeApart,
  withTable,
  withVersion,
} from '../../support/package-pieces.js';
import { build, load, save, tryLoad } from './harness.js';

const FOOTER_BYTES = 20;
const LIBRARY = fixture('programs/classes.14.bc');
const [SOUND, COMPRESSED] = [false, true].map((compress) =>
  Buffer.from(pack(LIBRARY, { sectionSize: 1, compress }).package),
);
const PIECES = takeApart(SOUND);
const INDEX_START = indexStartOf(SOUND);
const BLANK = assemble('', 14);

function changed(change, sound = SOUND) {
  const bytes = Buffer.from(sound);
  change(bytes);
  return bytes;
}

const withPart = (tag, page) => ({ ...PIECES, parts: { ...PIECES.parts, [tag]: [Buffer.from(page)] } });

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
    [withVersion(SOUND, 3), /has format 3, and this loader reads 1 and 2/],
    [putTogether(withPart('NEXT', 'news')), /needs a newer loader, for its part NEXT/],
    [changed((bytes) => bytes.writeUInt32LE(4, bytes.length - FOOTER_BYTES)), /index has the wrong size/],
    [changed((bytes) => bytes[INDEX_START]++), /index fails its checksum/],
    [changed((bytes) => bytes[INDEX_START + 99]++, putTogetherFormat1(PIECES)), /index fails its checksum/],
    [changed((bytes) => bytes.writeInt32LE(-4, INDEX_START + 8)), /damaged directory/],
    [changed((bytes) => bytes.fill(0, tableSize, INDEX_START)), /section \d+ fails its checksum/],
  ];
  for (const [bytes, cause] of cases) assertRefuses(t, bytes, cause);
  const optional = save(putTogether(withPart('next', 'news')));
  t.ok(load(14, BLANK, ['--require=square_area', optional]).definitions > 0, 'an optional part is skipped');
});

t.test('a damaged page is refused when it is needed', async (t) => {
  for (const sound of [SOUND, COMPRESSED]) {
    for (const [tag, pages] of Object.entries(pagesIn(sound))) {
      const bytes = changed((bytes) => pages.forEach(({ start }) => bytes[start]++), sound);
      const cause = new RegExp(`bifbc: the package's index fails its checksum in page \\d+ of ${tag}`);
      // Only the dictionary's answers are in the lists.
      if (tag === 'LIST') t.ok(load(14, BLANK, ['--require=square_area', save(bytes)]).definitions > 0);
      assertRefuses(t, bytes, cause, tag === 'LIST' ? ['--lookup=square_area'] : []);
      assertRefuses(t, bytes, cause, ['--check-index']);
    }
  }
});

t.test('an index whose checksums fit is still checked', async (t) => {
  // These hold flags, hints and sizes, which point into nothing that the loader reads.
  const harmless = ['SectionFlags', 'SymbolFlags', 'OriginalLengths', 'Ordinals', 'Sizes', 'Hints'];
  for (const seal of [putTogether, putTogetherFormat1]) {
    const refuses = (pieces, cause) => assertRefuses(t, seal(pieces), cause, ['--check-index']);
    for (const table of Object.values(COLUMNS).flat()) {
      if (harmless.includes(table)) continue;
      for (const wrong of [-2, 1 << 30])
        refuses(
          withTable(PIECES, table, (number, at) => (at === 0 ? wrong : number)),
          /out of range/,
        );
    }
    refuses(
      withTable(PIECES, 'Buckets', () => 0),
      /no package defines square_area/,
    );
    refuses(
      withTable(PIECES, 'Homes', () => -1),
      /out of range/,
    );
    refuses(
      withTable(PIECES, 'Homes', () => 0),
      /section 0: it does not define \S+ as the index says/,
    );
    refuses(withPart('FACT', '{}'), /damaged facts/);
  }
  const zeros = changed((bytes) => bytes.fill(0, bytes.readUInt32LE(16), INDEX_START));
  assertRefuses(t, zeros, /section \d+: .*bitcode/i, ['--skip-checksums']);
});

t.test('a stream that is not sound is refused', async (t) => {
  const pieces = takeApart(COMPRESSED);
  const spoilers = [
    (bytes, dictionary) => deflateRawSync(bytes, { dictionary }).subarray(0, -2),
    (bytes) => deflateRawSync(bytes.subarray(1)),
    (bytes) => deflateRawSync(Buffer.concat([bytes, bytes])),
    (bytes, dictionary) => deflateRawSync(bytes, { dictionary: Buffer.concat([bytes, dictionary]) }),
    () => Buffer.alloc(99, 255),
  ];
  for (const spoil of spoilers) {
    assertRefuses(t, putTogether(pieces, spoil), /index cannot be inflated in page 0 of OUTL/);
    const spoilSections = (bytes, preset) => (pieces.sections.includes(bytes) ? spoil(bytes, preset) : bytes);
    assertRefuses(t, putTogether(pieces, spoilSections), /section \d+ cannot be inflated/);
  }
});

t.test('a claimed size takes no memory', async (t) => {
  const pieces = takeApart(COMPRESSED);
  for (const claim of [900e6, 2e9]) {
    const sections = pieces.sections.map((content) => ({ content, length: claim }));
    const bytes = putTogether({ ...pieces, sections }, (part, dictionary) =>
      deflateRawSync(part.content ?? part, { dictionary }),
    );
    const capped = ['-c', 'ulimit -v 800000 && exec "$@"', 'sh', build('test/oracle/loader/driver.cpp', 14)];
    const result = execute('sh', [...capped, save(BLANK), save(''), '--require=square_area', save(bytes)]);
    t.match(result, { status: 1, stderr: /section \d+ cannot be inflated/ });
  }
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
