// Families of blows, against closed forms and the conservation of energy and momentum.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectNear,
  expectNone,
  G,
  makeSpace,
  makeWorld,
  record,
  run,
  seededRandom,
  settle,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, dot, length, scale, subtract } from '../api/maths.js';
import { boxMoments, rotationalEnergy } from './mechanics.js';

const ELASTIC = { ...UNDAMPED, restitution: 1, friction: 0 };
const range = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Balls, cubes and bricks of about one size, with their principal moments for a mass of 1. */
function drawShape(random, size) {
  const kind = Math.floor(3 * random());
  if (kind === 0) return { shape: Shape.sphere(size), moments: range(3, () => 0.4 * size ** 2) };
  const halves = range(3, () => size * (kind === 1 ? 0.6 : 0.25 + 0.5 * random()));
  return { shape: Shape.box(...halves), moments: boxMoments(1, ...halves) };
}

function addTumbler(world, random, size, options) {
  const { shape, moments } = drawShape(random, size);
  const body = world.body(shape, { ...UNDAMPED, rotation: range(4, () => random() - 0.5), ...options });
  const energy = () => body.mass() * (dot(velocity(body), velocity(body)) / 2 + rotationalEnergy(body, moments));
  return { body, energy };
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test('bodies that meet gain no energy, keep their momentum, and if elastic keep 95% of their energy', () => {
    const faults = [];
    for (let seed = 1; seed <= 400; seed++) {
      const random = seededRandom(seed);
      const pick = (list) => list[Math.floor(random() * list.length)];
      const jitter = (size) => range(3, () => size * (2 * random() - 1));
      const [size, count, ratio, hertz] = [
        [0.03, 0.2, 1],
        [2, 3, 6],
        [1, 10, 1000],
        [30, 60, 240],
      ].map(pick);
      const material = seed % 2 ? ELASTIC : { restitution: pick([0, 0.3, 0.7, 1]), friction: pick([0, 0.5, 2]) };
      const world = makeSpace({ solver, subSteps: pick([1, 4, 4, 16]) });
      const pace = pick([1, 4, 10]);
      const tumblers = range(count, (i) => {
        const position = add(
          range(3, (axis) => (axis === i >> 1 ? (i % 2 ? 4 : -4) * size : 0)),
          jitter(0.4 * size),
        );
        const motion = { position, velocity: scale(position, -pace), angularVelocity: jitter(pace) };
        return addTumbler(world, random, size, { ...material, ...motion, mass: ratio ** random() });
      });
      const energy = () => tumblers.reduce((sum, tumbler) => sum + tumbler.energy(), 0);
      const momenta = () => tumblers.map(({ body }) => scale(velocity(body), body.mass()));
      const [start, momentum] = [energy(), momenta().reduce(add)];
      const momentumSize = momenta().reduce((sum, each) => sum + length(each), 0);
      let [least, rise] = [1, 0];
      for (let i = 0; i < (2 * hertz) / pace; i++) {
        world.step(1 / hertz);
        const share = energy() / start;
        [least, rise] = [Math.min(least, share), Math.max(rise, share - least)];
      }
      const drift = length(subtract(momenta().reduce(add), momentum)) / momentumSize;
      if (!(rise < 0.01 && drift < 1e-4 && (material !== ELASTIC || least > 0.95)))
        faults.push(`seed ${seed}: rose by ${rise}, kept ${least}, momentum off by ${drift}`);
      world.destroy();
    }
    expectNone(faults);
  });

  test('a body that bounces on the ground gains no energy, and if elastic keeps 95% of it', () => {
    const faults = [];
    for (let seed = 1; seed <= 120; seed++) {
      const random = seededRandom(seed);
      const material = seed % 2 ? ELASTIC : { restitution: random(), friction: random() };
      const world = makeWorld({ solver, subSteps: [4, 4, 16][seed % 3] });
      addGround(world, { friction: material.friction });
      const size = 0.05 * 10 ** random();
      const motion = { position: [0, 2 + 3 * random(), 0], angularVelocity: range(3, () => 4 * random() - 2) };
      const { body, energy } = addTumbler(world, random, size, { ...material, ...motion, mass: 1 });
      const total = () => energy() + G * body.y;
      const start = total();
      let [least, most] = [1, 1];
      run(world, 4, () => {
        [least, most] = [Math.min(least, total() / start), Math.max(most, total() / start)];
      });
      if (!(most < 1.01 && (material !== ELASTIC || least > 0.95))) faults.push(`seed ${seed}: ${least} to ${most}`);
      world.destroy();
    }
    expectNone(faults);
  });

  test('nothing hops without restitution, at any ratio of masses', () => {
    const faults = [];
    for (const [side, count] of [
      [1, 1],
      [1, 2],
      [1, 5],
      [0.1, 1],
      [0.1, 3],
    ])
      for (const mass of [0.1, 0.5, 1, 2, 5, 11.9, 30, 1000])
        for (const drop of [0.3, 3, 10]) {
          const world = makeWorld({ solver });
          addGround(world);
          const cube = Shape.box(side / 2, side / 2, side / 2);
          for (let i = 0; i < count; i++) world.body(cube, { position: [0, (i + 0.5) * side, 0], mass: 1 });
          const rest = (count + 0.5) * side;
          const striker = world.body(cube, { position: [0, rest + drop, 0], mass });
          let [lowest, hop] = [Infinity, 0];
          run(world, 2.5, () => {
            lowest = Math.min(lowest, striker.y);
            hop = Math.max(hop, striker.y - Math.max(lowest, rest));
          });
          if (hop > 0.01) faults.push(`${mass} kg from ${drop} m on ${count} cubes of ${side} m: ${hop} m`);
          world.destroy();
        }
    expectNone(faults);
  });

  test.each([2, 3, 5, 12])('a row of %d balls passes on as many balls as strike it', (count) => {
    for (const [radius, gap, speed] of [
      [0.1, 0, 3],
      [0.1, 0.001, 3],
      [0.01, 0.0001, 0.5],
      [0.5, 0.02, 0.05],
      [0.1, 0.03, 5],
    ])
      for (const strikers of [1, 2]) {
        const world = makeSpace({ solver });
        const pitch = 2 * radius + gap;
        const balls = range(strikers + count, (i) => {
          const motion =
            i < strikers
              ? { position: [i * pitch - 0.1 * speed, 0, 0], velocity: [speed, 0, 0] }
              : { position: [i * pitch, 0, 0] };
          return world.body(Shape.sphere(radius), { ...ELASTIC, ...motion });
        });
        run(world, 0.5 + ((count + 1) * gap) / speed);
        expectNear(
          balls.map((ball) => ball.vx / speed),
          range(balls.length, (i) => (i < count ? 0 : 1)),
          0.001,
        );
      }
  });

  test.each([0.5, 0.75, 0.9, 1, 1.1, 1.5, 2])('a row with gaps of %d collision tolerances loses no blow', (slops) => {
    const faults = range(20, (i) => 0.3 + 0.11 * i).flatMap((speed) => {
      const world = makeWorld({ solver, sleeping: false });
      const balls = range(5, (i) => {
        const position = [i === 0 ? -0.04 : (0.1 + 0.001 * slops) * i, 0, 0];
        const ball = world.body(Shape.sphere(0.05), { ...ELASTIC, position });
        world.distance(ball, null, position, add(position, [0, 20, 0]));
        return ball;
      });
      balls[0].setVelocity(speed, 0, 0);
      run(world, 0.25);
      const last = balls[4].vx;
      world.destroy();
      return last > 0.95 * speed ? [] : `${speed} m/s leaves as ${last}`;
    });
    expectNone(faults);
  });

  test.each([4, 10, 25])('an elastic rod that strikes a plane at %d m/s keeps 95%% of its energy', (speed) => {
    const random = seededRandom(speed);
    const halves = [0.03, 0.35, 0.025];
    const faults = range(40, () => range(4, () => random() - 0.5)).flatMap((rotation) => {
      const world = makeSpace({ solver });
      world.body(Shape.plane(), { motion: Motion.Static, friction: 0 });
      const motion = { position: [0, 0.6 + 0.4 * random(), 0], rotation, velocity: [0, -speed, 0] };
      const rod = world.body(Shape.box(...halves), { ...ELASTIC, ...motion, mass: 1 });
      run(world, 1);
      const kept =
        (dot(velocity(rod), velocity(rod)) + 2 * rotationalEnergy(rod, boxMoments(1, ...halves))) / speed ** 2;
      world.destroy();
      return kept > 0.95 && kept < 1.01 ? [] : `[${rotation}] keeps ${kept}`;
    });
    expectNone(faults);
  });

  test("Newton's cradle swings on its strings", () => {
    const world = makeWorld({ solver, sleeping: false });
    const balls = range(5, (i) => {
      const position = i === 0 ? [-0.5 * Math.sin(0.5), -0.5 * Math.cos(0.5), 0] : [0.1 * i, -0.5, 0];
      const ball = world.body(Shape.sphere(0.05), { ...ELASTIC, position });
      world.distance(ball, null, position, [0.1 * i, 0, 0]);
      return ball;
    });
    run(world, 8);
    const swings = range(5, () => 0);
    run(world, 2, () => {
      for (const [i, ball] of balls.entries()) swings[i] = Math.max(swings[i], Math.abs(ball.x - 0.1 * i));
    });
    expectNear(scale(swings, 1 / (0.5 * Math.sin(0.5))), [1, 0, 0, 0, 1], 0.05);
  });

  test.each([2, 3, 5, 8])('a break of %d rows keeps its energy and its symmetry', (rows) => {
    for (const speed of [1, 4, 10]) {
      const world = makeSpace({ solver });
      const radius = 0.0286;
      const add = (x, z, vx) =>
        world.body(Shape.sphere(radius), { ...ELASTIC, position: [x, 0, z], velocity: [vx, 0, 0] });
      const rack = range(rows, (row) =>
        range(row + 1, (j) => add(row * radius * Math.sqrt(3), radius * (2 * j - row), 0)),
      );
      const cue = add(-0.3, 0, speed);
      run(world, 0.5);
      expectNear(
        [cue, ...rack.flat()].reduce((sum, ball) => sum + (length(velocity(ball)) / speed) ** 2, 0),
        1,
        0.01,
      );
      for (const row of rack)
        expectNear(
          row.map((ball) => ball.vz),
          row.map((ball) => -ball.vz).reverse(),
          0.01 * speed,
        );
    }
  });

  test.each([0.01, 1, 3, 100, 1000])('a ball of %d times the mass of one against a wall loses no energy', (mass) => {
    const world = makeSpace({ solver });
    world.body(Shape.box(0.5, 2, 2), { motion: Motion.Static, position: [1, 0, 0] });
    const resting = world.body(Shape.sphere(0.5), { ...ELASTIC, mass: 1 });
    const striker = world.body(Shape.sphere(0.5), { ...ELASTIC, mass, position: [-1.33, 0, 0], velocity: [3, 0, 0] });
    run(world, 1);
    expect(striker.vx).toBeLessThan(0);
    expectNear((mass * striker.vx ** 2 + resting.vx ** 2) / (9 * mass), 1, 0.01);
  });

  test.each([0.2, 0.6, 1])('friction acts on a rebound with e = %d', (restitution) => {
    for (const friction of [0.1, 0.3, 2]) {
      const world = makeSpace({ solver });
      addGround(world, { friction });
      const ball = world.body(Shape.sphere(0.5), {
        ...UNDAMPED,
        position: [0, 1, 0],
        velocity: [20, -4, 0],
        friction,
        restitution,
      });
      run(world, 0.5);
      // It slides throughout, or until it rolls at 5/7 of its speed.
      const lost = Math.min(friction * (1 + restitution) * 4, (2 / 7) * 20);
      expectNear([ball.vx, ball.vy, ball.wz], [20 - lost, 4 * restitution, -5 * lost], 0.01);
    }
  });

  test('elastic balls in a box keep their energy for half a minute', () => {
    const random = seededRandom(3);
    const world = makeSpace({ solver });
    for (const [x, z] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ])
      world.body(Shape.box(x ? 0.5 : 6, 1, z ? 0.5 : 6), { motion: Motion.Static, position: [5.5 * x, 0, 5.5 * z] });
    const balls = range(25, (i) =>
      world.body(Shape.sphere(0.4), {
        ...ELASTIC,
        position: [1.8 * (i % 5) - 3.6, 0, 1.8 * Math.floor(i / 5) - 3.6],
        velocity: [20 * random() - 10, 0, 20 * random() - 10],
      }),
    );
    const energy = () => balls.reduce((sum, ball) => sum + dot(velocity(ball), velocity(ball)), 0);
    const start = energy();
    run(world, 30);
    expectNear(energy() / start, 1, 0.02);
  });

  test.each([0.3, 0.6, 0.9])('a pit of bodies with e = %d falls asleep', (restitution) => {
    const random = seededRandom(5);
    const world = makeWorld({ solver });
    addGround(world);
    for (const [x, z] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ])
      world.body(Shape.box(x ? 0.5 : 3, 20, z ? 0.5 : 3), { motion: Motion.Static, position: [2 * x, 20, 2 * z] });
    for (let i = 0; i < 60; i++) {
      const position = [(i % 3) - 1, 1 + Math.floor(i / 9), (Math.floor(i / 3) % 3) - 1];
      addTumbler(world, random, 0.35, { position, restitution, linearDamping: 0.05, angularDamping: 0.5 });
    }
    settle(world, 30);
  });

  test('a ball rebounds from a hinged door as the closed form says, and the hinge feels it', () => {
    for (const mass of [0.2, 5, 100]) {
      const world = makeSpace({ solver });
      const door = world.body(Shape.box(0.5, 1, 0.02), { ...ELASTIC, position: [0.5, 0, 0], mass: 5 });
      const hinge = world.hinge(door, null, [0, 0, 0], [0, 1, 0]);
      const ball = world.body(Shape.sphere(0.05), { ...ELASTIC, position: [0.4, 0, 0.2], velocity: [0, 0, -3], mass });
      while (door.wy === 0) world.step(DT);
      const moment = (5 * (1 + 0.04 ** 2 / 4)) / 3;
      const impulse = 6 / (1 / mass + 0.4 ** 2 / moment);
      const spin = (0.4 * impulse) / moment;
      expectNear([ball.vz, door.wy / spin], [impulse / mass - 3, 1], 0.01);
      expectNear((hinge.force()[2] * DT) / (impulse - 5 * 0.5 * spin), 1, 0.05);
    }
  });

  test('a bounce is told with its speed, its whole impulse and its place', () => {
    for (const height of [0.7, 0.75, 0.8, 0.85]) {
      const world = makeSpace({ solver });
      const ball = world.body(Shape.sphere(0.5), {
        ...ELASTIC,
        position: [0, height, 0],
        velocity: [6, -12, 0],
        mass: 2,
        events: true,
      });
      addGround(world);
      const [event] = record(world, 0.2).map(({ speed, impulse, x, y }) => [speed, impulse, x, y]);
      expectNear(event, [12, 48, (height - 0.5) / 2, 0], 0.01);
      expectNear(ball.y, 12 * 0.2 - height + 1, 0.01);
    }
  });
});
