// The rules for views and sections that check-package does not look at.
import t from 'tap';
import { pack } from '../../dist/index.js';
import { assemble } from '../support/llvm.js';
import { printModule } from '../support/printed-module.js';
import { sectionsOf } from '../support/sections.js';

const LLVM = 16;
const PROMOTED = /\.bif\.[A-Za-z\d]+$/;

/** Packs textual modules, and prints and verifies every section. */
function split(mains, { size32, size64, llvm = LLVM, ...options } = {}) {
  const input = (text, name) => (typeof text === 'string' ? { name, bytes: assemble(text, llvm) } : text);
  const { header, warnings, ...result } = pack(
    [mains].flat().map((text, at) => input(text, `main${at}`)),
    {
      size32: input(size32, 'size32'),
      size64: input(size64, 'size64'),
      strategy: 'sequential',
      sectionSize: 1,
      headerFormat: 'c',
      ...options,
    },
  );
  const bitcode = sectionsOf(result.package);
  const sections = bitcode.map((bytes) => printModule(bytes, llvm));
  const definitions = sections.flatMap((section, id) => section.definitions.map((global) => ({ ...global, id })));
  const find = (name) => definitions.filter((global) => global.name.match(name instanceof RegExp ? name : `^${name}$`));
  const only = (name) => {
    if (find(name).length !== 1) throw new Error(`${name} has ${find(name).length} definitions`);
    return find(name)[0];
  };
  const entry = (width) => Number(new RegExp(`(?:ENTRY_SECTION_${width}|Module${width}Idx =) (\\d+)`).exec(header)[1]);
  const besides = (name) => namesOf(sections[only(name).id].definitions);
  return { bitcode, sections, warnings, find, only, besides, entry32: entry(32), entry64: entry(64) };
}

const namesOf = (globals) => globals.map(({ name }) => name).sort();
const returns = (name, value, linkage = '') => `define ${linkage} i32 @${name}() { ret i32 ${value} }\n`;
const calls = (name, callee, linkage = '') =>
  `define ${linkage} i32 @${name}() { %v = call i32 @${callee}() ret i32 %v }\n`;
const loads = (name, variable) => `define i32 @${name}() { %v = load i32, ptr @${variable} ret i32 %v }\n`;

t.test('which definition wins', async (t) => {
  const winner = (...linkages) => {
    const { only } = split(linkages.map((linkage, at) => returns('f', at, linkage)));
    return Number(/ret i32 (\d)/.exec(only('f').text)[1]);
  };
  t.equal(winner('', ''), 0, 'the first strong one');
  t.equal(winner('weak', 'linkonce_odr'), 0, 'the first weak one');
  t.equal(winner('weak', '', ''), 1, 'a strong one over an earlier weak one');
  t.equal(winner('available_externally', 'weak'), 1, 'anything over available_externally');
  t.equal(winner('available_externally'), 0, 'available_externally as a last resort');
  t.match(split(['@v = common global i32 0', '@v = global i32 7']).only('v').text, /i32 7/, 'strong over common');
});

t.test('only strong definitions that differ draw a warning', async (t) => {
  t.match(split([returns('f', 1), returns('f', 2)]).warnings, [
    { code: 'duplicate-definition', symbol: 'f', message: /main0 and main1/ },
  ]);
  t.same(split([returns('f', 1), returns('g', 5) + returns('f', 1)]).warnings, []);
  t.same(split([returns('f', 1, 'weak'), returns('f', 2)]).warnings, []);
  t.equal(split(returns('f', 1), { size32: returns('f', 2), size64: returns('f', 1) }).warnings.length, 1);
});

t.test('a loser takes its locals with it', async (t) => {
  const { find } = split([returns('f', 1), calls('f', 'helper') + returns('helper', 2, 'internal')]);
  t.same(namesOf(find(/./)), ['f']);
});

