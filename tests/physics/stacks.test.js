import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addColumn,
  addGround,
  BALL,
  CUBE,
  DT,
  expectNear,
  makeWorld,
  position,
  run,
  seededRandom,
  settle,
} from '../api/fixture.js';
import { length, subtract } from '../api/maths.js';
import { cubeSag } from './mechanics.js';

const worstDrift = (bodies, places) =>
  Math.max(...bodies.map((body, i) => length(subtract(position(body), places[i]))));

describe('a 20-row pyramid', () => {
  /** How far each box has moved by the time that all sleep, and when that is. */
  function settledPyramid(x) {
    const world = makeWorld();
    addGround(world, { position: [x, -0.5, 0] });
    const starts = [];
    for (let row = 0; row < 20; row++) {
      for (let i = 0; i < 20 - row; i++) starts.push([x + i + row / 2 - 9.5, row + 0.5, 0]);
    }
    const boxes = starts.map((start) => world.body(CUBE, { position: start }));
    settle(world);
    return { shifts: boxes.map((box, i) => subtract(position(box), starts[i])), tick: world.tick };
  }

  test('stands and sleeps', () => {
    expect(Math.max(...settledPyramid(0).shifts.map(length))).toBeLessThan(0.05);
  });

  test('does the same at x = 1e7', () => {
    const [near, far] = [settledPyramid(0), settledPyramid(1e7)];
    expectNear(far.shifts.flat(), near.shifts.flat(), 1e-3);
    expectNear(far.tick, near.tick, 2);
  });
});

test('a column of ten stands for a minute without sleep', () => {
  const world = makeWorld({ sleeping: false });
  addGround(world);
  const column = addColumn(world, 10);
  const starts = column.map(position);
  run(world, 60);
  expect(worstDrift(column, starts)).toBeLessThan(0.03);
});

test.each([4, 8])('a column sags as its contact springs should, with %d sub-steps', (subSteps) => {
  const world = makeWorld({ subSteps, sleeping: false });
  const bodies = [addGround(world), ...addColumn(world, 8)];
  run(world, 5);
  for (let i = 1; i <= 8; i++) {
    const expected = cubeSag(9 - i, i === 1, subSteps);
    expectNear(1 - (bodies[i].y - bodies[i - 1].y), expected, 0.01 * expected);
  }
});

describe.each([0, 0.05])('100 kg dropped %d m off the centre of 1 kg', (offset) => {
  test.each([0, 0.1, 0.5, 1, 2, 3])('from %d m rests within 1 cm of true height, with nothing squeezed out', (drop) => {
    const world = makeWorld();
    addGround(world);
    const light = world.body(CUBE, { position: [0, 0.5, 0], mass: 1 });
    const heavy = world.body(CUBE, { position: [offset, 1.5 + drop, 0], mass: 100 });
    settle(world, 10);
    expectNear([...position(light), heavy.y], [0, 0.5, 0, 1.5], 0.01);
    if (offset === 0) expectNear([heavy.x, heavy.z], [0, 0], 0.01);
  });
});

test('a dynamic tray bears 200 boxes and sleeps', () => {
  const world = makeWorld();
  addGround(world);
  const tray = world.body(Shape.box(13, 0.25, 7), { position: [0, 0.25, 0] });
  const starts = Array.from({ length: 200 }, (_, i) => [1.2 * (i % 20) - 11.4, 1, 1.2 * Math.floor(i / 20) - 5.4]);
  const boxes = starts.map((start) => world.body(CUBE, { position: start }));
  settle(world);
  expect(worstDrift([tray, ...boxes], [[0, 0.25, 0], ...starts])).toBeLessThan(0.01);
});

test.each([
  ['kinematic', Motion.Kinematic],
  ['dynamic', Motion.Dynamic],
])('a %s tray carries 200 boxes along', (_name, motion) => {
  const world = makeWorld();
  addGround(world, { friction: 0 });
  const tray = world.body(Shape.box(13, 0.25, 7), { motion, position: [0, 0.25, 0], friction: 0.8 });
  const offsets = Array.from({ length: 200 }, (_, i) => [1.2 * (i % 20) - 11.4, 0.75, 1.2 * Math.floor(i / 20) - 5.4]);
  const boxes = offsets.map(([x, , z]) => world.body(CUBE, { position: [x, 1, z], friction: 0.8 }));
  const total = tray.mass() + 200 * boxes[0].mass();
  // Either way it accelerates at 1 m/s².
  run(world, 3, () => {
    if (motion === Motion.Kinematic) tray.setVelocity(world.tick * DT, 0, 0);
    else tray.applyForce(total, 0, 0);
  });
  expect(tray.x).toBeGreaterThan(4);
  const places = offsets.map(([x, y, z]) => [tray.x + x, tray.y + y, tray.z + z]);
  expect(worstDrift(boxes, places)).toBeLessThan(0.02);
});

describe('islands are independent', () => {
  function addHeap(world, x, seed, between) {
    const random = seededRandom(seed);
    const shapes = [CUBE, BALL, Shape.capsule(0.3, 0.3)];
    return Array.from({ length: 40 }, (_, i) => {
      between?.(i);
      const start = [x + 2 * random(), 0.6 + 0.7 * i, 2 * random()];
      return world.body(shapes[i % 3], { position: start, restitution: 0.2, angularDamping: 2, friction: 0.6 });
    });
  }

  function history(before, between, during) {
    const world = makeWorld();
    addGround(world);
    before?.(world);
    const heap = addHeap(world, -50, 1, (i) => between?.(world, i));
    const hashes = [];
    run(world, 8, () => {
      if (world.tick % 30 === 0) hashes.push(heap.map((body) => `${body.hash()} ${body.awake}`));
      during?.(world);
    });
    return hashes;
  }

  const dropFar = (world, i) => world.body(CUBE, { position: [50 + (i % 3) * 0.4, 1 + 1.1 * (i % 40), 0] });

  function churn(world) {
    if (world.tick % 5 === 0) dropFar(world, world.tick / 5);
    if (world.tick % 13 === 0) world.bodies.find((body) => body.x > 25)?.destroy();
  }

  test.each([
    ['one body made first', [(world) => dropFar(world, 0)]],
    ['a heap made first', [(world) => addHeap(world, 50, 2)]],
    ['bodies made in between', [undefined, dropFar]],
    ['bodies that come and go', [undefined, undefined, churn]],
  ])('%s far away changes no hash', (_name, hooks) => {
    expect(history(...hooks)).toEqual(history());
  });
});
