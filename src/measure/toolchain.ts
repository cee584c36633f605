// Finds the user's LLVM, C++ compiler and Node-API headers, or says what to install.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BifpackError } from '../base/diagnostics.js';

const OLDEST_LLVM = 14;
const NEWEST_LLVM = 22;
const COMPILERS = ['c++', 'g++', 'clang++'];
const LLVM_COMPONENTS = ['bitreader', 'linker', 'core', 'support'];

export interface Llvm {
  readonly version: string;
  readonly compileFlags: readonly string[];
  readonly linkFlags: readonly string[];
}

export function missing(what: string, remedy: string): BifpackError {
  return new BifpackError('missing-tool', `building against LLVM needs ${what}; ${remedy}`);
}

/** What a command prints, or nothing if it cannot run or fails. */
function outputOf(command: string, args: readonly string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== '');
}

function findLlvmConfig(): string {
  // Debian installs the plain name only with its default release.
  const numbered = Array.from(
    { length: NEWEST_LLVM - OLDEST_LLVM + 1 },
    (_, age) => `llvm-config-${NEWEST_LLVM - age}`,
  );
  const found = ['llvm-config', ...numbered].find((command) => outputOf(command, ['--version']) !== undefined);
  if (found !== undefined) return found;
  throw missing('llvm-config, which is not on PATH', 'install llvm-dev or llvm-devel, or name it with --llvm-config');
}

export function findLlvm(llvmConfig = findLlvmConfig()): Llvm {
  const ask = (...args: string[]): string => {
    const answer = outputOf(llvmConfig, args);
    if (answer !== undefined) return answer;
    throw missing(
      `a working llvm-config, and "${llvmConfig} ${args[0]}" failed`,
      'install llvm-dev or llvm-devel, or name another with --llvm-config',
    );
  };
  const version = ask('--version');
  const major = Number.parseInt(version);
  if (!(major >= OLDEST_LLVM)) {
    throw missing(`LLVM ${OLDEST_LLVM} or later, and ${llvmConfig} is "${version}"`, 'name another with --llvm-config');
  }
  const [headers, libraries] = [ask('--includedir'), ask('--libdir')];
  if (!existsSync(join(headers, 'llvm', 'Linker', 'Linker.h'))) {
    throw missing(`LLVM's headers, which are not in ${headers}`, `install llvm-${major}-dev or llvm-devel`);
  }
  // Folders are asked for one by one, since they may hold spaces.
  const defines = wordsOf(ask('--cppflags')).filter((flag) => flag.startsWith('-D'));
  const rtti = ask('--has-rtti') === 'YES' ? [] : ['-fno-rtti'];
  const linked = wordsOf(ask('--libs', '--system-libs', ...LLVM_COMPONENTS));
  return {
    version,
    compileFlags: ['-isystem', headers, ...defines, ...rtti],
    linkFlags: [`-L${libraries}`, '-Xlinker', '-rpath', '-Xlinker', libraries, ...linked],
  };
}

/** The command and its first arguments: `CXX` may be `ccache g++`. */
export function findCompiler(): string[] {
  const chosen = process.env.CXX;
  const candidates = chosen ? [[chosen], wordsOf(chosen)] : COMPILERS.map((name) => [name]);
  const found = candidates.find(([command, ...args]) => command && outputOf(command, [...args, '--version']));
  if (found) return found;
  const tried = chosen ? `CXX is "${chosen}", which does not run` : `none of ${COMPILERS.join(', ')} is on PATH`;
  throw missing(`a C++17 compiler, and ${tried}`, 'install g++ or clang, or name one in CXX');
}

export function findNodeHeaders(): string {
  const folder = join(dirname(realpathSync(process.execPath)), '..', 'include', 'node');
  if (existsSync(join(folder, 'node_api.h'))) return folder;
  throw missing(`Node's headers, which are not in ${folder}`, 'install libnode-dev or nodejs-devel');
}
