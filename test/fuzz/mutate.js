// Ways to damage a file. Each takes a `Random`, and leaves its input as it was.
import { deflateRawSync } from 'node:zlib';
import {
  COLUMNS,
  containerOf,
  decodePage,
  encodePage,
  format1PartsOf,
  putTogether,
  putTogetherFormat1,
} from '../support/package-pieces.js';
import { blocksOf, readTree, writeTree } from '../support/record-tree.js';

const EDGES = [0, 1, 2, 3, 63, 64, 255, 2 ** 16, 2 ** 24, 2 ** 28, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1];
const WIDE_EDGES = [...EDGES, 2 ** 32, 2 ** 32 + 1, 2 ** 63];

/** Seldom more than a few times, since the first fault that a reader meets hides the others. */
function repeat(random, change) {
  do change();
  while (random.oneIn(2));
}

/** Small numbers and near misses pass range checks, and so reach the code behind them. */
function otherNumber(random, number, edges) {
  const choices = [
    number + 1,
    number - 1,
    number ^ (1 << random.below(20)),
    random.below(4),
    random.below(20),
    random.below(2 * number + 2),
  ];
  return Math.abs(random.oneIn(5) ? random.pick(edges) : random.pick(choices));
}

export function mutateBytes(random, original) {
  let bytes = Buffer.from(original);
  const cut = (from, to) => bytes.subarray(from, to);
  repeat(random, () => {
    const [at, other] = [random.below(bytes.length), random.below(bytes.length)];
    const word = Math.min(at & ~3, bytes.length - 4);
    const flipBit = () => (bytes[at] ^= 1 << random.below(8));
    random.pick([
      ...Array(6).fill(flipBit),
      () => (bytes[at] = random.below(256)),
      () => word >= 0 && bytes.writeUInt32LE(otherNumber(random, bytes.readUInt32LE(word), EDGES) >>> 0, word),
      () => bytes.fill(random.pick([0, 255]), at, Math.min(bytes.length, at + random.below(16))),
      () => bytes.set(cut(other, other + Math.min(random.below(32), bytes.length - at)), at),
      () => (bytes = Buffer.concat([cut(0, at), cut(other)])),
      () => (bytes = cut(0, at)),
    ])();
  });
  return bytes;
}

const trees = new WeakMap();
const copyOf = (item) => (item.items ? { ...item, items: item.items.map(copyOf) } : item);
const MODULE_BLOCK = 8;
/** Identification, kinds, tags, scopes, the symbol table blob and block info: many records, and little to find. */
const DULL_BLOCKS = [0, 13, 21, 22, 25, 26];

function mutateRecord(random, record) {
  const operands = [...record.operands];
  const at = random.below(operands.length);
  const changed = { ...record, operands };
  const changeOperand = () => (operands[at] = otherNumber(random, operands[at] ?? 0, WIDE_EDGES));
  random.pick([
    ...Array(8).fill(changeOperand),
    () => (operands.length = at),
    () => operands.splice(at, 1),
    () => operands.splice(at + 1, 0, random.below(8)),
    () => (changed.code = random.below(68)),
    () => (changed.blob &&= mutateBytes(random, changed.blob)),
  ])();
  return changed;
}

/** Keeps the bit stream sound, so that the damage reaches the code that gives records their meaning. */
export function mutateRecords(random, bitcode) {
  if (!trees.has(bitcode)) trees.set(bitcode, readTree(bitcode));
  const tree = copyOf(trees.get(bitcode));
  const blocks = [tree, ...blocksOf(tree)].filter(({ block }) => !DULL_BLOCKS.includes(block) || random.oneIn(20));
  const lists = [];
  for (const { items } of blocks) for (let at = 0; at < items.length; at++) lists.push(items);
  // The globals decide the most, and a small block would hardly be hit by its share of the records.
  const globals = tree.items.find(({ block }) => block === MODULE_BLOCK).items;
  repeat(random, () => {
    const items = random.pick([globals, random.pick(lists), random.pick([tree, ...blocks]).items]);
    const [at, other] = [random.below(items.length), random.below(items.length)];
    if (items.length === 0) return;
    const change = () =>
      (items[at] = items[at].items ? { ...items[at], block: random.below(28) } : mutateRecord(random, items[at]));
    random.pick([
      ...Array(10).fill(change),
      () => items.splice(at, 1),
      () => items.splice(other, 0, copyOf(items[at])),
      () => ([items[at], items[other]] = [items[other], items[at]]),
      () => items[at].items || random.pick(lists).push(items[at]),
    ])();
  });
  return writeTree(tree);
}

export function mutateBitcode(random, bitcode) {
  return random.oneIn(4) ? mutateBytes(random, bitcode) : mutateRecords(random, bitcode);
}

