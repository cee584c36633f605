// What forks of LLVM and other writers add to the format. The records follow those writers' sources.
import t from 'tap';
import { link, openPackage, pack, readModule } from '../../dist/index.js';
import { fixture } from '../support/fixtures.js';
import { containerOf } from '../support/package-pieces.js';
import { blocksOf, readTree, writeTree } from '../support/record-tree.js';
import { sectionsOf } from '../support/sections.js';
import { tinyModule } from '../support/tiny-bitcode.js';

const BLOCK = { module: 8, constants: 11, identification: 13, metadata: 15, types: 17, kinds: 22 };
const [PRODUCER, VARIABLE] = [1, 7];
const NODE = { derivedType: 17, globalVariable: 27, localVariable: 28, expression: 29 };
const DEBUG_INFO = 'records/debug-intrinsics.14.bc';

function recordsOf(tree, id, code) {
  const items = blocksOf(tree).flatMap(({ block, items }) => (block === id ? items : []));
  return items.filter((item) => item.code !== undefined && item.code === (code ?? item.code));
}

/** A module after `change`, which gets a function that lists the records of a block, or those of one code. */
function edited(bytes, producer, change = () => {}) {
  const tree = readTree(bytes);
  recordsOf(tree, BLOCK.identification, PRODUCER)[0].operands = [...Buffer.from(producer)];
  change((block, code) => recordsOf(tree, block, code));
  return writeTree(tree);
}

const packedTrees = (bytes, options) => sectionsOf(pack(bytes, options).package).map(readTree);
const operandsIn = (trees, block, code) =>
  trees.flatMap((tree) => recordsOf(tree, block, code).map(({ operands }) => operands));

t.test('further operands are copied if they are 0, and refused otherwise', async (t) => {
  const withEnding = (producer, ...ending) =>
    edited(fixture('programs/library.22.bc').bytes, producer, (records) => {
      for (const { operands } of records(BLOCK.module, VARIABLE))
        operands.push(...Array(20 - operands.length).fill(0), ...ending);
    });
  const intel = 'Intel.oneAPI.DPCPP.Compiler_2025.3.2';
  const written = readTree(readModule(withEnding(intel, 0, 0)).write());
  t.strictSame([...new Set(operandsIn([written], BLOCK.module, VARIABLE).map(({ length }) => length))], [22]);
  t.equal(openPackage(pack(withEnding(intel, 0, 0)).package).verify().problems.length, 0);
  t.throws(() => pack(withEnding(intel, 0, 1)), { code: 'unknown-record', message: /written by Intel\.oneAPI.*`opt`/ });
  t.throws(() => pack(withEnding('LLVM31.1.0', 0, 1)), { message: /written by LLVM31\.1\.0.*update it/ });
});

t.test("AMD's memory spaces are kept", async (t) => {
  const [PRIVATE, POINTER_AUTH] = [4, 0];
  const endings = { derivedType: [PRIVATE, POINTER_AUTH], globalVariable: [PRIVATE], localVariable: [PRIVATE] };
  const bytes = edited(fixture('programs/library.14.bc').bytes, 'LLVM14.0.0git', (records) => {
    for (const [node, ending] of Object.entries(endings)) {
      for (const { operands } of records(BLOCK.metadata, NODE[node])) operands.push(...ending);
    }
  });
  const trees = packedTrees(bytes, { strategy: 'per-function' });
  for (const [node, ending] of Object.entries(endings)) {
    const found = operandsIn(trees, BLOCK.metadata, NODE[node]).map((operands) =>
      String(operands.slice(-ending.length)),
    );
    t.strictSame([...new Set(found)], [String(ending)], node);
  }
});

t.test("the ids in AMD's expressions are renumbered", async (t) => {
  const [ARG, CONSTANT, ADD, FRAGMENT, VERSION] = [2, 4, 15, 22, 16 << 1];
  const [COUNT, VOID, INTEGER, FUNCTION, SET_TYPE, NUMBER, NAME, LIST] = [1, 2, 7, 21, 1, 4, 4, 10];
  const tree = readTree(tinyModule([{ name: 'unused' }, { name: 'f' }]));
  const { items } = blocksOf(tree).find(({ block }) => block === BLOCK.module);
  const record = (code, ...operands) => ({ code, operands });
  // Types 0 to 2 are the module's own, and the values 0 and 1 its functions. Nothing uses i5 and its constant.
  const types = items.find(({ block }) => block === BLOCK.types).items;
  types.push(record(INTEGER, 5), record(INTEGER, 17), record(INTEGER, 23));
  t.strictSame(
    types.slice(0, 3).map(({ code }) => code),
    [COUNT, VOID, FUNCTION],
  );
  const constants = [record(SET_TYPE, 3), record(NUMBER, 2), record(SET_TYPE, 5), record(NUMBER, 84)];
  const expression = record(NODE.expression, VERSION, ARG, 4, 9, CONSTANT, 5, 3, ADD, FRAGMENT, 3, 5);
  const nodes = [expression, record(NAME, ...Buffer.from('notes')), record(LIST, 0)];
  const firstBody = items.findLastIndex(({ code }) => code !== undefined) + 1;
  items.splice(firstBody, 0, { block: BLOCK.constants, items: constants }, { block: BLOCK.metadata, items: nodes });

  const copy = readTree(openPackage(writeTree(tree)).extract({ func: ['f'] }).bitcode);
  const typeOf = (width) =>
    recordsOf(copy, BLOCK.types)
      .filter(({ code }) => code !== COUNT)
      .findIndex(({ code, operands }) => code === INTEGER && operands[0] === width);
  t.strictSame([typeOf(5), operandsIn([copy], BLOCK.constants, NUMBER)], [-1, [[84]]]);
  t.strictSame(operandsIn([copy], BLOCK.metadata, NODE.expression), [
    [VERSION, ARG, typeOf(17), 9, CONSTANT, typeOf(23), 1, ADD, FRAGMENT, 3, 5],
  ]);
});

