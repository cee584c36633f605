// The dictionary as C tables and a lookup function, which the `igc` and `c` headers share.
import { SymbolFlag, Table, View } from '../abi/symbols.js';
import { GlobalKind } from '../abi/bitcode.js';
import { NONE } from '../core/core.js';
import { type IndexTables, kindOfFlags } from '../core/index-tables.js';
import { stringLiteral, unsignedArray } from './c-text.js';
import type { HeaderSubject } from './subject.js';

/** C99 promises string literals of 4095 characters, and no longer. */
const PAGE_BITS = 12;
const PAGE_BYTES = 4000;
const NAMES_PER_BUCKET = 4;

export interface Lookup {
  readonly code: string;
  /** The length of the longest answer, and at least 1. */
  readonly longest: number;
}

function builtinIn(tables: IndexTables, either: number, view: View): number {
  const symbol = tables.inView(either, view);
  if (symbol === NONE || !tables.has(symbol, SymbolFlag.Defined)) return NONE;
  return kindOfFlags(tables.tables[Table.SymbolFlags][symbol]) === GlobalKind.Variable ? NONE : symbol;
}

function nameTables(prefix: string, tables: IndexTables, symbols: readonly number[]): string[] {
  const text = tables.text.toString('latin1');
  const offsets = tables.tables[Table.NameOffsets];
  const lengths = symbols.map((symbol) => offsets[symbol + 1] - offsets[symbol]);
  const pages = [''];
  const places = symbols.map((symbol, at) => {
    const last = pages[pages.length - 1];
    if (last !== '' && last.length + lengths[at] > PAGE_BYTES) pages.push('');
    const place = (pages.length - 1) * 2 ** PAGE_BITS + pages[pages.length - 1].length;
    pages[pages.length - 1] += text.slice(offsets[symbol], offsets[symbol + 1]);
    return place;
  });
  return [
    `static const char *const ${prefix}_name_pages[] = {\n${pages.map(stringLiteral).join(',\n')}\n};`,
    unsignedArray(`${prefix}_name_places`, places),
    unsignedArray(`${prefix}_name_lengths`, lengths),
  ];
}

export function lookupOf(prefix: string, { core, catalog, tables }: HeaderSubject): Lookup {
  const hashList = core.wasm.nameHashes(catalog);
  const halves = new Uint32Array(core.longs(hashList).buffer);
  // Twins share a name, and so a row.
  const symbols = Array.from(core.ints(core.wasm.builtinsByHash(catalog, hashList, View.Both))).filter(
    (symbol) => tables.has(symbol, View.Wide) || builtinIn(tables, symbol, View.Wide) === NONE,
  );
  const bucketBits = Math.max(1, Math.ceil(Math.log2(symbols.length / NAMES_PER_BUCKET)));
  const buckets = new Int32Array(2 ** bucketBits + 1);
  for (const symbol of symbols) buckets[(halves[2 * symbol + 1] >>> (32 - bucketBits)) + 1]++;
  for (let bucket = 1; bucket < buckets.length; bucket++) buckets[bucket] += buckets[bucket - 1];

  // The first answer is that of a name which the view lacks.
  const answerIds = new Map<number, number>();
  const [homes, starts, counts, ids] = [[0], [0], [0], [] as number[]];
  const startOfList = new Map<number, number>();
  let longest = 1;
  const answerFor = (symbol: number, view: View): number => {
    if (symbol === NONE) return 0;
    const [home, list] = [tables.home(symbol), tables.listOf(symbol, view)];
    const key = list * tables.sectionCount + home;
    let answer = answerIds.get(key);
    if (answer !== undefined) return answer;
    const sections = tables.row(Table.ListOffsets, list);
    const start = startOfList.get(list) ?? ids.length;
    if (!startOfList.has(list)) for (const section of sections) ids.push(section);
    startOfList.set(list, start);
    answerIds.set(key, (answer = homes.push(home) - 1));
    starts.push(start);
    counts.push(sections.length);
    longest = Math.max(longest, sections.length + (sections.includes(home) ? 0 : 1));
    return answer;
  };
  const answersIn = (view: View) => symbols.map((symbol) => answerFor(builtinIn(tables, symbol, view), view));

  const code = [
    ...nameTables(prefix, tables, symbols),
    unsignedArray(`${prefix}_buckets`, buckets),
    unsignedArray(`${prefix}_answers32`, answersIn(View.Narrow)),
    unsignedArray(`${prefix}_answers64`, answersIn(View.Wide)),
    unsignedArray(`${prefix}_homes`, homes),
    unsignedArray(`${prefix}_list_starts`, starts),
    unsignedArray(`${prefix}_list_lengths`, counts),
    unsignedArray(`${prefix}_lists`, ids),
    `
/* Writes the ids of the sections that a builtin needs to \`ids\`: its own section first, the rest ascending.
   Returns how many there are: at most ${longest}, and 0 for a name that is not a builtin. */
static inline int ${prefix}_lookup(int pointer_size, const char *name, size_t length, int *ids) {
  uint64_t hash = 0xcbf29ce484222325ULL;
  size_t at, row;
  for (at = 0; at < length; ++at) hash = (hash ^ (unsigned char)name[at]) * 0x100000001b3ULL;
  hash >>= ${64 - bucketBits};
  for (row = ${prefix}_buckets[hash]; row < ${prefix}_buckets[hash + 1]; ++row) {
    const size_t place = ${prefix}_name_places[row];
    const size_t answer = pointer_size == 32 ? (size_t)${prefix}_answers32[row] : (size_t)${prefix}_answers64[row];
    int count = 0;
    if (${prefix}_name_lengths[row] != length) continue;
    if (memcmp(${prefix}_name_pages[place >> ${PAGE_BITS}] + (place & ${2 ** PAGE_BITS - 1}), name, length) != 0) continue;
    if (answer == 0) return 0;
    ids[count++] = (int)${prefix}_homes[answer];
    for (at = 0; at < ${prefix}_list_lengths[answer]; ++at) {
      const int id = (int)${prefix}_lists[${prefix}_list_starts[answer] + at];
      if (id != ids[0]) ids[count++] = id;
    }
    return count;
  }
  return 0;
}`,
  ].join('\n');
  return { code, longest };
}
