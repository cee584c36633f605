import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bifpack, execute, PLAIN_ENV, ROOT } from '../../support/cli.js';
import { NEWEST_RELEASE, run, TOOLS } from '../../support/llvm.js';
import { cachedBuild } from '../../support/native-cache.js';

export const sourcePath = (name) => fileURLToPath(new URL(name, import.meta.url));

/** `bifpack plugin` builds quickly in this environment, and only once. */
export const BUILD_ENV = {
  ...PLAIN_ENV,
  CXX: 'clang++-22',
  CXXFLAGS: '-O0 -Wall -Wextra -Werror',
  XDG_CACHE_HOME: join(ROOT, 'node_modules/.cache'),
};

/** Runs clang to its end, whatever its status. Its output comes as latin1. */
export function tryClang(llvm, args, env = {}) {
  const program = llvm === NEWEST_RELEASE ? join(TOOLS, 'bin', `clang-${llvm}`) : `clang-${llvm}`;
  return execute(program, [...args, '-o', '-'], { env: { ...PLAIN_ENV, ...env }, encoding: 'latin1' });
}

export function clang(llvm, args, env) {
  const result = tryClang(llvm, ['-w', ...args], env);
  if (result.status !== 0) throw new Error(`clang-${llvm} ${args.join(' ')}: ${result.stderr}`);
  return result;
}

const FUNCTION = /,@function$[^]*?^\.Lfunc_end|^\{$[^]*?^\}$/gm;

/** The lines of each function, for AMDGPU or in PTX. Linkers order functions as they like, and labels count them. */
export function instructionsOf(assembly) {
  const plain = assembly.replace(/[ \t]*(; |\/\/).*/g, '').replace(/(BB|depot|Ltmp)\d+/g, '$1');
  const bodies = (plain.match(FUNCTION) ?? []).sort();
  return bodies.flatMap((body) => body.split('\n')).filter((line) => line.trim());
}

export const builtinBitcode = (path) => ['-Xclang', '-mlink-builtin-bitcode', '-Xclang', path];

function buildWithCommand(llvm, path) {
  const { status, stderr } = bifpack(['plugin', '--llvm-config', `llvm-config-${llvm}`, '-o', path], {
    env: BUILD_ENV,
  });
  if (status !== 0) throw new Error(stderr);
}

function buildWithCMake(llvm, path) {
  const cwd = mkdtempSync(join(tmpdir(), 'bifpack-plugin-'));
  writeFileSync(
    join(cwd, 'CMakeLists.txt'),
    `cmake_minimum_required(VERSION 3.20)
     project(plugin C CXX)
     include("${ROOT}cmake/Bifpack.cmake")
     find_package(LLVM REQUIRED CONFIG)
     bifpack_add_plugin(bifpack)`,
  );
  try {
    const llvmFolder = run('llvm-config', llvm, ['--cmakedir']).stdout.trim();
    run('cmake', undefined, ['-G', 'Ninja', '-B', 'build', `-DLLVM_DIR=${llvmFolder}`], { cwd });
    run('cmake', undefined, ['--build', 'build'], { cwd });
    copyFileSync(join(cwd, 'build/bifpack.so'), path);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** Between them, the releases cover both ways to build it. */
export function pluginFor(llvm) {
  const build = llvm === 14 ? buildWithCMake : buildWithCommand;
  return cachedBuild('plugin', llvm, ['cmake/Bifpack.cmake'], (path) => build(llvm, path));
}