t.test("a definition that wins in one view goes in that view's sections", async (t) => {
  const main = `${returns('f', 1, 'weak')}@v = weak global i32 1\n${calls('user', 'f')}`;
  const { find, only, entry32, entry64 } = split(main, { size32: `${returns('f', 32)}@v = global i32 32` });
  const viewOf = (id) => (id >= entry64 ? 64 : id >= entry32 ? 32 : 'main');
  for (const name of ['f', 'v']) {
    const found = find(name).map(({ id, text }) => `${viewOf(id)}: ${/i32 (\d+)/.exec(text)[1]}`);
    t.same(found, ['32: 32', '64: 1'], name);
  }
  t.equal(viewOf(only('user').id), 'main');
});

t.test("the entry sections exist, and carry their view's triple", async (t) => {
  const triple = (name) => `target triple = "${name}"\n`;
  const main = triple('spir64') + returns('f', 1);
  const triplesOf = ({ sections }) => sections.map(({ text }) => /triple = "(.*)"/.exec(text)[1]);
  t.same(triplesOf(split(main)), ['spir64', 'spir64', 'spir64']);
  t.same(triplesOf(split(main, { size32: triple('spir'), size64: triple('nvptx64') })), ['spir64', 'spir', 'nvptx64']);
});

t.test('an alias keeps its own target when that loses', async (t) => {
  const { only, find } = split([returns('f', 1), `${returns('f', 2, 'weak')}@a = alias i32 (), ptr @f`]);
  t.match(only('f').text, /ret i32 1/);
  const target = only(/ptr @(\S+)$/.exec(only('a').text)[1]);
  t.match(target, { text: /ret i32 2/, id: only('a').id });
  t.equal(find(/./).length, 3);
});

t.test('linkage and marks', async (t) => {
  const { only, sections } = split(`
    @variable = global i32 0
    @inner = alias i32 (), ptr @strong
    @outer = alias i32 (), ptr @inner
    declare extern_weak i32 @maybe()
    ${returns('strong', 1) + returns('weak', 2, 'weak') + returns('odr', 3, 'weak_odr')}
    ${calls('first', 'maybe') + calls('second', 'odr')}`);
  const linkages = { variable: 'linkonce', strong: 'linkonce', weak: 'linkonce', outer: 'linkonce' };
  for (const [name, linkage] of Object.entries({ ...linkages, odr: 'linkonce_odr', inner: 'linkonce_odr' })) {
    t.equal(only(name).linkage, linkage, name);
  }
  t.match(sections[only('first').id].declarations, [{ name: 'maybe', linkage: 'extern_weak' }]);
  t.match(sections[only('second').id].declarations, [{ name: 'odr', linkage: 'external' }]);
  t.match(only('strong').isMarked && sections[only('strong').id].text, '!{!"IGC built-in function"}');
  t.match(sections[only('variable').id].text, '!{!"IGC global variable from built-in function"}');
});

t.test('a section holds only what it uses', async (t) => {
  const { bitcode, only } = split(`
    %struct.heavy = type { i64, double }
    declare void @unused_declaration()
    declare void @heavy_callee(%struct.heavy)
    define void @heavy() "heavy-attribute" !note !0 { call void @heavy_callee(%struct.heavy zeroinitializer) ret void }
    ${returns('light', 1)}
    !0 = !{!"heavy metadata"}`);
  const alone = split(returns('light', 1));
  // LLVM prints no unused type, attribute or node, but they would take room.
  t.equal(bitcode[only('light').id].length, alone.bitcode[0].length);
});

