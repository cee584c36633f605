import t from 'tap';
import { openPackage, pack } from '../../dist/index.js';
import { decodeName } from '#internal/base/names.js';
import { modelOf, ODD_NAMES, packArguments, randomLibrary } from '../support/graph-model.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const sorted = (ids) => ids.toSorted((a, b) => a - b);
const idsOf = (opened, name, pointerSize) => sorted(opened.deps(name, { pointerSize }).sections.map(({ id }) => id));

t.test('seeded graphs get the lists of a plain model', async (t) => {
  for (let seed = 1; seed <= 100; seed++) {
    const library = randomLibrary(seed, seed % 10 === 0 ? ODD_NAMES : []);
    const sectionSize = 1 + (seed % 7);
    const opened = openPackage(pack(...packArguments(library, { sectionSize })).package);
    for (const [width, { lists }] of Object.entries(modelOf(library, sectionSize))) {
      const names = Array.from(lists.keys(), (name) => decodeName(Buffer.from(name, 'latin1')));
      t.same(
        names.map((name) => idsOf(opened, name, Number(width))),
        Array.from(lists.values(), sorted),
        `seed ${seed}, ${width} bits`,
      );
    }
    opened.close();
  }
});

const chain = (length, next) => Array.from({ length }, (_, at) => ({ name: `f${at}`, calls: [`f${next(at)}`] }));

t.test('a chain deeper than any stack, and one cycle through everything', async (t) => {
  const length = 100_000;
  for (const [last, expected] of [
    [length, 1],
    [0, 20],
  ]) {
    const module = tinyModule(chain(length, (at) => (at + 1 < length ? at + 1 : last)));
    const opened = openPackage(pack(module, { strategy: 'sequential', sectionSize: length / 20 }).package);
    t.equal(idsOf(opened, 'f0', 64).length, 20);
    t.equal(idsOf(opened, `f${length - 1}`, 64).length, expected);
    opened.close();
  }
});

t.test('unnamed globals are followed, and are not builtins', async (t) => {
  const unnamed = { isUnnamed: true, linkage: 'internal' };
  const module = tinyModule([
    { name: 'first', calls: ['second'], ...unnamed },
    { name: 'second', calls: ['leaf'], ...unnamed },
    { name: 'leaf' },
    { name: 'root', calls: ['first'] },
  ]);
  const opened = openPackage(pack(module, { strategy: 'sequential', sectionSize: 1 }).package);
  t.same(idsOf(opened, 'root', 32), [0, 1, 2, 3]);
  t.equal(opened.inspect().builtins, 2);
});
