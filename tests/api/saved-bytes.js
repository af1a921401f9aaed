// The checksum of saved data, as c/state/container.c computes it, so that tests can get changed bytes past it.

const SEED = 0x9e3779b97f4a7c15n;
const CHECKED_FROM = 16;
const SIMULATION_ID_AT = 24;
const LANES = 32;
const HEADER_SIZE = 32;
const SCENERY_HEAD_SIZE = 24;

const wrap = (value) => BigInt.asUintN(64, value);

function mix(hash, word) {
  let x = wrap((hash ^ word) + SEED);
  x = wrap((x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
  x = wrap((x ^ (x >> 27n)) * 0x94d049bb133111ebn);
  return x ^ (x >> 31n);
}

function checksumOf(bytes) {
  const words = new Uint32Array(LANES * (Math.floor(bytes.length / (4 * LANES)) + 1));
  new Uint8Array(words.buffer).set(bytes);
  const sums = new Uint32Array(LANES);
  for (const [i, word] of words.entries()) {
    const product = Math.imul(sums[i % LANES] ^ word, 0x9e3779b1);
    sums[i % LANES] = product ^ (product >>> 15);
  }
  return new BigUint64Array(sums.buffer).reduce(mix, mix(SEED, BigInt(bytes.length)));
}

/** Where the bytes of a state's scenery that its own checksum leaves out begin and end, or nothing. */
function uncheckedOf(bytes) {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = HEADER_SIZE; at + 16 <= file.length; at += 16 + 16 * Math.ceil(file.readUInt32LE(at + 8) / 16)) {
    if (file.toString('latin1', at, at + 4) === 'SCEN')
      return [at + 16 + SCENERY_HEAD_SIZE, at + 16 + file.readUInt32LE(at + 8)];
  }
  return [];
}

/** Writes the right checksum into the header, and gives the same array. */
export function reseal(bytes) {
  const [start, end] = uncheckedOf(bytes);
  let checksum = checksumOf(bytes.subarray(CHECKED_FROM, start));
  if (end !== undefined) checksum = mix(checksum, checksumOf(bytes.subarray(end)));
  new DataView(bytes.buffer, bytes.byteOffset).setBigUint64(8, checksum, true);
  return bytes;
}

/** A copy that claims to come from a build with another simulation id. */
export function ofAnotherSimulation(bytes) {
  const copy = bytes.slice();
  copy[SIMULATION_ID_AT + 3] = 0x7f;
  return reseal(copy);
}

const SIZE_AT = 28;

/** The sizes of structs in data that lists none, in the order of docs/formats.md. */
const FIRST_SIZES = {
  Material: 36,
  WorldDef: 72,
  BodyOptions: 144,
  AxisDef: 68,
  JointOptions: 120,
  ForceDef: 168,
  Force: 208,
  ExplosionDef: 48,
  GrabDef: 56,
  Grab: 72,
  CharacterOptions: 24,
  CharacterDef: 64,
  Character: 120,
  Tire: 32,
  Engine: 84,
  Gearbox: 84,
  VehicleOptions: 232,
  WheelDef: 60,
  Wheel: 168,
  Vehicle: 288,
  BoneDef: 96,
  RagdollDef: 104,
  Bone: 128,
  Ragdoll: 40,
};

/** The `stride` and a Buffer over the `data` of each section, by its tag. */
export function sectionsOf(bytes) {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const sections = {};
  for (
    let at = HEADER_SIZE;
    at < file.readUInt32LE(SIZE_AT);
    at += 16 + 16 * Math.ceil(file.readUInt32LE(at + 8) / 16)
  ) {
    const data = file.subarray(at + 16, at + 16 + file.readUInt32LE(at + 8));
    sections[file.toString('latin1', at, at + 4)] = { stride: file.readUInt32LE(at + 4), data };
  }
  return sections;
}

export function sizesOf(bytes) {
  const list = sectionsOf(bytes).SIZE?.data;
  return Object.fromEntries(
    Object.entries(FIRST_SIZES).map(([name, size], i) => [name, list?.readUInt16LE(2 * i) ?? size]),
  );
}

/** Data with the header of `bytes`, and these sections and sizes. */
export function rebuilt(bytes, sections, sizes) {
  const SIZE = { stride: 2, data: Buffer.from(Uint16Array.from(Object.values(sizes)).buffer) };
  const pieces = Object.entries({ ...sections, SIZE }).flatMap(([tag, { stride, data }]) => [
    Buffer.from(tag, 'latin1'),
    Buffer.from(Uint32Array.of(stride, data.length, 0).buffer),
    data,
    Buffer.alloc(-data.length & 15),
  ]);
  const file = Buffer.concat([bytes.subarray(0, HEADER_SIZE), ...pieces]);
  file.writeUInt32LE(file.length, SIZE_AT);
  return reseal(new Uint8Array(file));
}
