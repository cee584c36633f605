// The oracle for linking: kernels from clang, and llvm-link run until nothing changes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './cli.js';
import { fixturePath } from './fixtures.js';
import { disassemble, run } from './llvm.js';
import { printModule } from './printed-module.js';

export function compileKernel(name, clang, flags) {
  const language = ['-cl-std=CL1.2', '-Xclang', '-finclude-default-header', '-nogpulib', '-O1', '-w'];
  const args = [...language, ...flags, '-c', '-emit-llvm', fixturePath(`kernels/${name}.cl`), '-o', '-'];
  return Buffer.from(run('clang', clang, args).stdout, 'latin1');
}

/** Takes the libraries as paths or bytes. */
export function repeatedLink(t, kernel, libraries, llvm, flags = []) {
  const folder = scratch(t);
  const paths = libraries.map((library, at) => {
    if (typeof library === 'string') return library;
    writeFileSync(join(folder, `${at}.bc`), library);
    return join(folder, `${at}.bc`);
  });
  const undefinedIn = (bytes) =>
    (disassemble(bytes, llvm).match(/^declare .*?\(|^@\S+ = external/gm) ?? []).sort().join();
  const pass = (input) =>
    Buffer.from(
      run('llvm-link', llvm, ['--only-needed', ...flags, '-', ...paths, '-o', '-'], { input }).stdout,
      'latin1',
    );
  for (let linked = pass(kernel); ;) {
    const next = pass(linked);
    if (undefinedIn(next) === undefinedIn(linked)) return linked;
    linked = next;
  }
}

/** Each definition's linkage and text, sorted. The numbers that keep the names of locals and of structs apart are LLVM's to choose. */
export function definitionsOf(bytes, llvm) {
  const { definitions } = printModule(bytes, llvm);
  const unnumbered = (text) => text.replace(/([@%][-\w$.]+?)(\.\d+)+\b/g, '$1');
  return definitions.map(({ linkage, canonical }) => `${linkage} ${unnumbered(canonical)}`).sort();
}
