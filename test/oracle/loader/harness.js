// Builds the C++ loader's driver, and holds what it imports against `link`.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { link, pack } from '../../../dist/index.js';
import { execute, ROOT } from '../../support/cli.js';
import { run } from '../../support/llvm.js';
import { cachedBuild } from '../../support/native-cache.js';
import { printModule } from '../../support/printed-module.js';

const FOLDER = mkdtempSync(join(tmpdir(), 'bifpack-loader-'));
process.on('exit', () => rmSync(FOLDER, { recursive: true, force: true }));
let fileCount = 0;

/** Writes bytes to a new file, and returns its path. */
export function save(bytes, extension = 'bc') {
  const path = join(FOLDER, `${++fileCount}.${extension}`);
  writeFileSync(path, bytes);
  return path;
}

export function savePackage(mains, options) {
  return save(pack(mains, options).package, 'bifbc');
}

const STRICT = ['-Wall', '-Wextra', '-Werror'];
const ask = (llvm, ...args) => run('llvm-config', llvm, args).stdout.trim().split(/\s+/);
const includesOf = (llvm, folder) => ['-I', join(ROOT, folder), '-isystem', ...ask(llvm, '--includedir')];

/** Between them the two releases cover two compilers. */
function compile(files, program, llvm) {
  const flags = ['-std=c++17', ...STRICT, '-fno-exceptions', '-D_GLIBCXX_ASSERTIONS'];
  const args = [...flags, ...includesOf(llvm, 'native/include'), ...files, '-o', program];
  run(llvm === 14 ? 'g++' : `clang++-${llvm}`, undefined, [...args, ...ask(llvm, '--ldflags', '--libs')]);
}

/** Compiles a file of the repository against the loader, once. */
export function build(source, llvm) {
  return cachedBuild(basename(source, '.cpp'), llvm, [source], (program) =>
    compile([join(ROOT, source)], program, llvm),
  );
}

/** The same for a C file, against the C interface. */
export function buildWithC(source, llvm) {
  return cachedBuild(basename(source, '.c'), llvm, [source], (program) => {
    const object = save('', 'o');
    run('clang', llvm, [
      '-std=c99',
      ...STRICT,
      ...includesOf(llvm, 'native/c'),
      '-c',
      join(ROOT, source),
      '-o',
      object,
    ]);
    compile([object, join(ROOT, 'native/c/bifpack.cpp')], program, llvm);
  });
}

/** Runs the driver whatever comes of it. */
export function tryLoad(llvm, program, args) {
  const output = save('');
  return { ...execute(build('test/oracle/loader/driver.cpp', llvm), [save(program), output, ...args]), output };
}

/** Returns the loader's report and the linked `bitcode`. Throws if the loader or LLVM says anything. */
export function load(llvm, program, args) {
  const { status, stdout, stderr, output } = tryLoad(llvm, program, args);
  if (status !== 0 || stderr) throw new Error(`the loader ended with ${status}: ${stderr}`);
  return { ...JSON.parse(stdout), bitcode: readFileSync(output) };
}

/** The module's definitions, without what each linker may choose for itself. */
function comparableDefinitions({ definitions, types }) {
  const texts = definitions.map(({ name, linkage, isMarked, canonical }) => {
    const text = `${linkage} ${isMarked} ${canonical}`
      // The numbers that tell equal names apart, and those of unnamed types.
      .replace(/(@[\w.]*?)(\.\d+)+\b/g, '$1')
      .replace(/%(\d+)/g, (match, number) => (types.has(number) ? '%unnamed' : match))
      // LLVM 14 swaps these two each time that it reads and writes a module.
      .replace(/, [gs]etter: "\w*"/g, '');
    return /^llvm\.(compiler\.)?used$/.test(name)
      ? text
          .split(/[[\],] ?/)
          .sort()
          .join()
      : text;
  });
  return texts.sort();
}

/** Asserts that the loader and `link` give the same definitions, printing the same. Returns the loader's result. */
export function assertLoadsAsLink(t, llvm, program, packages, options = {}) {
  const flags = (options.require ?? []).map((name) => `--require=${name}`);
  const loaded = load(llvm, program, [...flags, ...(options.internalize ? ['--internalize'] : []), ...packages]);
  const linked = link(program, { ...options, libraries: packages });
  const [ours, theirs] = [loaded, linked].map(({ bitcode }) => printModule(bitcode, llvm));
  // The loader does not note a constant whose address nothing has seen.
  const notesConstant = (entry, text) => {
    const name = /^bifpack\.linked .*(@\S+)\}$/.exec(entry)?.[1];
    return name && text.split('\n').some((line) => line.startsWith(`${name} = `) && / constant /.test(line));
  };
  const listsOf = ({ lists, text }) =>
    Object.entries(lists)
      .flatMap(([name, entries]) => entries.map((entry) => `${name} ${entry}`))
      .filter((entry) => !notesConstant(entry, text))
      .map((entry) => entry.replace(/@\d+|(\.\d+)+\b/g, ''))
      .sort();
  t.strictSame(comparableDefinitions(ours), comparableDefinitions(theirs), 'definitions');
  t.strictSame(listsOf(ours), listsOf(theirs), 'named metadata');
  const headOf = ({ text }) => text.match(/^(target|module asm|\$).*/gm)?.sort();
  t.strictSame(headOf(ours), headOf(theirs), 'target, assembly and comdats');
  t.strictSame(loaded.undefined, linked.undefined.map(({ name }) => name).sort(), 'undefined names');
  return { ...loaded, printed: ours };
}
