import { inspect } from 'node:util';
import t from 'tap';
import { IRBuilder, readModule } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { misuse } from './support.js';

function open(release = 22) {
  const module = readModule(fixture(`ir/edits.${release}.bc`));
  const all = [...module.functions, ...module.variables, module.getGlobal('also_square')];
  const local = (name) => module.getFunction('kernel').instructions.find((each) => each.name === name);
  return { module, local, ...Object.fromEntries(all.map((global) => [global.name, global])) };
}

const names = (values) => values.map(({ name }) => name);

t.test('users are found in bodies, expressions, initializers and aliases, and follow each edit', async (t) => {
  for (const release of [14, 22]) {
    const { module, local, square, twice, pair, kernel, spare, sin } = open(release);
    t.same(names(square.users).sort(), ['also_square', 'q', 'table']);
    t.same(names(pair.users), ['p']);
    t.same(names(kernel.arguments[2].users), ['again', 'wide']);
    t.same(spare.users, [], 'metadata is no user');
    local('q').callee = twice;
    t.same([names(square.users).sort(), names(twice.users)], [['also_square', 'table'], ['q']]);
    const unfinished = module.addFunction('unfinished', sin.valueType);
    new IRBuilder(unfinished.appendBlock()).createCall(sin, unfinished.arguments, 'inner');
    module.addVariable('pointer', sin.type, { initializer: sin });
    t.same(names(sin.users), ['s', 'inner', 'pointer']);
    unfinished.erase();
    t.same(names(sin.users), ['s', 'pointer']);
    t.same(names(readModule(module.write()).getFunction('sin').users).sort(), ['pointer', 's']);
  }
});

t.test('an edit that would break the module is refused, and changes nothing', async (t) => {
  const { module, local, square, sin, wide, gain, pair, also_square: alias, kernel } = open();
  const before = module.write();
  const refusals = [
    [() => (sin.name = 'gain'), /has a @gain already/],
    [() => (kernel.name = 'llvm.kernel'), /starts with llvm\./],
    [() => sin.erase(), /while @kernel uses it/],
    [() => square.eraseBody(), /@also_square points to it/],
    [() => sin.replaceAllUsesWith(wide), /calls @sin as float \(float\)/],
    [() => square.replaceAllUsesWith(sin), /@also_square must point to a definition/],
    [() => gain.replaceAllUsesWith(gain.initializer), /cannot replace @gain/],
    [() => gain.replaceAllUsesWith(local('g')), /instance of Constant/],
    [() => (pair.visibility = 'hidden'), /is internal/],
    [() => (gain.alignment = 3), /power of two/],
    [() => (alias.section = '.a'), /has no section/],
    [() => local('i').block.split(local('sum')), /must stay at the start/],
    [() => local('i').block.split(local('g')), /is not in block %loop/],
    [() => (module.dataLayout = 'A5'), /another address space/],
    [() => module.addFunction('f', module.types.function(module.types.void, [module.types.metadata])), /an intrinsic/],
    [() => module.setModuleFlag('k', 'text', 'max'), /needs an integer/],
    [() => module.setModuleFlag('k', 1, 'append'), /needs a tuple/],
  ];
  for (const [edit, message] of refusals) t.throws(edit, misuse(message));
  t.throws(() => (module.llvm = 14), TypeError);
  t.strictSame(module.write(), before);
});

t.test('what is erased frees its name and cannot be used', async (t) => {
  const { module, unused, twice, local } = open();
  const [x] = twice.arguments;
  const build = new IRBuilder(twice.blocks[0].terminator);
  module.write();
  unused.erase();
  t.notOk(module.functions.includes(unused) || module.getGlobal('unused'));
  t.equal(module.namedMetadata.get('notes')[1].operands[0], null);
  t.throws(() => new IRBuilder(local('g')).createCall(unused, []), misuse(/has been erased/));
  t.throws(() => unused.erase(), misuse(/has been erased/));
  module.addVariable('unused', x.type);
  twice.eraseBody();
  t.throws(() => build.createFNeg(x), misuse(/has been erased/));
  new IRBuilder(twice.appendBlock()).createRet(twice.arguments[0]);
  const again = readModule(module.write());
  t.ok(again.getVariable('unused'));
  t.equal(again.getFunction('twice').instructions.length, 1);
});

t.test('a builder follows its instruction into the new block', async (t) => {
  const { local, kernel } = open();
  const build = new IRBuilder(local('more'));
  const rest = local('more').block.split(local('q'), 'rest');
  t.equal(build.createFNeg(local('q')).block, rest);
  t.same(names(kernel.blocks), ['entry', 'loop', 'rest', 'exit']);
});

t.test('properties are written, and read back', async (t) => {
  const { module, gain } = open(14);
  t.match(gain, { visibility: 'default', alignment: 4, section: /^$/ });
  Object.assign(gain, { name: 'level', visibility: 'protected', alignment: 32, section: '.levels' });
  module.triple = 'spir64';
  module.setModuleFlag('origin', 'edited');
  const again = readModule(module.write());
  t.match(again.getVariable('level'), { visibility: 'protected', alignment: 32, section: '.levels' });
  t.equal(again.triple, 'spir64');
  t.strictSame(again.moduleFlags, [
    { key: 'wchar_size', behavior: 'error', value: 4 },
    { key: 'origin', behavior: 'warning', value: 'edited' },
  ]);
});

t.test('console.log', async (t) => {
  const { module, local, twice, table, sin } = open();
  t.equal(inspect(twice), 'define float @twice(float %x) {\nentry:\n  %y = fadd float %x, %x\n  ret float %y\n}');
  t.equal(inspect([sin, twice]), '[ declare float @sin(float), define float @twice(float) ]');
  t.equal(inspect(local('q')), '%q = call float @square(float %s)');
  t.equal(inspect(table), '@table = constant { i32, ptr } { i32 1, ptr @square }');
  t.equal(inspect(module.namedMetadata.get('notes')[0]), '!{ptr @square, !"pure"}');
  const attributes = sin.attributes.with(0, 'align', 4).with('function', 'cold').withString('function', 'a', 'b');
  t.equal(inspect(attributes), `{ '0': [ 'align(4)' ], function: [ 'cold', '"a"="b"' ] }`);
  local('q').metadata.set('why', module.metadata.tuple(['test']));
  t.match(inspect(local('q').metadata), `[ 'why', !{!"test"} ]`);
  t.equal(inspect(sin.valueType), 'float (float)');
  t.match(inspect(module), /triple: 'x86_64[^]*@gain = global float 2\.0/);
});