t.test('locals', async (t) => {
  const library = `
    @counter = internal global i32 0
    @text = private unnamed_addr constant i32 5
    @table = internal constant i32 6
    @0 = internal global i32 7
    @own = internal global i32 8
    ${['counter', 'text', 'table', '0'].map((name) => loads(`a_${name}`, name) + loads(`b_${name}`, name)).join('')}
    ${loads('owner', 'own')}`;

  t.test('stay local where their users share a section', async (t) => {
    const locals = split(library, { sectionSize: 1000 }).find(/^(counter|text|table|0|own)$/);
    t.same(
      locals.map(({ isLocal }) => isLocal),
      [true, true, true, true, true],
    );
  });

  t.test('are copied only if their address means nothing, and else promoted', async (t) => {
    const { find, only } = split(library);
    t.match(only('own'), { linkage: 'internal', id: only('owner').id });
    t.match(
      find('text'),
      [only('a_text'), only('b_text')].map(({ id }) => ({ id, linkage: 'private' })),
    );
    for (const name of ['counter', 'table', '']) {
      const promoted = only(new RegExp(`^${name}${PROMOTED.source}`));
      t.equal(promoted.linkage, 'linkonce');
      t.match(only(`b_${name || 0}`).text, `@${promoted.name}`);
    }
  });

  t.test('of one name in two inputs stay apart', async (t) => {
    const unit = (id) => `@state = internal global i32 ${id}\n${loads(`a${id}`, 'state') + loads(`b${id}`, 'state')}`;
    for (const sectionSize of [1, 1000]) {
      const { only } = split([unit(1), unit(2)], { sectionSize });
      for (const user of ['a1', 'b1', 'a2', 'b2']) {
        t.match(only(/ptr @([\w.]+)/.exec(only(user).text)[1]).text, `i32 ${user[1]}`, `${user} at ${sectionSize}`);
      }
    }
  });

  t.test('are renamed when either view has a non-local of their name', async (t) => {
    const main = returns('helper', 1, 'internal') + calls('user', 'helper');
    for (const size64 of [returns('helper', 2), `declare i32 @helper()\n${calls('other', 'helper')}`]) {
      const { only } = split(main, { size64, sectionSize: 1000 });
      t.match(only('user').text, `@${only(PROMOTED).name}(`);
      t.match(only(PROMOTED).text, 'ret i32 1');
    }
  });

  t.test('never get the name of another symbol', async (t) => {
    const shared = `@v = internal global i32 1\n${loads('a', 'v') + loads('b', 'v')}`;
    const taken = split(shared).only(PROMOTED).name;
    for (const linkage of ['', 'internal']) {
      const { only } = split(`${shared}@${taken} = ${linkage} global i32 2\n${loads('c', taken)}`, { sectionSize: 2 });
      t.match(only(/ptr @([\w.]+)/.exec(only('b').text)[1]).text, 'i32 1');
      for (const sectionSize of [1, 2]) {
        const both = `define i32 @d() { %v = load i32, ptr @v %w = load i32, ptr @${taken} ret i32 %v }`;
        const mixed = split(`${shared}@${taken} = ${linkage} global i32 2\n${both}`, { sectionSize });
        const loaded = Array.from(mixed.only('d').text.matchAll(/ptr @([\w.]+)/g), ([, name]) => mixed.only(name).text);
        t.match(loaded, [/i32 1/, /i32 2/]);
      }
    }
  });

  t.test('take their comdat with them when renamed', async (t) => {
    const { only, sections } = split(
      `$v = comdat any\n@v = internal global i32 1, comdat\n${loads('a', 'v') + loads('b', 'v')}`,
    );
    t.match(sections[only(PROMOTED).id].text, `$${only(PROMOTED).name} = comdat any`);
  });
});

t.test('groups stay together', async (t) => {
  const { only } = split(`
    $pair = comdat any
    @pair_data = linkonce_odr global i32 0, comdat($pair)
    @alias = alias i32 (), ptr @target
    @dispatched = ifunc i32 (), ptr @resolver
    ${loads('early_user', 'pair_data')}
    define linkonce_odr void @pair() comdat { ret void }
    define ptr @takes_label() { ret ptr blockaddress(@labelled, %label) }
    ${returns('target', 1)}
    define ptr @resolver() { ret ptr null }
    define linkonce_odr void @partner() comdat($pair) { ret void }
    define void @labelled() { br label %label label: ret void }`);
  for (const group of ['pair pair_data partner', 'alias target', 'dispatched resolver', 'takes_label labelled']) {
    t.equal(new Set(group.split(' ').map((name) => only(name).id)).size, 1, group);
  }
});

