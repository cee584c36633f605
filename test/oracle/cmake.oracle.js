import { cpSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { pack } from '../../dist/index.js';
import { execute, ROOT, scratch } from '../support/cli.js';
import { fixture } from '../support/fixtures.js';
import { run } from '../support/llvm.js';

const PREAMBLE = `cmake_minimum_required(VERSION 3.20)\nproject(test C)\ninclude("${ROOT}cmake/Bifpack.cmake")\n`;

function cmake(cwd, ...args) {
  const { status, stdout, stderr } = execute('cmake', args, { cwd });
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

const build = (cwd) => cmake(cwd, '--build', 'build', '--parallel', '1');

t.test('the example builds a compiler, rests, and follows its inputs', async (t) => {
  const cwd = join(scratch(t), 'with a space');
  cpSync(join(ROOT, 'examples/cmake'), cwd, { recursive: true, filter: (path) => !path.endsWith('/build') });
  const llvmFolder = run('llvm-config', 14, ['--cmakedir']).stdout.trim();
  cmake(cwd, '-G', 'Ninja', '-B', 'build', `-DBIFPACK_DIR=${ROOT}`, `-DLLVM_DIR=${llvmFolder}`);
  const compile = (words) => execute(join(cwd, 'build/rpn'), words.split(' '));
  const evaluate = (words) => run('lli', 14, [], { input: compile(words).stdout }).stdout;

  t.match(build(cwd), /Packing builtins/);
  t.equal(evaluate('12 18 lcm 6 add print'), '42\n');
  t.notMatch(compile('1 2 add').stdout, /@gcd|@print/);
  t.match(compile('1 sine'), { status: 1, stderr: 'rpn: no package defines sine\n' });
  t.match(build(cwd), /no work to do/);

  const input = join(cwd, 'arithmetic.ll');
  writeFileSync(input, readFileSync(input, 'utf8').replace('%sum = add', '%sum = sub'));
  const log = build(cwd);
  t.match(log, /Packing builtins/);
  t.notMatch(log, /rpn\.cpp/, 'the compiler is only linked again');
  t.equal(evaluate('12 18 lcm 6 add print'), '30\n');
  t.match(build(cwd), /no work to do/);
});

for (const generator of ['Ninja', 'Unix Makefiles']) {
  t.test(`${generator}: a folder whose name a plain depfile could not hold`, async (t) => {
    const name = 'feature%2Fx a&b=c';
    const cwd = join(
      scratch(t, {
        [`${name}/CMakeLists.txt`]: `${PREAMBLE.replace(' C)', ' NONE)')}bifpack_add_package(b INPUTS lib.bc)
          bifpack_add_package(with-depfile INPUTS lib.bc OPTIONS --strip-debug)`,
        [`${name}/lib.bc`]: fixture('programs/library.14.bc').bytes,
      }),
      name,
    );
    cmake(cwd, '-G', generator, '-B', 'build');
    t.match(build(cwd), /Packing b/);
    t.ok(statSync(join(cwd, 'build/with-depfile.bifbc')).size > 0);
    t.notMatch(build(cwd), /Packing b/);
  });

  t.test(`${generator}: lists, made inputs, a header, and embedding from C with LTO`, async (t) => {
    const cwd = scratch(t, {
      'CMakeLists.txt': `${PREAMBLE}
        add_compile_options(-flto -Wall -Wextra -Werror)
        add_link_options(-flto)
        add_subdirectory(library)
        add_executable(show show.c)
        target_link_libraries(show my-library)`,
      'library/CMakeLists.txt': `
        add_custom_command(OUTPUT made.bc COMMAND "\${CMAKE_COMMAND}" -E copy "\${CMAKE_CURRENT_SOURCE_DIR}/wide.bc" made.bc)
        bifpack_add_package(my-library INPUTS @list SIZE64 "\${CMAKE_CURRENT_BINARY_DIR}/made.bc" OUTPUT out/my.bifbc
          HEADER include/my.h HEADER_FORMAT c HEADER_PREFIX my STRATEGY sequential SECTION_SIZE 2 EMBED)
        bifpack_add_package(plain INPUTS wide.bc)`,
      'library/wide.bc': fixture('programs/classes.14.bc').bytes,
      'library/listed.bc': fixture('programs/library.14.bc').bytes,
      'show.c': `
        #include <my-library_package.h>
        #include <my.h>
        #include <stdio.h>
        int main(void) {
          int ids[MY_MAX_SECTIONS];
          fprintf(stderr, "%d %d", my_lookup(64, "apply", 5, ids) > 0, my_lookup(64, "square_area", 11, ids) > 0);
          fwrite(my_library_package, 1, my_library_package_size, stdout);
        }`,
    });
    writeFileSync(join(cwd, 'library/list'), join(cwd, 'library/listed.bc'));
    const assertShows = (expected) => {
      const { stdout, stderr } = execute(join(cwd, 'build/show'), [], { encoding: 'buffer' });
      t.equal(stderr.toString(), expected);
      t.ok(stdout.equals(readFileSync(join(cwd, 'build/library/out/my.bifbc'))), 'the embedded bytes are the file');
    };
    cmake(cwd, '-G', generator, '-B', 'build');
    t.equal(build(cwd).match(/Packing my-library/g).length, 1);
    assertShows('1 1');
    t.ok(statSync(join(cwd, 'build/library/plain.bifbc')).size > 0);
    t.notMatch(build(cwd), /Packing|Building|Linking/);

    writeFileSync(join(cwd, 'library/listed.bc'), fixture('programs/library.14.bc').bytes);
    const unchanged = build(cwd);
    t.match(unchanged, /Packing my-library/);
    t.notMatch(unchanged, /Building|Linking/, 'the outputs came out the same');
    t.notMatch(build(cwd), /Packing|Building|Linking/);
    rmSync(join(cwd, 'build/library/include/my.h'));
    build(cwd);
    t.ok(statSync(join(cwd, 'build/library/include/my.h')).size > 0);

    // Only the depfile knows of this file.
    writeFileSync(join(cwd, 'library/listed.bc'), fixture('programs/classes.14.bc').bytes);
    t.notMatch(build(cwd), /Packing plain/);
    assertShows('0 1');

    for (const target of ['arm64-apple-macos', 'i686-pc-windows-msvc', 'x86_64-w64-mingw32', 'armv7-linux-gnueabi']) {
      const source = 'build/library/my-library.embedded/my-library_package.c';
      run('clang', 22, [`--target=${target}`, '-c', source, '-o', 'other.o'], { cwd });
      t.match(run('llvm-nm', 22, ['other.o'], { cwd }).stdout, /[RS] _?my_library_package_size$/m, target);
    }
  });
}

t.test('an upgrade packs again, whatever dates its files have', async (t) => {
  const cwd = scratch(t, {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)\nproject(p NONE)
      include(bifpack/cmake/Bifpack.cmake)\nbifpack_add_package(b INPUTS lib.bc)`,
    'lib.bc': fixture('programs/library.14.bc').bytes,
  });
  for (const part of ['cmake', 'dist/commands', 'native/include'])
    cpSync(join(ROOT, part), join(cwd, 'bifpack', part), { recursive: true });
  cmake(cwd, '-G', 'Ninja', '-B', 'build');
  t.match(build(cwd), /Packing b/);
  t.match(build(cwd), /no work to do/);
  const mark = join(cwd, 'bifpack/dist/commands/another.build');
  writeFileSync(mark, '');
  utimesSync(mark, 1, 1);
  t.match(build(cwd), /Packing b/);
  t.match(build(cwd), /no work to do/);
});

t.test('for MSVC, the package is embedded as an array', async (t) => {
  const cwd = scratch(t, {
    'CMakeLists.txt': `${PREAMBLE}set(CMAKE_C_COMPILER_ID MSVC)\nbifpack_add_package(b INPUTS lib.bc EMBED)
      add_executable(show show.c)\ntarget_link_libraries(show b)`,
    'lib.bc': fixture('programs/library.14.bc').bytes,
    'show.c':
      '#include <b_package.h>\n#include <stdio.h>\nint main(void) { fwrite(b_package, 1, b_package_size, stdout); }',
  });
  cmake(cwd, '-G', 'Ninja', '-B', 'build');
  t.match(build(cwd), /Embedding b/);
  t.notMatch(readFileSync(join(cwd, 'build/b.embedded/b_package.c'), 'utf8'), /incbin/);
  const { stdout } = execute(join(cwd, 'build/show'), [], { encoding: 'buffer' });
  t.ok(stdout.equals(readFileSync(join(cwd, 'build/b.bifbc'))));
});

t.test('a wrong call is refused when configuring', async (t) => {
  const calls = {
    'package(a b.bc INPUTS c.bc)': /unknown arguments: b\.bc/,
    'package(a EMBED)': /INPUTS must name at least one file/,
    'plugin(a)': /needs the language CXX, and find_package/,
    'c_library(a MODULE)': /unknown arguments: MODULE/,
  };
  for (const [call, cause] of Object.entries(calls)) {
    const cwd = scratch(t, { 'CMakeLists.txt': `${PREAMBLE.replace(' C)', ' NONE)')}bifpack_add_${call}` });
    t.throws(() => cmake(cwd, '-B', 'build'), cause);
  }
});

const BINDINGS = `
import ctypes, sys
from ctypes import byref, c_char_p, c_size_t, c_void_p
c = ctypes.CDLL(sys.argv[1])
def call(name, *args, gives=c_void_p):
    getattr(c, name).restype = gives
    result = getattr(c, name)(*args)
    return c_void_p(result) if gives is c_void_p else result
def report(error):
    print(call("bifpack_error_text", error, gives=c_char_p).decode() or "ok")
    c.bifpack_free_error(error)
strings = lambda *texts: (c_char_p * (len(texts) + 1))(*texts)
content, package = open(sys.argv[2], "rb").read(), c_void_p()
report(call("bifpack_open_memory", content, c_size_t(30), b"short", byref(package)))
module = call("LLVMModuleCreateWithNameInContext", b"empty", call("LLVMContextCreate"))
load = lambda *rest: report(call("bifpack_import", module, byref(package), c_size_t(1), *rest))
load(0, None, None)
report(call("bifpack_open_memory", content, c_size_t(len(content)), None, byref(package)))
load(64, None, None)
load(0, strings(b"sine"), None)
load(2, strings(b"_Z3sinf"), strings(b"__bif_flag_FastRelaxedMath=1"))
c.bifpack_close(package)
print(call("LLVMPrintModuleToString", module, gives=c_char_p).decode())`;

t.test('the C interface, from the example and from Python', async (t) => {
  const cwd = scratch(t, { 'sample.bifbc': pack(join(ROOT, 'examples/sample/builtins.14.bc')).package });
  const llvmFolder = run('llvm-config', 14, ['--cmakedir']).stdout.trim();
  const strict = '-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Werror';
  cmake(cwd, '-G', 'Ninja', '-S', join(ROOT, 'examples/c'), '-B', 'build', `-DLLVM_DIR=${llvmFolder}`, strict);
  build(cwd);
  const example = (library) =>
    execute('build/link-builtins', [join(ROOT, 'examples/sample/kernel.14.bc'), library], { cwd });
  t.match(example('sample.bifbc'), { status: 0, stdout: /^define internal .*@_Z3sinf/m });
  t.match(example('missing'), { status: 1, stderr: /cannot read missing: No such file/ });

  const { stdout } = run('python3', undefined, ['-c', BINDINGS, 'build/libbifpack.so', 'sample.bifbc'], { cwd });
  t.match(stdout.split('\n'), [
    /^short: the package is truncated/,
    /^package 0 is NULL$/,
    /^ok$/,
    /^the flags 64 include one/,
    /^no package defines sine$/,
    /^ok$/,
  ]);
  t.match(stdout, /^define (?!internal).*@_Z3sinf/m);
  t.match(stdout, /^@__bif_flag_FastRelaxedMath = internal .* 1/m);
});
