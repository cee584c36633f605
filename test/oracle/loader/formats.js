import { constants, deflateRawSync } from 'node:zlib';
import t from 'tap';
import { openPackage, pack } from '../../../dist/index.js';
import { exportedNames } from '../../support/exported.js';
import { fixture } from '../../support/fixtures.js';
import { assemble } from '../../support/llvm.js';
import { putTogether, putTogetherFormat1, takeApart } from '../../support/package-pieces.js';
import { assertLoadsAsLink, load, save } from './harness.js';

const BLANK = assemble('', 14);

t.test('a package that the first release wrote', async (t) => {
  const stored = fixture('stored/format-1.bifbc');
  const require = ['through_alias'];
  t.ok(assertLoadsAsLink(t, 14, BLANK, [save(stored.bytes, 'bifbc')], { require }).definitions > 1);
});

t.test('every form of a package gives the same module', async (t) => {
  for (const name of ['programs/classes.14.bc', 'programs/library.14.bc', 'records/globals.14.bc']) {
    const [plain, compressed] = [false, true].map(
      (compress) => pack(fixture(name), { sectionSize: 2, headerFormat: 'c', compress }).package,
    );
    const flags = exportedNames(openPackage(plain)).map((symbol) => `--require=${symbol}`);
    // The module is stamped with the package's id, which sealing makes the same for all.
    const loadFrom = (bytes) => load(14, BLANK, [...flags, '--check-index', save(bytes, 'bifbc')]);
    const expected = loadFrom(putTogether(takeApart(plain)));
    t.strictSame(loadFrom(putTogetherFormat1(takeApart(plain))), expected, 'format 1');
    t.equal(loadFrom(compressed).definitions, expected.definitions);
    const pieces = takeApart(compressed);
    const blockKinds = [{}, { level: 0 }, { memLevel: 1 }, { strategy: constants.Z_RLE }];
    for (const options of [...blockKinds, { strategy: constants.Z_FIXED }, { strategy: constants.Z_HUFFMAN_ONLY }]) {
      const bytes = putTogether(pieces, (content, dictionary) => deflateRawSync(content, { dictionary, ...options }));
      t.strictSame(loadFrom(bytes), expected, `deflated with ${JSON.stringify(options)}`);
    }
  }
});
