// Inputs that once caused a trap or a hang, each cut down to its cause.
import t from 'tap';
import { link, openPackage, pack, readModule } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { putTogether, takeApart, withTable } from '../support/package-pieces.js';
import { blocksOf, readTree, writeTree } from '../support/record-tree.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const BLOCK = { module: 8, constants: 11, metadata: 15, types: 17, kinds: 22 };
const METADATA = { string: 1, value: 2, tuple: 3, name: 4, distinct: 5, kind: 6, list: 10 };
const CONSTANT = { null: 2, integer: 4, aggregate: 7 };
const MODULE = { variable: 7, alias: 14 };
const INTEGER_TYPE = 7;
/** The count of types, and a struct's name. */
const TYPELESS = [1, 19];
const [TYPE, LINKAGE, APPENDING] = [2, 5, 2];

/** A fixture after `change`, which gets a function that lists the records of a block, or those of one code. */
function edited(name, change) {
  const tree = readTree(fixture(name).bytes);
  const itemsOf = (id) => blocksOf(tree).flatMap(({ block, items }) => (block === id ? items : []));
  change((block, code) => itemsOf(block).filter((item) => item.code === (code ?? item.code)));
  return writeTree(tree);
}

t.test('an alias with appending linkage', async (t) => {
  const bytes = edited('programs/library.14.bc', (records) => {
    records(BLOCK.module, MODULE.alias)[0].operands[LINKAGE] = APPENDING;
  });
  t.throws(() => pack(bytes), { code: 'unknown-record', message: /record code 14/ });
});

t.test('an alias of an appending variable', async (t) => {
  const bytes = edited('records/globals.14.bc', (records) => {
    const variables = records(BLOCK.module, MODULE.variable);
    const aliasee = variables.findIndex(({ operands }) => operands[LINKAGE] === APPENDING);
    records(BLOCK.module, MODULE.alias)[0].operands[4] = aliasee;
  });
  t.throws(() => pack(bytes), { code: 'malformed-bitcode', message: /to an appending one/ });
});

t.test('an attachment of a kind that has no record', async (t) => {
  const bytes = edited('records/metadata.14.bc', (records) => {
    for (const { operands } of records(BLOCK.kinds, METADATA.kind)) operands[0] += 100;
  });
  t.throws(() => pack(bytes), { code: 'malformed-bitcode', message: /kind/ });
});

t.test('an integer type of no width, or of an absurd one', async (t) => {
  for (const width of [0, 2 ** 63]) {
    const bytes = edited(
      'records/types.14.bc',
      (records) => (records(BLOCK.types, INTEGER_TYPE)[0].operands[0] = width),
    );
    t.throws(() => readModule(bytes), { message: /record code 7 .*type block/ });
  }
});

t.test('a constructor whose key is the list of constructors', async (t) => {
  const bytes = edited('records/globals.14.bc', (records) => {
    const variables = records(BLOCK.module, MODULE.variable);
    const arrays = variables.flatMap(({ operands }, at) => (operands[LINKAGE] === APPENDING ? [at] : []));
    for (const { operands } of records(BLOCK.constants, CONSTANT.aggregate))
      if (operands.length === 3) operands[2] = arrays[2];
  });
  t.doesNotThrow(() => readModule(link(tinyModule([]), { libraries: [bytes] }).bitcode));
});

t.test('an index that calls a function appending, whether it is defined or only declared', async (t) => {
  const [DEFINED, KIND, LINKAGE_BITS] = [1 << 2, 3 << 8, 31 << 10];
  const pieces = takeApart(pack(fixture('records/debug-intrinsics.14.bc'), { strategy: 'sequential' }).package);
  for (const chosen of [DEFINED, 0]) {
    const asAppending = (flags) =>
      (flags & (KIND | DEFINED)) === chosen ? (flags & ~LINKAGE_BITS) | (APPENDING << 10) : flags;
    const bytes = putTogether(withTable(pieces, 'SymbolFlags', asAppending));
    t.throws(() => openPackage(bytes).extract({ rfunc: '' }), { code: 'damaged-package' });
  }
});

t.test('an appending array of four billion zeros', async (t) => {
  const bytes = edited('records/globals.14.bc', (records) => {
    const variables = records(BLOCK.module, MODULE.variable);
    const isAppending = ({ operands }) => operands[LINKAGE] === APPENDING;
    const constants = records(BLOCK.constants, CONSTANT.aggregate);
    for (const constant of constants) Object.assign(constant, { code: CONSTANT.null, operands: [] });
    const type = variables.find(isAppending).operands[TYPE];
    records(BLOCK.types).filter(({ code }) => !TYPELESS.includes(code))[type].operands[0] = 4e9;
  });
  const linking = () => link({ name: 'huge.bc', bytes }, { libraries: [fixture('records/atomics.14.bc')] });
  t.throws(linking, { code: 'over-limit', file: 'huge.bc', symbol: 'llvm.used' });
});

