// Liquids and grains against bodies, cloth and soft bodies.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { G, makeSpace, makeWorld, UNDAMPED } from '../api/fixture.js';
import { addFloor, advance, distance, extent, fallsAsleep, pointsOf, sheet } from './deformables.js';
import { addTank, bucketShape, expectWithin, fastest, KINDS, pour, specificEnergy } from './particles.js';

function shellOf(shape) {
  const { vertices, indices } = shape.triangles();
  return Shape.mesh(vertices, indices, { doubleSided: true });
}

const SQUARE = [-2, 0, -2, -2, 0, 2, 2, 0, -2, 2, 0, 2];
const SLAB = Shape.box(2, 0.25, 2);

/** Each has a level top at the height that follows it. */
const GROUNDS = {
  box: [() => SLAB, 0.25],
  cylinder: [() => Shape.cylinder(0.25, 2), 0.25],
  hull: [() => Shape.convexHull([...SQUARE, 0, -1, 0]), 0],
  mesh: [() => Shape.mesh(SQUARE, [0, 1, 2, 2, 1, 3]), 0],
  'height field': [() => Shape.heightField(new Float32Array(289), 17, [-2, 0, -2], [0.25, 1, 0.25]), 0],
  compound: [() => Shape.compound([-1, 1].map((x) => ({ shape: Shape.box(1, 0.25, 2), position: [x, 0, 0] }))), 0.25],
  'distance field': [() => Shape.sdf(SLAB.triangles().vertices, SLAB.triangles().indices, { cell: 0.125 }), 0.25],
};

