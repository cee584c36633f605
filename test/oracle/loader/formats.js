import { constants, deflateRawSync } from 'node:zlib';
import t from 'tap';
import { openPackage, pack } from '../../../dist/index.js';
import { exportedNames } from '../../support/exported.js';
import { fixture } from '../../support/fixtures.js';
import { assemble, disassemble } from '../../support/llvm.js';
import { putTogether, putTogetherFormat1, takeApart } from '../../support/package-pieces.js';
import { assertLoadsAsLink, load, save, savePackage } from './harness.js';

const BLANK = assemble('', 14);

t.test('a package that the first release wrote', async (t) => {
  const stored = fixture('stored/format-1.bifbc');
  const require = ['through_alias'];
  t.ok(assertLoadsAsLink(t, 14, BLANK, [save(stored.bytes, 'bifbc')], { require }).definitions > 1);
});

t.test('a section that deflates far better than usual', async (t) => {
  const text = `@text = constant [3000000 x i8] c"${'bifpack '.repeat(375_000)}"`;
  const [plain, compressed] = [false, true].map((compress) => savePackage(assemble(text, 14), { compress }));
  const [expected, loaded] = [plain, compressed].map((path) => load(14, BLANK, ['--require=text', path]).bitcode);
  t.ok(loaded.equals(expected));
});

t.test('every form of a package gives the same module', async (t) => {
  for (const name of ['programs/classes.14.bc', 'programs/library.14.bc', 'records/globals.14.bc']) {
    const [plain, compressed] = [false, true].map(
      (compress) => pack(fixture(name), { sectionSize: 2, headerFormat: 'c', compress }).package,
    );
    const flags = exportedNames(openPackage(plain)).map((symbol) => `--require=${symbol}`);
    const loadFrom = (bytes) => {
      const { bitcode, ...report } = load(14, BLANK, [...flags, '--check-index', save(bytes, 'bifbc')]);
      // The module records the package's id, which follows its bytes.
      return { ...report, text: disassemble(bitcode, 14).replace(/!"[\da-f]{16}\b/g, '') };
    };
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
