// A heavy cart on light wheels against things that are lighter still.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, expectNone, G, makeWorld, settle, UNDAMPED, velocity } from '../api/fixture.js';
import { length } from '../api/maths.js';
import { Y, Z } from './joints.js';
import { range } from './levels.js';
import { boxMoments, rotationalEnergy } from './mechanics.js';

const RADIUS = 0.2;

function addBox(world, halves, position, mass, options) {
  const body = world.body(Shape.box(...halves), { position, mass, ...options });
  body.userData = boxMoments(mass, ...halves);
  return body;
}

/** It rolls along x, and its front wheels reach 0.6 m ahead of `x`. */
function addCart(world, x, speed, mass, wheelMass) {
  const moving = { ...UNDAMPED, velocity: [speed, 0, 0] };
  const chassis = addBox(world, [0.5, 0.08, 0.25], [x, RADIUS + 0.1, 0], mass, moving);
  for (const i of range(4)) {
    const position = [x + (i & 1 ? 0.4 : -0.4), RADIUS, i & 2 ? 0.3 : -0.3];
    const rolling = { ...moving, angularVelocity: [0, 0, -speed / RADIUS], friction: 0.9 };
    const wheel = world.body(Shape.sphere(RADIUS), { ...rolling, position, mass: wheelMass });
    wheel.userData = range(3).map(() => 0.4 * wheelMass * RADIUS ** 2);
    world.hinge(wheel, chassis, position, Z);
  }
  return chassis;
}

const energyOf = (world) =>
  world.bodies
    .filter((body) => body.userData)
    .reduce(
      (sum, body) =>
        sum + body.mass() * (length(velocity(body)) ** 2 / 2 + G * body.y) + rotationalEnergy(body, body.userData),
      0,
    );

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  const tracks = [0.2, 1, 3].flatMap((mass) => ['hinged', 'loose'].map((kind) => [kind, mass]));
  test.each(tracks)('a cart of 500 kg gains no energy over %s planks of %d kg', (kind, mass) => {
    const faults = [];
    for (const [hertz, speed] of [30, 60].flatMap((hertz) => [4, 8, 14].map((speed) => [hertz, speed]))) {
      const world = makeWorld({ solver });
      addGround(world, { friction: 0.8 });
      const planks = range(10).map((i) =>
        addBox(world, [0.145, 0.01, 0.5], [0.3 * i, 0.01, 0], mass, { friction: 0.8 }),
      );
      for (const i of kind === 'hinged' ? range(9) : [])
        world.hinge(planks[i], planks[i + 1], [0.3 * i + 0.15, 0.01, 0], Z);
      addCart(world, -1.5, speed, 500, 5);
      const start = energyOf(world);
      const energies = range(Math.ceil((5.5 * hertz) / speed)).map(() => {
        world.step(1 / hertz);
        return energyOf(world);
      });
      const gain = (Math.max(...energies) - start) / (250 * speed ** 2);
      if (gain > 0.01) faults.push({ hertz, speed, gain });
      world.destroy();
    }
    expectNone(faults);
  });

  // The inner wheel meets the door 0.3 m from its hinge, where a door of width w moves as a mass of m w² / (3 x 0.3²).
  test.each([0.5, 2, 10])('a cart pushes a free door of %d kg open', (mass) => {
    const faults = [];
    for (const [hertz, phase] of [60, 120].flatMap((hertz) => range(6).map((i) => [hertz, i / 6]))) {
      const world = makeWorld({ solver });
      addGround(world);
      const door = addBox(world, [0.02, 0.5, 0.6], [0, 0.52, 0], mass, { ...UNDAMPED, friction: 0 });
      world.hinge(door, null, [0, 0.5, -0.6], Y);
      const chassis = addCart(world, -0.82 - (2 * phase) / hertz, 2, 200, 2);
      for (let i = 0; i < 0.17 * hertz; i++) world.step(1 / hertz);
      const kept = 208 / (208 + (mass * 1.2 ** 2) / (3 * 0.3 ** 2));
      if (Math.abs(chassis.vx / 2 - kept) > 0.06) faults.push({ hertz, phase, kept, speed: chassis.vx });
      world.destroy();
    }
    expectNone(faults);
  });

  test.each([0.1, 0.25, 1])('boxes of %d m that welds hold inside each other stay where they are', (size) => {
    const world = makeWorld({ solver });
    addGround(world);
    const lid = world.body(Shape.box(size, size / 4, size), { position: [0, 2.25 * size, 0] });
    for (const side of [-1, 1])
      world.fixed(world.body(Shape.box(size, size, size), { position: [0.9 * side * size, size, 0] }), lid);
    settle(world, 3);
    expect(Math.hypot(lid.x, lid.y - 2.25 * size, lid.z)).toBeLessThan(0.005);
  });
});
