// The frames of deformables' points, among them some that no server would write.
import { Subscriber } from 'cairn-physics/net';
import { expect, test } from 'vitest';
import { Checks } from '../../../bindings-ts/net/checks.ts';
import { BitWriter } from '../../../bindings-ts/net/replication/wire/bits.ts';
import { seal } from '../../../bindings-ts/net/replication/wire/envelope.ts';
import { writeFragments } from '../../../bindings-ts/net/replication/wire/fragments.ts';
import { decodeFrame, encodeFrame, mostFrameBytes } from '../../../bindings-ts/net/replication/wire/frames.ts';
import { writeHeader } from '../../../bindings-ts/net/replication/wire/header.ts';
import { writePieces } from '../../../bindings-ts/net/replication/wire/pieces.ts';
import { addDeformables, Match, newWorld, Random, seeds, sheet } from './match.js';

test.each(seeds(4))('any points come back within half a cell, and within the bound on bytes, seed %i', (seed) => {
  const random = new Random(seed);
  const checks = new Checks('test', newWorld());
  for (let round = 0; round < 40; round++) {
    const counts = { points: 2 + random.index(70), elements: 1 + random.index(200) };
    const [reach, precision] = [10 ** random.between(-3, 9), 10 ** random.between(-10, 0)];
    const positions = Float32Array.from({ length: 3 * counts.points }, () => random.between(-reach, reach));
    const broken = new Uint32Array(Math.ceil(counts.elements / 32));
    for (let i = 0; i < counts.elements; i++) broken[i >> 5] |= (round % 3 ? random.index(2) : i % 2) << (i & 31);
    const frame = { positions, broken: round % 4 ? broken : null, length: round % 5, resting: round % 2 === 0 };
    const bytes = encodeFrame(frame, counts.elements, 2 + random.index(30), precision, round % 3);
    expect(bytes.length).toBeLessThanOrEqual(mostFrameBytes(counts));
    const read = decodeFrame(checks, bytes, counts, precision);
    expect({ ...read, positions }).toEqual(frame);
    const error = Math.max(...positions.map((x, i) => Math.abs(x - read.positions[i])));
    expect(error).toBeLessThanOrEqual((precision * 2 ** (round % 3)) / 2 + reach * 2 ** -22);
  }
});

test('a smooth cloth takes about a byte a point', () => {
  const { vertices } = sheet(32, 1);
  const positions = Float32Array.from(
    vertices,
    (x, i) => x + 0.1 * Math.sin(5 * vertices[i - (i % 3)] + 3 * vertices[i - (i % 3) + 2] + (i % 3)),
  );
  const bytes = encodeFrame({ positions, broken: null, length: 0, resting: false }, 1, 32, 0.0005, 2);
  expect(bytes.length / 32 ** 2).toBeLessThan(1.4);
});

/** A client that has a rope of 13 points, and what gives it a packet of nothing but pieces. */
function meetRope() {
  const match = new Match();
  const [rope] = addDeformables(match.world, ['rope']);
  const subscriber = new Subscriber(newWorld());
  subscriber.read(match.publisher.connect().write());
  let sequence = 10;
  const give = (...pieces) => {
    const now = { sequence: ++sequence, clock: 9 };
    const writer = new BitWriter();
    writeHeader(writer, { ...now, acknowledged: 0, received: 0, settings: null });
    // No correction, removals, forgotten assets, anchor or records.
    writer.bits(0b11101, 5);
    writeFragments(writer, []);
    const label = { id: rope.body.id, life: 0, sequence: 2, clock: 0 };
    const whole = ({ firstChunk = 0, bytes, ...own }) => ({
      label: { ...label, size: bytes.length, ...own },
      firstChunk,
      bytes,
    });
    writePieces(writer, now, pieces.map(whole));
    subscriber.read(seal('packet', writer));
  };
  const copy = subscriber.deformableOf(rope.id);
  return { give, copy, last: () => copy.readPositions([...new Array(39)]).at(-1) - copy.body.z };
}

function frameAt(z, { points = 13, length = 1, precision = 0.0005 } = {}) {
  const random = new Random(1);
  const positions = Float32Array.from({ length: 3 * points }, (_, i) => (i % 3 === 2 ? z : random.between(-1, 1)));
  return encodeFrame({ positions, broken: null, length, resting: true }, 12, 2, precision, 0);
}

function halves(sequence, bytes) {
  const size = bytes.length;
  return [
    { sequence, size, bytes: bytes.subarray(0, 16) },
    { sequence, size, firstChunk: 1, bytes: bytes.subarray(16) },
  ];
}

test('a frame counts once it is whole, unless a newer has, and only the newest four are kept in part', () => {
  const { give, last } = meetRope();
  const frames = [2, 3, 4, 5, 6].map((sequence) => halves(sequence, frameAt(sequence)));
  for (const [first] of frames) give(first, first);
  give(frames[0][1]);
  expect(last()).toBeCloseTo(0, 3);
  give(frames[3][1]);
  expect(last()).toBeCloseTo(5, 3);
  give(...frames[2]);
  give({ sequence: 7, life: 1, bytes: frameAt(7) }, { sequence: 7, id: 99, bytes: frameAt(7) });
  expect(last()).toBeCloseTo(5, 3);
  give(frames[4][1]);
  expect(last()).toBeCloseTo(6, 3);
});

test.each([
  ['too long', () => [{ size: 351, bytes: new Uint8Array(16) }]],
  ['too many frames', () => [2, 3, 4, 5, 6].map((sequence) => halves(sequence, frameAt(1))[0])],
  ['disagree', () => [64, 80].map((size) => ({ size, bytes: new Uint8Array(16) }))],
  ['outside its frame', () => [{ size: 32, firstChunk: 2, bytes: new Uint8Array(16) }]],
  ['ends too soon', () => [{ bytes: frameAt(1, { points: 10 }) }]],
  ['past its end', () => [{ bytes: frameAt(1, { points: 15 }) }]],
])('a packet is refused with "%s", and leaves no trace', (fault, pieces) => {
  const { give, last } = meetRope();
  const [first, second] = halves(3, frameAt(3));
  give(first);
  expect(() => give(second, ...pieces().map((piece) => ({ ...piece, sequence: 2 + (piece.sequence ?? 2) })))).toThrow(
    fault,
  );
  expect(last()).toBeCloseTo(0, 3);
  give(second);
  expect(last()).toBeCloseTo(3, 3);
});

test('points and lengths that the engine would refuse are held to its range', () => {
  const { give, copy, last } = meetRope();
  give({ bytes: frameAt(1e9, { length: 1e30, precision: 1e-9 }) });
  expect([last(), copy.length]).toEqual([1e9, 1e9]);
  give({ sequence: 3, bytes: frameAt(0, { length: 1e-30 }) });
  expect(copy.length).toBe(Math.fround(1e-6));
  copy.world.step(1 / 60);
});
