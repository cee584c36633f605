// What esbuild makes of the compiled library.
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const FOR_NODE = { bundle: true, platform: 'node', format: 'esm', logLevel: 'error' };
// The CommonJS packages inside a bundle require only Node's own modules.
const WITH_REQUIRE = { banner: { js: 'var require = process.getBuiltinModule;' } };

/** The licences of the packages in a bundle, as a comment that later bundlers keep. */
function licencesOf({ metafile }) {
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  return `/*! This file includes other people's work.\n\n${notices.join('\n\n').replaceAll('*/', '* /')}*/\n`;
}

/** See src/workers/bundled.d.ts. */
export async function bundleWorkers(constants) {
  // A worker is handed the compiled core.
  const contents = JSON.stringify({ ...constants, CORE_BASE64: '' });
  const setup = (hooks) => hooks.onLoad({ filter: /dist[\\/]built\.js$/ }, () => ({ contents, loader: 'json' }));
  const script = await build({
    ...FOR_NODE,
    entryPoints: ['dist/workers/entry.js'],
    format: 'cjs',
    banner: { js: "var { moduleUrl } = require('node:worker_threads').workerData;" },
    define: { 'import.meta.url': 'moduleUrl' },
    minifyWhitespace: true,
    plugins: [{ name: 'without-core', setup }],
    write: false,
  });
  const source = JSON.stringify(script.outputFiles[0].text);
  const outfile = 'dist/workers/bundled.js';
  const stdin = {
    contents: `export { pool } from 'workerpool'; export const WORKER_SOURCE = ${source};`,
    resolveDir: '.',
  };
  appendFileSync(outfile, licencesOf(await build({ ...FOR_NODE, ...WITH_REQUIRE, stdin, outfile, metafile: true })));
}

/** Leaves the two large texts where they are, rather than copying them into each command. */
const SHARED_TEXTS = {
  name: 'shared-texts',
  setup(hooks) {
    hooks.onResolve({ filter: /^\..*\/built\.js$/ }, () => ({ path: '../built.js', external: true }));
    hooks.onResolve({ filter: /^\.\/bundled\.js$/ }, () => ({ path: '../workers/bundled.js', external: true }));
  },
};

/** The other packages are small, and every run loads them: finding their files would take longer than running them. */
const LOADED_RARELY = ['yargs', 'glob', 'cli-progress'];

function bundleProgram(name, entry) {
  const names = { outdir: 'dist/commands', entryNames: name, chunkNames: `${name}-[hash]` };
  return build({
    ...FOR_NODE,
    ...entry,
    ...names,
    splitting: true,
    external: LOADED_RARELY,
    metafile: true,
    plugins: [SHARED_TEXTS],
  });
}

function entryFor(name) {
  const contents = `import { main } from './dist/cli/main.js';
    import * as command from './dist/cli/commands/${name}.js';
    await main('bifpack', { '${name}': async () => command });`;
  return { stdin: { contents, resolveDir: '.' } };
}

/**
 * Node takes longer to find and link many small modules than a command takes to run. So each command gets a bundle of
 * its own: code that they shared would be cut into more pieces by every new command.
 */
export async function bundleCommands() {
  rmSync('dist/commands', { recursive: true, force: true });
  const names = readdirSync('src/cli/commands')
    .map((file) => basename(file, '.ts'))
    .filter((name) => name !== 'bif-manager');
  const [all] = await Promise.all([
    bundleProgram('all', { entryPoints: ['dist/bin/bifpack.js'] }),
    ...names.map((name) => bundleProgram(name, entryFor(name))),
    bundleProgram('bif-manager', { entryPoints: ['dist/bin/bif-manager.js'] }),
  ]);
  writeFileSync('dist/commands/LICENSES.txt', licencesOf(all));
  const choice = `${JSON.stringify(names)}.includes(process.argv[2]) ? process.argv[2] : 'all'`;
  writeFileSync('dist/commands/bifpack.js', `#!/usr/bin/env node\nawait import(\`./\${${choice}}.js\`);\n`, {
    mode: 0o755,
  });
}

/** Every command in one file that needs nothing but Node. */
export async function bundleStandalone() {
  const outfile = 'dist/bifpack.mjs';
  const result = await build({
    ...FOR_NODE,
    ...WITH_REQUIRE,
    entryPoints: ['dist/bin/bifpack.js'],
    write: false,
    metafile: true,
  });
  writeFileSync(
    outfile,
    `${result.outputFiles[0].text}${licencesOf(result)}/*! bifpack\n\n${readFileSync('LICENSE', 'utf8')}*/\n`,
  );
  chmodSync(outfile, 0o755);
}
