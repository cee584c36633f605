import { readFileSync } from 'node:fs';
import t from 'tap';
import { execute, PLAIN_ENV } from '../../support/cli.js';
import { assemble } from '../../support/llvm.js';
import { save, savePackage } from '../loader/harness.js';
import { pluginFor, tryClang } from './support.js';

const TARGET = 'target triple = "amdgcn-amd-amdhsa"\n';
const SOURCE = save('int first(void); kernel void k(global int *out) { *out = first(); }', 'cl');

for (const llvm of [15, 22]) {
  const packText = (text) => savePackage(assemble(TARGET + text, llvm));
  const first = packText(`declare i32 @second()
    define i32 @first() { %v = call i32 @second()  ret i32 %v }`);
  const second = packText(`@__oclc_correctly_rounded_sqrt32 = external addrspace(4) constant i32
    define i32 @second() { %v = load i32, ptr addrspace(4) @__oclc_correctly_rounded_sqrt32  ret i32 %v }`);
  const both = `${second}:${first}`;
  const compile = (env, ...options) => {
    const target = ['-target', 'amdgcn-amd-amdhsa', '-mcpu=gfx900', '-nogpulib'];
    return tryClang(llvm, [...target, `-fpass-plugin=${pluginFor(llvm)}`, ...options, '-S', '-emit-llvm', SOURCE], env);
  };
  const kernel = save(
    assemble(`${TARGET}declare i32 @first()\ndefine i32 @k() { %v = call i32 @first()  ret i32 %v }`, llvm),
  );
  const opt = (passes, env = {}, ...flags) =>
    execute(`opt-${llvm}`, [`-load-pass-plugin=${pluginFor(llvm)}`, `-passes=${passes}`, ...flags, '-S', kernel], {
      env: { ...PLAIN_ENV, ...env },
    });

  t.test(`clang ${llvm} imports from a list of packages, at -O0 too`, async (t) => {
    const plain = compile({ BIFPACK_LIBRARY: both }, '-O0', '-Werror');
    t.match(plain, { status: 0, stdout: /^define internal i32 @second/m });
    t.match(
      plain.stderr,
      /^note: bifpack: .* __oclc_correctly_rounded_sqrt32, so it is the more accurate value, 1; .*\n$/,
    );
    const set = compile({ BIFPACK_LIBRARY: `${both}:`, BIFPACK_SET: '__oclc_correctly_rounded_sqrt32 = 0,' }, '-O2');
    t.match(set, { status: 0, stdout: /store i32 0,/ });
    t.equal(set.stderr, '');
  });

  t.test(`opt ${llvm} runs the pass where it is named`, async (t) => {
    const setting = 'set=__oclc_correctly_rounded_sqrt32=0';
    t.match(opt(`bifpack<library=${both};${setting}>,default<O2>`), { status: 0, stdout: /ret i32 0\n/ });
    t.match(opt(`bifpack<library=${first}>`, { BIFPACK_LIBRARY: both }).stdout, /^declare i32 @second/m);
    t.match(opt('bifpack', { BIFPACK_LIBRARY: both }).stdout, /^define internal i32 @second/m);
    t.match(opt('default<O2>', { BIFPACK_LIBRARY: both }).stdout, /ret i32 1\n/);
    const named = `bifpack<library=${both};${setting}>`;
    t.same(opt(`${named},default<O0>`, {}, '-print-pipeline-passes').stdout.match(/bifpack[^,]*/g), [named]);
    t.match(opt('bifpack<libary=a>'), { status: 1, stderr: /error: bifpack: there is no parameter "libary=a"/ });
  });

  t.test(`clang ${llvm} reports the plugin's errors as its own`, async (t) => {
    const flagged = (behaviour) =>
      packText(`define i32 @first() { ret i32 1 }
        !llvm.module.flags = !{!0}
        !0 = !{i32 ${behaviour}, !"${behaviour === 1 ? 'wchar_size' : 'Dwarf Version'}", i32 2}`);
    const causes = [
      ['', /no package is named; set BIFPACK_LIBRARY/],
      ['missing.bifbc', /cannot read missing.bifbc: No such file/],
      [kernel, /not a package/],
      [save(readFileSync(first).subarray(0, -1), 'bifbc'), /truncated/],
      [flagged(1), /wchar_size.*conflicting values/],
    ];
    for (const [library, cause] of causes) {
      const { status, stderr } = compile({ BIFPACK_LIBRARY: library }, '-O2');
      t.match({ status, stderr }, { status: 1, stderr: new RegExp(`^error: bifpack: .*${cause.source}`) });
    }
    t.match(compile({ BIFPACK_LIBRARY: flagged(2) }, '-g'), {
      status: 0,
      stderr: /^warning: bifpack: .*Dwarf Version/,
    });
  });

  t.test(`clang ${llvm} keeps a device's library out of the host's code`, async (t) => {
    const host = save('int first(void); int main(void) { return first(); }', 'c');
    const args = ['-target', 'x86_64-linux-gnu', `-fpass-plugin=${pluginFor(llvm)}`, '-S', '-emit-llvm', host];
    t.match(tryClang(llvm, args, { BIFPACK_LIBRARY: both }), { status: 0, stdout: /^declare i32 @first/m });
  });

  t.test(`clang ${llvm} takes its own GPU's package, and warns of another architecture`, async (t) => {
    const packFor = (triple) =>
      savePackage(assemble(`target triple = "${triple}"\ndefine i32 @first() { ret i32 7 }`, llvm));
    const [nvidia, portable] = ['nvptx64-nvidia-cuda', 'spir64'].map(packFor);
    const compileWith = (library) => compile({ BIFPACK_LIBRARY: library }, '-O0');
    t.match(compileWith(`${nvidia}:${first}`), { status: 0, stdout: /call i32 @second/, stderr: /^$/ });
    t.match(compileWith(nvidia), {
      stdout: /^declare .*@first/m,
      stderr: /^warning: bifpack: no package is for amdgcn-amd-amdhsa: /,
    });
    t.match(compileWith(portable), {
      stdout: /ret i32 7/,
      stderr: /^warning: bifpack: .* is for amdgcn-amd-amdhsa, but .* is for spir64/,
    });
  });

  t.test(`no other clang takes the plugin for ${llvm}`, async (t) => {
    for (const other of [14, 15, 16, 19, 22].filter((release) => release !== llvm)) {
      const args = ['-target', 'amdgcn-amd-amdhsa', '-nogpulib', `-fpass-plugin=${pluginFor(llvm)}`, '-S', SOURCE];
      const { status, stderr } = tryClang(other, args, { BIFPACK_LIBRARY: both });
      t.equal(status, 1, stderr);
      t.match(stderr, `error: bifpack: the plugin is for LLVM ${llvm}, and this is LLVM ${other};`);
    }
  });
}