t.test('debug information of an unknown layout can be stripped', async (t) => {
  const plain = pack(edited(fixture(DEBUG_INFO).bytes, 'LLVM14.0.0fork'), { stripDebug: true }).package;
  const changes = [
    (records) => records(BLOCK.metadata, NODE.localVariable)[0].operands.push(0, 7),
    (records) => (records(BLOCK.metadata, NODE.localVariable)[0].operands[0] |= 8),
    (records) => (records(BLOCK.metadata, NODE.expression)[0].operands = [16 << 1, 99]),
  ];
  for (const change of changes) {
    const bytes = edited(fixture(DEBUG_INFO).bytes, 'LLVM14.0.0fork', change);
    t.throws(() => pack(bytes), { code: 'unknown-record', message: /written by LLVM14\.0\.0fork.*--strip-debug/ });
    t.strictSame(sectionsOf(pack(bytes, { stripDebug: true }).package), sectionsOf(plain));
  }
});

t.test('an abbreviation is judged when a record uses it', async (t) => {
  const [DEFINE, FIRST, WIDTH, SOURCE_FILE, FIXED, ARRAY] = [2, 4, 3, 16, 1, 3];
  const withTwoArrays = (isUsed) => (out) => {
    out.fixed(DEFINE, WIDTH).vbr(5, 5).fixed(1, 1).vbr(SOURCE_FILE, 8);
    for (let count = 0; count < 2; count++) out.fixed(0, 1).fixed(ARRAY, 3).fixed(0, 1).fixed(FIXED, 3).vbr(8, 5);
    if (isUsed) out.fixed(FIRST, WIDTH).vbr(0, 6).vbr(0, 6);
  };
  const moduleOf = (isUsed) => tinyModule([{ name: 'f' }], { inModule: withTwoArrays(isUsed) });
  t.ok(readModule(moduleOf(false)).getFunction('f'));
  t.throws(() => pack(moduleOf(true)), { code: 'malformed-bitcode', message: /abbreviation/ });
});

t.test('a producer that names no release gets one from its records', async (t) => {
  const releaseOf = (name, producer, change) => readModule(edited(fixture(name).bytes, producer, change)).llvm;
  for (const release of [15, 16, 19, 22, 23]) {
    for (const producer of ['zig 0.15.2', 'APPLE_1_1500.3.9.4_0', 'Intel.oneAPI.DPCPP.Compiler_2025.3.2']) {
      t.equal(releaseOf(`records/atomics.${release}.bc`, producer), release, `${producer} on LLVM ${release}`);
    }
  }
  // Zig lists only the metadata kinds that it uses.
  const withoutKinds = (records) => records(BLOCK.kinds).forEach((kind) => kind.operands.push(...Buffer.from('?')));
  t.equal(releaseOf('records/llvm-23.23.bc', 'zig 0.15.2', withoutKinds), 23, 'by a type');
  t.equal(releaseOf('programs/library.16.bc', 'zig 0.15.2', withoutKinds), 16, 'by an attribute');
  t.equal(releaseOf('records/atomics.22.bc', 'LLVM17.0.1-rust-1.75.0-stable'), 17, 'a named release stands');
});

t.test('every copy keeps that release', async (t) => {
  const library = edited(fixture('records/atomics.22.bc').bytes, 'zig 0.15.2');
  const packed = pack(library, { strategy: 'per-function' }).package;
  const linked = link(tinyModule([{ name: 'f' }]), {
    libraries: [packed],
    require: [readModule(library).functions[0].name],
  });
  const modules = [...sectionsOf(packed), linked.bitcode].map((bytes) => readModule(bytes));
  t.strictSame([...new Set(modules.map(({ llvm }) => llvm))], [22]);
});

t.test("IGC's tool leaves the word after each id of its table uninitialised", async (t) => {
  const theirs = containerOf(
    sectionsOf(pack(tinyModule([{ name: 'f', calls: ['g'] }, { name: 'g' }]), { sectionSize: 1 }).package),
  );
  const clean = pack(theirs).package;
  for (let at = 4; at < theirs.readUInt32LE(16); at += 24) theirs.writeUInt32LE(0x7ffd + at, at);
  t.strictSame(openPackage(theirs).verify().problems, []);
  t.strictSame(pack(theirs).package, clean);
});
