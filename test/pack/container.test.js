import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { bifpack, PLAIN_ENV, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { packArguments, randomLibrary } from '../support/graph-model.js';
import { sectionsOf, tableOf } from '../support/sections.js';
import { tinyModule } from '../support/tiny-bitcode.js';

t.test("the table is IGC's, and the index follows the last section", async (t) => {
  const { package: bytes, summary, header } = pack(...packArguments(randomLibrary(1), { sectionSize: 4 }));
  const [entry, ...records] = tableOf(bytes);
  t.same(entry, { id: -1, padding: 0, start: 0, size: 24 * (summary.sections + 1) });
  let end = 0;
  for (const [id, record] of records.entries()) {
    t.same(record, { id, padding: 0, start: end, size: record.size - (record.size % 4) });
    end += record.size;
  }
  for (const section of sectionsOf(bytes)) t.equal(section.toString('hex', 0, 4), '4243c0de');
  t.equal(Buffer.from(bytes.subarray(-8)).toString(), 'BIFINDEX');
  t.equal(summary.packageBytes, bytes.length);
  t.match(header, summary.id);
});

t.test('both entry sections always exist, and an exact multiple leaves no empty section', async (t) => {
  const sectionsFor = (count) => {
    const functions = Array.from({ length: count }, (_, at) => ({ name: `f${at}` }));
    return pack(tinyModule(functions), { strategy: 'sequential' }).summary.sections;
  };
  t.same([0, 1, 1000, 1001, 2000].map(sectionsFor), [2, 3, 3, 4, 4]);
});

t.test('the bytes depend on nothing but the inputs and options', async (t) => {
  const { bytes } = fixture('programs/classes.22.bc');
  const expected = pack(bytes);
  pack(fixture('programs/library.14.bc'));
  t.same(
    pack(Buffer.concat([Buffer.alloc(3), bytes]).subarray(3)),
    expected,
    'after other work, and from unaligned bytes',
  );
  for (const [name, locale] of [
    ['a.bc', 'C'],
    ['deep/er/other.bc', 'tr_TR.UTF-8'],
  ]) {
    const cwd = scratch(t, { [name]: bytes });
    bifpack(['pack', name, '-o', `${name}.out`, '--header', 'h'], { cwd, env: { ...PLAIN_ENV, LC_ALL: locale } });
    t.same(readFileSync(join(cwd, `${name}.out`)), expected.package);
    t.equal(readFileSync(join(cwd, 'h'), 'utf8'), expected.header);
  }
});

t.test('the id changes with a body, although the dictionary does not', async (t) => {
  const idWith = (calls) => pack(tinyModule([{ name: 'f', calls }])).summary.id;
  t.not(idWith(['a', 'b', 'a']), idWith(['a', 'b', 'b']));
});