/** An archive of the modules, with GNU's or BSD's long names, that is damaged in a header or anywhere. */
export function mutateArchive(random, modules) {
  const longName = 'a-member-with-a-long-name.bc';
  const members = random.oneIn(2)
    ? [
        ['/', Buffer.alloc(4)],
        ['//', Buffer.from(`${longName}/\n`)],
        ...modules.map((bytes, at) => [at ? 'b.bc/' : '/0', bytes]),
      ]
    : modules.map((bytes) => [`#1/${longName.length}`, Buffer.concat([Buffer.from(longName), bytes])]);
  const victim = random.below(members.length + 1);
  const pieces = members.flatMap(([name, bytes], at) => {
    let size = bytes.length;
    if (at === victim && random.oneIn(2)) size = otherNumber(random, size, EDGES);
    else if (at === victim) name = random.pick(['/', '#1/', '//', '']) + otherNumber(random, 28, EDGES);
    const header = Buffer.from(`${name.padEnd(48)}${String(size).padEnd(10)}\`\n`);
    return [
      at === victim && random.oneIn(3) ? mutateBytes(random, header) : header,
      bytes,
      Buffer.alloc(bytes.length % 2, '\n'),
    ];
  });
  const archive = Buffer.concat([Buffer.from('!<arch>\n'), ...pieces]);
  return victim === members.length ? mutateBytes(random, archive) : archive;
}

function mutateNumbers(random, part) {
  if (part.length < 4 || random.oneIn(8))
    return random.oneIn(2) ? Buffer.concat([part], part.length + 4) : part.subarray(4);
  const bytes = Buffer.from(part);
  const at = 4 * random.below(bytes.length >> 2);
  bytes.writeUInt32LE(otherNumber(random, bytes.readUInt32LE(at), EDGES) >>> 0, at);
  return bytes;
}

function mutateJson(random, part) {
  const replace = (key, value) =>
    random.oneIn(12) ? random.pick([null, 0, '', 'p:0', [], {}, [null], undefined]) : value;
  return Buffer.from(JSON.stringify(JSON.parse(part), replace) ?? '');
}

function mutatePage(random, tag, page) {
  if (tag === 'FACT') return mutateJson(random, page);
  if (!(tag in COLUMNS)) return mutateNumbers(random, page);
  if (random.oneIn(5)) return mutateBytes(random, page);
  const decoded = decodePage(tag, page);
  const table = random.pick(COLUMNS[tag]);
  const { buffer } = new Uint8Array(mutateNumbers(random, Buffer.from(Int32Array.from(decoded[table]).buffer)));
  return encodePage(tag, { ...decoded, [table]: [...new Int32Array(buffer)] });
}

function mutateSections(random, sound) {
  const sections = [...sound];
  repeat(random, () => {
    const at = random.below(sections.length);
    sections[at] = random.oneIn(4) ? random.pick(sound) : mutateBitcode(random, sound[at]);
  });
  return sections;
}

function mutateFormat1(random, pieces) {
  const FACTS_PART = 1;
  const sound = format1PartsOf(pieces);
  const parts = [...sound];
  repeat(random, () => {
    const part = random.below(parts.length);
    parts[part] = (part === FACTS_PART ? mutateJson : mutateNumbers)(random, sound[part]);
  });
  return putTogetherFormat1(pieces, parts);
}

function mutatePages(random, pieces) {
  const parts = { ...pieces.parts };
  repeat(random, () => {
    const tag = random.pick([...Object.keys(parts), 'SYMS', 'SYMS', 'SYMS', 'MEMB']);
    const at = random.below(parts[tag].length);
    if (at in parts[tag]) parts[tag] = parts[tag].with(at, mutatePage(random, tag, pieces.parts[tag][at]));
  });
  return putTogether({ ...pieces, parts });
}

/** Takes what `takeApart` gives. */
export function mutatePackage(random, pieces) {
  const deflateBadly = (bytes, dictionary) => {
    const stream = deflateRawSync(bytes, { dictionary });
    return random.oneIn(8) ? mutateBytes(random, stream) : stream;
  };
  return random.pick([
    () => mutateBytes(random, putTogether(pieces)),
    () => containerOf(mutateSections(random, pieces.sections)),
    () => (pieces.parts.DICT ? putTogether(pieces, deflateBadly) : mutateFormat1(random, pieces)),
    () => mutateFormat1(random, pieces),
    ...Array(3).fill(() => putTogether({ ...pieces, sections: mutateSections(random, pieces.sections) })),
    ...Array(5).fill(() => mutatePages(random, pieces)),
  ])();
}
