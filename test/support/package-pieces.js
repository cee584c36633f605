// Takes a package apart and seals it again, by docs/formats.md and without bifpack's help.
import { createHash } from 'node:crypto';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { sectionsOf, tableOf } from './sections.js';

const FOOTER_BYTES = 20;
// prettier-ignore
const FORMAT_1_TABLES = [
  'EntrySections', 'SectionFlags', 'MemberOffsets', 'Members', 'SymbolFlags', 'NameOffsets', 'OriginalLengths', 'Homes',
  'Ordinals', 'Sizes', 'Twins', 'EdgeOffsets', 'Edges', 'Roots', 'Buckets', 'NarrowNeeds', 'WideNeeds', 'ListOffsets', 'Lists',
];
export const COLUMNS = {
  OUTL: ['EntrySections', 'SectionFlags', 'Roots'],
  MEMB: ['MemberOffsets', 'Members'],
  // prettier-ignore
  SYMS: [
    'SymbolFlags', 'OriginalLengths', 'Homes', 'Ordinals', 'Sizes', 'Twins', 'NarrowNeeds', 'WideNeeds', 'EdgeOffsets',
    'Edges', 'NameOffsets',
  ],
  LIST: ['ListOffsets', 'Lists'],
  HASH: ['Buckets', 'Hints'],
};

