// Each edit is made twice: through the API, and on the text that LLVM prints. LLVM must then print the same for both.
import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { IRBuilder, readModule } from '../../dist/index.js';
import { fixture, fixturePath } from '../support/fixtures.js';
import { assemble, disassemble, run, verify } from '../support/llvm.js';

const named = (module, name) => module.getFunction('kernel').instructions.find((each) => each.name === name);
const withoutFunction = (name) => new RegExp(`^define [^\\n]*@${name}\\([^]*?^}$`, 'm');

/** An edit through the API, and then pairs of a pattern and its replacement. */
const EDITS = {
  'rename a function and its comdat': [(m) => (m.getFunction('square').name = 'sq r'), [/([@$])square\b/g, '$1"sq r"']],
  'swap the names of two variables': [
    (m) => {
      const [gain, other] = ['gain', 'other_gain'].map((name) => m.getVariable(name));
      gain.name = '';
      other.name = 'gain';
      gain.name = 'other_gain';
    },
    [/@(other_)?gain\b/g, (_, other) => (other ? '@gain' : '@other_gain')],
  ],
  'erase a function that calls itself and that metadata names': [
    (m) => m.getFunction('unused').erase(),
    [withoutFunction('unused'), ''],
    [/(void \(\)\*|ptr) @unused/, 'null'],
  ],
  "erase a variable that a function's own node names": [
    (m) => m.getVariable('spare').erase(),
    [/^@spare = .*/m, ''],
    [/(i32\*|ptr) @spare/, 'null'],
  ],
  'erase a body': [
    (m) => m.getFunction('twice').eraseBody(),
    [withoutFunction('twice'), 'declare float @twice(float)'],
  ],
  'replace a function in calls, constants, aliases and metadata, and erase it': [
    (m) => {
      m.getFunction('square').replaceAllUsesWith(m.getFunction('twice'));
      m.getFunction('square').erase();
    },
    [withoutFunction('square'), ''],
    [/@square\b/g, '@twice'],
  ],
  'replace variables, one inside an expression': [
    (m) => ['gain', 'pair'].forEach((name) => m.getVariable(name).replaceAllUsesWith(m.getVariable(`other_${name}`))),
    [/ @(gain|pair)\b/g, ' @other_$1'],
  ],
  'replace an argument': [
    (m) => {
      const [a, b] = m.getFunction('kernel').arguments;
      a.replaceAllUsesWith(b);
    },
    ['@sin(float %a)', '@sin(float %b)'],
  ],
  'wrap a builtin': [
    (m) => {
      const sin = m.getFunction('sin');
      const wrapper = m.addFunction('wrapper', sin.valueType, { linkage: 'internal' });
      const build = new IRBuilder(wrapper.appendBlock());
      build.createRet(build.createCall(sin, wrapper.arguments));
      sin.replaceAllUsesWith(wrapper);
    },
    ['call float @sin', 'call float @wrapper'],
    [/$/, 'define internal float @wrapper(float %0) {\n%2 = call float @sin(float %0)\nret float %2\n}'],
  ],
  'split a block that loops to itself': [
    (m) => named(m, 'more').block.split(named(m, 'more'), 'rest'),
    [/, %loop \]/g, ', %rest ]'],
    // Debug records stay with the instruction that they stand before.
    [/((?: +#dbg_.*\n)*) {2}%more = fadd nnan float %sum, %q(.*)/, 'br label %rest$2\nrest:\n$&'],
  ],
  'set visibility, alignment and sections': [
    (m) => {
      Object.assign(m.getVariable('gain'), { visibility: 'hidden', alignment: undefined, section: '.a' });
      Object.assign(m.getVariable('spare'), { alignment: 64, section: '.b' });
      Object.assign(m.getFunction('twice'), { visibility: 'protected', alignment: 16, section: '.a' });
      m.getGlobal('also_square').visibility = 'hidden';
    },
    [/@gain = (.*), align 4/, '@gain = hidden $1, section ".a"'],
    ['global i32 7', '$&, section ".b", align 64'],
    ['float @twice(float %x)', 'protected $& section ".a" align 16'],
    ['= alias', '= hidden alias'],
  ],
  'set the target': [
    (m) => Object.assign(m, { triple: 'spir64', dataLayout: 'e-i64:64-G1', sourceFileName: 'other.cl' }),
    [/^target datalayout.*/m, ''],
    [/^target triple.*/m, 'target triple = "spir64"\ntarget datalayout = "e-i64:64-G1"'],
    ['source_filename = "edits.c"', 'source_filename = "other.cl"'],
  ],
  'change, remove and add module flags': [
    (m) => {
      m.setModuleFlag('wchar_size', 2);
      m.removeModuleFlag('origin');
      m.setModuleFlag('level', 3, 'max');
    },
    ['"wchar_size", i32 4', '"wchar_size", i32 2'],
    [/(!llvm.module.flags = !{!\d+), !\d+(.*)}/, '$1$2, !999}\n!999 = !{i32 7, !"level", i32 3}'],
  ],
};

/** Without what depends on the order of use lists. */
const printed = (bitcode, release) => disassemble(bitcode, release).replace(/ *; preds = .*/g, '');

for (const release of [14, 22]) {
  const input = readFileSync(fixturePath(`ir/edits.${release}.bc`));
  const debugged = Buffer.from(run('opt', release, ['-passes=debugify', '-o', '-'], { input }).stdout, 'latin1');
  for (const [how, bitcode] of Object.entries({ without: input, with: debugged })) {
    t.test(`LLVM ${release}, ${how} debug information`, async (t) => {
      const before = disassemble(bitcode, release);
      t.equal(before.includes('!dbg'), how === 'with');
      for (const [title, [edit, ...replacements]] of Object.entries(EDITS)) {
        const module = readModule(bitcode);
        edit(module);
        const expected = replacements.reduce(
          (text, [pattern, replacement]) => text.replace(pattern, replacement),
          before,
        );
        t.not(expected, before);
        t.equal(verify(module.write(), release), '', title);
        t.equal(printed(module.write(), release), printed(assemble(expected, release), release), title);
      }
    });
  }
}

/** Makes an edit unless it is refused, and returns 1 if it was made. */
function attempt(edit) {
  try {
    edit();
    return 1;
  } catch (error) {
    if (error.code !== 'invalid-ir') throw error;
    return 0;
  }
}

const isOurs = ({ name }) => !name.startsWith('llvm.');
const globalsOf = (module) => [...module.functions, ...module.variables].filter(isOurs);

const SWEEPS = {
  split: (module) =>
    module.functions.flatMap(({ instructions }) => instructions).map((each) => () => each.block.split(each)),
  rename: (module) => globalsOf(module).map((global, at) => () => (global.name = `renamed${at}`)),
  erase: (module) => [0, 1, 2].flatMap(() => globalsOf(module).map((global) => () => global.erase())),
  'erase bodies': (module) => module.functions.map((each) => () => each.eraseBody()),
  replace: (module) =>
    module.functions.filter(isOurs).map((old) => () => {
      const twin = module.addFunction('', old.valueType, { callingConvention: old.callingConvention });
      twin.attributes = old.attributes;
      // The name of a personality says which instructions may be used with it.
      const { name } = old;
      old.replaceAllUsesWith(twin);
      old.name = `${name}.old`;
      twin.name = name;
    }),
};

t.test('every edit that is not refused leaves every kind of record sound', async (t) => {
  const made = Object.fromEntries(Object.keys(SWEEPS).map((title) => [title, 0]));
  for (const file of readdirSync(fixturePath('records')).filter((name) => /\.(14|23)\.bc$/.test(name))) {
    const release = Number(file.split('.').at(-2));
    for (const [title, editsOf] of Object.entries(SWEEPS)) {
      const module = readModule(fixture(`records/${file}`));
      for (const edit of editsOf(module)) made[title] += attempt(edit);
      t.equal(verify(module.write(), release), '', `${title} in ${file}`);
    }
  }
  for (const [title, count] of Object.entries(made)) t.ok(count > 100, `${title}: ${count} edits`);
});

t.test('a wrapper around an intrinsic that needs a literal is refused', async (t) => {
  const text = `declare i32 @llvm.ctlz.i32(i32, i1)
    define i32 @f(i32 %x) { %n = call i32 @llvm.ctlz.i32(i32 %x, i1 false)  ret i32 %n }`;
  for (const release of [14, 22]) {
    const module = readModule(assemble(text, release));
    const intrinsic = module.getFunction('llvm.ctlz.i32');
    const wrapper = module.addFunction('wrapper', intrinsic.valueType);
    const build = new IRBuilder(wrapper.appendBlock());
    const call = build.createCall(intrinsic, wrapper.arguments);
    build.createRet(call);
    intrinsic.replaceAllUsesWith(wrapper);
    t.throws(() => module.write(), { code: 'invalid-ir', message: /argument 1 of @llvm.ctlz.i32 must be a literal/ });
    call.setOperand(2, module.constants.zero(module.types.integer(1)));
    t.equal(verify(module.write(), release), '');
  }
});

t.test('a linkage or a replacement is refused exactly where LLVM refuses it', async (t) => {
  const text = `@llvm.used = appending global [1 x ptr] [ptr @zero]
    @zero = global i32 0
    @one = global i32 1
    @fixed = constant i32 0
    @row = global [2 x i32] zeroinitializer
    @own = thread_local global i32 0
    @other = thread_local global i32 0
    declare ptr @llvm.threadlocal.address.p0(ptr)
    define ptr @f() { %p = call ptr @llvm.threadlocal.address.p0(ptr @own)  ret ptr %p }`;
  const agrees = (title, edit, edited) => {
    const module = readModule(assemble(text, 22));
    const isMade = attempt(() => [edit(module), module.write()]) === 1;
    t.equal(isMade, verify(edited, 22) === '', title);
    if (isMade) t.equal(verify(module.write(), 22), '', title);
  };
  for (const name of ['llvm.used', 'zero', 'one', 'fixed', 'row']) {
    for (const linkage of ['internal', 'common', 'appending']) {
      const edited = text.replace(new RegExp(`@${name} = (appending )?`), `@${name} = ${linkage} `);
      agrees(`${linkage} @${name}`, (module) => (module.getVariable(name).linkage = linkage), edited);
    }
  }
  for (const name of ['other', 'zero']) {
    const replace = (module) => module.getVariable('own').replaceAllUsesWith(module.getVariable(name));
    agrees(`@${name} for @own`, replace, text.replace('ptr @own', `ptr @${name}`));
  }
});

t.test('a block whose address is taken is still the one that the address means', async (t) => {
  const text = `@where = global ptr blockaddress(@f, %target)
    define void @f(i32 %x) {
    entry:
      %y = add i32 %x, 1
      br label %target
    target:
      ret void
    }`;
  const module = readModule(assemble(text, 22));
  const [entry] = module.getFunction('f').blocks;
  entry.split(entry.terminator, 'inserted');
  t.match(disassemble(module.write(), 22), 'blockaddress(@f, %target)');
});

t.test('what console.log shows of a function is what LLVM prints', async (t) => {
  const { inspect } = process.getBuiltinModule('node:util');
  for (const release of [14, 22]) {
    const bitcode = readFileSync(fixturePath(`ir/edits.${release}.bc`));
    const [theirs] = withoutFunction('kernel').exec(printed(bitcode, release));
    const plain = theirs
      .replace(/, (align \d+|!origin !\d+)/g, '')
      .replace(/getelementptr inbounds.*? \(/, 'expression (');
    const withoutParts = (text) => text.replace(/expression \(.*/, 'expression');
    t.equal(withoutParts(inspect(readModule(bitcode).getFunction('kernel'))), withoutParts(plain));
  }
});

t.test("LLVM 23's byte types and attributes", async (t) => {
  const module = readModule(fixture('records/llvm-23.23.bc'));
  const { types, constants } = module;
  const move = module.getFunction('move');
  t.equal(move.returnType, types.byte(64));
  t.equal(module.getVariable('wide').initializer.unsigned, 2n ** 64n + 1n);
  t.equal(module.getVariable('several').initializer.element(1).signed, -2n);
  t.equal(move.attributes.get(0, 'dead_on_return').value, 8n);
  move.attributes = move.attributes.with(1, 'dead_on_return', 4).without('function', 'flatten');
  module.getVariable('narrow').initializer = constants.integer(types.byte(8), 9);
  module.getVariable('wide').initializer = constants.integer(types.byte(128), 2n ** 100n);
  const text = disassemble(module.write(), 23);
  t.match(text, `@narrow = global b8 9\n@wide = global b128 ${2n ** 100n}`);
  t.match(text, 'ptr dead_on_return(4) %to');
  t.match(text, /attributes #0 = { noipa nooutline denormal_fpenv/);
  t.throws(() => readModule(fixture('records/types.22.bc')).types.byte(8), { message: /needs LLVM 23/ });
});
