import { Motion } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  BALL,
  DT,
  expectNear,
  expectRefusal,
  ids,
  makeSpace,
  makeWorld,
  position,
  rotation,
  UNDAMPED,
} from './fixture.js';
import { angleBetween, rotate, subtract, turn } from './maths.js';

const pose = (body) => [...position(body), ...rotation(body)];

function matrix(body, origin = [0, 0, 0]) {
  const column = (axis) => [...rotate(rotation(body), axis), 0];
  return [...column([1, 0, 0]), ...column([0, 1, 0]), ...column([0, 0, 1]), ...subtract(position(body), origin), 1];
}

/** Enough bodies to need several chunks, of every motion, after a step, newest first. */
function scatter(x = 0) {
  const world = makeWorld();
  for (let i = 0; i < 300; i++) {
    const options = { position: [x + 2 * i, 0.1, 0.2], rotation: turn([1, 2, 3], i), angularVelocity: [1, 0, 0] };
    world.body(BALL, { ...options, motion: i % 3 });
  }
  world.step(DT);
  const bodies = world.bodies.toReversed();
  return { world, bodies, batch: world.batch(bodies) };
}

test('readPoses writes seven numbers a body, in order, into any kind of output', () => {
  const { bodies, batch } = scatter();
  const expected = bodies.flatMap(pose);
  const out = new Float64Array(2101).fill(-1);
  expect(batch.readPoses(out)).toBe(out);
  expect([...out]).toEqual([...expected, -1]);
  expect(batch.readPoses(new Float32Array(2100))).toEqual(Float32Array.from(expected));
  expect(batch.readPoses([])).toEqual(expected);
  expect(bodies.flatMap((body) => body.readPose([]))).toEqual(expected);
});

test('readMatrices writes column-major matrices', () => {
  const { bodies, batch } = scatter();
  const expected = bodies.flatMap((body) => matrix(body));
  expectNear(batch.readMatrices(new Float32Array(4800)), expected, 1e-5);
});

test('readMatrices subtracts the origin before it rounds', () => {
  const { bodies, batch } = scatter(1e9 + 0.25);
  const expected = bodies.flatMap((body) => matrix(body, [1e9, 1, 2]));
  expectNear(batch.readMatrices(new Float32Array(4800), 1, [1e9, 1, 2]), expected, 1e-5);
  expectNear(batch.readMatrices([], undefined, { x: 1e9, y: 1, z: 2 }), expected, 1e-5);
  expect(batch.readMatrices([]).at(-4)).toBe(1e9);
});

describe('alpha', () => {
  function stepped(collisionSteps) {
    const world = makeSpace();
    const body = world.body(BALL, { ...UNDAMPED, velocity: [60, 0, 0], angularVelocity: [0, 6, 0] });
    world.step(DT);
    world.step(DT, collisionSteps);
    return { world, body };
  }

  test.each([1, 3])('blends across a whole call of %d collision steps', (collisionSteps) => {
    const { world, body } = stepped(collisionSteps);
    for (const alpha of [0, 0.25, 1]) {
      const blended = body.readPose([], alpha);
      expectNear(blended.slice(0, 3), [1 + alpha, 0, 0], 1e-5);
      expect(angleBetween(blended.slice(3), turn([0, 1, 0], 0.1 * (1 + alpha)))).toBeLessThan(1e-4);
      expect(world.batch([body]).readPoses([], alpha)).toEqual(blended);
      expectNear(world.batch([body]).readMatrices([], alpha)[12], 1 + alpha, 1e-5);
    }
  });

  test('does not blend a teleport, a new body, or one that did not move in the last step', () => {
    const { world, body } = stepped(1);
    body.setPosition(50, 0, 0);
    const fresh = world.body(BALL, { position: [0, 9, 0] });
    for (const each of [body, fresh]) expect(each.readPose([], 0.5)).toEqual(pose(each));
    world.step(DT);
    body.setMotion(Motion.Static);
    world.step(DT);
    expect(body.readPose([], 0)).toEqual(pose(body));
  });
});

test('a batch is a fixed list, which passes over a destroyed body', () => {
  const world = makeWorld();
  const list = [1, 2, 3].map((x) => world.body(BALL, { position: [x, 0, 0] }));
  const batch = world.batch(list);
  list.shift();
  list[0].destroy();
  world.body(BALL, { position: [9, 9, 9] });
  expect(ids(batch.bodies)).toEqual([1, 2, 3]);
  const untouched = (count) => Array(count).fill(-1);
  const [first, , last] = batch.bodies;
  expect(batch.readPoses(untouched(21))).toEqual([...pose(first), ...untouched(7), ...pose(last)]);
  expectNear(batch.readMatrices(untouched(48)), [...matrix(first), ...untouched(16), ...matrix(last)], 0);
  expect(world.batch(new Set()).readPoses([])).toEqual([]);
});

test('a batch takes only live bodies of its world', () => {
  const { world, bodies } = scatter();
  bodies[1].destroy();
  expectRefusal(() => world.batch(bodies), 'DESTROYED', 'bodies[1]');
  expectRefusal(() => world.batch([makeWorld().body(BALL)]), 'WRONG_WORLD', 'bodies[0]');
  for (const list of [undefined, null, bodies[0], [1], [null], 'ab']) {
    expectRefusal(() => world.batch(list), 'INVALID_ARGUMENT', 'bodies');
  }
});

test('readers refuse a bad output, alpha or origin, and write nothing', () => {
  const { bodies, batch } = scatter();
  const out = new Float32Array(4800);
  const readers = [
    [batch.readPoses.bind(batch), 2100],
    [batch.readMatrices.bind(batch), 4800],
    [bodies[0].readPose.bind(bodies[0]), 7],
  ];
  for (const [read, length] of readers) {
    for (const bad of [undefined, {}, new Int32Array(length), out.subarray(0, length - 1)]) {
      expectRefusal(() => read(bad), 'INVALID_ARGUMENT', `at least ${length}`);
    }
    for (const alpha of [-0.1, 1.1, Number.NaN, null])
      expectRefusal(() => read(out, alpha), 'INVALID_ARGUMENT', 'alpha');
  }
  for (const origin of [null, [0, 0], [0, 0, Infinity]]) {
    expectRefusal(() => batch.readMatrices(out, 1, origin), 'INVALID_ARGUMENT', 'origin');
  }
  expect(out.some((value) => value !== 0)).toBe(false);
});
