import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import t from 'tap';
import * as bifpack from '../../dist/index.js';
import { execute, ROOT, scratch } from '../support/cli.js';
import { CONSUMER, CONSUMER_FILES, CONSUMER_RESULT } from '../support/consumer.js';

function projectWithBifpack(t) {
  const cwd = scratch(t, {
    ...CONSUMER_FILES,
    'import.mjs': `import * as bifpack from 'bifpack';${CONSUMER}`,
    'require.cjs': `const bifpack = require('bifpack');${CONSUMER}`,
    'worker.cjs': "new (require('node:worker_threads').Worker)('./import.mjs');",
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/bifpack'), 'junction');
  return cwd;
}

for (const program of ['import.mjs', 'require.cjs', 'worker.cjs']) {
  t.test(program, async (t) =>
    t.same(execute(process.execPath, [program], { cwd: projectWithBifpack(t) }), CONSUMER_RESULT),
  );
}

for (const [format, outfile] of [
  ['esm', 'bundle.mjs'],
  ['cjs', 'bundle.cjs'],
]) {
  t.test(`a minified ${format} bundle, far from any node_modules`, async (t) => {
    const cwd = scratch(t, CONSUMER_FILES);
    const entryPoints = [join(projectWithBifpack(t), 'import.mjs')];
    await build({
      entryPoints,
      bundle: true,
      platform: 'node',
      format,
      minify: true,
      outfile: join(cwd, outfile),
      logLevel: 'error',
    });
    t.same(execute(process.execPath, [outfile], { cwd }), CONSUMER_RESULT);
  });
}

t.test('every class and function has the name that it is exported under', async (t) => {
  const functions = Object.entries(bifpack).filter(([, value]) => typeof value === 'function');
  t.same(
    functions.map(([, { name }]) => name),
    functions.map(([name]) => name),
  );
});
