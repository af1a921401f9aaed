import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../bindings-ts/api/module/layout.generated.ts';
import { makeShapes } from '../formats/shapes.js';
import { BALL, CUBE, DT, expectRefusal, makeWorld } from './fixture.js';

const { solids, surfaces } = makeShapes();
const SHAPES = Object.entries({ ...solids, ...surfaces });

/** Drops the shape on a floor, or things on the shape, and gives every hash on the way. */
function play(shape, isSolid) {
  const world = makeWorld();
  world.body(Shape.plane(), { motion: Motion.Static, position: [0, -2, 0] });
  world.body(shape, { motion: isSolid ? Motion.Dynamic : Motion.Static, rotation: [0.1, 0, 0.05, 1] });
  for (let i = 0; i < 6; i++) world.body(i % 2 ? BALL : CUBE, { position: [i / 4 - 0.6, 2 + 1.1 * i, i / 10] });
  return Array.from({ length: 120 }, () => {
    world.step(DT);
    return world.hash();
  });
}

describe.each(SHAPES)('%s, read back', (name, shape) => {
  const copy = Shape.deserialize(shape.serialize());

  test('has the same geometry and bytes', () => {
    expect(copy.volume()).toBe(shape.volume());
    expect(copy.bounds()).toEqual(shape.bounds());
    expect(copy.triangles()).toEqual(shape.triangles());
    expect(copy.serialize()).toEqual(shape.serialize());
  });

  test('simulates and scales to the same bits', () => {
    expect(play(copy, name in solids)).toEqual(play(shape, name in solids));
    expect(Shape.scaled(copy, 2, -1, 3).serialize()).toEqual(Shape.scaled(shape, 2, -1, 3).serialize());
  });
});

test('a part that is used many times is stored once, even if it was made many times', () => {
  const sizeOf = (count) => {
    const children = Array.from({ length: count }, (_, i) => ({
      shape: makeShapes().surfaces.mesh,
      position: [i, 0, 0],
    }));
    return Shape.compound(children).serialize().length;
  };
  expect(sizeOf(11) - sizeOf(1)).toBe(10 * 72);
});

test('the bytes may be an ArrayBuffer, or lie anywhere in one, and are not kept', () => {
  const file = surfaces.mesh.serialize();
  const shifted = new Uint8Array(file.length + 3).subarray(3);
  shifted.set(file);
  const shapes = [Shape.deserialize(file.buffer), Shape.deserialize(shifted)];
  shifted.fill(0);
  for (const shape of shapes) expect(shape.serialize()).toEqual(file);
});

test('what is not a whole shape file is refused, with the cause', () => {
  const file = solids.hull.serialize();
  const changedAt = (index) => file.map((byte, i) => (i === index ? byte + 1 : byte));
  expectRefusal(() => Shape.deserialize([...file]), 'INVALID_ARGUMENT', 'bytes');
  expectRefusal(() => Shape.deserialize(changedAt(0)), 'NOT_SAVED_DATA');
  expectRefusal(() => Shape.deserialize(file.with(16, LIMITS.formatVersion + 1)), 'DATA_TOO_NEW');
  expectRefusal(() => Shape.deserialize(changedAt(100)), 'DATA_CORRUPT', 'checksum');
  for (const size of [0, 20, file.length - 1]) {
    expectRefusal(() => Shape.deserialize(file.subarray(0, size)), 'DATA_CUT_SHORT');
  }
});

test('a released shape cannot be serialized', () => {
  const shape = Shape.sphere(1);
  shape.release();
  expectRefusal(() => shape.serialize(), 'DESTROYED');
});

test('a file over the byte limit is refused, and no other option applies', () => {
  const file = CUBE.serialize();
  const open = (options) => Shape.deserialize(file, options);
  expect(open({ limits: { bytes: file.length } }).volume()).toBe(1);
  expectRefusal(() => open({ limits: { bytes: file.length - 1 } }), 'DATA_OVER_LIMIT', 'limits.bytes');
  expectRefusal(() => open({ limits: { bytes: 0 } }), 'INVALID_ARGUMENT', 'limits.bytes');
  expectRefusal(() => open({ limits: { bodies: 1 } }), 'UNKNOWN_OPTION', 'bodies');
  expectRefusal(() => open({ threads: 2 }), 'UNKNOWN_OPTION', 'threads');
});