t.test('an index that calls a function an alias', async (t) => {
  const [KIND, ALIAS] = [3 << 8, 2 << 8];
  const pieces = takeApart(pack(fixture('programs/library.14.bc'), { strategy: 'sequential' }).package);
  const bytes = putTogether(withTable(pieces, 'SymbolFlags', (flags) => (flags & KIND ? flags : flags | ALIAS)));
  t.throws(() => openPackage(bytes).extract({ rfunc: '' }), { code: 'damaged-package' });
});

/** A module of one function, whose flag is a loop's node with 1,000 to the power of 5 leaves, in a few kilobytes. */
function withWideFlag(name, leaf) {
  const wide = (node) => Array(1000).fill(node + 1);
  const inModule = (out) => {
    out.block(BLOCK.types, () => out.record(7, [32]));
    out.block(BLOCK.constants, () => out.record(1, [3]).record(4, [2]));
    out.block(BLOCK.metadata, () => {
      out.record(METADATA.string, Buffer.from(leaf));
      for (let node = 0; node < 4; node++) out.record(METADATA.tuple, wide(node));
      out.record(METADATA.distinct, [6, ...wide(4)]).record(METADATA.string, Buffer.from('name'));
      out.record(METADATA.value, [3, 1]).record(METADATA.tuple, [8, 7, 6]);
      out.record(METADATA.name, Buffer.from('llvm.module.flags')).record(METADATA.list, [8]);
    });
  };
  return tinyModule([{ name }], { inModule });
}

t.test('wide tuples that list one another', async (t) => {
  const library = withWideFlag('builtin', 'one');
  t.equal(pack(library, { stripDebug: true }).summary.symbols, 1);
  const kernel = withWideFlag('kernel', 'other');
  t.throws(() => link(kernel, { libraries: [library], require: ['builtin'] }), { code: 'module-flag-conflict' });
});

t.test('the nodes of a body that was refused', async (t) => {
  const inBody = (out) => out.block(BLOCK.metadata, () => out.record(METADATA.tuple, [2 ** 28]));
  const inModule = (out) => out.block(BLOCK.metadata, () => out.record(METADATA.value, [2, 0]));
  const module = readModule(tinyModule([{ name: 'f' }], { inModule, inBody }));
  t.throws(() => module.getFunction('f').instructions, { code: 'malformed-bitcode' });
  t.throws(() => module.write(), { code: 'malformed-bitcode' });
});

t.test('an integer with elements', async (t) => {
  const bytes = edited('payload/shader.14.bc', (records) => {
    Object.assign(records(BLOCK.constants, CONSTANT.integer)[0], { code: CONSTANT.aggregate, operands: [0] });
  });
  t.throws(() => readModule(bytes).getVariable('mask').initializer, { message: /of type i32 has elements/ });
});

t.test('an instruction that is its own operand', async (t) => {
  const [SELECT, POINTER] = [29, 2];
  const inBody = (out) => out.record(SELECT, [1, 1, 0, POINTER]);
  const [select] = readModule(tinyModule([{ name: 'f' }], { inBody })).getFunction('f').instructions;
  t.equal(select.operands[0], select);
  t.equal(select.opcode, 'select');
});

t.test('debug nodes in the layouts of LLVM 3.7 and of forks are refused', async (t) => {
  const [LOCAL_VARIABLE, EXPRESSION] = [28, 29];
  const refuses = (code, change) => {
    const bytes = edited('records/debug-intrinsics.14.bc', (records) =>
      change(records(BLOCK.metadata, code)[0].operands),
    );
    t.throws(() => pack(bytes), { code: 'unknown-record', message: new RegExp(`record code ${code} has operands`) });
  };
  // A tag before the scope, and no alignment.
  refuses(LOCAL_VARIABLE, (operands) => operands.splice(0, Infinity, 0, 1, ...operands.slice(1, 8)));
  // Versions that no known fork has.
  refuses(LOCAL_VARIABLE, (operands) => (operands[0] |= 4));
  refuses(EXPRESSION, (operands) => (operands[0] = 17 << 1));
});

t.test('a module without a producer keeps its release in every section', async (t) => {
  const IDENTIFICATION = 13;
  const bytes = edited('records/debug-info.22.bc', (records) => {
    records(IDENTIFICATION, 1)[0].operands.length = 0;
  });
  const opened = openPackage(pack(bytes, { strategy: 'per-function' }).package);
  t.ok(opened.verify().ok);
  t.equal(readModule(opened.section(0)).llvm, 22);
});

t.test('internalizing an alias that the index points to itself', async (t) => {
  const { package: sound } = pack(fixture('records/globals.22.bc'), { strategy: 'sequential' });
  const refusals = [];
  // With every edge leading to one symbol, that one refers to itself.
  for (const symbol of openPackage(sound).symbols('').keys()) {
    const libraries = [putTogether(withTable(takeApart(sound), 'Edges', () => symbol))];
    try {
      link(tinyModule([{ name: 'kernel' }]), { libraries, require: ['alias_of_alias'], internalize: true });
    } catch (error) {
      refusals.push(error.message);
    }
  }
  t.match(refusals.join('\n'), /an alias leads to no definition/);
});
