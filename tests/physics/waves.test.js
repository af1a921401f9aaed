// Waves against linear theory, and water under the gravity of a planet.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectNear,
  expectRefusal,
  G,
  makeWorld,
  position,
  rotation,
  run,
  settle,
} from '../api/fixture.js';
import { list } from '../api/levels.js';
import { add, dot, length, rotate, scale, subtract, turn } from '../api/maths.js';
import { makePlanet, unit } from './planet.js';

const numberOf = (waveLength) => (2 * Math.PI) / waveLength;
const rateOf = (waveLength) => Math.sqrt(G * numberOf(waveLength));
const half = (values) => (Math.max(...values) - Math.min(...values)) / 2;

test.each([
  [[0, 1, 0], [1, 0, 0], 3],
  [[0, 0, 1], [0.6, 0.8, 0], 20],
  [[0.6, -0.8, 0], [0, 0, -1], 150],
])('with up %j a wave along %j of %d m runs at √(g λ / 2π)', (up, along, waveLength) => {
  const world = makeWorld({ gravity: scale(up, -G) });
  const waveDirection = add(along, up);
  const sea = world.force({ type: 'water', position: scale(up, 2), waveHeight: 0.8, waveLength, waveDirection });
  for (let i = 0; i < 40; i++) world.step(DT, 1 + (i % 3));
  const points = list(9, (i) => [i * i - 20, 3 - i, 2 * i]);
  for (const alpha of [0, 0.5, 1]) {
    const phase = rateOf(waveLength) * (39 + alpha) * DT;
    const expected = points.map((p) => 2 - dot(p, up) + 0.4 * Math.sin(numberOf(waveLength) * dot(p, along) - phase));
    expectNear(sea.readHeights(points.flat(), new Float64Array(9), alpha), expected, 1e-5);
    expectNear(sea.heightAt(...points[4], alpha), expected[4], 1e-5);
  }
});

test('choppy waves keep within their height, and their clock brings two worlds into phase', () => {
  const [sea, other] = [0, 1].map(() => makeWorld().force({ type: 'water', waveHeight: 2, choppiness: 1 }));
  run(sea.world, 1);
  const points = list(2500, (i) => [3.1 * (i % 50), 0, 2.3 * Math.floor(i / 50)]).flat();
  const heights = sea.readHeights(points, []);
  expectNear(half(heights), 0.95, 0.05);
  expect(half(list(50, (i) => heights[50 * i])), 'along a crest of the main wave').toBeGreaterThan(0.3);
  expect(other.world.rulesId()).toBe(sea.world.rulesId());
  other.set({ waveTime: sea.get().waveTime });
  expect(other.readHeights(points, [])).toEqual(heights);
});

