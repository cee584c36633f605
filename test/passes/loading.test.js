import { build } from 'esbuild';
import t from 'tap';
import { ROOT } from '../support/cli.js';

t.test('the link command loads the passes and the IR model only on demand', async (t) => {
  const entry = 'build/modules/commands/link.js';
  const options = { absWorkingDir: ROOT, bundle: true, platform: 'node', packages: 'external', write: false };
  const { inputs } = (await build({ ...options, entryPoints: [entry], metafile: true })).metafile;
  const loaded = new Set([entry]);
  for (const file of loaded) {
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === 'import-statement') loaded.add(path);
  }
  const isOfPasses = (file) => /\/(ir|passes)\//.test(file);
  t.ok(loaded.has('build/modules/link/link.js') && Object.keys(inputs).some(isOfPasses));
  t.strictSame([...loaded].filter(isOfPasses), []);
});
