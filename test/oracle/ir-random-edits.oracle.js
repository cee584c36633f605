// Seeded random edits of globals. Each is refused, or gives a module that LLVM's verifier accepts in silence.
// `node test/oracle/ir-random-edits.oracle.js FIRST COUNT` runs other seeds.
import { readdirSync } from 'node:fs';
import t from 'tap';
import { CallInstruction, IRBuilder, readModule } from '../../dist/index.js';
import { ATTRIBUTE_KINDS } from '#internal/ir/attribute-kinds.js';
import { fixture, fixturePath } from '../support/fixtures.js';
import { assemble, disassemble, run, verify } from '../support/llvm.js';
import { Random } from '../support/random.js';

const [FIRST = 0, COUNT = 120] = process.argv.slice(2).map(Number);
const EDITS_PER_SEED = 25;
const LINKAGES = `external appending internal extern_weak common private available_externally weak weak_odr linkonce
  linkonce_odr`.split(/\s+/);
const CONVENTIONS = [0, 8, 9, 71, 72, 75, 76, 83, 87, 91, 104];
const STRINGS = ['frame-pointer', 'no-jump-tables', 'warn-stack-size', 'denormal-fp-math', 'ours'];
const KINDS = ['associated', 'absolute_symbol', 'prof', 'kcfi_type', 'type', 'ours'];
const FLAGS = ['wchar_size', 'Debug Info Version', 'PIC Level', 'CG Profile', 'ours'];
const BEHAVIORS = ['error', 'require', 'append', 'max', 'min', undefined];

function editsOf(module, random, names) {
  const { constants, types, metadata } = module;
  const pick = (items) => random.pick(items);
  const anyGlobal = () =>
    (random.oneIn(2) && module.getGlobal(pick(names))) || pick([...module.functions, ...module.variables]);
  const anyFunction = () => pick(module.functions);
  const constantOf = (type) => pick([() => constants.zero(type), () => constants.undef(type), anyGlobal, anyGlobal])();
  const anyCall = () => pick(anyFunction()?.instructions.filter((each) => each instanceof CallInstruction) ?? []);
  const integer = () => constants.integer(types.integer(pick([32, 64])), pick([-1, 0, 1, 8]));
  const leaf = () => pick([integer, integer, anyGlobal, () => pick(['function_entry_count', 'ours', null])])() ?? null;
  const tuple = () => metadata.tuple(Array.from({ length: random.below(3) }, leaf));
  const withAttribute = (owner) => {
    const place = pick(['function', 'function', 'return', 0, 0, 1]);
    const { name, takes } = pick(ATTRIBUTE_KINDS);
    const { attributes } = owner;
    owner.attributes = pick([
      () => attributes.with(place, name, takes === 'number' ? pick([0, 1, 8]) : undefined),
      () => attributes.with(place, name, takes === 'number' ? pick([0, 1, 8]) : undefined),
      () => attributes.withString(place, pick(STRINGS), pick(['', 'all', 'true', '4', 'ieee,ieee'])),
      () => attributes.without(place, pick(attributes.at(place))?.name ?? ''),
      () => anyFunction().attributes,
    ])();
  };
  const callBefore = (build, callee) =>
    build.createCall(callee, callee.valueType.parameters.map(constants.undef, constants));
  const ordinary = () => pick(module.functions.filter(({ name }) => !name.startsWith('llvm.')));
  const on = (choose, edit) => () => {
    const subject = choose();
    if (subject) edit(subject);
    return subject;
  };
  return {
    name: on(anyGlobal, (global) => (global.name = pick(['', `n${random.below(9)}`, pick(names), 'llvm.sqrt.f32']))),
    linkage: on(anyGlobal, (global) => (global.linkage = pick(LINKAGES))),
    visibility: on(anyGlobal, (global) => (global.visibility = pick(['default', 'hidden', 'protected']))),
    placement: on(anyGlobal, (global) => Object.assign(global, { alignment: pick([1, 64, undefined]), section: '.a' })),
    replace: on(anyGlobal, (global) => global.replaceAllUsesWith(constantOf(global.type))),
    erase: on(anyGlobal, (global) => global.erase()),
    attach: on(anyGlobal, (global) => global.metadata.set(pick(KINDS), tuple())),
    detach: on(anyGlobal, (global) => global.metadata.delete(pick(global.metadata.entries())?.[0] ?? 'ours')),
    initializer: on(
      () => pick(module.variables),
      (variable) => (variable.initializer = random.oneIn(3) ? undefined : constantOf(variable.valueType)),
    ),
    constant: on(
      () => pick(module.variables),
      (variable) => (variable.isConstant = !variable.isConstant),
    ),
    convention: on(anyFunction, (subject) => (subject.callingConvention = pick(CONVENTIONS))),
    attribute: on(anyFunction, withAttribute),
    "a call's attribute": on(anyCall, withAttribute),
    'erase a body': on(anyFunction, (subject) => subject.eraseBody()),
    define: on(
      () => pick(module.functions.filter(({ isDeclaration }) => isDeclaration)),
      (subject) => new IRBuilder(subject.appendBlock()).createUnreachable(),
    ),
    call: on(anyCall, (call) => {
      const build = new IRBuilder(call);
      build.debugLocation = pick([undefined, call.debugLocation, anyCall()?.debugLocation]);
      callBefore(build, ordinary());
    }),
    'add a function': on(anyFunction, ({ valueType }) =>
      module.addFunction(pick([`f${random.below(99)}`, 'llvm.trap', 'llvm.fabs.f32']), valueType, {
        linkage: pick(['external', pick(LINKAGES)]),
        callingConvention: pick(CONVENTIONS),
      }),
    ),
    'add a variable': on(anyGlobal, (global) => {
      const type = pick([global.type, types.array(global.type, 1)]);
      const initializer = pick([undefined, type === global.type ? global : constants.aggregate(type, [global])]);
      const name = pick([`v${random.below(99)}`, 'llvm.used', 'llvm.global_dtors']);
      module.addVariable(name, type, { initializer, linkage: pick(['external', 'appending', pick(LINKAGES)]) });
    }),
    flag: on(tuple, (node) =>
      random.oneIn(3)
        ? module.removeModuleFlag(pick(FLAGS))
        : module.setModuleFlag(pick(FLAGS), pick([-1, 3, 'text', node]), pick(BEHAVIORS)),
    ),
    list: on(tuple, (node) =>
      module.addNamedMetadata(pick(['llvm.ident', 'llvm.dbg.cu', 'llvm.module.flags', 'ours']), node),
    ),
  };
}

