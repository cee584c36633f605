import { Ints, ints, List } from '../../base/list';
import { Record } from '../../bitstream/record';

/** Records made for an output, which no source holds. */
export class RecordList {
  private codes: Ints = ints();
  private offsets: Ints = ints(1);
  private operands: List<u64> = new List<u64>();

  get count(): i32 {
    return this.codes.length;
  }

  clear(): void {
    this.codes.clear();
    this.offsets.length = 1;
    this.operands.clear();
  }

  add(record: Record): i32 {
    this.codes.push(record.code);
    this.operands.append(record.operands);
    this.offsets.push(this.operands.length);
    return this.count - 1;
  }

  read(index: i32, record: Record): Record {
    record.start(this.codes[index]).operands.append(this.operands, this.offsets[index], this.offsets[index + 1]);
    return record;
  }
}
