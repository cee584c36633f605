// The oldest Node releases that package.json admits run the commands and the API.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { BIFPACK, execute, ROOT, scratch } from '../support/cli.js';
import { CONSUMER, CONSUMER_FILES, CONSUMER_RESULT, LIBRARY_ID } from '../support/consumer.js';
import { TOOLS } from '../support/llvm.js';

const OLDEST = ['20.19.3', '22.12.0'];
const minorOf = (version) => version.split('.', 2).join('.');

t.test('these are the lowest of each range', async (t) => {
  const { engines } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
  t.strictSame(engines.node.match(/[\d.]+/g).map(minorOf), OLDEST.map(minorOf));
});

for (const version of OLDEST) {
  t.test(`Node ${version}`, async (t) => {
    const cwd = scratch(t, {
      ...CONSUMER_FILES,
      'import.mjs': `import * as bifpack from 'bifpack';${CONSUMER}`,
      'require.cjs': `const bifpack = require('bifpack');${CONSUMER}`,
      'one.mjs': 'export default ({ symbols }) => [symbols.map(({ name }) => name)];',
    });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(ROOT, join(cwd, 'node_modules/bifpack'), 'junction');
    const node = (...words) => execute(join(TOOLS, `node-${version}/bin/node`), words, { cwd });
    t.equal(node('--version').stdout, `v${version}\n`);
    for (const program of [BIFPACK, join(ROOT, 'dist/bifpack.mjs')]) {
      const command = (line) => node(program, ...line.split(' '));
      t.equal(JSON.parse(command('pack lib.bc -o lib.bifbc --json').stdout).id, LIBRARY_ID);
      for (const line of ['--help', 'link kernel.bc -l lib.bifbc -o linked', 'batch --each l?b.bc --out-dir all'])
        t.match(command(line), { status: 0 }, line);
      t.match(command('pack lib.bc -o own --strategy one.mjs'), { status: 0 });
    }
    for (const program of ['import.mjs', 'require.cjs'])
      t.match(node(program), { status: 0, stdout: CONSUMER_RESULT.stdout }, program);
  });
}