const FILES = ['records', 'programs', 'ir', 'kernels'].flatMap((folder) =>
  readdirSync(fixturePath(folder)).flatMap((name) => (/\.(14|22)\.bc$/.test(name) ? `${folder}/${name}` : [])),
);
const RICHEST = FILES.filter((name) => /globals|attributes|classes/.test(name));

t.test('no edit that is accepted makes a module that LLVM refuses', async (t) => {
  const made = {};
  for (let seed = FIRST; seed < FIRST + COUNT; seed++) {
    const random = new Random(seed);
    const file = random.pick(random.oneIn(2) ? RICHEST : FILES);
    const release = Number(file.split('.').at(-2));
    const steps = [{ title: 'no edit', bytes: fixture(file).bytes }];
    // Aliases and ifuncs are in none of the module's lists.
    const names = [
      'none',
      ...Array.from(disassemble(steps[0].bytes, release).matchAll(/^@([\w.]+) =/gm), ([, name]) => name),
    ];
    for (let count = 0; count < EDITS_PER_SEED; count++) {
      const module = readModule(steps.at(-1).bytes);
      const [title, edit] = random.pick(Object.entries(editsOf(module, random, names)));
      try {
        if (!edit()) continue;
        steps.push({ title, bytes: module.write() });
        made[title] = (made[title] ?? 0) + 1;
      } catch (error) {
        if (error.code !== 'invalid-ir') throw Object.assign(error, { seed, title });
      }
    }
    const complaint = verify(steps.at(-1).bytes, release);
    const culprit = complaint && steps.find(({ bytes }) => verify(bytes, release));
    t.equal(
      culprit && `${culprit.title}: ${verify(culprit.bytes, release).slice(0, 300)}`,
      '',
      `seed ${seed}, ${file}`,
    );
  }
  const titles = Object.keys(editsOf(readModule(fixture(FILES[0])), new Random(0), []));
  for (const title of titles) t.ok(made[title] >= COUNT / 20, `${title}: ${made[title]} accepted`);
});

t.test("a direct call has its callee's convention, however the two came together", async (t) => {
  const text = `declare spir_func float @twice(float)
    declare fastcc float @thrice(float)
    define float @plain(float %x) { ret float %x }
    @other_name = alias float (float), ptr @plain
    define float @user(float %x) { %a = call float @plain(float %x)  %b = call float @other_name(float %a)  ret float %b }`;
  const conventionsAfter = (edit) => {
    const module = readModule(assemble(text, 22));
    edit(module, module.getFunction('user').instructions);
    return Array.from(disassemble(module.write(), 22).matchAll(/call (\w*?) ?float @/g), ([, word]) => word);
  };
  t.same(
    conventionsAfter((m, [a]) => new IRBuilder(a).createCall(m.getFunction('twice'), a.arguments)),
    ['spir_func', '', ''],
  );
  t.same(
    conventionsAfter((m, [a]) => (a.callee = m.getFunction('thrice'))),
    ['fastcc', ''],
  );
  t.same(
    conventionsAfter((m) => m.getGlobal('other_name').replaceAllUsesWith(m.getFunction('twice'))),
    ['', 'spir_func'],
  );
  t.same(
    conventionsAfter((m) => (m.getFunction('plain').callingConvention = 8)),
    ['fastcc', 'fastcc'],
  );
});

t.test('debug information survives a new body, and a new call without a location', async (t) => {
  const input =
    'int g(int); __attribute__((noinline)) int h(int x) { return -x; } int f(int x) { return g(h(x)) + 1; }';
  for (const release of [14, 22]) {
    const { stdout } = run('clang', release, ['-xc', '-', '-O1', '-g', '-c', '-emit-llvm', '-o', '-'], { input });
    const module = readModule(Buffer.from(stdout, 'latin1'));
    const [f, g, h] = ['f', 'g', 'h'].map((name) => module.getFunction(name));
    new IRBuilder(g.appendBlock()).createRet(g.arguments[0]);
    const build = new IRBuilder(f.blocks[0].terminator);
    for (build.debugLocation of [undefined, h.blocks[0].terminator.debugLocation]) build.createCall(h, f.arguments);
    t.equal(verify(module.write(), release), '');
    t.match(disassemble(module.write(), release), /^define.* @f\(.*!dbg/m);
  }
});
