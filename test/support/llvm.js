// Real LLVM releases as oracles. A missing tool is an error: .ci/install-tools provides all but CUDA's.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Debian's releases, which come with clang. */
export const RELEASES = [13, 14, 15, 16, 19, 22];

/** It has clang, and the stand-ins of tools/llvm-23.cpp for other tools, but no headers. */
export const NEWEST_RELEASE = 23;

/** conda-forge's releases: LLVM's own tools only. */
export const OLD_RELEASES = [3.8, 4, 7, 11];

export const TOOLS = process.env.BIFPACK_TOOLS || join(homedir(), '.cache', 'bifpack-tools');
const script = (name) => fileURLToPath(new URL(`../../tools/${name}`, import.meta.url));

// Newer releases say this of triples such as spir64. It is about opt's back ends, not about the module.
const NO_BACKEND = /^.*WARNING: failed to create target machine.*\n/m;

function spawn(command, args, { input, cwd } = {}) {
  const result = spawnSync(command, args, {
    input,
    cwd,
    env: { ...process.env, PATH: join(TOOLS, 'bin') + delimiter + process.env.PATH },
    maxBuffer: Infinity,
  });
  if (result.error?.code === 'ENOENT') throw new Error(`${command} is missing: run .ci/install-tools`);
  // A tool that fails early closes its input, and its own words say more than EPIPE.
  if (result.error && result.error.code !== 'EPIPE') throw result.error;
  const [stdout, stderr] = [result.stdout, result.stderr].map((bytes) => bytes.toString('latin1'));
  if (result.status !== 0) {
    const ending = result.signal ?? `exit ${result.status}`;
    const message = `${[command, ...args].join(' ')}: ${ending}\n${stderr || stdout.slice(0, 4000)}`;
    throw Object.assign(new Error(message), { status: result.status, stdout, stderr });
  }
  return { stdout, stderr };
}

/**
 * Runs `TOOL-VERSION`, or plain `TOOL` when `version` is undefined, with the options `input` and `cwd`.
 * Returns `{stdout, stderr}` as latin1 strings, so that bytes survive. Throws unless the tool exits with 0.
 */
export function run(tool, version, args, options) {
  return spawn(version === undefined ? tool : `${tool}-${version}`, args, options);
}

/** Turns textual IR into bitcode. */
export function assemble(text, version) {
  return Buffer.from(run('llvm-as', version, ['-o', '-'], { input: text }).stdout, 'latin1');
}

/** Turns bitcode into textual IR. */
export function disassemble(bytes, version) {
  return run('llvm-dis', version, ['-o', '-'], { input: bytes }).stdout;
}

/** What opt's reader and verifier say about a module, warnings and crashes included: '' when it is sound. */
export function verify(bytes, version) {
  const pass = Number(version) >= 13 ? '-passes=verify' : '-verify';
  try {
    return run('opt', version, [pass, '-disable-output'], { input: bytes }).stderr.replace(NO_BACKEND, '');
  } catch (error) {
    if (error.stderr === undefined) throw error;
    return error.stderr || error.message;
  }
}

const fetched = new Map();

function fetchOnce(name, ...words) {
  const key = [name, ...words].join(' ');
  // Test files run side by side, and two fetches into an empty cache fail each other.
  if (!fetched.has(key)) fetched.set(key, spawn('flock', [script(name), script(name), ...words]).stdout.trim());
  return fetched.get(key);
}

/** The absolute path of one of Debian's libraries, such as `igc/main.bc`. The first call fetches what is not cached. */
export function corpus(relativePath = '') {
  return join(fetchOnce('corpus'), relativePath);
}

/** The same for what vendors ship today, such as `pocl/` or `clang-23/bin/clang-23`. `tools/vendors` lists the parts. */
export function vendor(relativePath) {
  return join(fetchOnce('vendors', relativePath.split('/')[0]), relativePath);
}

/** The absolute path of one of ROCm 6's libraries, such as `ocml.bc`. LLVM 19 wrote them. */
export function rocmLibraries(name = '') {
  return vendor(`rocm/${name}`);
}

/** The absolute path of NVIDIA's libdevice, or undefined where `nvcc` is not installed. */
export function libdevice() {
  const { stderr } = spawnSync('nvcc', ['--dryrun', '-x', 'cu', '-c', '/dev/null'], { encoding: 'utf8' });
  const folder = /NVVMIR_LIBRARY_DIR=(.*)/.exec(stderr ?? '')?.[1];
  return folder && join(folder, 'libdevice.10.bc');
}

/** The options of a test that needs libdevice, so that it is reported as skipped where there is none. */
export const needsLibdevice = () => ({ skip: !libdevice() && 'nvcc is not on PATH' });

/**
 * Holds a package and its `igc` header against their inputs, all given as paths.
 * Returns the checker's summary, and throws with the faults if it finds any.
 */
export function checkPackage({ llvm, package: file, header, mains, size32, size64, flags = [] }) {
  const args = ['--llvm', String(llvm), file, header, ...mains, ...flags];
  if (size32) args.push('--size32', size32);
  if (size64) args.push('--size64', size64);
  return spawn(script('check-package'), args).stdout;
}
