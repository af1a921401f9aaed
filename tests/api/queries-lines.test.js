import { Motion } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, BALL, CUBE, DT, expectNear, makeSpace, makeWorld } from './fixture.js';
import { triples, turn } from './maths.js';
import { distanceTo, HILLS, PLANE, placeParts, SOLIDS } from './solids.js';

const extent = (points, pick) => [0, 1, 2].map((axis) => pick(...points.map((point) => point[axis])));
const colours = ({ colors }) => new Set(triples(colors).map(String));

test.each(Object.entries({ ...SOLIDS, hills: HILLS }))('the outline of a %s lies on it and spans it', (_, solid) => {
  const world = makeSpace();
  const origin = [1e7, 5, -3];
  const rotation = turn([1, 2, 3], 0.7);
  const body = world.body(solid.shape, { motion: Motion.Static, position: origin, rotation });
  const { vertices, colors } = world.debugLines({ origin });
  expect([vertices.length % 6, colors.length]).toEqual([0, vertices.length]);
  const points = triples(vertices);
  const parts = placeParts(solid.parts, [0, 0, 0], rotation);
  const worst = Math.max(...points.map((point) => Math.min(...parts.map((part) => distanceTo(part, point)))));
  expect(worst).toBeLessThan(1e-5);

  body.setRotation(0, 0, 0, 1);
  const upright = triples(world.debugLines({ origin }).vertices);
  expectNear(extent(upright, Math.min), solid.shape.bounds().min, 0.05);
  expectNear(extent(upright, Math.max), solid.shape.bounds().max, 0.05);
});

test('a box is its 12 edges, a height field all of its own, and a plane a grid without bounds', () => {
  const lines = ({ shape }, options) => {
    const world = makeSpace();
    world.body(shape, { motion: Motion.Static, position: [0, 2, 0] });
    return triples(world.debugLines(options).vertices);
  };
  expect(lines(SOLIDS.box)).toHaveLength(24);
  expect(lines(SOLIDS.sphere, { shapes: false, bounds: true })).toHaveLength(24);
  const ends = lines(HILLS).map(String);
  expect(new Set(ends.filter((_, i) => i % 2 === 0).map((from, i) => `${[from, ends[2 * i + 1]].sort()}`)).size).toBe(
    16,
  );
  expect(new Set(lines(PLANE, { bounds: true }).map(([, y]) => y))).toEqual(new Set([2]));
});

test('colours tell motions, sleep and sensors apart, and a disabled body is not drawn', () => {
  const world = makeSpace();
  expect(world.debugLines().vertices).toHaveLength(0);
  const all = [{ motion: Motion.Static }, { motion: Motion.Kinematic }, {}, { sensor: true }, {}];
  const bodies = all.map((options, i) => world.body(CUBE, { position: [3 * i, 0, 0], ...options }));
  expect(colours(world.debugLines()).size).toBe(4);
  bodies[4].sleep();
  expect(colours(world.debugLines()).size).toBe(5);
  bodies[0].setEnabled(false);
  bodies[1].destroy();
  expect(world.debugLines().vertices).toHaveLength(3 * 12 * 6);
});

test('a contact is a line along its normal', () => {
  const world = makeWorld();
  addGround(world);
  world.body(BALL, { position: [2, 0.5, 3] });
  world.step(DT);
  expect(world.debugLines({ shapes: false }).vertices).toHaveLength(0);
  expectNear(world.debugLines({ shapes: false, contacts: true }).vertices, [2, 0, 3, 2, 0.5, 3], 0.01);
});
