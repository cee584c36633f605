// Builds the addon or the plugin of native/ against one LLVM, once, into the user's cache.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BifpackError } from '../base/diagnostics.js';
import { withFile } from '../files/system-error.js';
import { findCompiler, findNodeHeaders, type Llvm, missing, wordsOf } from './toolchain.js';

const FLAGS = ['-std=c++17', '-O2', '-shared', '-fPIC', '-fvisibility=hidden', '-fno-exceptions'];
/** The program that loads the result defines Node-API's functions for the addon, and LLVM's for the plugin. */
const DARWIN_FLAGS = ['-undefined', 'dynamic_lookup'];
const SHOWN_OUTPUT_LINES = 30;

interface Product {
  readonly extension: string;
  /** What it needs beyond the loader's and LLVM's headers. */
  flags(llvm: Llvm): readonly string[];
}

/** Each is built from native/NAME/NAME.cpp. */
const PRODUCTS = {
  addon: { extension: 'node', flags: (llvm) => ['-isystem', findNodeHeaders(), ...llvm.linkFlags] },
  plugin: { extension: 'so', flags: () => [] },
} satisfies Record<string, Product>;

type ProductName = keyof typeof PRODUCTS;

function findSources(): string {
  // Both dist/measure and the bundles in dist/commands lie two folders below the package's root.
  const folder = import.meta.url && fileURLToPath(new URL('../../native/', import.meta.url));
  if (folder && existsSync(join(folder, 'addon', 'addon.cpp'))) return folder;
  throw missing("bifpack's C++ sources, which a bundle leaves out", "install bifpack's npm package");
}

function cacheFolder(name: ProductName): string {
  const chosen = process.env.XDG_CACHE_HOME;
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return join(chosen && isAbsolute(chosen) ? chosen : usual, 'bifpack', `${name}s`);
}

const flagsOfUser = () => wordsOf(process.env.CXXFLAGS ?? '');

/** Node-API is stable across Node's releases, so the key needs no Node version. */
function keyOf(sources: string, llvm: Llvm): string {
  const hash = createHash('sha256').update(
    JSON.stringify([process.platform, process.arch, FLAGS, flagsOfUser(), llvm]),
  );
  const files = readdirSync(sources, { recursive: true, encoding: 'utf8' }).filter((file) => /\.[ch]pp$/.test(file));
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(join(sources, file)));
  return hash.digest('hex').slice(0, 16);
}

function compile(name: ProductName, sources: string, llvm: Llvm, output: string): void {
  const [compiler, ...leading] = findCompiler();
  const system = process.platform === 'darwin' ? DARWIN_FLAGS : [];
  const flags = [...FLAGS, ...system, '-I', join(sources, 'include'), ...llvm.compileFlags, ...flagsOfUser()];
  const args = [...leading, ...flags, join(sources, name, `${name}.cpp`), '-o', output, ...PRODUCTS[name].flags(llvm)];
  const { status, stderr, error } = spawnSync(compiler, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (status === 0) return;
  const said = error?.message ?? stderr.trim().split('\n').slice(0, SHOWN_OUTPUT_LINES).join('\n');
  throw new BifpackError(`${name}-build`, `${compiler} could not build the ${name} for LLVM ${llvm.version}:\n${said}`);
}

/** Returns the result's path. Concurrent builds each work in a folder of their own, and rename a whole file into place. */
export function buildNative(name: ProductName, llvm: Llvm): string {
  if (process.platform === 'win32') throw missing('Linux or macOS', 'on Windows, use WSL');
  const sources = findSources();
  const cache = cacheFolder(name);
  const path = join(cache, `llvm-${Number.parseInt(llvm.version)}-${keyOf(sources, llvm)}.${PRODUCTS[name].extension}`);
  if (existsSync(path)) return path;
  const scratch = withFile('write', cache, () => {
    mkdirSync(cache, { recursive: true });
    return mkdtempSync(join(cache, 'building-'));
  });
  try {
    const built = join(scratch, name);
    compile(name, sources, llvm, built);
    withFile('write', path, () => renameSync(built, path));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return path;
}
