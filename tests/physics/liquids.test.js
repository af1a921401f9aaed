// Liquids against known answers.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { G, makeSpace, makeWorld } from '../api/fixture.js';
import { addFloor, advance, distance, fallsAsleep, pointsOf } from './deformables.js';
import { addTank, expectWithin, fastest, pour } from './particles.js';

describe.each([
  [0.05, 10, 60],
  [0.01, 10, 30],
  [0.3, 14, 240],
])('at a spacing of %d, %d deep, at %d Hz', (spacing, layers, hertz) => {
  test('still water has 9.81 kPa for each metre of depth, is under 1% too dense, and sleeps', () => {
    const world = makeWorld();
    const [side, depth] = [7 * spacing, layers * spacing];
    addTank(world, side, side);
    const water = world.liquid({ spacing });
    expect(pour(water, side, depth, side)).toBe(49 * layers);
    expect(fallsAsleep(world, 60, hertz)).toBe(true);
    const lower = water.measure(Shape.box(side, depth / 2, side), [0, 0, 0]);
    expectWithin(lower.pressure, 1000 * G * (depth - lower.center[1]), 0.05);
    expectWithin(2 * water.measure().center[1], depth, 0.025);
    expect(water.compression).toBeLessThan(0.01);
    expectWithin(water.body.mass(), 1000 * side * side * depth, 1e-5);
  });
});

test('a level holds for a minute', () => {
  const world = makeWorld({ sleeping: false });
  addTank(world, 0.3, 0.3);
  const water = world.liquid();
  pour(water, 0.3, 0.4, 0.3);
  advance(world, 2);
  const level = water.measure().center[1];
  advance(world, 60);
  expectWithin(water.measure().center[1], level, 0.01);
  expect(fastest(water)).toBeLessThan(0.03);
});

test.each([0.1, 0.3, 0.5, 0.7, 0.9])(
  'a box of %d times its density floats that deep, within half a spacing',
  (ratio) => {
    const world = makeWorld();
    addTank(world, 0.7, 0.7);
    const box = world.body(Shape.box(0.2, 0.075, 0.2), {
      position: [0.35, 0.395 - 0.15 * ratio, 0],
      density: 1000 * ratio,
    });
    const water = world.liquid();
    pour(water, 0.7, 0.3, 0.7);
    advance(world, 2);
    const bottom = box.y - 0.075;
    const level = (water.measure().volume - 0.16 * bottom) / (0.49 - 0.16);
    expect(Math.abs(level - bottom - 0.15 * ratio)).toBeLessThan(0.025);
  },
);

test.each([2500, 7800])('a ball of %d kg/m³ sinks to the floor', (density) => {
  const world = makeWorld();
  addTank(world, 0.5, 0.5);
  const ball = world.body(Shape.sphere(0.12), { position: [0.25, 0.7, 0], density });
  pour(world.liquid(), 0.5, 0.4, 0.5);
  advance(world, 2);
  expect(ball.y).toBeLessThan(0.12 + 0.05);
});

test('a tank 1 m long and 0.5 m deep sloshes with a period of 1.182 s', () => {
  const world = makeWorld();
  addTank(world, 1, 0.1);
  const water = world.liquid({ spacing: 0.025 });
  pour(water, 1, 0.5, 0.1);
  world.setGravity(1.6, -G, 0);
  advance(world, 0.59);
  world.setGravity(0, -G, 0);
  const crossings = [];
  let last = 1;
  advance(world, 1.8, 60, (time) => {
    const offset = water.measure().center[0] - 0.5;
    if (offset * last < 0) crossings.push(time - offset / (offset - last) / 60);
    last = offset;
  });
  expectWithin(crossings[2] - crossings[0], 1.182, 0.03);
});

test.each([0.05, 0.01])("a dam break at a spacing of %d runs as Martin and Moyce's did", (spacing) => {
  const world = makeWorld();
  const base = 10 * spacing;
  addTank(world, 10 * base, 0.5 * base);
  const water = world.liquid({ spacing });
  pour(water, base, 2 * base, 0.5 * base);
  let time = 0;
  for (const [scaled, front, share] of [
    [1.22, 1.47, 0.15],
    [2, 2.29, 0.15],
    [3.35, 4.13, 0.07],
    [5.09, 6.98, 0.07],
  ]) {
    for (let i = 0; i < 15; i++) world.step((scaled - time) / Math.sqrt((2 * G) / base) / 15);
    time = scaled;
    const ahead = pointsOf(water)
      .map(([x]) => x)
      .sort((a, b) => b - a);
    expectWithin(ahead[2] / base, front, share);
  }
});

