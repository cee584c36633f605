// Ways to damage a file. Each takes a `Random`, and leaves its input as it was.
import { crc32 } from 'node:zlib';
import { layOut, readTable, writeTable } from '../../dist/formats/container.js';
import { sourceOfBytes } from '../../dist/base/byte-source.js';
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
  const lists = blocks.flatMap(({ items }) => items.map(() => items));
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

const FOOTER_BYTES = 20;
const [FACTS_PART, CHECKSUMS_PART] = [1, 2];

/** The sections, the index's parts and the footer of a sound package. */
export function takeApart(bytes) {
  const extents = readTable(sourceOfBytes('package', bytes));
  const index = bytes.subarray(extents.at(-1).offset + extents.at(-1).size);
  let end = 4 * (index.readUInt32LE(0) + 1);
  const parts = Array.from({ length: index.readUInt32LE(0) }, (_, part) => {
    const [start, length] = [end, index.readUInt32LE(4 * (part + 1))];
    end += length + (-length & 3);
    return index.subarray(start, start + length);
  });
  const sections = extents.map(({ offset, size }) => bytes.subarray(offset, offset + size));
  return { sections, parts, footer: index.subarray(-FOOTER_BYTES) };
}

/** The reverse, with every size and checksum made to fit, so that none of them gives the damage away. */
export function putTogether({ sections, parts, footer }) {
  const wordsOf = (numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const front = [writeTable(layOut(sections.map(({ length }) => length))), ...sections];
  if (!parts) return Buffer.concat(front);
  const sealed = parts.with(CHECKSUMS_PART, wordsOf(sections.map((section) => crc32(section))));
  const directory = wordsOf([sealed.length, ...sealed.map(({ length }) => length)]);
  const index = Buffer.concat([directory, ...sealed.flatMap((part) => [part, Buffer.alloc(-part.length & 3)])]);
  return Buffer.concat([...front, index, wordsOf([index.length, crc32(index)]), footer.subarray(8)]);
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

export function mutatePackage(random, pieces) {
  if (random.oneIn(10)) return mutateBytes(random, putTogether(pieces));
  const [sections, parts] = [[...pieces.sections], [...pieces.parts]];
  repeat(random, () => {
    const [at, other, part] = [
      random.below(sections.length),
      random.below(sections.length),
      random.below(parts.length),
    ];
    const changePart = () =>
      (parts[part] = (part === FACTS_PART ? mutateJson : mutateNumbers)(random, pieces.parts[part]));
    const changeSection = () => (sections[at] = mutateBitcode(random, pieces.sections[at]));
    random.pick([
      ...Array(5).fill(changePart),
      ...Array(3).fill(changeSection),
      () => (sections[at] = sections[other]),
    ])();
  });
  return putTogether({ ...pieces, sections, parts: random.oneIn(8) ? undefined : parts });
}
