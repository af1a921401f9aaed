// What breaks a body besides contacts: constraints, wheels, explosions and its own weight.
import { Motion, Replay, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addGround, DT, expectNear, expectRefusal, G, makeSpace, makeWorld, run, velocity } from '../api/fixture.js';
import { list } from '../api/levels.js';
import { add, scale } from '../api/maths.js';

const STATIC = { motion: Motion.Static };
const BRICK = Shape.box(0.2, 0.1, 0.1);
const SLAB = Shape.box(3, 1, 0.1);

const sumOf = (items, measure) => items.reduce((sum, item) => sum + measure(item), 0);
const momentum = (bodies) => bodies.map((body) => scale(velocity(body), body.mass())).reduce(add);

function addWall(world, options) {
  addGround(world, { friction: 0.6 });
  const wall = world.body(SLAB, { ...STATIC, position: [0, 1, 0], density: 1800 });
  return [wall, world.breakable(wall, { impulse: 100, pieces: 80, focus: 0, bonded: true, ...options })];
}

describe.each(Object.keys(Solver))('under Solver.%s', (name) => {
  const solver = Solver[name];

  test.each([0.9, 1.1])('a lamp tears out of a ceiling just when its weight passes the limit, at %f of it', (share) => {
    const world = makeWorld({ solver });
    const ceiling = world.body(Shape.box(2, 0.1, 2), STATIC);
    const lamp = world.body(BRICK, { position: [1, -1, 0], mass: 50 });
    const cord = world.distance(ceiling, lamp, [1, -0.1, 0], [1, -1, 0]);
    world.step(DT);
    const part = world.breakable(ceiling, { impulse: (50 * G * DT) / share, pieces: 9, bonded: true });
    world.step(DT);
    expect([part.breaks, cord.enabled]).toEqual([Number(share > 1), share < 1]);
    for (const { other, point, impulse } of world.fractures) {
      expect(other).toBe(lamp);
      expectNear([...point, impulse], [1, -0.1, 0, 50 * G * DT], 0.1);
    }
  });

  test.each([0.8, 1.2])('ice gives way just when a car passes the limit, at %f of it', (share) => {
    const world = makeWorld({ solver });
    const ice = world.body(Shape.box(4, 0.05, 4), STATIC);
    const chassis = world.body(Shape.box(0.9, 0.3, 2), { position: [0, 0.9, 0], mass: 1500 });
    world.vehicle(chassis);
    run(world, 1);
    chassis.wake();
    world.breakable(ice, { impulse: (1500 * G * DT) / share, pieces: 4 });
    world.step(DT);
    expect(world.fractures.map(({ other }) => other)).toEqual(share > 1 ? [chassis] : []);
  });

  test.each([0.5, 0.9])('a ball of restitution %f does not bounce off the pane that it breaks', (restitution) => {
    const world = makeSpace({ solver });
    world.breakable(world.body(Shape.box(1, 1, 0.005), STATIC), { impulse: 5, pieces: 8 });
    const ball = world.body(Shape.sphere(0.1), { position: [0, 0, 0.15], velocity: [0, 0, -60], mass: 3, restitution });
    world.step(DT);
    expect(world.fractures).toHaveLength(1);
    expectNear(ball.z, 0.105, 0.01);
  });
});

test('a constraint to the world breaks a body, and no other is named', () => {
  const world = makeWorld();
  const sign = world.body(SLAB, { mass: 100 });
  world.ball(sign, null, [0, 1, 0]);
  world.breakable(sign, { impulse: 50 * G * DT });
  world.step(DT);
  expect(world.fractures.map(({ body, other }) => [body, other])).toEqual([[sign, null]]);
});

describe('an explosion', () => {
  test.each([Motion.Static, Motion.Dynamic])('breaks a body of motion %i just when it passes the limit', (motion) => {
    for (const [per, exposure] of Object.entries({ body: 1, mass: 20, area: 12 })) {
      for (const share of [0.95, 1.05]) {
        const world = makeSpace();
        const part = world.breakable(world.body(SLAB, { motion, mass: 20 }), { impulse: 30, pieces: 2 });
        // Halfway out, half of it is left.
        world.explode({ position: [0, 0, 1.1], radius: 2, falloff: 'linear', impulse: (60 * share) / exposure, per });
        run(world, 0.05);
        expect(part.breaks, `${per} ${share}`).toBe(Number(share > 1));
      }
    }
  });

  test('scatters the pieces of a free body, which have just the momentum that it gave', () => {
    const world = makeSpace();
    const crate = world.body(Shape.box(0.5, 0.5, 0.5), { mass: 40, linearDamping: 0 });
    world.breakable(crate, { impulse: 10 });
    world.explode({ position: [0, 0, 0.6], radius: 3, falloff: 'none', impulse: 200, per: 'body' });
    world.step(DT);
    expectNear(momentum(world.bodies), [0, 0, -200], 0.01);
    expect(sumOf(world.bodies, ({ x, vx, y, vy }) => x * vx + y * vy)).toBeGreaterThan(1);
  });

  test('blows a hole in a wall within its radius, and no mass is lost to the cracks', () => {
    const world = makeWorld();
    const [wall] = addWall(world, { impulse: 1000 });
    world.explode({ position: [1, 1, 0.6], radius: 0.8, falloff: 'none', impulse: 10, per: 'mass' });
    world.step(DT);
    const [{ pieces, other, point }] = world.fractures;
    expect([other, wall.motion, pieces.length > 4]).toEqual([null, Motion.Static, true]);
    expectNear(point, [1, 1, 0.1], 1e-4);
    for (const { x, y, vz } of pieces) expect([Math.hypot(x - 1, y - 1) < 1, vz < -5]).toEqual([true, true]);
    wall.setMotion(Motion.Dynamic);
    expectNear(sumOf([wall, ...pieces], (body) => body.mass()) / (1800 * SLAB.volume()), 1, 1e-5);
  });

  test('waits for the next step in a state, a file and a recording', () => {
    const world = makeWorld();
    addWall(world, { pieces: 20 });
    const recording = world.record();
    world.explode({ position: [0, 0.3, 0.5], radius: 1, impulse: 5, per: 'mass' });
    const saved = world.saveState();
    const copy = World.deserialize(world.serialize(), { threads: 2 });
    onTestFinished(() => copy.destroy());
    const play = (each) => [run(each, 0.1), each.bodies.length > 2, each.hash()];
    const end = play(world);
    world.restoreState(saved);
    expect([play(world), play(copy), end[1]]).toEqual([end, end, true]);
    const replay = new Replay(recording.finish());
    onTestFinished(() => replay.destroy());
    replay.seek(replay.length);
    expect(replay.world.hash()).toBe(end[2]);
  });
});

