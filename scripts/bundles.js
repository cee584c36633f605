// What esbuild makes of src/. It starts from the TypeScript, so that the constants of src/abi become plain numbers.
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** src/ as separate modules, which tests and benchmarks import as `#internal/`. They are not shipped. */
export const MODULES = 'build/modules';

const FOR_NODE = { bundle: true, platform: 'node', format: 'esm', logLevel: 'error' };
// Node prints the whole line of an error that nothing catches.
const COMPACT = { minifyWhitespace: true, lineLimit: 200 };
// The CommonJS packages inside a bundle require only Node's own modules.
const WITH_REQUIRE = { banner: { js: 'var require = process.getBuiltinModule;' } };

/** The licences of the packages in a bundle, as a comment that later bundlers keep. */
export function licencesOf({ metafile }) {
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

/** The modules that the build writes, and of which src/ has only the types. */
const GENERATED = {
  name: 'generated',
  setup: (hooks) =>
    hooks.onResolve({ filter: /^\..*\/(built|bundled)\.js$/ }, ({ path, resolveDir }) => {
      const source = join(resolveDir, path);
      return existsSync(source.replace(/js$/, 'd.ts'))
        ? { path: resolve(MODULES, relative('src', source)) }
        : undefined;
    }),
};

function withBuilt(contents) {
  return { name: 'built', setup: (hooks) => hooks.onLoad({ filter: /modules[\\/]built\.js$/ }, () => ({ contents })) };
}

/** These take milliseconds to load, and most runs call nothing of theirs. Only their plain functions can be imported. */
const LOADED_WHEN_CALLED = ['node:zlib', 'node:child_process', 'node:crypto', 'node:os'];

function builtinModule(name) {
  const module = `process.getBuiltinModule('${name}')`;
  const properties = Object.entries(Object.getOwnPropertyDescriptors(process.getBuiltinModule(name)));
  const lines = LOADED_WHEN_CALLED.includes(name)
    ? properties
        .filter(([key, { value }]) => /^[a-z]/.test(key) && typeof value === 'function')
        .map(([key]) => `export const ${key} = (...values) => (loaded ??= ${module}).${key}(...values);`)
    : properties.map(([key]) => `export const ${key} = /* @__PURE__ */ Reflect.get(builtin, '${key}');`);
  return [`const builtin = /* @__PURE__ */ ${module};`, 'let loaded;', ...lines].join('\n');
}

/** An `import` of one of Node's modules also loads all that its lazy properties stand for, such as `fs.promises`. */
const LEAN_BUILTINS = {
  name: 'lean-builtins',
  setup(hooks) {
    hooks.onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.startsWith(resolve('src')) ? { path, namespace: 'builtin' } : undefined,
    );
    hooks.onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => ({ contents: builtinModule(path) }));
  },
};

export function writeModules() {
  const sources = readdirSync('src', { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name));
  return build({
    entryPoints: sources.map((name) => join('src', name)),
    outdir: MODULES,
    // The code expects to lie in a folder of dist/.
    define: { 'import.meta.url': JSON.stringify(pathToFileURL('dist/api/')) },
    target: 'node20',
    logLevel: 'error',
  });
}

/** See src/workers/bundled.d.ts. */
export async function bundleWorkers(constants) {
  const script = await build({
    ...FOR_NODE,
    entryPoints: ['src/bin/worker.ts'],
    format: 'cjs',
    banner: { js: "var { moduleUrl } = require('node:worker_threads').workerData;" },
    define: { 'import.meta.url': 'moduleUrl' },
    ...COMPACT,
    // A worker is handed the compiled core.
    plugins: [GENERATED, LEAN_BUILTINS, WITHOUT_COMMAND_LINES, withBuilt(builtModule(constants, 'new Uint8Array()'))],
    metafile: true,
    write: false,
  });
  const text = `${JSON.stringify(script.outputFiles[0].text)};\n${licencesOf(script)}`;
  writeFileSync(`${MODULES}/workers/bundled.js`, `export const WORKER_SOURCE = ${text}`);
  mkdirSync('dist/commands', { recursive: true });
  writeFileSync('dist/commands/workers.js', `exports.WORKER_SOURCE = ${text}`);
}

/** Leaves the workers' long script where it is, rather than copying it into each command. */
const SHARED_WORKERS = {
  name: 'shared-workers',
  setup: (hooks) => hooks.onResolve({ filter: /^\.\/bundled\.js$/ }, () => ({ path: './workers.js', external: true })),
};

/** The other packages are small, and every run loads them: finding their files would take longer than running them. */
const LOADED_RARELY = ['yargs', 'glob', 'cli-progress'];

function bundleProgram(name, entry, constants) {
  return build({
    ...FOR_NODE,
    ...entry,
    outfile: `dist/commands/${name}.js`,
    format: 'cjs',
    banner: {
      js: "'use strict';\nconst meta = { get url() { return require('node:url').pathToFileURL(__filename).href; } };",
    },
    define: { 'import.meta': 'meta' },
    // The launcher runs a bundle as a bare script, which has only `require`.
    supported: { 'dynamic-import': false },
    ...COMPACT,
    external: LOADED_RARELY,
    metafile: true,
    plugins: [
      SHARED_WORKERS,
      GENERATED,
      LEAN_BUILTINS,
      withBuilt(builtModule(constants, "require('node:fs').readFileSync(__dirname + '/core.wasm')")),
    ],
  });
}

