// Ropes against closed forms, at several resolutions and time steps.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { G, makeSpace, makeWorld, UNDAMPED } from '../api/fixture.js';
import { acrossSteps, addFloor, advance, distance, extent, fallsAsleep, pointsOf, ropeLength } from './deformables.js';

const WEIGHT = 0.1 * G;
const ALONG_Z = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];

function expectWithin(actual, expected, share) {
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);
}

function hangLoad(world, rope, point, mass, options) {
  const load = world.body(Shape.sphere(0.05), { position: pointsOf(rope)[point], mass, ...UNDAMPED, ...options });
  rope.attach(point, load);
  return load;
}

/** Gives the mean time between the upward crossings of zero that it was shown. */
function periodMeter() {
  const times = [];
  let [before, then] = [0, 0];
  return {
    note(value, time) {
      if (before < 0 && value >= 0) times.push(then + ((time - then) * before) / (before - value));
      [before, then] = [value, time];
    },
    period: () => (times.at(-1) - times[0]) / (times.length - 1),
  };
}

describe.each(acrossSteps([20, 50, 120]))('with %d segments at %d Hz', (segments, hertz) => {
  test.each([1, 100])('it swings %d kg from level, keeps its length, and regains its height', (mass) => {
    const world = makeWorld();
    const rope = world.rope({ from: [0, 0, 0], to: [2.5, 0, 0], segments, damping: 0 });
    rope.pin(0);
    const load = hangLoad(world, rope, segments, mass);
    let [longest, highest] = [0, -2.5];
    advance(world, 2.2, hertz, (time) => {
      longest = Math.max(longest, ropeLength(rope));
      if (time > 1) highest = Math.max(highest, load.y);
    });
    expect(longest / 2.5 - 1).toBeLessThan(0.005);
    expect(1 + highest / 2.5).toBeGreaterThan(hertz < 60 ? 0.96 : 0.97);
    expect(highest).toBeLessThan(0.03);
  });

  test('12 m over a span of 10 m hangs as a catenary, and sleeps', () => {
    const world = makeWorld();
    const rope = world.rope({ from: [0, 0, 0], to: [10, 0, 0], length: 12, segments });
    rope.pin([0, segments]);
    expect(fallsAsleep(world, 2, hertz)).toBe(true);
    expectWithin(-extent(rope)[0], 2.923, 0.005);
    expectWithin(rope.tension(segments / 2), 4.695 * WEIGHT, 0.005);
  });

  test('a hanging chain has the period of its first Bessel mode', () => {
    const world = makeWorld({ sleeping: false });
    const bessel = (x) =>
      [0, 1, 2, 3, 4, 5].reduce((sum, k) => sum + ((-x * x) / 4) ** k / [1, 1, 2, 6, 24, 120][k] ** 2, 0);
    const points = Array.from({ length: 41 }, (_, i) => [0.05 * bessel(2.4048 * Math.sqrt(1 - i / 40)), -i / 16, 0]);
    const rope = world.rope({ points: points.flat(), segments, bendStiffness: 0, damping: 0 });
    rope.pin(0);
    const meter = periodMeter();
    advance(world, 5, hertz, (time) => meter.note(rope.body.x, time));
    expectWithin(meter.period(), 2.638, 0.01);
  });

  test.each([2e3, 1e5])('a weight strains a stiffness of %d N by m g / EA', (stretchStiffness) => {
    const world = makeWorld({ sleeping: false });
    const rope = world.rope({ from: [0, 0, 0], to: [0, -2, 0], segments, stretchStiffness, massPerLength: 0.01 });
    rope.pin(0);
    const load = hangLoad(world, rope, segments, 20, { linearDamping: 10 });
    advance(world, 2, hertz);
    expectWithin(-load.y / 2 - 1, (20 * G) / stretchStiffness, 0.02);
    expectWithin(rope.tension(segments - 1), 20 * G, 0.02);
  });

  test('a cantilever droops by w L⁴ / 8 EI', () => {
    const world = makeWorld();
    const rope = world.rope({ from: [0, 0, 0], to: [1, 0, 0], segments, bendStiffness: 5, damping: 20 });
    rope.pin(0, { clamp: true });
    advance(world, 1, hertz);
    expectWithin(-extent(rope)[0], WEIGHT / 40, 0.02);
  });

  test.each([
    [1, 0.3017],
    [10, 0.8106],
  ])('a tip load of %d EI / L² bends it as the elastica', (load, drop) => {
    const world = makeWorld({ sleeping: false });
    const rope = world.rope({
      from: [0, 0, 0],
      to: [1, 0, 0],
      segments,
      bendStiffness: 10,
      massPerLength: 0.005,
      stretchStiffness: 1e6,
    });
    rope.pin(0, { clamp: true });
    const tip = hangLoad(world, rope, segments, (10 * load) / G, { linearDamping: 8 });
    advance(world, 2.5, hertz);
    expectWithin(-tip.y, drop, 0.02);
  });

  test.each([0.95, 1.05])('a column under %d of π² EI / 4 L² stands only below it', (share) => {
    const world = makeWorld({ sleeping: false });
    const rope = world.rope({
      from: [0, 0, 0],
      to: [0.001, 1, 0],
      segments,
      bendStiffness: 40,
      massPerLength: 0.01,
      stretchStiffness: 1e6,
    });
    rope.pin(0, { clamp: true });
    const top = hangLoad(world, rope, segments, (share * Math.PI ** 2 * 10) / G, { linearDamping: 0.5 });
    advance(world, 7, hertz);
    expect(top.x > 0.1).toBe(share > 1);
  });

  test('a disc on it twists with the period 2π √(I L / GJ)', () => {
    const world = makeWorld({ sleeping: false });
    const rope = world.rope({ from: [0, 0, 0], to: [0, -1, 0], segments, twistStiffness: 2, bendStiffness: 2 });
    const disc = world.body(Shape.cylinder(0.01, 0.2), {
      position: [0, -1.01, 0],
      mass: 5,
      angularVelocity: [0, 3, 0],
      ...UNDAMPED,
    });
    rope.pin(0, { clamp: true });
    const clamp = rope.attach(segments, disc, { clamp: true });
    const meter = periodMeter();
    advance(world, 3, hertz, (time) => meter.note(clamp.twist, time));
    expectWithin(meter.period(), 2 * Math.PI * Math.sqrt(0.1 / 2), 0.01);
  });

  test('a winch hauls a load at the speed that its length changes', () => {
    const world = makeWorld();
    const rope = world.rope({ from: [0, 0, 0], to: [0, -3, 0], segments });
    rope.pin(0);
    const load = hangLoad(world, rope, segments, 50);
    advance(world, 2, hertz, (time) => {
      rope.length = 3 - Math.min(time, 1) * time * 0.5;
    });
    expectWithin(load.vy, 0.5, 0.02);
    expectWithin(-load.y, 2, 0.01);
    expectWithin(rope.body.mass(), 0.2, 1e-5);
  });

  test('it snaps taut under a falling load, and gives back less than it took', () => {
    const world = makeWorld();
    const rope = world.rope({ from: [0, 0, 0], to: [0.3, -0.5, 0], length: 2.5, segments });
    rope.pin(0);
    const load = hangLoad(world, rope, segments, 30);
    let [lowest, rebound] = [0, -9];
    advance(world, 2, hertz, (time) => {
      lowest = Math.min(lowest, load.y);
      if (time > 0.75) rebound = Math.max(rebound, load.y);
    });
    expect(-lowest / 2.5).toBeLessThan(1.03);
    expect(rebound).toBeLessThan(-1.2);
  });
});

