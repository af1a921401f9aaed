// Streams of bits, highest first. Whole numbers are in exponential Golomb codes, in which `order` is about the number of
// bits that a usual one has.

import type { Checks } from '../../checks.js';

const FLOATS = new DataView(new ArrayBuffer(8));
const POWERS = Array.from({ length: 54 }, (_, exponent) => 2 ** exponent);

export function powerOfTwo(exponent: number): number {
  return POWERS[exponent] as number;
}

export function bitLength(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
}

export function unsignedBits(value: number, order: number): number {
  return 2 * bitLength(value + powerOfTwo(order)) - order - 1;
}

export function signedBits(value: number, order: number): number {
  return unsignedBits(Math.abs(value), order) + (value === 0 ? 0 : 1);
}

export class BitWriter {
  length = 0;
  #bytes = new Uint8Array(256);

  /** What has been written, until the next write. */
  get written(): Uint8Array {
    return this.#bytes.subarray(0, Math.ceil(this.length / 8));
  }

  /** Takes back all but the first `length` bits. */
  rewind(length = 0): this {
    this.length = length;
    this.#bytes[length >>> 3] = (this.#bytes[length >>> 3] as number) & (0xff00 >>> (length & 7));
    return this;
  }

  /** The lowest `count` bits of a whole number under 2⁵³. */
  bits(value: number, count: number): void {
    if (count > 32) this.bits(Math.floor(value / 2 ** 32), count - 32);
    if (this.length + 96 > 8 * this.#bytes.length) this.#grow();
    const bytes = this.#bytes;
    const word = value >>> 0;
    for (let left = Math.min(count, 32); left > 0; ) {
      const used = this.length & 7;
      const taken = Math.min(left, 8 - used);
      left -= taken;
      const piece = ((word >>> left) & ((1 << taken) - 1)) << (8 - used - taken);
      bytes[this.length >>> 3] = used === 0 ? piece : (bytes[this.length >>> 3] as number) | piece;
      this.length += taken;
    }
  }

  flag(on: boolean): boolean {
    this.bits(on ? 1 : 0, 1);
    return on;
  }

  unsigned(value: number, order: number): void {
    const shifted = value + powerOfTwo(order);
    const count = bitLength(shifted);
    if (2 * count - order - 1 <= 32) {
      this.bits(shifted, 2 * count - order - 1);
    } else {
      this.bits(0, count - order - 1);
      this.bits(shifted, count);
    }
  }

  signed(value: number, order: number): void {
    this.unsigned(Math.abs(value), order);
    if (value !== 0) this.flag(value < 0);
  }

  float(value: number): void {
    FLOATS.setFloat32(0, value);
    this.bits(FLOATS.getUint32(0), 32);
  }

  /** Any finite number, and in few bits if it is a small whole one. */
  number(value: number): void {
    if (this.flag(Object.is(value >>> 0, value))) {
      this.unsigned(value, 2);
    } else {
      FLOATS.setFloat64(0, value);
      this.bits(FLOATS.getUint32(0), 32);
      this.bits(FLOATS.getUint32(4), 32);
    }
  }

  bytes(bytes: Uint8Array): void {
    for (const byte of bytes) this.bits(byte, 8);
  }

  /** The bits of another writer from `start` up to `end`. */
  copy(source: BitWriter, start: number, end: number): void {
    const bytes = source.#bytes;
    for (let at = start; at < end; at += 16) {
      const first = at >>> 3;
      const three =
        ((bytes[first] as number) << 16) | ((bytes[first + 1] as number) << 8) | (bytes[first + 2] as number);
      const count = Math.min(end - at, 16);
      this.bits(three >>> (24 - (at & 7) - count), count);
    }
  }

  /** A list of ascending ids, each by its gap from the one before. */
  ids(ids: readonly number[]): void {
    this.unsigned(ids.length, 0);
    let before = 0;
    for (const id of ids) {
      this.unsigned(id - before - 1, 0);
      before = id;
    }
  }

  #grow(): void {
    const larger = new Uint8Array(2 * this.#bytes.length);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }
}

/** Reads bytes that cannot be trusted. Whatever it cannot read is a PhysicsError. */
export class BitReader {
  readonly checks: Checks;
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(checks: Checks, bytes: Uint8Array) {
    this.checks = checks;
    this.#bytes = bytes;
  }

  /** The bits that have not been read. */
  get left(): number {
    return 8 * this.#bytes.length - this.#at;
  }

  require(holds: boolean, fault: string): void {
    if (!holds) throw this.checks.error('DATA_CORRUPT', `read: the data is corrupt: ${fault}`);
  }

  bits(count: number): number {
    this.#need(count);
    let value = 0;
    for (let left = count; left > 0; ) {
      const used = this.#at & 7;
      const taken = Math.min(left, 8 - used);
      const piece = ((this.#bytes[this.#at >>> 3] as number) >>> (8 - used - taken)) & ((1 << taken) - 1);
      value = value * (1 << taken) + piece;
      left -= taken;
      this.#at += taken;
    }
    return value;
  }

  flag(): boolean {
    this.#need(1);
    const at = this.#at++;
    return ((this.#bytes[at >>> 3] as number) & (0x80 >>> (at & 7))) !== 0;
  }

  unsigned(order: number, most = 2 ** 52): number {
    let count = order;
    while (!this.flag()) this.require(++count < 53, 'a number is too long');
    const value = powerOfTwo(count) - powerOfTwo(order) + this.bits(count);
    this.require(value <= most, 'a number is out of range');
    return value;
  }

  signed(order: number, most?: number): number {
    const size = this.unsigned(order, most);
    return size !== 0 && this.flag() ? -size : size;
  }

  float(): number {
    FLOATS.setUint32(0, this.bits(32));
    return this.#finite(FLOATS.getFloat32(0));
  }

  number(): number {
    if (this.flag()) return this.unsigned(2);
    FLOATS.setUint32(0, this.bits(32));
    FLOATS.setUint32(4, this.bits(32));
    return this.#finite(FLOATS.getFloat64(0));
  }

  bytes(count: number): Uint8Array {
    this.#need(8 * count);
    return new Uint8Array(count).map(() => this.bits(8));
  }

  ids(): number[] {
    const ids: number[] = [];
    for (let left = this.unsigned(0); left > 0; left--) ids.push((ids.at(-1) ?? 0) + 1 + this.unsigned(0, 2 ** 32));
    return ids;
  }

  finish(): void {
    const { left } = this;
    this.require(left < 8 && this.bits(left) === 0, 'it goes on past its end');
  }

  #need(count: number): void {
    if (this.#at + count <= 8 * this.#bytes.length) return;
    throw this.checks.error('DATA_CUT_SHORT', 'read: the data ends too soon');
  }

  #finite(value: number): number {
    this.require(Number.isFinite(value), 'a number is not finite');
    return value;
  }
}
