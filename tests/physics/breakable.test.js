// Bodies that break when they are hit.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, DT, expectNear, G, makeSpace, makeWorld, run, settle, UNDAMPED, velocity } from '../api/fixture.js';
import { list } from '../api/levels.js';
import { add, dot, scale } from '../api/maths.js';

const PANE = Shape.box(1, 0.75, 0.005);
const STATIC = { motion: Motion.Static };

const throwBall = (world, radius, mass, position, speed) =>
  world.body(Shape.sphere(radius), { mass, position, velocity: [0, 0, -speed], ...UNDAMPED });

/** The fractures of the first step that has any, within a second. */
function firstFractures(world, collisionSteps) {
  for (let i = 0; i < 60; i++) {
    world.step(DT, collisionSteps);
    if (world.fractures.length > 0) break;
  }
  return world.fractures;
}

function addWall(world, options) {
  addGround(world, { friction: 0.6 });
  const wall = world.body(Shape.box(4, 1.5, 0.12), { ...STATIC, position: [0, 1.5, 0], density: 1800, friction: 0.6 });
  world.breakable(wall, { impulse: 400, pieces: 160, focus: 0, bonded: true, ...options });
  return wall;
}

describe.each(Object.keys(Solver))('under Solver.%s', (name) => {
  const solver = Solver[name];

  test('a pane breaks just when the momentum of a ball passes its limit, wherever in a step they meet', () => {
    for (const [mass, speed] of [
      [0.01, 300],
      [0.5, 20],
      [5, 4],
      [80, 1.5],
    ]) {
      for (const phase of [0.1, 0.5, 0.9]) {
        for (const factor of [0.93, 1.07]) {
          const world = makeSpace({ solver });
          const part = world.breakable(world.body(PANE, STATIC), { impulse: factor * mass * speed, pieces: 2 });
          throwBall(world, 0.1, mass, [0.2, 0.1, 0.105 + (1 + phase) * speed * DT], speed);
          run(world, 0.1);
          expect(part.breaks, `${mass} ${phase} ${factor}`).toBe(Number(factor < 1));
        }
      }
    }
  });

  test.each([1, 3])('a blow costs the striker only the limit, in %d collision steps', (collisionSteps) => {
    const world = makeSpace({ solver });
    const pane = world.body(PANE, STATIC);
    world.breakable(pane, { impulse: 10, pieces: 30 });
    const ball = throwBall(world, 0.1, 5, [0.2, 0.1, 0.9], 15);
    const [{ body, other, pieces, point, impulse }] = firstFractures(world, collisionSteps);
    expect([body, other, pieces.length, pane.motion]).toEqual([pane, ball, 29, Motion.Dynamic]);
    expectNear(point, [0.2, 0.1, 0.005], 1e-3);
    expectNear(impulse, 75, 1);
    expectNear(ball.vz, -13, 0.05);
    run(world, 0.2);
    expect(ball.vz).toBeLessThan(-9);
  });

  test('free bodies keep their momentum, and gain no energy', () => {
    for (const bonded of [false, true]) {
      for (const mass of [2, 50, 900]) {
        const world = makeSpace({ solver });
        const block = world.body(Shape.box(0.5, 0.4, 0.1), { ...UNDAMPED, velocity: [0.3, 0, 0] });
        const part = world.breakable(block, { impulse: 8, pieces: 15, bonded });
        throwBall(world, 0.15, mass, [0.2, 0.1, 0.5], 12);
        const momentum = () => world.bodies.map((body) => scale(velocity(body), body.mass())).reduce(add);
        const energy = () => world.bodies.reduce((sum, b) => sum + (b.mass() * dot(velocity(b), velocity(b))) / 2, 0);
        const [before, most] = [momentum(), energy()];
        run(world, 0.2, () => {
          expectNear(momentum(), before, 1e-3 * mass);
          expect(energy()).toBeLessThan(1.0001 * most);
        });
        expect(part.breaks).toBeGreaterThan(0);
      }
    }
  });

  test('a heavy ball goes through a wall, and a slow one does not', () => {
    for (const speed of [1.5, 25]) {
      const world = makeWorld({ solver });
      const wall = addWall(world);
      const ball = throwBall(world, 0.3, 200, [1, 1.6, 0.6], speed);
      run(world, 0.6);
      expect(ball.z < -1).toBe(speed > 2);
      expect(wall.shape.kind).toBe(speed > 2 ? 'compound' : 'box');
    }
  });
});

