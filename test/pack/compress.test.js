import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import t from 'tap';
import { openPackage, pack, packAsync } from '../../dist/index.js';
import { bifpack, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { putTogether, takeApart } from '../support/package-pieces.js';
import { tableOf } from '../support/sections.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const LIBRARY = fixture('programs/classes.14.bc');
const packBoth = (input) =>
  [false, true].map((compress) => pack(input, { sectionSize: 2, headerFormat: 'c', compress }));
const [PLAIN, COMPRESSED] = packBoth(LIBRARY);

t.test('zlib finds in a compressed package the tables of the plain one', async (t) => {
  const { sections, parts } = takeApart(COMPRESSED.package);
  const plain = takeApart(PLAIN.package);
  t.equal(sections.length, plain.sections.length);
  for (const tag of Object.keys(plain.parts)) if (tag !== 'SUMS') t.strictSame(parts[tag], plain.parts[tag], tag);
  t.ok(COMPRESSED.package.length < PLAIN.package.length * 0.7);
  t.equal(COMPRESSED.summary.packageBytes, COMPRESSED.package.length);
  t.not(COMPRESSED.summary.id, PLAIN.summary.id);
  const inWorker = await packAsync(LIBRARY, { sectionSize: 2, compress: true });
  t.ok(Buffer.from(inWorker.package).equals(COMPRESSED.package), 'in a worker, and with the default header');
});

t.test('a reader answers as it does for the plain package', async (t) => {
  const [plain, compressed] = [PLAIN, COMPRESSED].map((packed) => openPackage(packed.package));
  const { id, packageBytes: bytes } = COMPRESSED.summary;
  t.match(compressed.inspect(), { id, bytes, compressed: true, builtins: plain.inspect().builtins });
  t.strictSame(compressed.symbols(''), plain.symbols(''));
  t.strictSame(compressed.deps('square_area').symbols, plain.deps('square_area').symbols);
  t.strictSame(Buffer.from(compressed.section(1)), takeApart(COMPRESSED.package).sections[1]);
  t.strictSame(compressed.extract({ rfunc: '' }).bitcode, plain.extract({ rfunc: '' }).bitcode);
  t.strictSame(compressed.diff(plain).changed, []);
  t.match(compressed.verify({ header: Buffer.from(COMPRESSED.header) }), { ok: true });

  const cwd = scratch(t, { 'z.bifbc': COMPRESSED.package });
  t.match(bifpack(['inspect', 'z.bifbc'], { cwd }).stdout, /^z.bifbc: compressed package/);
  bifpack(['unpack', 'z.bifbc', '-o', 'out'], { cwd });
  t.strictSame(readFileSync(join(cwd, 'out/1.bc')), takeApart(COMPRESSED.package).sections[1]);
});

t.test('a library with nothing in it', async (t) => {
  t.match(openPackage(packBoth(tinyModule([]))[1].package).verify(), { ok: true, sections: 2 });
});

t.test("it is refused with IGC's headers", async (t) => {
  const refusal = { code: 'usage', message: /IGC's loaders cannot read a compressed package/ };
  for (const headerFormat of ['igc', 'igc-graph'])
    t.throws(() => pack(LIBRARY, { compress: true, headerFormat }), refusal);
  const cwd = scratch(t, { 'in.bc': LIBRARY.bytes });
  const run = (...flags) => bifpack(['pack', 'in.bc', '-o', 'out', '--compress', ...flags], { cwd });
  t.match(run('--header', 'h'), { status: 2, stderr: /give --header-format c/ });
  t.notOk(existsSync(join(cwd, 'out')));
  t.equal(run().status, 0);
  t.equal(run('--header', 'h', '--header-format', 'c').status, 0);
});

t.test('damage is refused with its place', async (t) => {
  const bytes = Buffer.from(COMPRESSED.package);
  bytes[tableOf(bytes)[0].size + 9] ^= 1;
  t.throws(() => openPackage(bytes).section(0), { code: 'damaged-package', message: /section 0.*fails its checksum/ });

  const pieces = takeApart(COMPRESSED.package);
  const spoilers = [
    (content) => deflateRawSync(content).subarray(0, -2),
    (content) => deflateRawSync(content.subarray(1)),
    (content) => deflateRawSync(Buffer.concat([content, content])),
    () => Buffer.alloc(99, 255),
  ];
  for (const spoil of spoilers) {
    t.throws(() => openPackage(putTogether(pieces, spoil)), {
      code: 'damaged-package',
      message: /cannot be inflated in page/,
    });
    const sealed = putTogether(pieces, (content) => (pieces.sections.includes(content) ? spoil(content) : content));
    t.throws(() => openPackage(sealed).extract({ rfunc: '' }), { message: /section \d+.*cannot be inflated/ });
  }
});
