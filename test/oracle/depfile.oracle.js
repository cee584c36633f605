import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { depfileOf } from '#internal/formats/depfile.js';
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
    rmSync(join(cwd, INPUTS[1]));
    writeFileSync(join(cwd, 'list'), INPUTS[0]);
    t.ok(packs(), 'a removed input does not stop the build');
  });

  t.test(`${tool} reads every path that is not refused`, async (t) => {
    const signs = Array.from({ length: 127 }, (_, code) => String.fromCharCode(code + 1)).filter((sign) =>
      /[^\w/]/.test(sign),
    );
    const names = signs.flatMap((sign) => [`${sign}a`, `b${sign}c`, `d${sign}`, `e\\${sign}f`, `g${sign}${sign}h`]);
    const accepted = [...names, 'lib(a)', 'lib(a).bc', 'x86 (old) a.bc'].filter((name) => {
      try {
        return depfileOf('out', [name]);
      } catch (error) {
        if (error.code !== 'cannot-write') throw error;
      }
    });
    t.ok(accepted.length > 60);
    const misread = accepted.filter((name) => {
      const cwd = scratch(t, {
        Makefile: 'out:\n\techo packed && touch out\n-include out.d\n',
        'build.ninja': 'rule r\n  command = echo packed && touch out\n  depfile = out.d\nbuild out: r\n',
        'out.d': depfileOf('out', [name]),
        [name]: '',
      });
      const packs = () => /packed/.test(execute(tool, [], { cwd }).stdout);
      const steps = [packs(), packs()];
      utimesSync(join(cwd, name), new Date(), new Date(Date.now() + 100_000));
      steps.push(packs());
      rmSync(join(cwd, name));
      return [...steps, packs()].join() !== 'true,false,true,true';
    });
    t.strictSame(misread, []);
  });
}
