import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { BIFPACK, execute, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';

const { bytes } = fixture('records/types.14.bc');
const INPUTS = ['plain.bc', 'a space.bc', 'hash#.bc', 'dollar$.bc', 'co:lon.bc', 'größe.bc'];
const COMMAND = `"${process.execPath}" "${BIFPACK}" pack @list -o out.bifbc --depfile out.d`;
const BUILD_FILES = {
  Makefile: `out.bifbc:\n\t${COMMAND}\n-include out.d\n`,
  'build.ninja': `rule pack\n  command = ${COMMAND}\n  depfile = out.d\nbuild out.bifbc: pack\n`,
};

for (const tool of ['make', 'ninja']) {
  t.test(`${tool} packs again exactly when a listed file changes`, async (t) => {
    const inputs = Object.fromEntries(INPUTS.map((name) => [name, bytes]));
    const cwd = scratch(t, { ...BUILD_FILES, ...inputs, list: INPUTS.join('\n') });
    const packs = () => /symbols in/.test(execute(tool, [], { cwd }).stdout);
    const setAge = (name, seconds) => utimesSync(join(cwd, name), new Date(), new Date(Date.now() - 1000 * seconds));
    t.ok(packs());
    for (const name of [...INPUTS, 'list']) {
      t.notOk(packs());
      setAge(name, -100);
      t.ok(packs(), name);
      setAge(name, 100);
    }
  });
}