describe.each(KINDS)('%s', (kind) => {
  test.each(Object.keys(GROUNDS))('slides over the seams of a %s, and stays on it', (ground) => {
    const [make, top] = GROUNDS[ground];
    const world = makeWorld();
    world.body(make(), { motion: Motion.Static, friction: 0 });
    const particles = world[kind]();
    particles.add([-0.5, top + 0.026, 0.1, -0.5, top + 0.026, 0.3], { velocity: [2, 0, 0] });
    advance(world, 0.5);
    const { count, center, velocity } = particles.measure();
    expect(count).toBe(2);
    expect(Math.abs(center[1] - top - 0.02)).toBeLessThan(0.01);
    expect(velocity[0]).toBeGreaterThan(kind === 'liquid' ? 1.4 : 1.99);
  });

  test.each([
    ['a box', Shape.box(0.3, 0.3, 0.3)],
    ['a drum', Shape.cylinder(0.3, 0.3)],
    ['a ball', Shape.sphere(0.35)],
  ])('does not leak from %s of no thickness that is shaken and spun', (_, shape) => {
    for (const [speed, rate, spin] of [
      [4, 15, 3],
      [12, 40, 15],
    ]) {
      const world = makeWorld();
      const shell = world.body(shellOf(shape), { motion: Motion.Kinematic, angularVelocity: [spin, 0, spin / 2] });
      const particles = world[kind]();
      const count = particles.fill(Shape.box(0.15, 0.12, 0.15), [0, 0, 0]);
      advance(world, 1, 60, (time) =>
        shell.setVelocity(speed * Math.sin(rate * time), speed * Math.sin(0.7 * rate * time), 0),
      );
      expect(
        particles.measure(shape, [shell.x, shell.y, shell.z], [shell.qx, shell.qy, shell.qz, shell.qw]).count,
      ).toBe(count);
    }
  });

  test.each([10, 200])('does not leak from the tip of a funnel that it hits at %d m/s', (speed) => {
    const world = makeWorld();
    const cone = Shape.cone(0.8, 1);
    world.body(shellOf(cone), { motion: Motion.Static, rotation: [1, 0, 0, 0] });
    const particles = world[kind]();
    const count = particles.fill(Shape.box(0.12, 0.12, 0.12), [0.1, 0.3, 0], undefined, { velocity: [0, -speed, 0] });
    advance(world, 0.5);
    expect(particles.measure(cone, [0, 0, 0], [1, 0, 0, 0]).count).toBe(count);
  });

  describe.each([
    [20, Solver.Coupled],
    [2, Solver.Soft],
    [0.3, Solver.Auto],
  ])('a full bucket of %d kg, under solver %d,', (mass, solver) => {
    function fillBucket(world) {
      const bucket = world.body(bucketShape(), { mass });
      const particles = world[kind]();
      particles.fill(Shape.box(0.2, 0.125, 0.2), [0, 0.145, 0]);
      return [bucket, particles, (mass + particles.measure().mass) * G];
    }

    test('rests on a floor', () => {
      const world = makeWorld({ solver });
      addFloor(world);
      const [bucket, particles] = fillBucket(world);
      expect(fallsAsleep(world, 15)).toBe(true);
      expect(Math.hypot(bucket.x, bucket.y, bucket.z)).toBeLessThan(0.01);
      expect(extent(particles)[0]).toBeGreaterThan(0.03);
    });

    test('weighs what it holds on a joint and on a rope', () => {
      for (const roped of [false, true]) {
        const world = makeWorld({ solver, sleeping: false });
        const [bucket, , weight] = fillBucket(world);
        const holder = roped
          ? world.rope({ from: [0, 1.3, 0], to: [0, 0.8, 0] })
          : world.ball(bucket, null, [0, 0.8, 0]);
        if (roped) {
          holder.pin(0);
          holder.attach(holder.segments, bucket);
        }
        advance(world, 2);
        let sum = 0;
        advance(world, 1, 60, () => {
          sum += roped ? holder.tension(holder.segments - 1) : Math.hypot(...holder.force());
        });
        expectWithin(sum / 60, weight, 0.01);
        expect(Math.abs(bucket.wy)).toBeLessThan(0.1);
      }
    });
  });

  test.each([0.1, 30])('a body of %d kg that it hits keeps momentum with it', (mass) => {
    const world = makeSpace({ sleeping: false });
    const body = world.body(Shape.box(0.05, 0.2, 0.2), { position: [0.5, 0.03, 0], mass, ...UNDAMPED });
    const particles = world[kind]();
    particles.fill(Shape.sphere(0.17), [0, 0, 0], undefined, { velocity: [4, 0, 0] });
    advance(world, 0.4);
    const after = particles.measure();
    const momentum = [body.vx, body.vy, body.vz].map((v, k) => v * mass + after.velocity[k] * after.mass);
    expect(body.vx).toBeGreaterThan(1);
    expect(distance(momentum, [4 * after.mass, 0, 0]) / (4 * after.mass)).toBeLessThan(1e-3);
  });

  test('a stream turns a wheel', () => {
    const world = makeWorld();
    const paddles = [0, 1, 2, 3, 4, 5].map((k) => ({
      shape: Shape.box(0.25, 0.01, 0.2),
      position: [0.35 * Math.cos((k * Math.PI) / 3), 0.35 * Math.sin((k * Math.PI) / 3), 0],
      rotation: [0, 0, Math.sin((k * Math.PI) / 6), Math.cos((k * Math.PI) / 6)],
    }));
    const wheel = world.body(Shape.compound(paddles), { mass: 20 });
    world.hinge(wheel, null, [0, 0, 0], [0, 0, 1]);
    world[kind]({ lifetime: 0.7 }).emitter({ position: [0.45, 1, 0], velocity: [0, -2, 0], radius: 0.1 });
    advance(world, 3);
    // It cannot outrun what falls on it.
    expect(-wheel.wz).toBeGreaterThan(3);
    expect(-wheel.wz * 0.45).toBeLessThan(Math.sqrt(4 + 2 * G));
  });

  test('a sheet holds it', () => {
    const world = makeWorld();
    const { mesh, rim, stretch } = sheet(10, 10, 1);
    const cloth = world.cloth(mesh);
    cloth.pin(rim).setTargets(rim.flatMap((i) => mesh.vertices.slice(3 * i, 3 * i + 3).map((x) => 0.7 * x)));
    advance(world, 0.7);
    const particles = world[kind]();
    const count = particles.fill(Shape.box(0.1, 0.1, 0.1), [0, 0.03, 0]);
    // Some may splash over the rim.
    advance(world, 1.5, 60, () => {
      expect(particles.measure(Shape.box(0.3, 0.1, 0.3), [0, extent(cloth)[0] - 0.1, 0]).count).toBe(0);
    });
    expect(pointsOf(particles).filter(([, y]) => y > extent(cloth)[0]).length).toBeGreaterThan(0.9 * count);
    expect(stretch(cloth)).toBeLessThan(0.02);
  });

  test('a ball that is made in it is left without a blast', () => {
    const world = makeWorld();
    addTank(world, 0.6, 0.6);
    const particles = world[kind]();
    pour(particles, 0.6, 0.4, 0.6);
    advance(world, 0.5);
    const ball = world.body(Shape.sphere(0.15), { position: [0.3, 0.2, 0], density: 2000 });
    let most = 0;
    advance(world, 1, 60, () => {
      most = Math.max(most, fastest(particles));
    });
    expect(most).toBeLessThan(7);
    expect(particles.measure(Shape.sphere(0.15), [ball.x, ball.y, ball.z]).count).toBe(0);
  });

  test.each([300, 1000, 5000])('bears a piston of %d kg', (mass) => {
    const world = makeWorld();
    addTank(world, 0.4, 0.4);
    const particles = world[kind]();
    const count = pour(particles, 0.4, 0.3, 0.4);
    advance(world, 1);
    const top = extent(particles)[1] + 0.025;
    const piston = world.body(Shape.box(0.198, 0.1, 0.198), { mass, position: [0.2, top + 0.1, 0] });
    advance(world, 1.5);
    // Grains are packed tighter by it.
    expectWithin(piston.y - 0.1, top, kind === 'liquid' ? 0.02 : 0.25);
    expect(fastest(particles)).toBeLessThan(0.3);
    expect(particles.measure(Shape.box(0.2, 0.2, 0.2), [0.2, 0.2, 0]).count).toBe(count);
  });

  test('rises round a gate that closes on it', () => {
    const world = makeWorld();
    addTank(world, 0.5, 0.5);
    const particles = world[kind]();
    const count = pour(particles, 0.5, 0.2, 0.5);
    world.body(Shape.box(0.1, 0.2, 0.25), {
      motion: Motion.Kinematic,
      position: [0.25, 0.5, 0],
      velocity: [0, -0.3, 0],
    });
    advance(world, 1);
    expect(particles.measure(Shape.box(0.25, 5, 0.25), [0.25, 5, 0]).count).toBe(count);
  });

  test('is carried by a conveyor', () => {
    const world = makeWorld();
    world.body(SLAB, { motion: Motion.Static, position: [0, -0.25, 0], surfaceVelocity: [0.5, 0, 0] });
    const particles = world[kind](kind === 'liquid' ? { viscosity: 100 } : {});
    particles.fill(Shape.box(0.15, 0.05, 0.15), [0, 0.05, 0]);
    advance(world, 2);
    expectWithin(particles.measure().velocity[0], 0.5, 0.03);
  });

  test('falls through a layer that it does not collide with, and wakes when its floor goes', () => {
    const world = makeWorld();
    world.setLayersCollide(2, 3, false);
    world.body(SLAB, { motion: Motion.Static, layer: 2, position: [0, 1, 0] });
    const floor = world.body(SLAB, { motion: Motion.Static });
    const particles = world[kind]({ layer: 3 });
    particles.add([0, 1.5, 0]);
    expect(fallsAsleep(world, 5)).toBe(true);
    expect(extent(particles)[0]).toBeCloseTo(0.27, 1);
    floor.destroy();
    advance(world, 0.5);
    expect(particles.measure().velocity[1]).toBeCloseTo(-0.5 * G, 1);
  });
});

