// A package has thousands of small sections, and allocating their working tables afresh took a sixth of a pack. So the
// parts of a copy borrow them from here, and the next copy takes them all back.
import { Interner } from '../../base/interner';
import { List } from '../../base/list';
import { Span } from '../../base/span';
import { RecordList } from './record-list';

class Pool<T> {
  private items: T[] = [];
  private lent: i32 = 0;

  take(): T {
    if (this.lent == this.items.length) this.items.push(instantiate<T>());
    const item = unchecked(this.items[this.lent++]);
    item.clear();
    return item;
  }

  reclaim(): void {
    this.lent = 0;
  }
}

export const INTS = new Pool<List<i32>>();
export const SPANS = new Pool<List<Span>>();
export const INTERNERS = new Pool<Interner>();
export const RECORDS = new Pool<RecordList>();

export function reclaimScratch(): void {
  INTS.reclaim();
  SPANS.reclaim();
  INTERNERS.reclaim();
  RECORDS.reclaim();
}
