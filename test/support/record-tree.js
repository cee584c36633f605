// A bitcode file as a tree, read without bifpack's help. A block is `{block, items}`, a record `{code, operands, blob}`.
// Operands are doubles, so the low bits of a very large one are lost.
import { BitWriter } from './tiny-bitcode.js';

const [END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD] = [0, 1, 2, 3];
const [FIXED, VBR, ARRAY, CHAR6, BLOB] = [1, 2, 3, 4, 5];
const CHARACTERS = Buffer.from('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._');
const INFO_BLOCK = 0;
const MAGIC_BITS = 32;

const times = (count, make) => Array.from({ length: count }, make);

class Reader {
  bit = MAGIC_BITS;
  /** The block-info block's abbreviations, by the block that they are for. */
  inherited = {};

  constructor(bytes) {
    this.bytes = bytes;
  }

  fixed(width) {
    let value = 0;
    for (let at = 0; at < width; at++, this.bit++)
      value += ((this.bytes[this.bit >> 3] >> (this.bit & 7)) & 1) * 2 ** at;
    return value;
  }

  vbr(width) {
    const low = this.fixed(width - 1);
    return this.fixed(1) ? low + this.vbr(width) * 2 ** (width - 1) : low;
  }

  align() {
    this.bit += -this.bit & 31;
  }

  abbreviation() {
    return times(this.vbr(5), () => {
      if (this.fixed(1)) return { literal: this.vbr(8) };
      const encoding = this.fixed(3);
      return { encoding, width: encoding <= VBR ? this.vbr(5) : 0 };
    });
  }

  scalar({ literal, encoding, width }) {
    if (encoding === CHAR6) return CHARACTERS[this.fixed(6)];
    return literal ?? (encoding === FIXED ? this.fixed(width) : this.vbr(width));
  }

  abbreviated(fields) {
    const listAt = fields.findIndex(({ encoding }) => encoding === ARRAY || encoding === BLOB);
    const [code, ...operands] = (listAt < 0 ? fields : fields.slice(0, listAt)).map((field) => this.scalar(field));
    if (listAt < 0) return { code, operands };
    const length = this.vbr(6);
    if (fields[listAt].encoding === ARRAY) {
      return { code, operands: operands.concat(times(length, () => this.scalar(fields.at(-1)))) };
    }
    this.align();
    const blob = this.bytes.subarray(this.bit / 8, (this.bit += length * 8) / 8);
    this.align();
    return { code, operands, blob };
  }

  block() {
    const block = this.vbr(8);
    const idWidth = this.vbr(4);
    this.align();
    this.fixed(32);
    const items = [];
    let abbreviations = [...(this.inherited[block] ?? [])];
    for (let id = this.fixed(idWidth); id !== END_BLOCK; id = this.fixed(idWidth)) {
      if (id === ENTER_BLOCK) items.push(this.block());
      else if (id === DEFINE_ABBREVIATION) abbreviations.push(this.abbreviation());
      else if (id !== PLAIN_RECORD) items.push(this.abbreviated(abbreviations[id - PLAIN_RECORD - 1]));
      else {
        items.push({ code: this.vbr(6), operands: times(this.vbr(6), () => this.vbr(6)) });
        if (block === INFO_BLOCK) abbreviations = this.inherited[items.at(-1).operands[0]] = [];
      }
    }
    this.align();
    return { block, items };
  }
}

/** The top-level blocks of a sound file. */
export function readTree(bytes) {
  const reader = new Reader(bytes);
  const items = [];
  while (reader.fixed(2) === ENTER_BLOCK) items.push(reader.block());
  return { items };
}

/** Abbreviates nothing but blobs. */
export function writeTree(tree) {
  const out = new BitWriter();
  const write = ({ block, items, code, operands, blob }) => {
    if (items) out.block(block, () => items.forEach(write));
    else if (blob) out.blob(code, blob, operands);
    else out.record(code, operands);
  };
  tree.items.forEach(write);
  return out.bytes;
}

/** Every block in the tree, outermost first. */
export function blocksOf(tree) {
  return tree.items.filter(({ items }) => items).flatMap((block) => [block, ...blocksOf(block)]);
}
