/** Seeded random choices, so that a failure can be run again. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x2c1b3c6d) ^ 0x297a2d39;
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit) {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}
