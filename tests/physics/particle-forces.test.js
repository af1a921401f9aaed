// Forces, explosions, characters, wheels and queries on liquids and grains.
import { GroundState, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { expectNear, expectRefusal, G, makeSpace, makeWorld, run, seededRandom, settle } from '../api/fixture.js';
import { add, dot, length, scale, subtract, triples } from '../api/maths.js';

const KINDS = ['liquid', 'grains'];
const STATIC = { motion: Motion.Static };

const places = (particles) => triples([...particles.readPositions(new Float64Array(3 * particles.count))]);
const velocities = (particles) => triples([...particles.readVelocities(new Float64Array(3 * particles.count))]);

/** Particles that are too far apart to feel each other. */
function drops(world, kind, points, options) {
  const particles = world[kind](options);
  particles.add(points.flat());
  return particles;
}

/** A floor, and walls around these half extents. */
function addTank(world, x, z, height = 1) {
  world.body(Shape.plane(), STATIC);
  for (const side of [-1, 1]) {
    world.body(Shape.box(0.2, height, z + 0.4), { ...STATIC, position: [side * (x + 0.2), 0, 0] });
    world.body(Shape.box(x + 0.4, height, 0.2), { ...STATIC, position: [0, 0, side * (z + 0.2)] });
  }
}

function addBed(world, kind, spacing, [x, depth, z], height) {
  addTank(world, x, z, height);
  const particles = world[kind]({ spacing });
  particles.fill(Shape.box(x, depth / 2, z), [0, depth / 2, 0]);
  return particles;
}

const ROW = [-3, -1, 1, 3].map((x) => [x, 0, 0]);

describe.each(KINDS)('standing forces on %s', (kind) => {
  test.each([
    ['everywhere', {}, [2, 2, 2, 2]],
    ['in a region', { position: [2, 0, 0], region: { halfExtents: [2, 9, 9] } }, [0, 0, 2, 2]],
    ['with a falloff', { falloff: 'linear', radius: 2 }, [0, 1, 1, 0]],
    ['per body', { per: 'body', region: { radius: 2 } }, [0, 0.5, 0.5, 0]],
    ['on another layer', { mask: 2, region: { radius: 9 } }, [0, 0, 0, 0]],
  ])('act once on each particle: %s', (_, options, expected) => {
    const world = makeSpace();
    const particles = drops(world, kind, ROW, { spacing: 0.1, density: 1000 });
    world.force({ type: 'directional', strength: 2, ...options });
    run(world, 0.1);
    expectNear(
      velocities(particles).map(([, y]) => y / 0.1),
      expected,
      0.02,
    );
  });

  test.each([0.01, 0.05])('drops of %d m fall at √(m g / q A), and go with the wind', (spacing) => {
    const world = makeWorld();
    const particles = drops(world, kind, ROW, { spacing, density: 1000 });
    world.force({ type: 'wind', velocity: [3, 0, 0], quadratic: 60 });
    run(world, 2);
    for (const velocity of velocities(particles))
      expectNear(velocity, [3, -Math.sqrt((1000 * spacing * G) / 60), 0], 0.03);
  });

  test.each([250, 750])('at %d kg/m³ a particle floats in a water force at its draught', (density) => {
    const world = makeWorld();
    const particles = drops(world, kind, ROW, { spacing: 0.1, density });
    world.force({ type: 'water', damping: 10 });
    run(world, 3);
    for (const [, y] of places(particles)) expectNear(y, 0.1 * (0.5 - density / 1000), 0.004);
  });

  test('a spring does nothing', () => {
    const world = makeSpace();
    const particles = drops(world, kind, ROW);
    world.force({ type: 'spring', position: [0, 5, 0] });
    run(world, 0.1);
    expect(places(particles)).toEqual(ROW);
  });

  test('a force wakes only the particles that it reaches', () => {
    const world = makeSpace({ sleeping: true });
    const [near, far] = [0, 50].map((y) =>
      drops(
        world,
        kind,
        [0, 1, 2, 3].map((x) => [x, y, 0]),
      ),
    );
    settle(world);
    world.force({ type: 'directional', position: [0, 0, 0], region: { radius: 0.3 } });
    expect([near.body.awake, far.body.awake]).toEqual([true, false]);
    run(world, 0.1);
    expect(velocities(near).map(([, y]) => y > 0.9)).toEqual([true, false, false, false]);
  });
});

test('point gravity holds a sea on a planet, which sleeps', () => {
  const world = makeSpace({ sleeping: true });
  const center = [1000, -2000, 3000];
  world.body(Shape.sphere(0.4), { ...STATIC, position: center });
  world.force({ type: 'gravity', position: center, radius: 0.4 });
  const sea = world.liquid({ spacing: 0.12 });
  const count = sea.fill(Shape.sphere(0.6), add(center, [0.15, 0, 0]));
  settle(world, 30);
  const surface = Math.cbrt(0.4 ** 3 + (3 * count * 0.12 ** 3) / (4 * Math.PI));
  const heights = places(sea).map((place) => length(subtract(place, center)));
  expect(Math.min(...heights)).toBeGreaterThan(0.4);
  expectNear(Math.max(...heights), surface - 0.06, 0.08);
  expectNear(sea.measure().center, center, 0.06);
});

describe.each(KINDS)('pushes on %s', (kind) => {
  test('an explosion wakes them, and throws each by its own distance', () => {
    const world = makeSpace({ sleeping: true });
    const particles = drops(world, kind, ROW);
    settle(world);
    world.explode({ position: [0.5, 0, 0], radius: 3, impulse: 6, per: 'mass' });
    run(world, 0.05);
    expectNear(
      velocities(particles).map(([x]) => x),
      [0, -3, 5, 1],
      1e-4,
    );
  });

  test.each([0.05, 0.1])('a blast per area gives a cube what it gives a box, at a spacing of %d', (spacing) => {
    const world = makeSpace();
    const particles = world[kind]({ spacing });
    particles.fill(Shape.box(0.2, 0.2, 0.2), [0, 0, 0]);
    world.explode({ position: [-100, 0, 0], radius: 200, impulse: 50, per: 'area', falloff: 'none' });
    const { mass, velocity, volume } = particles.measure();
    expectNear(mass * velocity[0], 50 * volume ** (2 / 3), 0.01);
  });

  test.each([1, 200])('an impulse at a place, of %d N s, is shared by the particles near it', (impulse) => {
    const world = makeSpace();
    const particles = world[kind]();
    particles.fill(Shape.box(0.5, 0.1, 0.1), [0, 0, 0]);
    particles.body.applyImpulseAt(0, impulse, 0, 0.4, 0, 0);
    const { mass, velocity, count } = particles.measure();
    expectNear(scale(velocity, mass / impulse), [0, 1, 0], 1e-4);
    const speeds = velocities(particles).map(length);
    expect(Math.max(...speeds)).toBeLessThan(Math.min(10.01, (count * impulse) / mass / 5));
    expect(particles.measure(Shape.box(0.1, 1, 1), [-0.4, 0, 0]).velocity[1]).toBeLessThan(0.05 * velocity[1]);
  });

  test('a force at a place and a turn are refused', () => {
    const world = makeSpace();
    const { body } = drops(world, kind, ROW);
    const before = world.hash();
    expectRefusal(() => body.applyForceAt(1, 0, 0, 0, 0, 0), 'INVALID_ARGUMENT', 'no force there');
    expectRefusal(() => body.applyTorque(1, 0, 0), 'INVALID_ARGUMENT', 'no turn');
    expectRefusal(() => body.applyAngularImpulse(1, 0, 0), 'INVALID_ARGUMENT', 'no turn');
    expect(world.hash()).toBe(before);
  });
});

describe('queries', () => {
  test.each([0, 0.07])('a cast of radius %d hits the first grain, and no liquid', (radius) => {
    const random = seededRandom(5);
    const near = () => [0, 0, 0].map(() => random() - 0.5);
    const world = makeSpace();
    const grains = drops(world, 'grains', Array.from({ length: 200 }, near), { spacing: 0.08 });
    drops(world, 'liquid', Array.from({ length: 200 }, near));
    const [centers, reach] = [places(grains), 0.62 * 0.08 + radius];
    const outcomes = new Set();
    for (let i = 0; i < 60; i++) {
      const from = add(near(), [0, 2, 0]);
      const travel = add(scale(near(), 2), [0, -4, 0]);
      const fractions = centers.map((center) => {
        const along = dot(subtract(center, from), travel) / dot(travel, travel);
        const aside = length(subtract(add(from, scale(travel, along)), center));
        return aside < reach ? along - Math.sqrt(reach ** 2 - aside ** 2) / length(travel) : Infinity;
      });
      const first = Math.min(...fractions);
      const hit = radius
        ? world.shapeCast(Shape.sphere(radius), from, [0, 0, 0, 1], ...travel)
        : world.rayCast(...from, ...travel);
      outcomes.add(hit === null);
      expect(hit?.triangle).toBe(first <= 1 ? fractions.indexOf(first) : undefined);
      if (!hit) continue;
      expect(hit.body).toBe(grains.body);
      expectNear(hit.fraction, first, 1e-4);
      expectNear([hit.x, hit.y, hit.z], add(centers[hit.triangle], scale([hit.nx, hit.ny, hit.nz], 0.62 * 0.08)), 1e-3);
    }
    expect(outcomes.size).toBe(2);
  });

  test('no ray slips through a fresh fill', () => {
    const world = makeSpace();
    world.grains({ spacing: 0.1 }).fill(Shape.box(0.4, 0.2, 0.4), [0, 0, 0]);
    for (let i = 0; i < 400; i++)
      expect(world.rayCast(0.01 * (i % 20), 1, 0.01 * Math.floor(i / 20), 0, -2, 0)).not.toBeNull();
  });

  test.each(KINDS)('bounds and debug lines cover %s, with its emitters and drains', (kind) => {
    const world = makeSpace();
    const particles = drops(world, kind, ROW, { spacing: 0.2 });
    const { min, max } = particles.body.bounds();
    expectNear([...min, ...max], [-3.1, -0.1, -0.1, 3.1, 0.1, 0.1], 1e-6);
    const drawn = (options) => triples([...world.debugLines(options).vertices]);
    const crosses = ROW.flatMap((place) => Array(6).fill(place));
    expectNear(
      drawn().map((end, i) => length(subtract(end, crosses[i]))),
      crosses.map(() => 0.05),
      1e-6,
    );
    particles.drain({ position: [0, 5, 0], halfExtents: [1, 2, 2] });
    particles.emitter({ position: [0, -5, 0], velocity: [10, 0, 0], radius: 1 });
    const ends = drawn({ shapes: false, parts: true });
    const distances = ends.map((end) => length(subtract(end, [0, 5 * Math.sign(end[1]), 0])).toFixed(3));
    expect(new Set(distances)).toEqual(new Set(['3.000', '0.000', '1.000']));
  });
});

describe('characters', () => {
  test('wade on the bottom, more slowly in deeper water, and push it along', () => {
    const distances = [0.2, 0.6].map((depth) => {
      const world = makeWorld();
      const walker = world.character({ position: [-1.5, 0, 0] });
      const water = addBed(world, 'liquid', 0.2, [2, depth, 0.6], 2);
      walker.move(3, 0);
      run(world, 0.8, () => expectNear(walker.y, 0, 0.01));
      expect(water.measure().velocity[0]).toBeGreaterThan(0.05);
      const ahead = water.measure(Shape.capsule(0.6, 0.25), [walker.x, 0.9, walker.z]);
      expect(ahead.count).toBe(0);
      return walker.x + 1.5;
    });
    expect(distances[0]).toBeGreaterThan(1.2 * distances[1]);
    expect(distances[1]).toBeGreaterThan(0.8);
  });

  test('stand, walk, sleep and jump on grains', () => {
    const world = makeWorld();
    const sand = addBed(world, 'grains', 0.1, [1.2, 0.4, 0.4]);
    const walker = world.character({ position: [-0.7, 0.4, 0] });
    run(world, 0.7);
    walker.move(2, 0);
    run(world, 0.7, () => expect(walker.ground).toBe(sand.body));
    expectNear(walker.x, 0.7, 0.15);
    walker.move(0, 0);
    settle(world);
    const { y } = walker;
    expect(y).toBeGreaterThan(0.18);
    expect(walker.jump(3)).toBe(true);
    run(world, 0.3);
    expectNear(walker.y - y, 9 / (2 * G), 0.1);
  });

  test('climb a heap from the floor, and stand on its side', () => {
    const world = makeWorld();
    addTank(world, 1.5, 0.4);
    const sand = world.grains({ spacing: 0.1 });
    sand.fill(Shape.box(0.5, 0.5, 0.4), [1, 0.5, 0]);
    const walker = world.character({ position: [-1.15, 0, 0] });
    run(world, 1.5);
    walker.move(1.5, 0);
    run(world, 1.3);
    walker.move(0, 0);
    run(world, 0.3);
    const { x } = walker;
    run(world, 0.7);
    expect([walker.groundState, walker.ground]).toEqual([GroundState.OnGround, sand.body]);
    expect(walker.y).toBeGreaterThan(0.2);
    expectNear(walker.x, x, 0.03);
  });
});

describe('a car', () => {
  function park(kind, options) {
    const world = makeWorld(options);
    const bed = addBed(world, kind, 0.2, [1.2, 0.6, 3.5], 0.6);
    const chassis = world.body(Shape.box(0.9, 0.4, 2), { position: [0, 1.3, -1.3], mass: 1500 });
    return { world, bed, chassis, car: world.vehicle(chassis) };
  }

  test('rests on grains, sleeps with them, and drives with the grip of their slope', () => {
    const { world, bed, chassis, car } = park('grains');
    settle(world, 8);
    expect(car.wheels.map((wheel) => wheel.ground)).toEqual(Array(4).fill(bed.body));
    expect(chassis.y).toBeGreaterThan(1);
    bed.set({ angleOfRepose: 0.35 });
    car.throttle = 1;
    run(world, 1);
    expectNear(car.speed / (G * Math.tan(0.35)), 0.85, 0.25);
  });

  test('presses grains back: a tray of them bears its weight', () => {
    const world = makeWorld({ sleeping: false });
    world.body(Shape.plane(), STATIC);
    const tray = world.body(Shape.box(2, 0.1, 3), { position: [0, 0.1, 0], mass: 2000 });
    const sand = world.grains({ spacing: 0.2 });
    sand.fill(Shape.box(1.3, 0.2, 2.2), [0, 0.4, 0]);
    const car = world.vehicle(world.body(Shape.box(0.9, 0.4, 2), { position: [0, 1.3, 0], mass: 1500 }));
    run(world, 1.5);
    expect(car.wheels[0].ground).toBe(sand.body);
    const [{ impulse }] = tray.touching().filter(({ a, b }) => a !== sand.body && b !== sand.body);
    expectNear((60 * impulse) / G - 2000 - sand.measure().mass, 1500, 100);
  });

  test('rolls on the bottom of a liquid', () => {
    const { world, bed, car } = park('liquid');
    bed.remove(Shape.box(9, 1, 9), [0, 1.2, 0]);
    run(world, 1);
    expect(car.wheels.map((wheel) => wheel.ground.motion)).toEqual(Array(4).fill(Motion.Static));
  });

  test('with a walker and a wind, it gives the same bits on two threads and after a restore', async () => {
    const hashes = [];
    for (const threads of [1, 2]) {
      const { world, car } = park('grains', { threads });
      await world.ready;
      world.character({ position: [0, 0.6, 2.5] }).move(0.5, 0);
      world.force({ type: 'wind', velocity: [9, 0, 0] });
      car.throttle = 1;
      run(world, 0.3);
      const saved = world.saveState();
      for (let round = 0; round < 2; round++) {
        world.restoreState(saved);
        world.explode({ position: [0, 0.3, 3], radius: 1, impulse: 2, per: 'mass' });
        run(world, 0.1);
        hashes.push(world.hash());
      }
    }
    expect(new Set(hashes).size).toBe(1);
  });
});
