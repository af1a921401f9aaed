// Seeded random numbers from exact operations only, so that a seed means the same scene on every machine.

export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed | 0;
  }

  /**
   * A Weyl sequence through MurmurHash3's 32-bit finaliser.
   * @param {number} low
   * @param {number} high
   */
  between(low, high) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  }

  /** @param {number} count */
  index(count) {
    return Math.floor(this.between(0, count));
  }

  /**
   * A uniform unit vector. In four dimensions it is a uniform rotation.
   * @param {number} dimensions
   * @returns {number[]}
   */
  direction(dimensions) {
    for (;;) {
      const point = Array.from({ length: dimensions }, () => this.between(-1, 1));
      const length = Math.sqrt(point.reduce((sum, value) => sum + value * value, 0));
      if (length > 0.1 && length <= 1) return point.map((value) => value / length);
    }
  }
}
