// Every function is decoded and encoded again, and LLVM must print the module as it did before.
import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { readModule } from '../../dist/index.js';
import { fixturePath } from '../support/fixtures.js';
import { corpus, disassemble } from '../support/llvm.js';

/** A summary for link-time optimisation goes stale in any copy. */
const SUMMARY = /\n*(^\^\d+ = .*\n)*$(?![^])/m;
/** LLVM prints where in its memory a bundle's node is. */
const ADDRESS = /<0x[0-9a-f]+>/g;

function checkRoundTrip(t, name, bytes, release) {
  const module = readModule({ name, bytes });
  const print = (bitcode) => disassemble(bitcode, release).replace(SUMMARY, '').replace(ADDRESS, '');
  // Assigning a name counts as a change, even if it is the same name.
  for (const { blocks } of module.functions) for (const block of blocks.slice(0, 1)) block.name = `${block.name}`;
  t.equal(print(module.write()), print(bytes), name);
}

t.test('the fixtures of every release', async (t) => {
  for (const folder of ['records', 'programs']) {
    for (const file of readdirSync(fixturePath(folder))) {
      const release = /\.(3\.8|14|22)\.bc$/.exec(file)?.[1];
      if (release) checkRoundTrip(t, file, readFileSync(fixturePath(`${folder}/${file}`)), release);
    }
  }
});

t.test('a real library', async (t) => {
  checkRoundTrip(t, 'ocml.bc', readFileSync(corpus('rocm/ocml.bc')), 15);
});