const wordsOf = (numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

const idOf = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest().subarray(0, 8);

export function indexStartOf(bytes) {
  const [entry, ...records] = tableOf(bytes);
  return entry.size + records.at(-1).start + records.at(-1).size;
}

/** By tag, each page's `start` and `end` in the file, and its `size` once inflated. */
export function pagesIn(file) {
  const base = indexStartOf(file);
  const index = Buffer.from(file.subarray(base));
  const tags = Array.from({ length: index.readUInt32LE(8) }, (_, part) => 12 + 8 * part);
  let record = 12 + 8 * tags.length;
  let end = base + tags.reduce((sum, at) => sum + 12 * index.readUInt32LE(at + 4), record);
  const nextPage = () => {
    const start = end;
    end = base + index.readUInt32LE(record);
    return { start, end, size: index.readUInt32LE((record += 12) - 8) };
  };
  const partAt = (at) => Array.from({ length: index.readUInt32LE(at + 4) }, nextPage);
  return Object.fromEntries(tags.map((at) => [index.toString('latin1', at, at + 4), partAt(at)]));
}

/** The sections, and by tag the pages of each part, all inflated. */
export function takeApart(bytes) {
  const pages = pagesIn(bytes);
  const storedOf = ({ start, end }) => Buffer.from(bytes.subarray(start, end));
  const inflate = (stream) => inflateRawSync(stream, { dictionary: storedOf(pages.DICT[0]) });
  const contentOf = (page) => (page.size === page.end - page.start ? storedOf(page) : inflate(storedOf(page)));
  return {
    sections: sectionsOf(bytes).map((section) => (pages.DICT ? inflate(section) : section)),
    parts: Object.fromEntries(Object.entries(pages).map(([tag, part]) => [tag, part.map(contentOf)])),
  };
}

/** A package without an index. */
export function containerOf(sections) {
  let end = 0;
  const records = sections.flatMap(({ length }, id) => [id, 0, (end += length) - length, 0, length, 0]);
  return Buffer.concat([wordsOf([-1, 0, 0, 0, 24 * (sections.length + 1), 0, ...records]), ...sections]);
}

function withFooter(sections, index, checksum, version) {
  return Buffer.concat([
    containerOf(sections),
    index,
    wordsOf([index.length, checksum, version]),
    Buffer.from('BIFINDEX'),
  ]);
}

/** Every size and checksum is made to fit, so that none gives damage away. With a `DICT`, `deflate` makes the streams. */
export function putTogether(
  { sections, parts },
  deflate = (bytes, dictionary) => deflateRawSync(bytes, { dictionary }),
) {
  const store = (bytes) => (parts.DICT ? deflate(bytes, parts.DICT[0]) : bytes);
  const streams = sections.map(store);
  const sealed = Object.entries({
    ...parts,
    SUMS: [wordsOf(streams.map((stream) => crc32(stream)))],
    ...(parts.DICT && { SIZE: [wordsOf(sections.map(({ length }) => length))] }),
  });
  const entries = sealed.flatMap(([tag, pages]) => [Buffer.from(tag), wordsOf([pages.length])]);
  const directory = Buffer.concat([Buffer.alloc(8), wordsOf([sealed.length]), ...entries]);
  const pages = sealed.flatMap(([tag, part]) =>
    part.map((page) => {
      const stream = tag in COLUMNS ? store(page) : page;
      return { size: page.length, stored: stream.length === page.length ? page : stream };
    }),
  );
  let end = directory.length + 12 * pages.length;
  const records = pages.flatMap(({ size, stored }) => [(end += stored.length), size, crc32(stored, size)]);
  const index = Buffer.concat([directory, wordsOf(records), ...pages.map(({ stored }) => stored)]);
  index.set(idOf(index.subarray(8)));
  return withFooter(streams, index, crc32(index.subarray(0, directory.length)), 2);
}

/** A page's numbers by table, and its `names`. */
export function decodePage(tag, page) {
  let at = 0;
  const next = () => (page[at] < 128 ? page[at++] : page[at++] - 128 + 128 * next());
  const columns = COLUMNS[tag].map((table) => {
    let sum = 0;
    const step = (number) => (sum = (sum + ((number >>> 1) ^ -(number & 1))) | 0);
    return [table, Array.from({ length: next() }, () => step(next()))];
  });
  return { ...Object.fromEntries(columns), names: page.subarray(at) };
}

export function encodePage(tag, decoded) {
  const bytesOf = (number) => (number < 128 ? [number] : [128 | (number & 127), ...bytesOf(number >>> 7)]);
  const stepsOf = (numbers) => numbers.map((number, at) => (number - (numbers[at - 1] ?? 0)) | 0);
  const columnOf = (numbers) => [numbers.length, ...stepsOf(numbers).map((step) => ((step << 1) ^ (step >> 31)) >>> 0)];
  const numbers = COLUMNS[tag].flatMap((table) => columnOf(decoded[table]));
  return Buffer.concat([Buffer.from(numbers.flatMap(bytesOf)), decoded.names]);
}

/** `change` gets each number of the table, and its position in its page. */
export function withTable({ sections, parts }, table, change) {
  const tag = Object.keys(COLUMNS).find((part) => COLUMNS[part].includes(table));
  const pages = parts[tag].map((page) => {
    const decoded = decodePage(tag, page);
    return encodePage(tag, { ...decoded, [table]: decoded[table].map(change) });
  });
  return { sections, parts: { ...parts, [tag]: pages } };
}

/** The 23 parts that format 1 has for the same package. */
export function format1PartsOf({ sections, parts }) {
  const pages = Object.keys(COLUMNS).flatMap((tag) => parts[tag].map((page) => decodePage(tag, page)));
  const whole = (table) =>
    pages
      .filter((page) => table in page)
      .flatMap((page, at) => page[table].slice(at > 0 && table.endsWith('Offsets') ? 1 : 0));
  const checksums = wordsOf(sections.map((section) => crc32(section)));
  const names = Buffer.concat(pages.map((page) => page.names));
  const content = [parts.FACT[0], checksums, names, ...FORMAT_1_TABLES.map(whole).map(wordsOf)];
  return [idOf(...content), ...content];
}

export function putTogetherFormat1(pieces, parts = format1PartsOf(pieces)) {
  const directory = wordsOf([parts.length, ...parts.map(({ length }) => length)]);
  const index = Buffer.concat([directory, ...parts.flatMap((part) => [part, Buffer.alloc(-part.length & 3)])]);
  return withFooter(pieces.sections, index, crc32(index), 1);
}

export function withVersion(bytes, version) {
  const changed = Buffer.from(bytes);
  changed.writeUInt32LE(version, bytes.length - FOOTER_BYTES + 8);
  return changed;
}