test.each([300, 1000])('at %d Pa s it creeps between plates at ρ g W² / 12 μ', (viscosity) => {
  const world = makeWorld({ gravity: [0, -1, 0], sleeping: false });
  for (const side of [-1, 1])
    world.body(Shape.box(0.1, 9, 9), { motion: Motion.Static, position: [0.25 * side, 0, 0] });
  const honey = world.liquid({ viscosity, surfaceTension: 3 });
  honey.fill(Shape.box(0.15, 0.25, 0.25), [0, 0, 0]);
  advance(world, 0.5);
  expectWithin(-honey.measure().velocity[1], 90 / 12 / viscosity, 0.15);
});

test('a puddle that does not wet its floor is 2 √(σ / ρ g) deep', () => {
  const world = makeWorld();
  addFloor(world);
  const mercury = world.liquid({ spacing: 0.001, density: 13_500, surfaceTension: 0.49, viscosity: 0.1 });
  mercury.fill(Shape.cylinder(0.002, 0.008), [0, 0.002, 0]);
  advance(world, 0.3);
  const depth = mercury.measure(Shape.cylinder(1, 0.004), [0, 0, 0]).volume / (Math.PI * 0.004 ** 2);
  expectWithin(depth, 2 * Math.sqrt(0.49 / 13_500 / G), 0.25);
});

test('a drop in space holds together, and keeps its momentum', () => {
  const world = makeSpace({ sleeping: false });
  const drop = world.liquid({ surfaceTension: 100, viscosity: 20 });
  drop.fill(Shape.sphere(0.25), [0, 0, 0], undefined, { velocity: [1, 2, 3] });
  advance(world, 3);
  const { center, velocity, volume } = drop.measure();
  expect(Math.max(...pointsOf(drop).map((point) => distance(point, center)))).toBeLessThan(
    1.15 * Math.cbrt((0.75 * volume) / Math.PI),
  );
  expect(distance(velocity, [1, 2, 3])).toBeLessThan(1e-3);
});

test('water sinks through oil', () => {
  const world = makeWorld();
  addTank(world, 0.5, 0.15);
  const [oil, water] = [world.liquid({ density: 700 }), world.liquid()];
  pour(oil, 0.25, 0.4, 0.15);
  pour(water, 0.25, 0.4, 0.15, [0.25, 0, 0]);
  advance(world, 8);
  expect(water.measure().center[1]).toBeLessThan(0.125);
  expect(oil.measure().center[1]).toBeGreaterThan(0.27);
});

test.each([
  ['far from the origin', 1, [1e8, -3e7, 5e6]],
  ['in centimetres', 100, [0, 0, 0]],
])('it flows alike %s', (_, unit, origin) => {
  const [plain, other] = [
    [1, [0, 0, 0]],
    [unit, origin],
  ].map(([scale, at]) => {
    const world = makeWorld({ lengthUnit: scale, gravity: [0, -G * scale, 0] });
    addTank(world, 1.5 * scale, 0.2 * scale, { origin: at });
    const water = world.liquid();
    pour(water, 0.3 * scale, 0.5 * scale, 0.2 * scale, at);
    advance(world, 0.4);
    const { center, mass } = water.measure();
    return [...center.map((x, k) => (x - at[k]) / scale), mass];
  });
  expect(distance(plain, other)).toBeLessThan(0.01);
  expectWithin(other[3], plain[3], 1e-4);
});

test('carried far from the origin in a tank, it all arrives', () => {
  const world = makeWorld();
  const { vertices, indices } = Shape.box(0.15, 0.3, 0.15).triangles();
  const tank = world.body(Shape.mesh(vertices, indices, { doubleSided: true }), {
    motion: Motion.Kinematic,
    velocity: [300, 0, 0],
  });
  const water = world.liquid();
  const count = water.fill(Shape.box(0.15, 0.1, 0.15), [0, -0.2, 0], undefined, { velocity: [300, 0, 0] });
  advance(world, 4);
  expect(water.measure(Shape.box(0.15, 0.3, 0.15), [tank.x, 0, 0]).count).toBe(count);
  expect(Math.abs(water.body.x - 1200)).toBeLessThan(60);
});
