// What esbuild makes of the compiled library.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

/** The text of src/built.d.ts's module, where the expression `core` gives the core's bytes. */
export function builtModule(constants, core) {
  const lines = Object.entries(constants).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
  return `${lines.join('')}export const readCore = () => ${core};\n`;
}

function withBuilt(contents) {
  return { name: 'built', setup: (hooks) => hooks.onLoad({ filter: /dist[\\/]built\.js$/ }, () => ({ contents })) };
}

/** See src/workers/bundled.d.ts. */
export async function bundleWorkers(constants) {
  const script = await build({
    ...FOR_NODE,
    entryPoints: ['dist/workers/entry.js'],
    format: 'cjs',
    banner: { js: "var { moduleUrl } = require('node:worker_threads').workerData;" },
    define: { 'import.meta.url': 'moduleUrl' },
    minifyWhitespace: true,
    // A worker is handed the compiled core.
    plugins: [withBuilt(builtModule(constants, 'new Uint8Array()'))],
    metafile: true,
    write: false,
  });
  writeFileSync(
    'dist/workers/bundled.js',
    `export const WORKER_SOURCE = ${JSON.stringify(script.outputFiles[0].text)};\n${licencesOf(script)}`,
  );
}

/** Leaves the workers' long script where it is, rather than copying it into each command. */
const SHARED_WORKERS = {
  name: 'shared-workers',
  setup: (hooks) =>
    hooks.onResolve({ filter: /^\.\/bundled\.js$/ }, () => ({ path: '../workers/bundled.js', external: true })),
};

/** The other packages are small, and every run loads them: finding their files would take longer than running them. */
const LOADED_RARELY = ['yargs', 'glob', 'cli-progress'];

function bundleProgram(name, entry, constants) {
  return build({
    ...FOR_NODE,
    ...entry,
    outfile: `dist/commands/${name}.js`,
    format: 'cjs',
    banner: { js: "'use strict';\nconst moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
    define: { 'import.meta.url': 'moduleUrl' },
    minifyWhitespace: true,
    external: LOADED_RARELY,
    metafile: true,
    plugins: [
      SHARED_WORKERS,
      withBuilt(builtModule(constants, "require('node:fs').readFileSync(__dirname + '/core.wasm')")),
    ],
  });
}

function entryFor(name) {
  const contents = `import { main } from './dist/cli/main.js';
    import * as command from './dist/cli/commands/${name}.js';
    main('bifpack', { '${name}': async () => command });`;
  return { stdin: { contents, resolveDir: '.' } };
}

/**
 * Node takes longer to find and link many small modules than a command takes to run. So each command gets a bundle of
 * its own, in CommonJS, which spares Node its ES module loader, and with the core as a file rather than as text.
 */
export async function bundleCommands(constants) {
  rmSync('dist/commands', { recursive: true, force: true });
  const names = readdirSync('src/cli/commands')
    .map((file) => basename(file, '.ts'))
    .filter((name) => name !== 'bif-manager');
  const [all] = await Promise.all([
    bundleProgram('all', { entryPoints: ['dist/bin/bifpack.js'] }, constants),
    ...names.map((name) => bundleProgram(name, entryFor(name), constants)),
    bundleProgram('bif-manager', { entryPoints: ['dist/bin/bif-manager.js'] }, constants),
  ]);
  writeFileSync('dist/commands/package.json', '{ "type": "commonjs" }\n');
  copyFileSync('build/core.wasm', 'dist/commands/core.wasm');
  writeFileSync('dist/commands/LICENSES.txt', licencesOf(all));
  const choice = `${JSON.stringify(names)}.includes(process.argv[2]) ? process.argv[2] : 'all'`;
  writeFileSync('dist/commands/bifpack.js', `#!/usr/bin/env node\nrequire(\`./\${${choice}}.js\`);\n`, {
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
