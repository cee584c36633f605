// The oracle for linking: kernels from clang, and llvm-link run until nothing changes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './cli.js';
import { fixturePath } from './fixtures.js';
import { run } from './llvm.js';
import { printModule } from './printed-module.js';

export function compileKernel(name, clang, flags) {
  const language = ['-cl-std=CL1.2', '-Xclang', '-finclude-default-header', '-nogpulib', '-O1', '-w'];
  const args = [...language, ...flags, '-c', '-emit-llvm', fixturePath(`kernels/${name}.cl`), '-o', '-'];
  return Buffer.from(run('clang', clang, args).stdout, 'latin1');
}

/** llvm-link 15 takes the style of pointers from its first module, and refuses opaque ones after typed. */
export function forLinker(kernel, release, llvm) {
  if (llvm !== 15 || release === 15) return kernel;
  return Buffer.from(run('opt', llvm, ['-opaque-pointers', '-o', '-'], { input: kernel }).stdout, 'latin1');
}

/** Takes the libraries as paths or bytes. Throws if llvm-link refuses. */
export function repeatedLink(t, kernel, libraries, llvm, flags = []) {
  return linkIn(scratch(t), kernel, libraries, llvm, flags);
}

/** The same in a given folder. A library is linked again for as long as it defines a name that is undefined. */
export function linkIn(folder, kernel, libraries, llvm, flags = []) {
  const paths = libraries.map((library, at) => {
    if (typeof library === 'string') return library;
    writeFileSync(join(folder, `${at}.bc`), library);
    return join(folder, `${at}.bc`);
  });
  const words = ['--only-needed', ...flags, '-'];
  const names = (which, path, input) => run('llvm-nm', llvm, ['-j', '-g', which, path], { input }).stdout.split('\n');
  const asked = new Set(['']);
  let linked = kernel;
  for (let pending = paths; pending.length > 0;) {
    linked = Buffer.from(run('llvm-link', llvm, [...words, ...pending, '-o', '-'], { input: linked }).stdout, 'latin1');
    if (paths.length === 1) break;
    const wanted = new Set(names('--undefined-only', '-', linked).filter((name) => !asked.has(name)));
    for (const name of wanted) asked.add(name);
    pending =
      wanted.size === 0 ? [] : paths.filter((path) => names('--defined-only', path).some((name) => wanted.has(name)));
  }
  return linked;
}

/** Each definition's linkage and text, sorted. The numbers that keep the names of locals and of structs apart are LLVM's to choose. */
export function definitionsOf(bytes, llvm) {
  const { definitions } = printModule(bytes, llvm);
  const unnumbered = (text) => text.replace(/([@%][-\w$.]+?)(\.\d+)+\b/g, '$1');
  return definitions.map(({ linkage, canonical }) => `${linkage} ${unnumbered(canonical)}`).sort();
}
