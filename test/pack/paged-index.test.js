import t from 'tap';
import { openPackage, pack } from '../../dist/index.js';
import {
  indexStartOf,
  pagesIn,
  putTogether,
  putTogetherFormat1,
  takeApart,
  withVersion,
} from '../support/package-pieces.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const LIBRARY = tinyModule(Array.from({ length: 300 }, (_, at) => ({ name: `f${at}`, calls: [`f${at >> 1}`] })));
const KERNEL = tinyModule([{ name: 'kernel', calls: ['f3'] }]);
const [PLAIN, COMPRESSED] = [false, true].map((compress) => pack(LIBRARY, { sectionSize: 2, compress }).package);

function flipped(sound, at) {
  const bytes = Buffer.from(sound);
  bytes[at] ^= 1;
  return bytes;
}

const outcomeOf = (work) => {
  try {
    return work();
  } catch (error) {
    return error;
  }
};

t.test('a link reads a few pages, and verify reads them all', async (t) => {
  for (const sound of [PLAIN, COMPRESSED]) {
    const expected = openPackage(sound).link(KERNEL).bitcode;
    const needed = [];
    for (const tag of ['MEMB', 'SYMS', 'LIST', 'HASH']) {
      pagesIn(sound)[tag].forEach(({ start }, page) => {
        const refusal = {
          code: 'damaged-package',
          message: new RegExp(`fails its checksum in page ${page} of ${tag}`),
        };
        const opened = openPackage(flipped(sound, start));
        const linked = outcomeOf(() => opened.link(KERNEL).bitcode);
        if (linked instanceof Error) needed.push(t.match(linked, refusal) && tag);
        else t.strictSame(linked, expected);
        t.throws(() => opened.verify(), refusal);
      });
    }
    t.match(needed.join(' '), /^(MEMB ){1,2}(SYMS ){1,2}HASH( HASH)?$/);
  }
});

t.test('no byte of an index goes unchecked', async (t) => {
  const { package: sound } = pack(tinyModule([{ name: 'f', calls: ['g'] }]), { compress: true });
  const unnoticed = [];
  for (let at = indexStartOf(sound); at < sound.length; at++) {
    const { code } = outcomeOf(() => openPackage(flipped(sound, at)).verify());
    if (code !== 'damaged-package' && code !== 'newer-package') unnoticed.push(at);
  }
  t.strictSame(unnoticed, []);
});

t.test('verify notices pages that have changed places, each with its checksum', async (t) => {
  const { sections, parts } = takeApart(PLAIN);
  const [first, second, ...rest] = parts.HASH;
  const swapped = putTogether({ sections, parts: { ...parts, HASH: [second, first, ...rest] } });
  // The sound package's id, and its directory's checksum.
  for (const [at, count] of [
    [indexStartOf(PLAIN), 8],
    [PLAIN.length - 16, 4],
  ])
    swapped.set(PLAIN.subarray(at, at + count), at);
  t.match(openPackage(swapped).verify(), { ok: false, problems: [{ code: 'damaged-package', message: /its id/ }] });
});

t.test('what a later release may add', async (t) => {
  const { sections, parts } = takeApart(PLAIN);
  const withPart = (tag) => putTogether({ sections, parts: { ...parts, [tag]: [Buffer.from('news')] } });
  const optional = withPart('next');
  t.ok(openPackage(optional).verify().ok);
  t.throws(() => openPackage(flipped(optional, pagesIn(optional).next[0].start)).verify(), {
    message: /page 0 of next/,
  });
  t.throws(() => openPackage(withPart('NEXT')), { code: 'newer-package', message: /its part NEXT/ });
  t.throws(() => openPackage(withVersion(PLAIN, 3)), { code: 'newer-package', message: /format 3/ });
});

t.test('both formats link alike', async (t) => {
  const [first, second] = [putTogetherFormat1, putTogether].map((seal) => openPackage(seal(takeApart(PLAIN))));
  t.strictSame(first.link(KERNEL), second.link(KERNEL));
  t.strictSame(first.deps('f299'), second.deps('f299'));
});
