// How `src/core/heap.ts` hands lists to the core, and reads them back. Lists of every type have one layout.
import { Ints, List } from '../base/list';
import { Rows } from '../base/rows';
import { Span, spanOf } from '../base/span';

function sized<T>(length: i32, spare: i32): usize {
  const list = new List<T>();
  list.reserve(length + spare);
  list.length = length;
  return changetype<usize>(list);
}

export function newList(length: i32, bytesEach: i32, spare: i32): usize {
  if (bytesEach == 1) return sized<u8>(length, spare);
  return bytesEach == 4 ? sized<i32>(length, spare) : sized<u64>(length, spare);
}

export function listSpan(list: List<u8>, bytesEach: i32): Span {
  return spanOf(list.data, list.length * bytesEach);
}

export function newRows(offsets: Ints, items: Ints): Rows {
  return new Rows(offsets, items);
}