/** A rope over a level post, with a load at each end. */
function overPost(world, post, radius, masses, options) {
  const r = radius + 0.01;
  const arc = Array.from({ length: 21 }, (_, i) => [
    -r * Math.cos((i * Math.PI) / 20),
    r * Math.sin((i * Math.PI) / 20),
    0,
  ]);
  const rope = world.rope({ points: [[-r, -1.5, 0], ...arc, [r, -1.5, 0]].flat(), ...options });
  return { rope, post, loads: masses.map((mass, i) => hangLoad(world, rope, i * rope.segments, mass)) };
}

const addPost = (world, radius, options) =>
  world.body(Shape.cylinder(0.3, radius), { motion: Motion.Static, rotation: ALONG_Z, ...options });

describe.each(acrossSteps([45, 70, 110]))('over a post, with %d segments at %d Hz', (segments, hertz) => {
  test.each([0.9, 1.12])('friction holds %d of the capstan ratio only below it', (share) => {
    const world = makeWorld();
    const masses = [20, 20 * share * Math.exp(0.3 * Math.PI)];
    const { rope, loads } = overPost(world, addPost(world, 0.2, { friction: 0.3 }), 0.2, masses, {
      segments,
      friction: 0.3,
    });
    advance(world, 1.5, hertz);
    expect(loads[1].vy < -0.05).toBe(share > 1);
    expect(ropeLength(rope) / rope.length).toBeLessThan(1.005);
    expect(Math.min(...pointsOf(rope).map(([x, y]) => Math.hypot(x, y)))).toBeGreaterThan(0.209);
  });

  test("without friction it is Atwood's machine", () => {
    const world = makeWorld();
    const { loads } = overPost(world, addPost(world, 0.2, { friction: 0 }), 0.2, [20, 30], { segments, friction: 0 });
    advance(world, 0.3, hertz);
    const before = loads[1].vy;
    advance(world, 0.6, hertz);
    expectWithin((before - loads[1].vy) / 0.6, G / 5, 0.1);
  });
});

