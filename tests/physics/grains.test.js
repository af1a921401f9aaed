// Grains against known answers.
import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { G, makeWorld } from '../api/fixture.js';
import { addFloor, advance, distance, fallsAsleep, pointsOf } from './deformables.js';
import { addTank, expectWithin, pour } from './particles.js';

const DEGREE = Math.PI / 180;

/** Fits a line to the depth of each ring, leaving out the top and the foot. */
function slopeOf(sand) {
  const { center } = sand.measure();
  const depths = [];
  for (const [x, , z] of pointsOf(sand)) {
    const ring = Math.floor(Math.hypot(x - center[0], z - center[2]) / 0.05);
    depths[ring] = (depths[ring] ?? 0) + 0.05 / (Math.PI * (2 * ring + 1));
  }
  const top = (depths[1] + depths[2]) / 2;
  const rings = depths.flatMap((depth, ring) =>
    depth > 0.15 * top && depth < 0.8 * top ? [[0.05 * ring, depth]] : [],
  );
  const mean = (value) => rings.reduce((sum, ring) => sum + value(ring), 0) / rings.length;
  const [radius, depth] = [mean(([r]) => r), mean(([, y]) => y)];
  return Math.atan(-mean(([r, y]) => (r - radius) * (y - depth)) / mean(([r]) => (r - radius) ** 2));
}

test.each([25, 30, 35])('poured sand heaps to the %d° that was asked, and sleeps', (degrees) => {
  const world = makeWorld();
  addFloor(world);
  const sand = world.grains({ angleOfRepose: degrees * DEGREE, maxCount: 3000 });
  const spout = sand.emitter({ position: [0, 0.3, 0], velocity: [0, -1.2, 0], radius: 0.13 });
  const core = Shape.cylinder(2, 0.15);
  while (sand.count < 3000) {
    spout.set({ position: [0, 0.2 + Math.max(0.1, sand.measure(core).volume / (Math.PI * 0.15 ** 2)), 0] });
    advance(world, 0.2);
  }
  expect(fallsAsleep(world, 15)).toBe(true);
  expectWithin(slopeOf(sand) / DEGREE, degrees, 2 / degrees);
});

test.each([30, 240])('at %d Hz a heap stays still, though it may not sleep', (hertz) => {
  const world = makeWorld({ sleeping: false });
  addFloor(world);
  const sand = world.grains();
  sand.fill(Shape.cylinder(0.25, 0.17), [0, 0.25, 0]);
  advance(world, 5, hertz);
  const before = pointsOf(sand);
  advance(world, hertz === 30 ? 60 : 10, hertz);
  expect(Math.max(...pointsOf(sand).map((point, i) => distance(point, before[i])))).toBeLessThan(0.001);
});

test('a bed keeps its volume', () => {
  const world = makeWorld();
  addTank(world, 0.7, 0.7);
  const sand = world.grains();
  pour(sand, 0.7, 0.6, 0.7);
  expect(fallsAsleep(world, 8)).toBe(true);
  expectWithin(2 * sand.measure().center[1] * 0.49, sand.measure().volume, 0.1);
});

test.each([
  [0.6, 0.5],
  [1.2, 0.4],
  [3, 0.3],
])("a column of aspect %d runs out as far as Lube's did", (aspect, radius) => {
  const world = makeWorld();
  addFloor(world);
  const sand = world.grains();
  sand.fill(Shape.cylinder((aspect * radius) / 2, radius), [0, (aspect * radius) / 2, 0]);
  advance(world, 1.5);
  const radii = pointsOf(sand)
    .map(([x, , z]) => Math.hypot(x, z))
    .sort((a, b) => b - a);
  // Its edge is that of the outermost hundredth.
  const edge = radii[Math.floor(radii.length / 100)] + 0.025;
  expectWithin(edge / radius - 1, aspect < 1.7 ? 1.24 * aspect : 1.6 * Math.sqrt(aspect), 0.15);
});

/** The factor C in Beverloo's law for the flow through a hole: C √g (D - 1.5 d)^2.5. */
function hopperFactor(hole, head) {
  const world = makeWorld();
  const [vertices, indices] = [[], []];
  for (let i = 0; i < 24; i++) {
    const [x, z] = [Math.cos((i * Math.PI) / 12), Math.sin((i * Math.PI) / 12)];
    const [a, b] = [3 * i, 3 * ((i + 1) % 24)];
    vertices.push((x * hole) / 2, 0, (z * hole) / 2, 0.42 * x, 0, 0.42 * z, 0.42 * x, 2, 0.42 * z);
    indices.push(a, b, a + 1, a + 1, b, b + 1, a + 1, b + 1, a + 2, a + 2, b + 1, b + 2);
  }
  world.body(Shape.mesh(vertices, indices), { motion: Motion.Static });
  const sand = world.grains();
  sand.fill(Shape.cylinder(head / 2, 0.42), [0, head / 2, 0]);
  const drain = sand.drain({ position: [0, -0.3, 0], halfExtents: [2, 0.1, 2] });
  const plug = world.body(Shape.box(1, 0.05, 1), { motion: Motion.Static, position: [0, -0.05, 0] });
  advance(world, 0.6);
  plug.destroy();
  advance(world, 0.6);
  const before = drain.count;
  advance(world, 2);
  return ((drain.count - before) * 0.05 ** 3) / 2 / (Math.sqrt(G) * (hole - 1.5 * 0.053) ** 2.5);
}

test("a hopper's flow follows Beverloo's law, whatever the head", () => {
  const factors = [hopperFactor(0.25, 0.6), hopperFactor(0.25, 1), hopperFactor(0.38, 1)];
  const mean = (factors[0] + factors[1] + factors[2]) / 3;
  for (const factor of factors) expectWithin(factor, mean, 0.1);
  // Real grains give this range.
  expect(mean).toBeGreaterThan(0.55);
  expect(mean).toBeLessThan(0.65);
});

test.each([
  ['a crate of 5 kg', Shape.box(0.2, 0.2, 0.2), 5, undefined],
  ['a crate of 100 kg', Shape.box(0.2, 0.2, 0.2), 100, undefined],
  ['a wheel of 30 kg', Shape.cylinder(0.12, 0.2), 30, [1, 0, 0, 1]],
])('a bed bears %s', (_, shape, mass, rotation) => {
  const world = makeWorld();
  addTank(world, 0.8, 0.8);
  pour(world.grains(), 0.8, 0.35, 0.8);
  advance(world, 0.5);
  const load = world.body(shape, { position: [0.4, 0.52, 0], mass, rotation });
  expect(fallsAsleep(world, 8)).toBe(true);
  expect(load.y - 0.2).toBeGreaterThan(0.16);
});

test.each([
  [1600, true],
  [400, false],
])('in water, grains of %d kg/m³ sink: %s', (density, sinks) => {
  const world = makeWorld();
  addTank(world, 0.4, 0.3);
  const [water, grains] = [world.liquid(), world.grains({ density, spacing: 0.04 })];
  pour(water, 0.4, 0.3, 0.3);
  pour(grains, 0.3, 0.1, 0.2, [0.05, 0.35, 0]);
  advance(world, 4);
  expect(grains.measure().center[1] < water.measure().center[1]).toBe(sinks);
});
