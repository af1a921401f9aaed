// How particles come and go.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { makeSpace, makeWorld } from '../api/fixture.js';
import { addFloor, advance, distance, extent, fallsAsleep, pointsOf } from './deformables.js';
import { addTank, expectWithin, fastest, KINDS } from './particles.js';

const BALL = Shape.sphere(0.3);
const { vertices, indices } = BALL.triangles();

describe.each(KINDS)('%s', (kind) => {
  /** Grains are laid a little loose. */
  const share = kind === 'liquid' ? 1 : 0.9;

  test.each([
    ['a ball', () => BALL],
    ['a cone', () => Shape.cone(0.3, 0.4)],
    ['a compound', () => Shape.compound([-0.4, 0.4].map((x) => ({ shape: BALL, position: [x, 0, 0] })))],
    ['a mesh', () => Shape.mesh(vertices, indices), BALL],
    ['a mesh that is inside out', () => Shape.mesh(vertices, indices.toReversed()), BALL],
    ['a distance field', () => Shape.sdf(vertices, indices, { cell: 0.05 }), BALL],
  ])('fills %s with its volume', (_, make, solid) => {
    const world = makeSpace();
    const shape = make();
    const volume = world.body(solid ?? shape, { position: [9, 0, 0], density: 1 }).mass();
    const particles = world[kind]();
    const pose = [
      [1, 2, 3],
      [0.2, 0.3, 0.1, 0.9],
    ];
    const count = particles.fill(shape, ...pose);
    expectWithin(count * 0.05 ** 3, share * volume, 0.06);
    expect(particles.measure(shape, ...pose).count).toBe(count);
    expect(particles.remove(shape, ...pose)).toBe(count);
  });

  test('filling over solids, terrain and itself never explodes', () => {
    const world = makeSpace({ sleeping: false });
    const heights = Float32Array.from({ length: 25 }, (_, i) => 0.05 * (i % 5) - 0.25);
    world.body(Shape.heightField(heights, 5, [-0.5, 0, -0.5], [0.25, 1, 0.25]), { motion: Motion.Static });
    world.body(Shape.mesh(vertices, indices), { motion: Motion.Static, position: [0.3, 0.3, 0] });
    const crate = world.body(Shape.box(0.1, 0.1, 0.1), { position: [-0.2, 0.1, 0], rotation: [0.2, 0.1, 0, 1] });
    const particles = world[kind]();
    const region = Shape.box(0.3, 0.3, 0.2);
    const first = particles.fill(region, [0, 0, 0]);
    expect(particles.fill(region, [0.013, 0.007, 0], [0, 0.1, 0, 1])).toBeLessThan(0.2 * first);
    for (const point of pointsOf(particles)) {
      expect(point[1]).toBeGreaterThan(0.2 * point[0] - 0.15);
      expect(distance(point, [0.3, 0.3, 0])).toBeGreaterThan(0.3);
    }
    expect(particles.measure(crate.shape, [-0.2, 0.1, 0], [0.2, 0.1, 0, 1]).count).toBe(0);
    advance(world, 0.2);
    expect(fastest(particles)).toBeLessThan(1.5);
  });

  test.each([
    [0, 3, 30],
    [0.1, 1, 60],
    [0.15, 12, 240],
  ])('an emitter of radius %d at %d m/s gives its flow at %d Hz, and never explodes', (radius, speed, hertz) => {
    const world = makeSpace();
    const particles = world[kind]();
    const spout = particles.emitter({ velocity: [0, 0, speed], radius });
    advance(world, 3 / speed, hertz);
    const pitch = kind === 'liquid' ? 0.05 : 0.0625;
    expectWithin(particles.count, (Math.max(1, Math.PI * (radius / pitch) ** 2) * 3) / pitch, 0.1);
    expect(spout.count).toBe(particles.count);
    expect(fastest(particles)).toBeLessThan(speed + 0.5);
  });

  test('an emitter rides on its body, and waits at the greatest count', () => {
    const world = makeSpace();
    const truck = world.body(Shape.sphere(0.1), {
      motion: Motion.Kinematic,
      rotation: [0, 1, 0, 0],
      velocity: [0, 5, 0],
    });
    const particles = world[kind]({ maxCount: 10 });
    particles.emitter({ body: truck, position: [0.3, 0, 0], velocity: [2, 0, 0] });
    advance(world, 1);
    expect(particles.count).toBe(10);
    expect(distance(particles.measure().velocity, [-2, 5, 0])).toBeLessThan(0.01);
  });

  test.each([1, 100])('a thin drain takes all that falls in it at %d m/s, and nothing else', (speed) => {
    const world = makeWorld();
    const particles = world[kind]();
    const count = particles.fill(Shape.box(0.1, 0.1, 0.1), [0, 1, 0], undefined, { velocity: [0, -speed, 0] });
    particles.add([2, 1, 0]);
    const drain = particles.drain({ halfExtents: [0.001, 1, 1], rotation: [0, 0, 1, 1] });
    advance(world, 1);
    expect([drain.count, particles.count]).toEqual([count, 1]);
  });

  test('its lifetime runs out while it sleeps', () => {
    const world = makeWorld();
    addFloor(world);
    const particles = world[kind]({ lifetime: 3 });
    particles.add([0, 0.03, 0]);
    expect(fallsAsleep(world, 2)).toBe(true);
    particles.add([1, 0.03, 0]);
    while (particles.count === 2) world.step(1 / 60);
    expect(world.tick).toBeCloseTo(180, -0.5);
    expect(extent(particles, 0)[0]).toBeCloseTo(1, 3);
  });

  test.each([
    [0.04, 1],
    [0.3, 1],
    [0.03, 10],
  ])('stays on terrain that is raised by %d m, %d times', (rise, times) => {
    const world = makeWorld();
    const heights = Float32Array.from(
      { length: 81 },
      (_, i) => 0.03 * (((i % 9) - 4) ** 2 + (Math.floor(i / 9) - 4) ** 2),
    );
    const ground = world.body(Shape.heightField(heights, 9, [-1, 0, -1], [0.25, 1, 0.25]), { motion: Motion.Static });
    const particles = world[kind]();
    particles.fill(Shape.box(0.4, 0.1, 0.4), [0, 0.1, 0]);
    advance(world, 1);
    for (let k = 1; k <= times; k++) {
      const middle = [30, 31, 32, 39, 40, 41, 48, 49, 50].map((i) => heights[i] + k * rise);
      ground.setShape(ground.shape.withHeights(3, 3, 3, middle));
      world.step(1 / 60);
    }
    advance(world, 1);
    expect(extent(particles)[0]).toBeGreaterThan(0);
  });
});

test.each([1, 200])('%d drops that fall for ever are removed, and the pond that they left sleeps', (drops) => {
  const world = makeWorld();
  const basin = Shape.box(0.15, 0.15, 0.15).triangles();
  world.body(Shape.mesh(basin.vertices, basin.indices, { doubleSided: true }), { motion: Motion.Static });
  const water = world.liquid();
  const count = water.fill(Shape.box(0.15, 0.1, 0.15), [0, -0.05, 0]);
  water.add(Array.from({ length: drops }, (_, i) => [1 + i / 5, 0, 0]).flat());
  expect(fallsAsleep(world, 20)).toBe(true);
  expect(water.count).toBe(count);
});

test('a tap fills a tank until it is under water, and then waits without a blast', () => {
  const world = makeWorld();
  addTank(world, 0.4, 0.4);
  const water = world.liquid();
  water.emitter({ position: [0.2, 0.25, 0], velocity: [0, -2, 0], radius: 0.08 });
  let most = 0;
  advance(world, 3, 60, () => {
    most = Math.max(most, fastest(water));
  });
  expectWithin(water.measure().volume / 0.16, 0.3, 0.3);
  expect(most).toBeLessThan(6);
});