test.each([2, 20])('a pulley of %d kg turns with the rope, and adds half its mass', (mass) => {
  const world = makeWorld();
  const wheel = addPost(world, 0.2, { motion: Motion.Dynamic, mass, friction: 1, ...UNDAMPED });
  world.hinge(wheel, null, [0, 0, 0], [0, 0, 1]);
  const { loads, rope } = overPost(world, wheel, 0.2, [10, 15], { friction: 1 });
  advance(world, 0.3);
  const before = loads[1].y;
  let turn = 0;
  advance(world, 0.6, 60, () => {
    turn += wheel.wz / 60;
  });
  expectWithin((before - loads[1].y) / ((0.9 ** 2 - 0.3 ** 2) / 2), (5 * G) / (25 + mass / 2), 0.1);
  expectWithin(0.21 * turn, loads[1].y - before, 0.1);
  expect(extent(rope)[1]).toBeGreaterThan(0.2);
});

test.each([1, 50])('a loop of rope hangs %d kg on another rope', (mass) => {
  const world = makeWorld();
  const line = world.rope({ from: [-1, 0, 0], to: [1, 0, 0], length: 2.2, friction: 0.8 });
  line.pin([0, line.segments]);
  const y = extent(line)[0];
  const loop = world.rope({
    points: [0, y - 0.8, 0, 0, y - 0.1, -0.1, 0, y + 0.05, 0, 0, y - 0.1, 0.1, 0, y - 0.8, 0.03],
    friction: 0.8,
  });
  const load = hangLoad(world, loop, 0, mass, { linearDamping: 1 });
  loop.attach(loop.segments, load);
  advance(world, 2);
  expect(extent(loop)[1]).toBeGreaterThan(extent(line)[0]);
  expect(load.y).toBeGreaterThan(y - 1.1);
  expect(Math.max(ropeLength(line) / line.length, ropeLength(loop) / loop.length)).toBeLessThan(1.01);
});