test.each([
  [0.3, 0.1, 0],
  [0.3, 0.5, 0.1],
  [0.6, 0.1, 0.1],
  [0.6, 0.5, 0],
])('water %d m deep that falls %d m, %d m clear of the walls, gains no energy', (depth, drop, gap) => {
  const world = makeWorld();
  addTank(world, 0.4 + 2 * gap, 0.4 + 2 * gap);
  const water = world.liquid();
  pour(water, 0.4, depth, 0.4, [gap, drop, 0]);
  const start = specificEnergy(water);
  advance(world, 0.7, 60, () => expect(specificEnergy(water)).toBeLessThan(1.005 * start));
});

test.each([
  [0.3, 60],
  [1, 60],
  [1, 240],
])('a light bucket that is dropped %d m at %d Hz keeps its water', (height, hertz) => {
  const world = makeWorld();
  addFloor(world);
  const bucket = world.body(bucketShape(), { mass: 2, position: [0, height, 0] });
  const water = world.liquid();
  const count = water.fill(Shape.box(0.2, 0.125, 0.2), [0, height + 0.145, 0]);
  const start = specificEnergy(water);
  advance(world, 2, hertz, () => expect(specificEnergy(water)).toBeLessThan(1.005 * start));
  // Some may splash over the rim.
  expect(water.measure(Shape.box(0.2, 0.24, 0.2), [bucket.x, 0.26, bucket.z]).count).toBeGreaterThan(0.95 * count);
});

test('a soft body floats as deep as a rigid one', () => {
  const world = makeWorld();
  addTank(world, 0.7, 0.7);
  const raft = world.softBody({ shape: Shape.box(0.2, 0.075, 0.2), cell: 0.1, position: [0.35, 0.4, 0], density: 500 });
  pour(world.liquid(), 0.7, 0.3, 0.7);
  advance(world, 2.5);
  expect(Math.abs(raft.body.y - (0.3 + 0.012 / 0.49))).toBeLessThan(0.03);
});

test('a flood sweeps a crate along', () => {
  const world = makeWorld();
  addTank(world, 3, 0.4);
  const crate = world.body(Shape.box(0.1, 0.1, 0.1), { position: [1, 0.1, 0], density: 400 });
  expect(fallsAsleep(world, 2)).toBe(true);
  pour(world.liquid(), 0.4, 0.6, 0.4);
  advance(world, 1.5);
  expect(crate.x).toBeGreaterThan(2);
});
