// Writes bitcode without LLVM, for tests that need a module of any shape, or a malformed one, and have only Node.
const ID_WIDTH = 3;
const [END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION] = [0, 1, 2, 3, 4];

export class BitWriter {
  #bytes = Buffer.alloc(256);
  #bit = 0;
  #idWidth = 2;

  constructor() {
    this.fixed(0xdec04342, 32);
  }

  fixed(value, width) {
    if (this.#bit / 8 + 16 > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], this.#bytes.length * 2);
    for (let at = 0, taken; at < width; at += taken, this.#bit += taken) {
      taken = Math.min(width - at, 8 - (this.#bit % 8));
      this.#bytes[Math.floor(this.#bit / 8)] |= ((value >>> at) & ((1 << taken) - 1)) << (this.#bit % 8);
    }
    return this;
  }

  vbr(value, width) {
    const chunk = (1 << (width - 1)) >>> 0;
    for (; value >= chunk; value = Math.floor(value / chunk)) this.fixed(chunk + (value % chunk), width);
    return this.fixed(value, width);
  }

  #align() {
    return this.fixed(0, -this.#bit & 31);
  }

  block(id, fill) {
    const outerWidth = this.#idWidth;
    this.fixed(ENTER_BLOCK, outerWidth).vbr(id, 8).vbr(ID_WIDTH, 4).#align().fixed(0, 32);
    const start = this.#bit / 8;
    this.#idWidth = ID_WIDTH;
    fill();
    this.fixed(END_BLOCK, ID_WIDTH).#align();
    this.#bytes.writeUInt32LE((this.#bit / 8 - start) / 4, start - 4);
    this.#idWidth = outerWidth;
    return this;
  }

  /** `count` is how many operands the record claims to have. */
  record(code, operands = [], count = operands.length) {
    this.fixed(PLAIN_RECORD, this.#idWidth).vbr(code, 6).vbr(count, 6);
    for (const operand of operands) this.vbr(operand, 6);
    return this;
  }

  /** One record many times, in a few bits each. It must be the first abbreviated one of its block. */
  repeated(code, operands, times) {
    this.fixed(DEFINE_ABBREVIATION, ID_WIDTH).vbr(operands.length + 1, 5);
    for (const literal of [code, ...operands]) this.fixed(1, 1).vbr(literal, 8);
    for (let at = 0; at < times; at++) this.fixed(FIRST_ABBREVIATION, ID_WIDTH);
  }

  /** A record that ends in bytes. It must be the first abbreviated one of its block. */
  blob(code, bytes, operands = []) {
    this.fixed(DEFINE_ABBREVIATION, ID_WIDTH).vbr(operands.length + 2, 5);
    for (const literal of [code, ...operands]) this.fixed(1, 1).vbr(literal, 8);
    this.fixed(0, 1).fixed(5, 3).fixed(FIRST_ABBREVIATION, ID_WIDTH).vbr(bytes.length, 6).#align();
    for (const byte of bytes) this.fixed(byte, 8);
    return this.#align();
  }

  get bytes() {
    return Buffer.from(this.#bytes.subarray(0, this.#bit / 8));
  }
}

const BLOCK = { module: 8, function: 12, identification: 13, types: 17, strings: 23 };
const TYPE = { void: 0, function: 1, pointer: 2 };
const LINKAGE = { external: 0, internal: 3, weak: 16, linkonce: 18, linkonce_odr: 19 };
const EXPLICIT_TYPE = 1 << 15;

function writeTypes(out) {
  out.block(BLOCK.types, () => out.record(1, [3]).record(2).record(21, [0, TYPE.void]).record(25, [0]));
}

function writeBody(out, { calls = [], uses = [] }, ids, inBody) {
  const firstValue = ids.size;
  out.block(BLOCK.function, () => {
    out.record(1, [1]);
    for (const name of calls) out.record(34, [0, EXPLICIT_TYPE, TYPE.function, firstValue - ids.get(name)]);
    uses.forEach((name, at) => out.record(20, [firstValue + at - ids.get(name), TYPE.pointer, 1, 0]));
    inBody?.(out);
    out.record(10);
  });
}

/**
 * A module as LLVM 16 would write it. Each global is `{name, linkage}` and one of:
 * - a function, with the names that it `calls` and those whose addresses it `uses`;
 * - a variable, with `holds`, the name whose address is its value.
 *
 * A name is a string of one character for each byte. One that nothing defines becomes a declared function. A global
 * with `isUnnamed` has its name only here. `inModule` and `inBody` may write more with the `BitWriter`.
 */
export function tinyModule(globals, { inModule, inBody } = {}) {
  const variables = globals.filter(({ holds }) => holds !== undefined);
  const functions = globals.filter(({ holds }) => holds === undefined);
  const ids = new Map([...variables, ...functions].map(({ name }, id) => [name, id]));
  for (const name of globals.flatMap(({ calls = [], uses = [], holds = [] }) => calls.concat(uses, holds))) {
    if (!ids.has(name)) ids.set(name, ids.size);
  }
  let strings = '';
  const spell = ({ name, isUnnamed }) => (isUnnamed ? [0, 0] : [(strings += name).length - name.length, name.length]);
  const linkageOf = ({ linkage = 'external' }) => LINKAGE[linkage];
  const out = new BitWriter();
  const declare = (global, isProto) =>
    out.record(8, [...spell(global), TYPE.function, 0, isProto, linkageOf(global), ...Array(13).fill(0)]);

  out.block(BLOCK.identification, () => out.record(1, Buffer.from('LLVM16.0.0')).record(2, [0]));
  out.block(BLOCK.module, () => {
    out.record(1, [2]);
    writeTypes(out);
    for (const global of variables) {
      out.record(7, [...spell(global), TYPE.pointer, 2, ids.get(global.holds) + 1, linkageOf(global), 0, 0]);
    }
    for (const global of functions) declare(global, 0);
    for (const name of [...ids.keys()].slice(globals.length)) declare({ name }, 1);
    inModule?.(out);
    for (const global of functions) writeBody(out, global, ids, inBody);
  });
  return out.block(BLOCK.strings, () => out.blob(1, Buffer.from(strings, 'latin1'))).bytes;
}