describe.each([Solver.Auto, Solver.Soft, Solver.Coupled])('under solver %d', (solver) => {
  test.each([
    [[0], -0.1],
    [[0, 1], 0],
    [[0, 1], 0.07],
  ])('a bridge of planks, tied at %j and %d m up, bears a crate', (ties, rise) => {
    const world = makeWorld({ solver });
    const ropes = [-0.65, 0.65].map((z) =>
      world.rope({ from: [-3, 0, z], to: [3, 0, z], length: 6.1, segments: 21, radius: 0.03, massPerLength: 0.5 }),
    );
    const points = pointsOf(ropes[0]);
    for (const rope of ropes) rope.pin([0, 21]);
    for (let i = 1; i < 20; i += 2) {
      const position = [(points[i][0] + points[i + 1][0]) / 2, points[i][1] + rise, 0];
      const plank = world.body(Shape.box(0.24, 0.03, 0.77), { position, mass: 5, friction: 0.8 });
      for (const rope of ropes)
        rope.attach(
          ties.map((k) => i + k),
          plank,
        );
    }
    world.body(Shape.box(0.35, 0.35, 0.35), { position: [0, 0.5, 0], mass: 60, friction: 0.8 });
    let fastest = 0;
    advance(world, 2, 60, () => {
      fastest = Math.max(fastest, ...world.bodies.map(({ vx, vy, vz }) => Math.hypot(vx, vy, vz)));
    });
    expect(fastest).toBeLessThan(6);
    expect(world.bodies.at(-1).y).toBeGreaterThan(-0.6);
    expect(ropeLength(ropes[0]) / 6.1).toBeLessThan(1.005);
  });

  test('two bodies that whirl on it keep their momentum and angular momentum', () => {
    const world = makeSpace({ solver });
    const rope = world.rope({ from: [-1, 0, 0], to: [1, 0, 0], velocity: [0, 0, 1] });
    const loads = [2, 40].map((mass, i) =>
      hangLoad(world, rope, i * rope.segments, mass, { velocity: [0, i ? 0.2 : -4, 1] }),
    );
    advance(world, 2);
    const all = [...loads, rope.body];
    const sum = (of) => all.reduce((total, body) => total + body.mass() * of(body), 0);
    expect(
      Math.hypot(
        sum(({ vx }) => vx),
        sum(({ vy }) => vy),
        sum(({ vz }) => vz) - 42.2,
      ) / 42.2,
    ).toBeLessThan(1e-4);
    expectWithin(
      sum(({ x, y, vx, vy }) => x * vy - y * vx),
      16,
      0.03,
    );
  });
});

test.each([0.9, 1.1])('it breaks at %d of its tension only above it', (share) => {
  const world = makeWorld();
  const rope = world.rope({ from: [0, 0, 0], to: [0, -2, 0], breakTension: 500 });
  rope.pin(0);
  const load = hangLoad(world, rope, rope.segments, 1);
  advance(world, 2, 60, (time) => load.applyForce(0, -Math.min(time, 1) * (500 * share - 1.2 * G), 0));
  expect([rope.cuts, load.y < -3]).toEqual(share > 1 ? [1, true] : [0, false]);
});

test('a cut drops what hung below it, and leaves the rest', () => {
  const world = makeWorld();
  addFloor(world);
  const rope = world.rope({ from: [0, 3, 0], to: [0, 1, 0], segments: 20 });
  rope.pin(0);
  const load = hangLoad(world, rope, 20, 5);
  expect(fallsAsleep(world, 2)).toBe(true);
  rope.cut(9);
  advance(world, 1.5);
  expect(load.y).toBeCloseTo(0.05, 2);
  expect(distance(pointsOf(rope)[9], [0, 2.1, 0])).toBeLessThan(0.002);
  expect(rope.indices()).toHaveLength(38);
});

