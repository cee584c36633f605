// Each rule of linking, on modules small enough to read, held against llvm-link or lli.
import { join } from 'node:path';
import t from 'tap';
import { link, openPackage, pack } from '../../dist/index.js';
import { execute, scratch } from '../support/cli.js';
import { fixturePath } from '../support/fixtures.js';
import { definitionsOf, repeatedLink } from '../support/llvm-link.js';
import { assemble, run, verify } from '../support/llvm.js';
import { printModule } from '../support/printed-module.js';

const split = (bytes) => ({ name: 'library', bytes: pack(bytes, { strategy: 'per-function' }).package });

function linkText(llvm, kernelText, libraryTexts, options = {}) {
  const kernel = assemble(kernelText, llvm);
  const modules = libraryTexts.map((text) => assemble(text, llvm));
  const libraries = modules.map(split);
  const result = link({ name: 'kernel', bytes: kernel }, { libraries, ...options });
  return { ...result, kernel, modules, libraries, printed: printModule(result.bitcode, llvm) };
}

function assertAsLlvm(t, llvm, kernelText, libraryTexts, options = {}) {
  const linked = linkText(llvm, kernelText, libraryTexts, options);
  const expected = repeatedLink(t, linked.kernel, linked.modules, llvm, options.internalize ? ['--internalize'] : []);
  t.strictSame(definitionsOf(linked.bitcode, llvm), definitionsOf(expected, llvm), 'definitions');
  t.strictSame(
    linked.printed.lists['llvm.module.flags'],
    printModule(expected, llvm).lists['llvm.module.flags'],
    'flags',
  );
  t.strictSame(link(linked.bitcode, { libraries: linked.libraries, ...options }).bitcode, linked.bitcode, 'again');
  return linked;
}

const CALLS_F = 'declare void @f()\ndefine void @k() {\n call void @f()\n ret void\n}\n';
const DEFINES_F = 'define void @f() {\n ret void\n}\n';
const flags = (...entries) =>
  `!llvm.module.flags = !{${entries.map((_, at) => `!${at}`)}}\n${entries.map((entry, at) => `!${at} = !{${entry}}\n`).join('')}`;