test('bad waves and questions are refused', () => {
  const world = makeWorld();
  const sea = world.force({ type: 'water' });
  for (const [call, naming] of [
    [() => sea.set({ waveHeight: -1 }), 'waveHeight'],
    [() => sea.set({ waveLength: 0 }), 'waveLength'],
    [() => sea.set({ choppiness: 2 }), 'choppiness'],
    [() => sea.heightAt(0, Number.NaN, 0), 'y'],
    [() => sea.heightAt(0, 0, 0, 2), 'alpha'],
    [() => sea.readHeights([0, 0], []), 'points'],
    [() => sea.readHeights([0, 0, 0], new Float32Array(0)), 'out'],
    [() => world.force({ type: 'wind' }).heightAt(0, 0, 0), 'water'],
    [() => world.gravityAt(0, 0, Infinity), 'z'],
  ])
    expectRefusal(call, 'INVALID_ARGUMENT', naming);
});

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each([null, { halfExtents: [50, 5, 50] }])('a raft in region %j rides a long wave, on a circle', (region) => {
    const world = makeWorld({ solver });
    const sea = world.force({ type: 'water', region, position: [0, region ? -5 : 0, 0] });
    const raft = world.body(Shape.box(0.5, 0.1, 0.5), { density: 500, linearDamping: 0 });
    settle(world);
    sea.set({ waveHeight: 1, waveLength: 40 });
    run(world, 5);
    const track = [];
    run(world, (2 * Math.PI) / rateOf(40), () => {
      expectNear(sea.heightAt(...position(raft)), 0, 0.01);
      track.push([raft.vx, raft.y, rotate(rotation(raft), [1, 0, 0])[1]]);
    });
    const expected = [0.5 * rateOf(40), 0.5, 0.5 * numberOf(40)];
    expectNear(
      expected.map((value, i) => half(track.map((sample) => sample[i])) / value),
      [1, 1, 1],
      0.05,
    );
  });

  test('a barge as long as two waves hardly feels them, nor does a diver half a wave down', () => {
    const world = makeWorld({ solver, sleeping: false });
    world.force({ type: 'water', waveHeight: 0.4, waveLength: 5 });
    const barge = world.body(Shape.box(5, 0.5, 1), { density: 500 });
    const diver = world.body(Shape.sphere(0.1), { position: [0, -2.5, 9], linearDamping: 0 });
    run(world, 4, () => expectNear(barge.y, 0, 0.01));
    const speeds = [];
    run(world, 2, () => speeds.push(diver.vx));
    expectNear(half(speeds) / (0.2 * rateOf(5) * Math.exp(numberOf(5) * diver.y)), 1, 0.15);
  });

  test('a ball of water about a planet floats things at their draughts on every side', () => {
    const world = makePlanet(8, { solver, sleepSpeed: 0.003 });
    const sea = world.force({ type: 'water', region: { radius: 10 } });
    const balls = list(6, (i) => {
      const up = unit([Math.sin(2 * i), i - 2.5, Math.cos(3 * i)]);
      return world.body(Shape.sphere(0.5), { position: scale(up, i % 2 ? 11 : 8.6), density: 100 + 130 * i });
    });
    settle(world, 20);
    for (const [i, ball] of balls.entries()) {
      const depth = 10.5 - length(position(ball));
      expectNear(depth * depth * (3 - 2 * depth), 0.1 + 0.13 * i, 0.005);
      expectNear(sea.heightAt(...position(ball)), depth - 0.5, 1e-6);
    }
  });
});

test.each([{ radius: 2 }, { halfExtents: [2, 2, 2] }])('a pond on a planet is level to its gravity: %j', (region) => {
  const world = makePlanet(0);
  const tilt = turn([1, 0, 2], 2);
  const out = (...vector) => rotate(tilt, vector);
  const pond = world.force({ type: 'water', position: out(0, 48, 0), rotation: tilt, region });
  expectNear(pond.heightAt(...out(1.5, 49, 0)), 1, 1e-5);
  const raft = world.body(Shape.box(0.2, 0.1, 0.2), { position: out(0, 50.3, 0), rotation: tilt, density: 500 });
  settle(world, 10);
  expectNear(position(raft), out(0, 50, 0), 0.01);
});

test('gravityAt is the acceleration of a body that falls there', () => {
  const world = makeWorld({ gravity: [1, -2, 0] });
  const moon = world.body(Shape.sphere(0.1), { position: [9, 0, 0], gravityFactor: 0 });
  world.force({ type: 'gravity', strength: 7, radius: 3, position: [0, 1, 2] });
  world.force({ type: 'gravity', strength: 2, anchor: moon, region: { radius: 6 }, falloff: 'none' });
  world.force({ type: 'gravity', enabled: false });
  world.force({ type: 'gravity', bodies: [moon] });
  for (const at of list(6, (i) => [2 * i, 1 - i, 0.5])) {
    const expected = world.gravityAt(...at);
    const stone = world.body(Shape.sphere(0.01), { position: at, linearDamping: 0 });
    world.step(1e-4);
    expectNear(subtract(scale([stone.vx, stone.vy, stone.vz], 1e4), expected), [0, 0, 0], 1e-3);
    stone.destroy();
  }
});

test.each([
  [1, 20, 0.05],
  [2, 100, 0.2],
  [4, 20, 0.5],
])('on a beach, waves of %d by %d m lift a crate at any phase, and a rock sleeps', (waveHeight, waveLength, floor) => {
  const world = makeWorld();
  addGround(world, { position: [0, floor, 0] });
  world.force({ type: 'water', waveHeight, waveLength });
  const box = Shape.box(0.2, 0.2, 0.2);
  const put = (density, x, z) => world.body(box, { density, position: [x, floor + 0.2, z] });
  const crates = list(4, (i) => put(300, (waveLength * i) / 4, 2 * i));
  const rock = put(8000, 0, -5);
  const floated = new Set();
  run(world, 10, () => crates.map((crate) => crate.y > floor + 0.25 && floated.add(crate)));
  expect([floated.size, rock.awake]).toEqual([4, false]);
});
