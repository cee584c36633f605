// Builds what is stale: the WASM core, the native core, the library, and the bundled commands.
// `--checked` adds build/checked.wasm, a core with assertions, for the fuzzer.
// `--no-types` skips the type check, which is most of the time that a change to src/ takes.
// Other arguments go to the AssemblyScript compiler: `--debug` keeps names for a profile, `--optimizeLevel 0` builds
// quickly and leaves the native core out.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { buildAddon } from './addon.js';
import {
  builtModule,
  bundleApi,
  bundleCommands,
  bundleStandalone,
  bundleWorkers,
  MODULES,
  writeModules,
} from './bundles.js';
import { bundlePages } from './pages.js';
import { writeSchemaCode } from './schema.js';

const BINDINGS = 'src/core/exports.generated.ts';
const ADDON = 'build/core.node';
const wantsChecked = process.argv.includes('--checked');
const wantsAddon = !process.argv.includes('--optimizeLevel');
const wantsTypes = !process.argv.includes('--no-types');
const compilerFlags = process.argv.slice(2).filter((flag) => flag !== '--checked' && flag !== '--no-types');

function digestOf(paths) {
  const hash = createHash('sha256').update(compilerFlags.join(' '));
  for (const path of paths) {
    const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }).sort() : [''];
    for (const file of names.map((name) => join(path, name))) {
      if (statSync(file).isFile()) hash.update(file).update(readFileSync(file));
    }
  }
  return hash.digest('hex');
}

async function step(output, inputs, make) {
  const stamp = join('build', `${output.replaceAll('/', '-')}.stamp`);
  const digest = digestOf(inputs);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(`building ${output}`);
  await make(digest);
  writeFileSync(stamp, digest);
}

function runScript(script, flags = []) {
  try {
    execFileSync(process.execPath, [join('node_modules', script), ...flags], { stdio: ['ignore', 2, 2] });
  } catch {
    process.exit(1);
  }
}

mkdirSync('build', { recursive: true });
writeSchemaCode();
await step('build/core.wasm', ['assembly', 'src/abi', 'asconfig.json'], () =>
  runScript('assemblyscript/bin/asc.js', compilerFlags),
);
if (wantsChecked) {
  await step('build/checked.wasm', ['assembly', 'src/abi', 'asconfig.json'], () =>
    runScript('assemblyscript/bin/asc.js', ['--target', 'checked']),
  );
}
await step(BINDINGS, ['assembly', 'src/abi', 'scripts/bindings.js'], async () =>
  writeFileSync(BINDINGS, (await import('./bindings.js')).writeBindings()),
);
if (wantsAddon) {
  await step(ADDON, ['build/core.wasm', 'native/core', 'scripts/addon.js', 'scripts/addon-source.js'], () =>
    buildAddon('build/core.wasm', 'build/addon', ADDON),
  );
}
const cores = ['build/core.wasm', ...(wantsAddon && existsSync(ADDON) ? [ADDON] : [])];
await step('dist', ['src', ...cores, 'tsconfig.json', 'package.json', 'scripts'], async (digest) => {
  for (const folder of ['dist', MODULES]) rmSync(folder, { recursive: true, force: true });
  mkdirSync('dist');
  // src/core/addon.ts knows this name.
  if (cores.includes(ADDON))
    copyFileSync(ADDON, `dist/core-${process.platform}-${process.arch}-${digest.slice(0, 8)}.node`);
  await writeModules();
  await bundlePages();
  // Inlined, so that a bundler needs to know nothing about these files.
  const constants = {
    VERSION: JSON.parse(readFileSync('package.json', 'utf8')).version,
    BUILD_ID: digest,
  };
  // Deflated, since every import of the library reads and parses this text.
  const deflated = deflateRawSync(readFileSync('build/core.wasm')).toString('base64');
  const core = `process.getBuiltinModule('node:zlib').inflateRawSync(Buffer.from('${deflated}', 'base64'))`;
  writeFileSync(`${MODULES}/built.js`, builtModule(constants, core));
  writeFileSync('dist/batch.schema.json', (await import('./batch-schema.js')).default);
  await bundleWorkers(constants);
  await Promise.all([bundleApi(), bundleCommands(constants), bundleStandalone()]);
  // Bifpack.cmake learns of an upgrade from this name.
  writeFileSync(`dist/commands/${digest.slice(0, 16)}.build`, '');
});
if (wantsTypes) {
  await step('build/types', ['src', 'tsconfig.json'], () => {
    if (!existsSync('build/types')) rmSync('build/tsbuildinfo', { force: true });
    runScript('typescript/bin/tsc');
  });
}
// A core that is built with other flags is not for shipping.
if (wantsTypes && compilerFlags.length === 0) {
  await step('dist/index.d.cts', ['build/types'], async () => (await import('./types.js')).rollUpTypes());
}
