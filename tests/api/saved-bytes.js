// The checksum of saved data, as c/state/container.c computes it, so that tests can get changed bytes past it.

const SEED = 0x9e3779b97f4a7c15n;
const CHECKED_FROM = 16;
const SIMULATION_ID_AT = 24;
const LANES = 32;

const wrap = (value) => BigInt.asUintN(64, value);

function mix(hash, word) {
  let x = wrap((hash ^ word) + SEED);
  x = wrap((x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
  x = wrap((x ^ (x >> 27n)) * 0x94d049bb133111ebn);
  return x ^ (x >> 31n);
}

/** Writes the right checksum into the header, and gives the same array. */
export function reseal(bytes) {
  const size = bytes.length - CHECKED_FROM;
  const words = new Uint32Array(LANES * (Math.floor(size / (4 * LANES)) + 1));
  new Uint8Array(words.buffer).set(bytes.subarray(CHECKED_FROM));
  const sums = new Uint32Array(LANES);
  for (const [i, word] of words.entries()) {
    const product = Math.imul(sums[i % LANES] ^ word, 0x9e3779b1);
    sums[i % LANES] = product ^ (product >>> 15);
  }
  const checksum = new BigUint64Array(sums.buffer).reduce(mix, mix(SEED, BigInt(size)));
  new DataView(bytes.buffer, bytes.byteOffset).setBigUint64(8, checksum, true);
  return bytes;
}

/** A copy that claims to come from a build with another simulation id. */
export function ofAnotherSimulation(bytes) {
  const copy = bytes.slice();
  copy[SIMULATION_ID_AT + 3] = 0x7f;
  return reseal(copy);
}