t.test(
  'an isolated function and what refers to it share no section with a builtin that does not reach it',
  async (t) => {
    const library = `
    @table = constant ptr @in_table
    @alias = alias i32 (), ptr @aliased
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
    ${returns('before', 0) + calls('in_table', 'before') + returns('aliased', 2)}
    define void @start() { ret void }
    ${returns('after', 3)}`;
    for (const options of [{ sectionSize: 1000 }, { strategy: undefined, sectionSize: undefined }]) {
      const { besides, find, sections } = split(library, {
        size64: returns('wide', 4),
        headerFormat: 'igc',
        ...options,
      });
      const builtinsBeside = (name) => besides(name).filter((other) => other !== 'table' && other !== name);
      t.same(['in_table', 'aliased', 'start'].map(builtinsBeside), [[], ['alias'], []]);
      t.ok(builtinsBeside('table').every((name) => name === 'in_table'));
      for (const { id } of find('llvm.global_ctors')) t.same(namesOf(sections[id].definitions), ['llvm.global_ctors']);
    }
  },
);

t.test('headers for IGC warn once of references that its loader does not follow', async (t) => {
  const library = `@table = constant [2 x ptr] [ptr @f, ptr @g]\n${returns('f', 1) + returns('g', 2)}`;
  const codes = (text, headerFormat) => split(text, { headerFormat }).warnings.map(({ code }) => code);
  t.same(codes(library, 'igc'), ['indirect-reference']);
  t.same(codes(library, 'igc-graph'), ['indirect-reference']);
  t.same(codes(library, 'c'), []);
  const unnamed = '@table = constant ptr @0\ndefine internal void @0() { ret void }';
  t.match(split(unnamed, { headerFormat: 'igc' }).warnings, [{ message: /such as one without a name,/ }]);
  t.same(codes(returns('f', 1) + calls('g', 'f'), 'igc'), []);
});

t.test("keep lists are filtered to a section's own symbols", async (t) => {
  const { sections, only } = split(`
    @v = internal global i32 0
    @llvm.used = appending global [2 x ptr] [ptr @f, ptr @v], section "llvm.metadata"
    @llvm.compiler.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"
    ${returns('f', 1) + calls('g', 'f') + calls('plain', 'g') + loads('last', 'v')}`);
  const listsOf = (name) =>
    sections[only(name).id].definitions.filter(({ linkage }) => linkage === 'appending').map(({ text }) => text);
  const list = (name, member) => `@${name} = appending global [1 x ptr] [ptr @${member}], section "llvm.metadata"`;
  t.same(listsOf('f'), [list('llvm.used', 'f')]);
  t.same(listsOf('g'), [list('llvm.compiler.used', 'g')]);
  t.same(listsOf('v'), [list('llvm.used', 'v')]);
  t.same(listsOf('plain'), []);
});

t.test("other appending globals are joined in each view's entry section", async (t) => {
  const unit = (name) => `
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @${name}, ptr null }]
    define internal void @${name}() { ret void }`;
  const { find, entry32, entry64 } = split([unit('first'), unit('second')], { size32: unit('narrow') });
  const found = find('llvm.global_ctors').map(({ id, text }) => [id, ...text.match(/(?<=ptr @)[a-z]+/g)]);
  t.same(found, [
    [entry32, 'first', 'second', 'narrow'],
    [entry64, 'first', 'second'],
  ]);
  const mismatched = ['@list = appending global [1 x i8] [i8 1]', '@list = appending global [1 x i16] [i16 1]'];
  t.throws(() => split(mismatched), { code: 'appending-mismatch', symbol: 'list' });
});

t.test('named metadata', async (t) => {
  const unit = (name) => `
    ${calls(`${name}_user`, name) + returns(name, 1)}
    !llvm.module.flags = !{!0}
    !opencl.ocl.version = !{!1, !1}
    !nvvm.annotations = !{!2}
    !0 = !{i32 1, !"wchar_size", i32 4}
    !1 = !{i32 2, i32 0}
    !2 = !{ptr @${name}, !"kernel", i32 1}`;
  const common = { 'llvm.module.flags': ['!{i32 1, !"wchar_size", i32 4}'], 'opencl.ocl.version': ['!{i32 2, i32 0}'] };
  const annotated = (...names) => ({
    ...common,
    'nvvm.annotations': names.map((name) => `!{ptr @${name}, !"kernel", i32 1}`),
  });
  const apart = split([unit('f'), unit('g')]);
  t.same(apart.sections[apart.only('f').id].lists, annotated('f'), 'an entry goes with its definition');
  t.same(apart.sections[apart.only('f_user').id].lists, common, 'and not with a declaration');
  t.same(split([unit('f'), unit('g')], { sectionSize: 1000 }).sections[0].lists, annotated('f', 'g'), 'no repeats');
});

