// What vendors ship today: their libraries, and programs from their compilers.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { assertChecks, sequential } from '../support/checked-pack.js';
import { execute, scratch } from '../support/cli.js';
import { NEWEST_RELEASE, run, vendor, verify } from '../support/llvm.js';

t.test('every library packs', async (t) => {
  for (const [part, count] of Object.entries({ igc: 3, oneapi: 79, pocl: 9, rocm: 71 })) {
    const names = readdirSync(vendor(part));
    t.equal(names.length, count);
    for (const name of names) t.doesNotThrow(() => pack(vendor(`${part}/${name}`)), `${part}/${name}`);
  }
});

t.test('check-package finds no fault in a sample from each vendor', async (t) => {
  // The checker takes most of a minute for each of these two, so LLVM cuts some of their functions out.
  const partOf = (name, llvm) => {
    const part = join(scratch(t), 'part.bc');
    run('llvm-extract', llvm, [
      '--recursive',
      '--keep-const-init',
      '--rfunc',
      'sin|pow|atomic_add',
      vendor(name),
      '-o',
      part,
    ]);
    return part;
  };
  const [size32, size64] = ['size32', 'size64'].map((name) => vendor(`igc/${name}.bc`));
  assertChecks(t, { llvm: 14, mains: [partOf('igc/main.bc', 14)], size32, size64, split: sequential(200) });
  assertChecks(t, {
    llvm: 19,
    mains: [partOf('pocl/kernel-x86_64-conda-linux-gnu-avx2.bc', 19)],
    split: sequential(200),
  });
  assertChecks(t, { llvm: 19, mains: [vendor('rocm/ocml.bc')], split: sequential(100) });
  for (const name of ['libsycl-crt', 'libsycl-asan']) {
    assertChecks(t, { llvm: 22, mains: [vendor(`oneapi/${name}.bc`)], split: sequential(20) });
  }
});

/** Links the program against a package of the library, with a section for each function, and runs it. */
function outputOf(t, library, program, driver) {
  const packed = pack(library, { strategy: 'per-function' }).package;
  t.strictSame(openPackage(packed).verify().problems, []);
  const { bitcode } = link(program, { libraries: [packed], internalize: true });
  t.equal(verify(bitcode, NEWEST_RELEASE), '');
  const cwd = scratch(t, { 'linked.bc': bitcode });
  run('clang', NEWEST_RELEASE, ['-w', '-fPIC', '-c', 'linked.bc'], { cwd });
  run(driver, undefined, ['linked.o', '-o', 'program'], { cwd });
  return execute(join(cwd, 'program'), []).stdout;
}

function compile(release, language, text, flags = []) {
  const words = [
    '-x',
    language,
    '--target=x86_64-linux-gnu',
    '-fPIC',
    '-g',
    ...flags,
    '-c',
    '-emit-llvm',
    '-',
    '-o',
    '-',
  ];
  return Buffer.from(run('clang', release, words, { input: text }).stdout, 'latin1');
}

const PRINTS_ANSWER =
  'int printf(const char *, ...); int answer(int); int main(void) { printf("%d %d", answer(3), answer(4)); }';

t.test('C from clang 23, with module assembly', async (t) => {
  const library = `
    asm(".globl seven\\nseven: movl $7, %eax\\nret");
    int seven(void);
    static int calls;
    int answer(int x) { return seven() * x + calls++; }`;
  for (const release of [14, NEWEST_RELEASE]) {
    const program = compile(release, 'c', `asm("nop");\n${PRINTS_ANSWER}`);
    t.equal(
      outputOf(t, compile(NEWEST_RELEASE, 'c', library, ['-O2']), program, 'cc'),
      '21 29',
      `called from clang ${release}`,
    );
  }
});

t.test('C++ from clang 23', async (t) => {
  const library = `
    struct Shape { virtual ~Shape() {} virtual int area() const = 0; };
    template <int Factor> struct Square : Shape {
      int side;
      Square(int side) : side(side) { if (side > 3) throw side; }
      int area() const override { return Factor * side * side; }
    };
    static Shape *unit = new Square<5>(1);
    extern "C" int answer(int x) {
      try { return Square<2>(x).area() + unit->area(); } catch (int side) { return -side; }
    }`;
  for (const level of ['-O0', '-O2']) {
    const program = compile(NEWEST_RELEASE, 'c', PRINTS_ANSWER);
    t.equal(outputOf(t, compile(NEWEST_RELEASE, 'c++', library, [level]), program, 'c++'), '23 -4', level);
  }
});

t.test('Zig, as the library and as the program', async (t) => {
  const zig = vendor(`zig/bin/${readdirSync(vendor('zig/bin')).find((name) => name.endsWith('-zig'))}`);
  const cwd = scratch(t, {
    'library.zig': `
      const Pair = struct { low: i32, high: i32 };
      const primes = [_]i32{ 2, 3, 5, 7, 11 };
      var calls: i32 = 0;
      fn around(at: usize) Pair { return .{ .low = primes[at - 1], .high = primes[at] }; }
      export fn answer(x: i32) i32 {
        calls += 1;
        const pair = around(@intCast(x));
        return pair.low * pair.high + calls;
      }`,
    'program.zig': `
      extern fn printf(format: [*:0]const u8, ...) c_int;
      extern fn answer(x: i32) i32;
      export fn main() c_int { const first = answer(3); _ = printf("%d %d", first, answer(4)); return 0; }`,
  });
  const build = (name, strip) => {
    const words = [
      '-OReleaseFast',
      strip,
      '-fPIC',
      '-target',
      'x86_64-linux-gnu',
      '-fno-emit-bin',
      '--global-cache-dir',
      'cache',
    ];
    run(zig, undefined, ['build-obj', `${name}.zig`, ...words, `--verbose-llvm-bc=${name}.bc`], { cwd });
    return readFileSync(join(cwd, `${name}.bc`));
  };
  const library = build('library', '-fno-strip');
  t.equal(outputOf(t, library, build('program', '-fstrip'), 'cc'), '36 79');
  for (const release of [14, NEWEST_RELEASE]) {
    t.equal(outputOf(t, library, compile(release, 'c', PRINTS_ANSWER), 'cc'), '36 79', `called from clang ${release}`);
  }
});