function entryFor(name) {
  const contents = `import { main } from './src/cli/main.js';
    import * as command from './src/commands/${name}.js';
    main('bifpack', { '${name}': async () => command });`;
  return { stdin: { contents, resolveDir: '.' } };
}

const VERSION_ENTRY = {
  stdin: { contents: "import { main } from './src/cli/main.js'; main('bifpack', {});", resolveDir: '.' },
};

/** @param bundles pairs of a first argument and its bundle */
function writeLauncher(program, bundles, otherwise) {
  const text = readFileSync('scripts/launcher.cjs', 'utf8')
    .replace(/^\/\* global .*\n/m, '')
    .replace('BUNDLES', JSON.stringify([['--version', 'version'], ...bundles]))
    .replace('OTHERWISE', JSON.stringify(otherwise));
  writeFileSync(`dist/commands/${program}.js`, text, { mode: 0o755 });
}

/** Runs the commands that builds call most on the sample, and keeps the bytecode of all that they ran. */
function cacheBytecode() {
  const [library, kernel] = ['builtins', 'kernel'].map((name) => `examples/sample/${name}.14.bc`);
  const [packed, header, linked] = ['bifbc', 'h', 'bc'].map((extension) => `build/sample.${extension}`);
  // V8 refuses bytecode that was saved under other flags than it starts with.
  const keep = `v8.setFlagsFromString = () => {};
    const { script, cachePath } = require(process.argv[1]);
    process.on('exit', () => fs.writeFileSync(cachePath, script.createCachedData()));`;
  for (const [program, ...words] of [
    ['bif-manager', library, library, library, packed, header],
    ['bifpack', 'pack', library, '-o', packed, '--header', header],
    ['bifpack', 'link', kernel, '--library', packed, '-o', linked],
  ]) {
    const command = ['-e', keep, resolve(`dist/commands/${program}.js`), ...words];
    // The second run adds to the bytecode of the first.
    for (const BIFPACK_CORE of ['wasm', process.env.BIFPACK_CORE])
      execFileSync(process.execPath, command, { stdio: 'pipe', env: { ...process.env, BIFPACK_CORE } });
  }
}

/**
 * Node takes longer to find and link many small modules than a command takes to run. So each command gets a bundle of
 * its own, in CommonJS, which spares Node its ES module loader, and with the core as a file rather than as text.
 */
export async function bundleCommands(constants) {
  const names = Object.keys((await import('#internal/commands/index.js')).COMMANDS);
  const [all] = await Promise.all([
    bundleProgram('all', { entryPoints: ['src/bin/bifpack.ts'] }, constants),
    ...names.map((name) => bundleProgram(name, entryFor(name), constants)),
    bundleProgram('manager', { entryPoints: ['src/bin/bif-manager.ts'] }, constants),
    bundleProgram('version', VERSION_ENTRY, constants),
  ]);
  writeFileSync('dist/commands/package.json', '{ "type": "commonjs" }\n');
  copyFileSync('build/core.wasm', 'dist/commands/core.wasm');
  writeFileSync('dist/commands/LICENSES.txt', licencesOf(all));
  writeLauncher(
    'bifpack',
    names.map((name) => [name, name]),
    'all',
  );
  writeLauncher('bif-manager', [], 'manager');
  cacheBytecode();
}

/** The API has no use for a command's help and printing, but esbuild cannot tell that defining them has no effect. */
const WITHOUT_COMMAND_LINES = {
  name: 'without-command-lines',
  setup: (hooks) =>
    hooks.onLoad({ filter: /src[\\/]commands[\\/][\w-]+\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/^export default defineCommand\([^]*?^\}\);$/m, ''),
      loader: 'ts',
    })),
};

export async function bundleApi() {
  const result = await build({
    ...FOR_NODE,
    entryPoints: ['src/index.ts'],
    outdir: 'dist',
    // What only `import()` reaches, such as the workers' script, stays out of the way.
    splitting: true,
    chunkNames: 'index-[hash]',
    // The code expects to lie in a folder of dist/.
    banner: { js: "var moduleUrl = import.meta.url && new URL('api/', import.meta.url).href;" },
    define: { 'import.meta.url': 'moduleUrl' },
    ...COMPACT,
    // Names stay, for users' stack traces.
    minifySyntax: true,
    external: LOADED_RARELY,
    plugins: [GENERATED, LEAN_BUILTINS, WITHOUT_COMMAND_LINES],
    metafile: true,
  });
  appendFileSync('dist/index.js', licencesOf(result));
}

/** Every command in one file that needs nothing but Node. */
export async function bundleStandalone() {
  const outfile = 'dist/bifpack.mjs';
  const result = await build({
    ...FOR_NODE,
    ...WITH_REQUIRE,
    entryPoints: ['src/bin/bifpack.ts'],
    plugins: [GENERATED, LEAN_BUILTINS],
    write: false,
    metafile: true,
  });
  writeFileSync(
    outfile,
    `${result.outputFiles[0].text}${licencesOf(result)}/*! bifpack\n\n${readFileSync('LICENSE', 'utf8')}*/\n`,
  );
  chmodSync(outfile, 0o755);
}