t.test('a section lists only the compile units that it uses', async (t) => {
  const unit = (name, id) => `
    define void @${name}() !dbg !${id}1 { ret void }
    !${id}0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !${id}2, emissionKind: FullDebug)
    !${id}1 = distinct !DISubprogram(name: "${name}", spFlags: DISPFlagDefinition, unit: !${id}0)
    !${id}2 = !DIFile(filename: "${name}.c", directory: "")`;
  const { sections, only } = split(`${unit('f', 1) + unit('g', 2)}
    ${returns('plain', 1)}
    !llvm.dbg.cu = !{!10, !20}
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}`);
  const filesOf = (name) => (sections[only(name).id].lists['llvm.dbg.cu'] ?? []).map((unit) => /\w+\.c/.exec(unit)[0]);
  t.same(['f', 'g', 'plain'].map(filesOf), [['f.c'], ['g.c'], []]);
});

t.test('inputs share a section only if they agree', async (t) => {
  const unit = (name, { triple = 'spir64', layout = 'e', flag = 4, body = 'i32', llvm = 16 } = {}) => ({
    name,
    bytes: assemble(
      `target triple = "${triple}"
      target datalayout = "${layout}"
      %struct.s = type { ${body} }
      define void @${name}(%struct.s %s) { ret void }
      !llvm.module.flags = !{!0}
      !0 = !{i32 1, !"wchar_size", i32 ${flag}}`,
      llvm,
    ),
  });
  const share = (change) => split([unit('f'), unit('g', change)], { sectionSize: 1000 }).besides('f').length === 2;
  t.ok(share({}));
  for (const change of [{ triple: 'spir' }, { layout: 'e-i64:64' }, { flag: 2 }, { body: 'i64' }, { llvm: 15 }]) {
    t.notOk(share(change), JSON.stringify(change));
  }
});

t.test('sequential counts functions, and puts a variable with its first user or last', async (t) => {
  const library = `@unused = global i32 0\n@late = global i32 0\n${returns('a', 1) + returns('b', 2)}`;
  const { sections } = split(library + loads('c', 'late') + returns('d', 4) + loads('e', 'late') + returns('f', 6), {
    sectionSize: 2,
  });
  t.same(
    sections.map(({ definitions }) => namesOf(definitions).join(' ')),
    ['a b', 'c d late', 'e f unused', '', ''],
  );
});

t.test('the igc-graph loader finds no variable that it would erase', async (t) => {
  const library = `@table = constant i32 1\n@own = internal global i32 2\n${loads('f', 'table')}${loads('g', 'own')}${loads('h', 'own')}`;
  const linkages = (headerFormat) =>
    ['table', /^own/].map((name) => split(library, { headerFormat }).only(name).linkage);
  t.strictSame(linkages('igc-graph'), ['weak', 'weak']);
  t.strictSame(linkages('igc'), ['linkonce', 'linkonce']);
});

t.test("under IGC's headers, a link of sections renames no function", async (t) => {
  const strategy = () => ({ sections: [['f', 'helper'], ['g'], ['h']], copied: ['helper'] });
  const first = `${calls('f', 'helper')}${calls('g', 'helper')}${returns('helper', 1, 'internal')}`;
  const copies = (headerFormat) =>
    split([first, returns('h', 0)], { strategy, sectionSize: undefined, headerFormat })
      .find(/^helper/)
      .map(({ name, linkage }) => `${linkage} ${name}`);
  t.strictSame(copies('c'), ['internal helper', 'internal helper']);
  for (const format of ['igc', 'igc-graph'])
    t.strictSame(copies(format), ['linkonce helper.bif.0', 'linkonce helper.bif.0']);

  const rivals = ['f', 'g'].map((name) => calls(name, 'helper') + returns('helper', 1, 'internal'));
  const { find } = split(rivals, { strategy: 'sequential', sectionSize: 2, headerFormat: 'igc' });
  t.strictSame(namesOf(find(/^helper/)), ['helper', 'helper.bif.1']);
});
