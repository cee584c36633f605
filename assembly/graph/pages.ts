// A catalog as the index stores it: cut into pages, each with a few rows of the tables that are read together.
import { COLUMNS, IndexPart, PAGE_SHIFTS, Table } from '../../src/abi/symbols';
import { Ints, ints, List } from '../base/list';
import { spanOf } from '../base/span';
import { Text } from '../base/text';
import { Catalog, holdsOffsets } from './catalog';

const LONGEST_NUMBER = 5;

function holdsItems(table: Table): bool {
  return table == Table.Members || table == Table.Edges || table == Table.Lists;
}

export function pageCountOf(catalog: Catalog, part: IndexPart): i32 {
  const first = COLUMNS[part][0];
  const rows = catalog.table(first).length - i32(holdsOffsets(first));
  return rows > 0 ? ((rows - 1) >> PAGE_SHIFTS[part]) + 1 : 0;
}

/** The entries of a table that one page holds. For a table of items, the page's offsets must be in the catalog. */
export class Slice {
  from: i32 = 0;
  to: i32 = 0;

  set(catalog: Catalog, part: IndexPart, page: i32, table: Table): void {
    const rows = catalog.table(holdsItems(table) ? table - 1 : table);
    const closing = i32(holdsOffsets(table) || holdsItems(table));
    const from = page << PAGE_SHIFTS[part];
    const to = min(from + (1 << PAGE_SHIFTS[part]), rows.length - closing);
    this.from = holdsItems(table) ? rows[from] : from;
    this.to = holdsItems(table) ? rows[to] : to + closing;
  }
}

function putNumber(at: usize, number: u32): usize {
  for (; number >= 128; number >>= 7) store<u8>(at++, number | 128);
  store<u8>(at, number);
  return at + 1;
}

function addColumn(bytes: List<u8>, numbers: Ints, from: i32, to: i32): void {
  bytes.reserve(bytes.length + (to - from + 1) * LONGEST_NUMBER);
  let end = putNumber(bytes.data + bytes.length, to - from);
  for (let at = from, before = 0; at < to; before = numbers[at++]) {
    const step = numbers[at] - before;
    end = putNumber(end, (step << 1) ^ (step >> 31));
  }
  bytes.length = i32(end - bytes.data);
}

/** Adds a part's pages to `out`, and returns the size of each. */
export function writePages(catalog: Catalog, part: IndexPart, out: Text): Ints {
  const sizes = ints();
  const columns = COLUMNS[part];
  const slice = new Slice();
  for (let page = 0, count = pageCountOf(catalog, part); page < count; page++) {
    const start = out.length;
    for (let at = 0; at < columns.length; at++) {
      const numbers = catalog.table(columns[at]);
      slice.set(catalog, part, page, columns[at]);
      addColumn(out.list, numbers, slice.from, slice.to);
      if (columns[at] != Table.NameOffsets) continue;
      out.add(spanOf(catalog.text.list.data + numbers[slice.from], numbers[slice.to - 1] - numbers[slice.from]));
    }
    sizes.push(out.length - start);
  }
  return sizes;
}

/** Reads a page's columns in turn. */
export class PageReader {
  private at: i32 = 0;
  private hasFailed: bool = false;

  constructor(private bytes: List<u8>) {}

  /** Returns whether the next column is whole and has this many numbers. */
  readColumn(count: i32, numbers: Ints): bool {
    if (this.next() != u32(count) || u32(count) > u32(this.bytes.length - this.at)) return false;
    numbers.clear();
    for (let left = count, number = 0; left > 0; left--) {
      const step = this.next();
      number += i32(step >> 1) ^ -i32(step & 1);
      numbers.push(number);
    }
    return !this.hasFailed;
  }

  get restLength(): i32 {
    return this.bytes.length - this.at;
  }

  copyRest(to: usize): void {
    memory.copy(to, this.bytes.data + this.at, this.restLength);
  }

  @inline private next(): u32 {
    let number: u32 = 0;
    for (let shift = 0; shift < 7 * LONGEST_NUMBER && this.at < this.bytes.length; shift += 7) {
      const byte = u32(this.bytes[this.at++]);
      number |= (byte & 127) << shift;
      if (byte < 128) return number;
    }
    this.hasFailed = true;
    return 0;
  }
}