describe('its own weight', () => {
  // One bond of height h bears W + √12 M / h.
  test.each([2, 4, 9])('breaks a cantilever of %i bricks just when its root bears too much', (count) => {
    const weight = count * 10 * G;
    const force = weight + (Math.sqrt(12) * weight * 0.2 * count) / 0.2;
    for (const share of [0.97, 1.03]) {
      const world = makeWorld();
      world.body(Shape.box(0.1, 0.1, 0.1), { ...STATIC, position: [0, -0.2, 0] });
      const row = (length) => Shape.compound(list(length, (i) => ({ shape: BRICK, position: [0.4 * i, 0, 0] })));
      const beam = world.body(row(1), { ...STATIC, density: 10 / BRICK.volume() });
      world.breakable(beam, { impulse: (force * DT) / share, pieces: 0, bonded: true });
      beam.setShape(row(1 + count));
      world.step(DT);
      expect(world.fractures.map(({ other, impulse }) => [other, impulse])).toEqual(share > 1 ? [[null, 0]] : []);
      expect(beam.shape.patches()).toHaveLength(share > 1 ? 1 : 1 + count);
    }
  });

  test('a wall falls in over a hole that is too wide, and stands over a narrow one', () => {
    const fallen = [0.4, 2.4].map((half) => {
      const world = makeWorld();
      addGround(world);
      const places = list(96, (i) => [0.4 * (i % 16) + 0.2 * ((i >> 4) % 2) - 3, 0.1 + 0.2 * (i >> 4), 0]);
      const whole = Shape.compound(places.map((position) => ({ shape: BRICK, position })));
      const wall = world.body(whole, { ...STATIC, density: 1800 });
      world.breakable(wall, { impulse: 8, pieces: 0, bonded: true });
      const remove = [...places.keys()].filter((i) => Math.abs(places[i][0]) < half && places[i][1] < 0.6);
      wall.setShape(whole.withChildren({ remove }));
      world.step(DT);
      return world.fractures.flatMap(({ pieces }) => pieces);
    });
    expect(fallen[0]).toEqual([]);
    expect(fallen[1].length).toBeGreaterThan(0);
    for (const { x, y } of fallen[1]) expect([Math.abs(x) < 2.4, y > 0.6]).toEqual([true, true]);
  });

  test('brings down more of a cut wall the weaker it is', () => {
    const left = [1e5, 30].map((impulse) => {
      const world = makeWorld();
      const [wall] = addWall(world, { impulse });
      for (const x of [0, 0.7, 1.4, 2.1, 2.8]) {
        const pieces = wall.fracture({ point: [x, 0.2, 0], radius: 0.4, pieces: x === 0 ? 150 : 0, focus: 0 });
        for (const piece of pieces) piece.destroy();
      }
      const before = wall.shape.volume();
      world.step(DT);
      expect(wall.rayCast(-2, 1.8, 1, 0, 0, -2)).not.toBeNull();
      return wall.shape.volume() / before;
    });
    expect(left[0]).toBe(1);
    expect(left[1]).toBeLessThan(0.9);
  });
});

test('pieces pass through what the whole did', () => {
  const world = makeWorld();
  const crate = world.body(BRICK, { position: [0, 0.2, 0] });
  world.setBodiesCollide(crate, addGround(world), false);
  const pieces = crate.fracture({ pieces: 4 });
  run(world, 0.5);
  for (const { y } of pieces) expect(y).toBeLessThan(-0.5);
});

test('a compound that has grown too large to cut comes apart by its children', () => {
  const world = makeSpace();
  const wall = world.body(BRICK, STATIC);
  world.breakable(wall, { impulse: 1, bonded: true });
  wall.setShape(Shape.compound(list(1025, (i) => ({ shape: BRICK, position: [0.4 * i, 0, 0] }))));
  world.explode({ position: [0, 0, 0.2], radius: 0.15, impulse: 100, per: 'body' });
  world.step(DT);
  expect(wall.shape.patches()).toHaveLength(1024);
});

test("a character's body is refused a breakable", () => {
  const world = makeWorld();
  expectRefusal(() => world.breakable(world.character().body, { impulse: 1 }), 'WRONG_SHAPE', 'character');
});