for (const llvm of [14, 22]) {
  t.test(`a C program under lli ${llvm}`, async (t) => {
    const sources = [fixturePath('link/program.c'), fixturePath('programs/library.c')];
    const native = join(scratch(t), 'native');
    run('clang', llvm, [...sources, '-o', native]);
    for (const options of [['-O0'], ['-O2', '-g'], ['-O0', '-g']]) {
      const [program, library] = sources.map((source) =>
        Buffer.from(run('clang', llvm, [...options, '-c', '-emit-llvm', source, '-o', '-']).stdout, 'latin1'),
      );
      const { bitcode } = link(program, {
        libraries: [split(library)],
        noUndefined: true,
        allowUndefined: ['*printf', 'puts', 'stdout'],
      });
      t.equal(
        run('lli', llvm, ['--jit-kind=mcjit'], { input: bitcode }).stdout,
        execute(native, []).stdout,
        options.join(' '),
      );
      const { text } = printModule(bitcode, llvm);
      t.notMatch(text, /igc_bif|\.bif\./);
      for (const name of options.includes('-g') ? ['main', 'tree_sum'] : [])
        t.match(text, `DISubprogram(name: "${name}"`);
      if (options.includes('-g')) t.equal(text.match(/DIGlobalVariable\(name: "seed"/g).length, 1);
    }
  });

  t.test(`module flags in LLVM ${llvm}`, async (t) => {
    const ours = [
      'i32 1, !"same", i32 4',
      'i32 7, !"max", i32 1',
      'i32 5, !"append", !{!"a"}',
      'i32 6, !"unique", !{!"a", !"b"}',
    ];
    const theirs = [
      'i32 1, !"same", i32 4',
      'i32 7, !"max", i32 2',
      'i32 6, !"unique", !{!"b", !"c"}',
      'i32 5, !"append", !{!"a"}',
    ];
    ours.push('i32 2, !"warn", i32 1', 'i32 1, !"overridden", i32 1');
    theirs.push(
      'i32 2, !"warn", i32 2',
      'i32 4, !"overridden", i32 2',
      'i32 1, !"new", i32 0',
      'i32 3, !"needs", !{!"max", i32 2}',
    );
    const { printed, warnings, kernel, modules } = linkText(llvm, CALLS_F + flags(...ours), [
      DEFINES_F + flags(...theirs),
    ]);
    const once = run('llvm-link', llvm, ['-', join(scratch(t, { 'f.bc': modules[0] }), 'f.bc'), '-o', '-'], {
      input: kernel,
    });
    const flagsOf = ({ lists }) => lists['llvm.module.flags'].map((flag) => flag.replaceAll('distinct ', '')).sort();
    t.strictSame(flagsOf(printed), flagsOf(printModule(Buffer.from(once.stdout, 'latin1'), llvm)));
    t.match(warnings, [{ code: 'module-flag-conflict', message: /"warn" is i32 1 in kernel, but i32 2 in library/ }]);
    t.throws(
      () => linkText(llvm, CALLS_F + flags('i32 1, !"wchar", i32 2'), [DEFINES_F + flags('i32 1, !"wchar", i32 4')]),
      {
        code: 'module-flag-conflict',
        message: /"wchar" is i32 2 in kernel, but i32 4 in library/,
      },
    );
  });
}

t.test('libraries that need each other, in either order', async (t) => {
  const calling = (name, callee) =>
    `declare void @${callee}()\ndefine void @${name}() {\n call void @${callee}()\n ret void\n}\n`;
  const first = `${calling('f', 'g')}define void @h() {\n ret void\n}\ndefine void @unused() {\n ret void\n}`;
  for (const libraries of [
    [first, calling('g', 'h')],
    [calling('g', 'h'), first],
  ]) {
    t.strictSame(assertAsLlvm(t, 22, `${CALLS_F}declare void @unused()`, libraries).imported, ['f', 'g', 'h']);
  }
});

t.test("the kernel's definitions win, even over an alias's target", async (t) => {
  const kernel =
    'declare i32 @alias()\ndefine i32 @target() {\n ret i32 1\n}\ndefine i32 @main() {\n %a = call i32 @alias()\n ret i32 %a\n}';
  const library = '@alias = alias i32 (), ptr @target\ndefine weak i32 @target() {\n ret i32 0\n}';
  assertAsLlvm(t, 22, kernel, [library]);
});

t.test('a comdat comes whole, and a local gives way to a name that is linked by', async (t) => {
  const kernel = `${CALLS_F}@g = internal global i32 1\ndefine ptr @address() {\n ret ptr @g\n}`;
  assertAsLlvm(t, 22, kernel, [
    '$f = comdat any\n@g = linkonce_odr global i32 2, comdat($f)\ndefine linkonce_odr void @f() comdat {\n ret void\n}',
  ]);
});

t.test('constructors, kept symbols and assembly are imported once', async (t) => {
  const constructor = (name) =>
    `@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @${name}, ptr null }]\n` +
    `define internal void @${name}() {\n ret void\n}\n`;
  const kept =
    '@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"\n@kept = global i8 0\nmodule asm "; hello"\n';
  const { printed } = assertAsLlvm(t, 22, CALLS_F + constructor('own'), [DEFINES_F + constructor('theirs') + kept]);
  t.match(printed.text, /module asm "; hello"/);
});

t.test('named metadata is merged without repeats', async (t) => {
  const named = (...texts) =>
    `!list = !{${texts.map((_, at) => `!${at}`)}}\n${texts.map((text, at) => `!${at} = !{!"${text}"}\n`).join('')}`;
  const { printed } = linkText(22, CALLS_F + named('a', 'b'), [DEFINES_F + named('b', 'c', 'c')]);
  t.strictSame(printed.lists.list, ['!{!"a"}', '!{!"b"}', '!{!"c"}']);
});

t.test('sync scopes and metadata kinds are matched by name', async (t) => {
  const body = (name, scope) => `define void @${name}() {\n fence syncscope("${scope}") acquire, !${scope} !{}\n`;
  assertAsLlvm(t, 22, `declare void @f()\n${body('k', 'agent')} call void @f()\n ret void\n}`, [
    `${body('f', 'workgroup')} ret void\n}`,
  ]);
});

t.test('--internalize', async (t) => {
  const unnamed = '@0 = global i32 1\ndefine void @f() {\n store i32 2, ptr @0\n ret void\n}';
  assertAsLlvm(t, 22, CALLS_F, [unnamed], { internalize: true });
  assertAsLlvm(t, 22, CALLS_F, ['define linkonce_odr hidden void @f() {\n ret void\n}'], { internalize: true });
  const { printed } = linkText(22, CALLS_F, [`${DEFINES_F}define void @g() {\n ret void\n}`], {
    internalize: true,
    require: ['g'],
  });
  t.match(printed.text, /define internal void @f\(\)[^]*define void @g\(\)/);
});

t.test('structs unify as in LLVM', async (t) => {
  const kernel = `%sampler = type opaque\n%pair = type { i32, float }\n%node = type { %node*, i8 }\n%clash = type { i8 }
    declare %sampler* @f(%pair, %node*)\n@own = global %clash zeroinitializer
    define %sampler* @k(%pair %p) {\n %s = call %sampler* @f(%pair %p, %node* null)\n ret %sampler* %s\n}`;
  const library = `%impl = type { i64 }\n%twin = type { i32, float }\n%node = type { %node*, i8 }\n%clash = type { i16 }
    define %impl* @f(%twin %p, %node* %n) {\n %c = alloca %clash\n call void @g(%impl* null)\n ret %impl* null\n}
    define void @g(%impl* %i) {\n ret void\n}`;
  const { printed, warnings } = linkText(14, kernel, [library]);
  t.strictSame(warnings, []);
  t.notMatch(printed.text, /bitcast/);
  t.match(printed.text, 'define %sampler* @f(%pair %p, %node* %n)');
  t.match(printed.text, 'define void @g(%sampler* %i)');
  t.strictSame([...printed.types.values()].sort(), [
    '{ %node*, i8 }',
    '{ i16 }',
    '{ i32, float }',
    '{ i64 }',
    '{ i8 }',
  ]);
});

t.test("a kernel's opaque struct takes no body from code that is not imported", async (t) => {
  const kernel = `%S = type opaque\n@own = global %S* null\n${CALLS_F}`;
  const library = `%S.1 = type { i8 }\n%S = type { i32 }
    define void @unused(%S.1* %p) {\n ret void\n}\ndefine void @f() {\n %a = alloca %S\n ret void\n}`;
  const { bitcode, printed } = linkText(14, kernel, [library]);
  t.equal(verify(bitcode, 14), '');
  t.strictSame([...printed.types.values()], ['{ i32 }']);
});

for (const llvm of [14, 22]) {
  t.test(`mismatches in LLVM ${llvm}`, async (t) => {
    const otherType = ['define void @f(i32 %x) {\n ret void\n}'];
    t.throws(() => linkText(llvm, CALLS_F, otherType), {
      code: 'type-mismatch',
      message: /void \(\)" in kernel.*void \(i32\)" in library/,
    });
    t.match(assertAsLlvm(t, llvm, CALLS_F, otherType, { allowMismatch: true }).warnings, [
      { code: 'type-mismatch', symbol: 'f' },
    ]);
    t.throws(() => linkText(llvm, CALLS_F, ['define spir_func void @f() {\n ret void\n}']), {
      code: 'calling-convention-mismatch',
      message: /ccc.*spir_func/,
    });
    const [narrow, wide] = ['target datalayout = "p:32:32"\n', 'target datalayout = "e"\n'];
    t.throws(() => linkText(llvm, narrow + CALLS_F, [wide + DEFINES_F]), {
      code: 'pointer-width-mismatch',
      message: /32-bit.*64-bit/,
    });
    assertAsLlvm(t, llvm, '@a = external addrspace(1) global [0 x i8]\n@p = global [0 x i8] addrspace(1)* @a', [
      '@a = global [4 x i8] zeroinitializer',
    ]);
  });
}

t.test('a kernel and a library from different releases', async (t) => {
  const lifetime = (name, parameters, values) =>
    `declare void @llvm.lifetime.start.p0(${parameters})\ndefine void @${name}() {\n %a = alloca i8\n call void @llvm.lifetime.start.p0(${values})\n`;
  const kernel = assemble(`declare void @f()\n${lifetime('k', 'ptr', 'ptr %a')} call void @f()\n ret void\n}`, 22);
  const { bitcode } = link(kernel, {
    libraries: [assemble(`${lifetime('f', 'i64, ptr', 'i64 1, ptr %a')} ret void\n}`, 16)],
  });
  t.equal(printModule(bitcode, 22).text.match(/call void @llvm.lifetime.start.p0\(ptr %a\)/g).length, 2);
  for (const [older, newer] of [
    [3.8, 14],
    [4, 13],
    [7, 11],
  ]) {
    for (const [kernelRelease, libraryRelease] of [
      [older, newer],
      [newer, older],
    ]) {
      const library = openPackage(split(assemble(DEFINES_F, libraryRelease)));
      t.equal(
        verify(library.link(assemble(CALLS_F, kernelRelease)).bitcode, newer),
        '',
        `${kernelRelease} with ${libraryRelease}`,
      );
    }
  }
});

t.test('what one module cannot hold is refused with its cause', async (t) => {
  const refuses = (message, ...modules) => {
    const [kernel, library] = modules.map(([release, text]) => ({
      name: `${release}.bc`,
      bytes: assemble(text, release),
    }));
    t.throws(() => link(kernel, { libraries: [library], require: ['f'], allowMismatch: true }), {
      code: 'release-conflict',
      message,
    });
  };
  const negating = (name, type) =>
    `declare ${type} @llvm.nvvm.neg.bf16(${type})\ndefine void @${name}(${type} %x) {\n call ${type} @llvm.nvvm.neg.bf16(${type} %x)\n ret void\n}`;
  refuses(
    /16\.bc: .*22\.bc.*different signatures.*llvm\.nvvm\.neg\.bf16/,
    [22, negating('k', 'bfloat')],
    [16, negating('f', 'i16')],
  );

  const arm = 'target triple = "aarch64-unknown-linux-gnu"\n';
  refuses(
    /branch protection/,
    [22, arm + CALLS_F],
    [16, arm + DEFINES_F + flags('i32 8, !"sign-return-address", i32 1')],
  );

  const allocating = 'define void @f() {\n %own = alloca i8\n ret void\n}';
  refuses(/allocas in different address spaces.*at @f/, [14, `target datalayout = "A5"\n${CALLS_F}`], [14, allocating]);

  const storing = 'target datalayout = "i64:32"\ndefine void @f(i64* %p) {\n store i64 0, i64* %p\n ret void\n}';
  refuses(/a store leaves its alignment/, [22, 'target datalayout = "i64:64"'], [7, storing]);

  const described = (expression) => `!llvm.dbg.cu = !{!1}\n!kept = !{!2}\n!2 = !{!DIExpression(${expression})}
    !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a", directory: "."))
    ${flags('i32 2, !"Debug Info Version", i32 3')}`;
  refuses(/debug expressions/, [22, described('DW_OP_deref')], [4, DEFINES_F + described('')]);
});

t.test('a kernel that states no target takes the width of its library', async (t) => {
  const { printed } = assertAsLlvm(t, 22, CALLS_F, [
    `target datalayout = "e-p:32:32-G1"\ntarget triple = "spir"\n${DEFINES_F}`,
  ]);
  t.match(printed.text, 'target triple = "spir"');
});

t.test('an open package serves kernels of different releases by turns', async (t) => {
  const compile = (source, clang) =>
    Buffer.from(
      run('clang', clang, ['-O1', '-g', '-c', '-emit-llvm', fixturePath(source), '-o', '-']).stdout,
      'latin1',
    );
  const packed = pack(compile('programs/library.c', 14)).package;
  const library = openPackage(packed);
  for (const clang of [22, 14, 19, 22, 14]) {
    const kernel = compile('link/program.c', clang);
    const { bitcode } = library.link(kernel);
    t.equal(verify(bitcode, clang), '');
    t.strictSame(bitcode, link(kernel, { libraries: [packed] }).bitcode);
  }
});