test('a wall crumbles only where it is hit, and its rubble sleeps', () => {
  const world = makeWorld();
  const wall = addWall(world);
  const lorry = { mass: 9000, position: [2.5, 0.61, 1.3], velocity: [0, 0, -12], friction: 0.6 };
  const striker = world.body(Shape.box(0.6, 0.6, 1), lorry);
  run(world, 1);
  expect(striker.z).toBeLessThan(-3);
  expect(wall.motion).toBe(Motion.Static);
  for (let x = -3.9; x < 0; x += 0.4) {
    for (let y = 0.1; y < 3; y += 0.4) expect(wall.rayCast(x, y, 1, 0, 0, -2), `${x} ${y}`).not.toBe(null);
  }
  expect(wall.rayCast(2.5, 0.6, 1, 0, 0, -2)).toBe(null);
  settle(world, 8);
});

test('a steady load breaks a body when its weight over a step passes the limit', () => {
  for (const factor of [0.7, 1.3]) {
    const world = makeWorld();
    const floor = world.body(Shape.box(1, 0.05, 1), { ...STATIC, position: [0, -0.05, 0] });
    const part = world.breakable(floor, { impulse: 100 * G * DT, pieces: 20, bonded: true });
    world.body(Shape.box(0.1, 0.1, 0.1), { mass: 100 * factor, position: [0, 0.1, 0] });
    run(world, 0.5);
    expect(part.breaks > 0).toBe(factor > 1);
  }
});

test('a jar that is dropped breaks once, and scatters', () => {
  const world = makeWorld();
  addGround(world);
  const jar = world.body(Shape.cylinder(0.2, 0.15), { position: [0, 2, 0], rotation: [0.2, 0, 0.1, 1], mass: 2 });
  const part = world.breakable(jar, { impulse: 2, pieces: 16 });
  run(world, 1.5);
  expect([part.breaks, world.bodies.length]).toEqual([1, 17]);
  expect(Math.max(...world.bodies.slice(2).map(({ x, z }) => Math.hypot(x, z)))).toBeGreaterThan(0.5);
});

test('bricks come off a compound whole, and what they held up falls', () => {
  const world = makeWorld();
  addGround(world);
  const brick = Shape.box(0.2, 0.199, 0.1);
  const bricks = list(10, (i) => ({ shape: brick, position: [0, 0.2 + 0.4 * i, 0] }));
  const tower = world.body(Shape.compound(bricks), STATIC);
  world.breakable(tower, { impulse: 40, pieces: 0, bonded: true, tag: 5 });
  throwBall(world, 0.1, 5, [0, 1.4, 0.25], 12);
  const [{ pieces }] = firstFractures(world);
  expect(pieces.map(({ shape }) => Math.round(shape.volume() / brick.volume()))).toEqual([1, 6]);
  expect(pieces[0].shape.kind).toBe('box');
  expectNear(tower.shape.volume(), 3 * brick.volume(), 1e-6);
  // The top can break in its turn.
  expect(world.parts.map(({ body, tag }) => [body, tag])).toEqual([
    [tower, 5],
    [pieces[1], 5],
  ]);
  run(world, 2.5);
  expect(world.parts[1].breaks).toBeGreaterThan(0);
});

test('a body lives on as the piece that its oldest constraint holds, and the others break', () => {
  const world = makeSpace();
  const sign = world.body(PANE);
  const [first, second] = [-0.9, 0.9].map((x) => world.hinge(sign, null, [x, 0.7, 0], [1, 0, 0]));
  world.breakable(sign, { impulse: 3 });
  throwBall(world, 0.1, 5, [0, 0, 0.3], 15);
  firstFractures(world);
  expect([first.enabled, second.broken, world.broken]).toEqual([true, true, [second]]);
  expect(world.overlapPoint(-0.9, 0.7, 0)).toEqual([sign]);
});
