// Builds native/addon against one LLVM, once, into the user's cache.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BifpackError } from '../base/diagnostics.js';
import { withFile } from '../files/system-error.js';
import { findCompiler, findNodeHeaders, type Llvm } from './toolchain.js';

const FLAGS = ['-std=c++17', '-O2', '-shared', '-fPIC', '-fvisibility=hidden', '-fno-exceptions'];
/** Node itself defines the Node-API functions, when it loads the addon. */
const DARWIN_FLAGS = ['-undefined', 'dynamic_lookup'];
const SHOWN_OUTPUT_LINES = 30;

function findSources(): string {
  // Both dist/measure and the bundles in dist/commands lie two folders below the package's root.
  const folder = import.meta.url && fileURLToPath(new URL('../../native/', import.meta.url));
  if (folder && existsSync(join(folder, 'addon', 'addon.cpp'))) return folder;
  throw new BifpackError(
    'missing-tool',
    "measuring needs bifpack's C++ sources, which a bundle leaves out; install bifpack's npm package",
  );
}

function cacheFolder(): string {
  const chosen = process.env.XDG_CACHE_HOME;
  const usual = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return join(chosen && isAbsolute(chosen) ? chosen : usual, 'bifpack', 'addons');
}

/** Node-API is stable across Node's releases, so the key needs no Node version. */
function keyOf(sources: string, llvm: Llvm): string {
  const hash = createHash('sha256').update(JSON.stringify([process.platform, process.arch, FLAGS, llvm]));
  const names = readdirSync(sources, { recursive: true, encoding: 'utf8' }).filter((name) => /\.[ch]pp$/.test(name));
  for (const name of names.sort()) hash.update(`${name}\0`).update(readFileSync(join(sources, name)));
  return hash.digest('hex').slice(0, 16);
}

function compile(sources: string, llvm: Llvm, output: string): void {
  const [compiler, ...leading] = findCompiler();
  const includes = ['-I', join(sources, 'include'), '-isystem', findNodeHeaders()];
  const flags = [...FLAGS, ...(process.platform === 'darwin' ? DARWIN_FLAGS : []), ...includes, ...llvm.compileFlags];
  const args = [...leading, ...flags, join(sources, 'addon', 'addon.cpp'), '-o', output, ...llvm.linkFlags];
  const { status, stderr, error } = spawnSync(compiler, args, { encoding: 'utf8', maxBuffer: Infinity });
  if (status === 0) return;
  const said = error?.message ?? stderr.trim().split('\n').slice(0, SHOWN_OUTPUT_LINES).join('\n');
  throw new BifpackError('addon-build', `${compiler} could not build the addon for LLVM ${llvm.version}:\n${said}`);
}

/** Returns the addon's path. Concurrent builds each work in a folder of their own, and rename a whole file into place. */
export function buildAddon(llvm: Llvm): string {
  if (process.platform === 'win32') throw new BifpackError('missing-tool', 'measuring needs Linux, macOS or WSL');
  const sources = findSources();
  const cache = cacheFolder();
  const path = join(cache, `llvm-${Number.parseInt(llvm.version)}-${keyOf(sources, llvm)}.node`);
  if (existsSync(path)) return path;
  const scratch = withFile('write', cache, () => {
    mkdirSync(cache, { recursive: true });
    return mkdtempSync(join(cache, 'building-'));
  });
  try {
    const built = join(scratch, 'addon.node');
    compile(sources, llvm, built);
    withFile('write', path, () => renameSync(built, path));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return path;
}