test.each([30, 60])('one of %d segments that lands on its end coils, and keeps its length', (segments) => {
  const world = makeWorld();
  addFloor(world, { friction: 0.6 });
  const rope = world.rope({ from: [0, 0.1, 0], to: [0.02, 2.1, 0.01], segments, friction: 0.6 });
  advance(world, 3);
  expectWithin(ropeLength(rope), 2, 0.005);
  expect(extent(rope)[0]).toBeGreaterThan(0.0095);
  expect(extent(rope)[1]).toBeLessThan(0.15);
});

test.each([
  [1, 1e9],
  [100, 0],
])('it swings alike at %d units to the metre, %d from the origin', (unit, x) => {
  const [usual, other] = [
    [1, 0],
    [unit, x],
  ].map(([lengthUnit, origin]) => {
    const world = makeWorld({ lengthUnit });
    const rope = world.rope({ from: [origin, 0, 0], to: [origin + 2 * lengthUnit, 0, 0] });
    rope.pin(0);
    advance(world, 0.5);
    const tip = pointsOf(rope).at(-1);
    return [(tip[0] - origin) / lengthUnit, tip[1] / lengthUnit, tip[2] / lengthUnit];
  });
  expect(distance(usual, other)).toBeLessThan(0.005);
});

describe('when a body that it is tied to is teleported', () => {
  const addCrate = (world, x) => world.body(Shape.box(0.2, 0.2, 0.2), { position: [x, 0, 0], mass: 100 });

  test('it goes along once, though both its ends are', () => {
    const world = makeSpace();
    const crates = [addCrate(world, -1.2), addCrate(world, 1.2)];
    const rope = world.rope({ from: [-1, 0, 0], to: [1, 0, 0], length: 2.2 });
    for (const [i, crate] of crates.entries()) rope.attach(i * rope.segments, crate);
    for (const crate of crates) crate.setPosition(crate.x, 0, 50);
    advance(world, 0.5);
    for (const crate of crates) expect(Math.hypot(Math.abs(crate.x) - 1.2, crate.y, crate.z - 50)).toBeLessThan(0.01);
  });

  test.each([3, 50])('a leash draws it back from %d m, and does not throw it', (far) => {
    const world = makeSpace();
    const crate = addCrate(world, 1.2);
    const rope = world.rope({ from: [0, 0, 0], to: [1, 0, 0] });
    rope.pin(0);
    rope.attach(rope.segments, crate);
    crate.setPosition(far, 0, 0);
    let [fastest, nearest] = [0, far];
    advance(world, far / 8, 60, () => {
      fastest = Math.max(fastest, Math.hypot(crate.vx, crate.vy, crate.vz));
      nearest = Math.min(nearest, crate.x);
    });
    expect(fastest).toBeLessThan(25);
    expect(nearest).toBeLessThan(1.3);
  });
});

test.each([5, 20])('wound in from %d m to a tenth of that, it bears only its load', (length) => {
  const world = makeWorld();
  const load = world.body(Shape.sphere(0.2), { position: [0, -length - 0.2, 0], mass: 70 });
  const rope = world.rope({ from: [0, 0, 0], to: [0, -length, 0] });
  rope.pin(0);
  rope.attach(rope.segments, load);
  advance(world, 8, 60, (time) => {
    rope.length = length * (0.55 + 0.45 * Math.cos(Math.PI * Math.min(time / 7, 1)));
  });
  expectWithin(rope.tension(), 70 * G, 0.02);
});

test.each([1, 3, 14])('a crate that is thrown straight at its anchor at %d m/s comes off it no faster', (speed) => {
  for (const mass of [5, 100]) {
    const world = makeSpace();
    const crate = world.body(Shape.box(0.2, 0.2, 0.2), { position: [1.2, 0, 0], mass, velocity: [-speed, 0, 0] });
    const rope = world.rope({ from: [0, 0, 0], to: [1, 0, 0] });
    rope.pin(0);
    rope.attach(rope.segments, crate);
    advance(world, 2);
    expect(Math.hypot(crate.vx, crate.vy, crate.vz)).toBeLessThan(speed);
    expect(ropeLength(rope)).toBeLessThan(1.02);
  }
});
