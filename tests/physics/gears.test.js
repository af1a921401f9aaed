// Gears, racks and screws, against their closed forms.
import { Motion, Motor, Shape, Solver, World } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, DT, expectNear, G, makeSpace, makeWorld, run, settle, UNDAMPED } from '../api/fixture.js';
import { expectWithin, ORIGIN, trace, X, Y, Z } from './joints.js';
import { range } from './levels.js';

/** A ball on a hinge about z through its centre. Its moment is 0.4 m r². */
function addWheel(world, x, { radius = 0.1, mass = 1, carrier = null, ...options } = {}) {
  const position = [x, 0, 0];
  const body = world.body(Shape.sphere(radius), { ...UNDAMPED, position, mass, ...options });
  return { body, moment: 0.4 * mass * radius ** 2, hinge: world.hinge(body, carrier, position, Z) };
}

function addRack(world, mass) {
  const body = world.body(Shape.box(0.02, 0.2, 0.02), { ...UNDAMPED, position: [-5, 0, 0], mass });
  return world.slider(body, null, [-5, 0, 0], Y);
}

/** A load that hangs 3 m down, on a drum that pays out by `radius` for each radian. */
function addWinch(world, { radius = 0.1, ropeFirst = true, mass = 10, limits = { min: 0 }, options } = {}) {
  const load = world.body(Shape.box(0.1, 0.1, 0.1), { ...UNDAMPED, position: [0, -3, 0], mass });
  const rope = world.distance(load, null, [0, -2.9, 0], ORIGIN, limits);
  const drum = addWheel(world, 5).hinge;
  const gear = ropeFirst ? world.gear(rope, drum, radius, options) : world.gear(drum, rope, 1 / radius, options);
  drum.motor(Motor.Velocity, 0);
  return { load, drum, gear };
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  const pairs = [-1, 2.5, -1 / 3, 100].flatMap((ratio) => [0.01, 1, 1000].map((mass) => [ratio, mass]));
  test.each(pairs)('a gear of %d to a wheel of %d kg reflects its moment, and does not drift', (ratio, mass) => {
    for (const radius of [0.01, 1]) {
      const world = makeSpace({ solver, sleeping: false });
      const [first, second] = [addWheel(world, 0, { radius }), addWheel(world, 3, { radius, mass })];
      world.gear(first.hinge, second.hinge, ratio);
      const torque = 20 * (first.moment + second.moment / ratio ** 2);
      const slips = range(90).map(() => {
        first.hinge.applyEffort(torque);
        world.step(DT);
        return Math.abs(first.hinge.value() - ratio * second.hinge.value());
      });
      expectWithin(first.hinge.speed(), 30, 1e-3);
      expect(Math.max(...slips)).toBeLessThan(1e-4 * Math.max(1, Math.abs(ratio)));
    }
  });

  test.each([2, 5, 12])('a train of %d wheels keeps its phase and its energy for many turns', (count) => {
    const world = makeSpace({ solver });
    const wheels = range(count).map((i) => addWheel(world, i, { angularVelocity: [0, 0, 40 * (-0.7) ** i] }));
    for (const i of range(count - 1)) world.gear(wheels[i + 1].hinge, wheels[i].hinge, -0.7);
    run(world, 5);
    expectWithin(wheels[0].hinge.speed(), 40, 1e-3);
    expectNear(wheels.at(-1).hinge.value(), (-0.7) ** (count - 1) * wheels[0].hinge.value(), 1e-3);
  });

  test.each([0.1, 10, 1000])('a rack of %d kg falls as its pinion lets it, and hangs on a stop', (mass) => {
    const world = makeWorld({ solver });
    const [rack, pinion] = [addRack(world, mass), addWheel(world, 0)];
    const gear = world.gear(rack, pinion.hinge, 0.05);
    pinion.hinge.setLimits(-40, 40);
    run(world, 0.3);
    expectWithin(rack.speed(), (-0.3 * G * mass) / (mass + pinion.moment / 0.05 ** 2), 0.005);
    settle(world, 6);
    expectNear(rack.value(), -2, 1e-3);
    expectWithin(gear.force()[1], mass * G, 0.01);
  });

  test('a screw of two axes of one constraint advances by its pitch, and holds with little friction', () => {
    const world = makeWorld({ solver });
    const nut = world.body(Shape.cylinder(0.007, 0.012), { mass: 0.03 });
    const guide = world.sixDof(nut, null, {}, {}, { x: 'locked', z: 'locked', angleX: 'locked', angleZ: 'locked' });
    const lead = 0.002 / (2 * Math.PI);
    world.gear(guide.axis('y'), guide.axis('angleY'), lead);
    guide.axis('angleY').motor(Motor.Velocity, 20 * Math.PI);
    run(world, 1);
    expectNear(nut.y, 0.02, 2e-5);
    guide.axis('angleY').set({ motor: null, friction: 2 * 0.03 * G * lead });
    nut.setAngularVelocity(0, 0, 0);
    nut.setVelocity(0, 0, 0);
    settle(world, 3);
    expectNear(nut.y, 0.02, 2e-5);
  });

  test('gears on a free carrier keep its angular momentum', () => {
    const world = makeSpace({ solver });
    const carrier = world.body(Shape.sphere(0.3), { ...UNDAMPED, mass: 2 });
    const wheels = [-1, 1].map((x) => addWheel(world, x, { radius: 0.4, carrier }));
    world.gear(wheels[0].hinge, wheels[1].hinge, 3);
    wheels[1].hinge.motor(Motor.Velocity, 4);
    run(world, 2);
    expectWithin(wheels[0].hinge.speed(), 12, 1e-3);
    const spins = wheels.reduce((sum, { body, moment }) => sum + moment * body.wz, 0);
    expectWithin((0.4 * 2 * 0.3 ** 2 + 2) * carrier.wz, -spins, 0.005);
  });

  test.each([1 / 50, -1 / 3, 5])('a gear of %d keeps its place at many turns to a sub-step', (ratio) => {
    for (const speed of [400, -800, 1500, 9000]) {
      const world = makeSpace({ solver });
      const [first, second] = [addWheel(world, 0), addWheel(world, 1)];
      world.gear(first.hinge, second.hinge, ratio);
      second.hinge.motor(Motor.Velocity, speed);
      for (const dt of range(20).map((i) => (i < 10 ? 1 / 30 : 1 / 60))) world.step(dt);
      expectWithin([first.hinge.value() / ratio, second.hinge.value()], [speed / 2, speed / 2], 1e-4);
    }
  });

  test.each([0.001, 0.01])('a heavy rack spins a pinion of %d m without a slip, as first or second', (radius) => {
    for (const rackFirst of [true, false]) {
      const world = makeWorld({ solver });
      const [rack, pinion] = [addRack(world, 1e4), addWheel(world, 0)];
      if (rackFirst) world.gear(rack, pinion.hinge, radius);
      else world.gear(pinion.hinge, rack, 1 / radius);
      run(world, 1);
      expectWithin(rack.speed(), (-G * 1e4) / (1e4 + pinion.moment / radius ** 2), 0.005);
      expectNear(radius * pinion.hinge.value(), rack.value(), 1e-3);
    }
  });

  const blows = [0, 0.5, 1].flatMap((restitution) => [-2, 0.1, 200].map((ratio) => [restitution, ratio]));
  test.each(blows)(
    'a blow of restitution %d on a rack meets a wheel that turns %d rad a metre',
    (restitution, ratio) => {
      for (const [i, moved] of [0.1, 2, 50].entries()) {
        const world = makeSpace({ solver });
        const bouncy = { ...UNDAMPED, restitution, friction: 0, mass: 1 };
        const rack = world.slider(world.body(Shape.box(0.2, 0.2, 0.2), bouncy), null, ORIGIN, X);
        const wheel = addWheel(world, 5, { mass: moved / ratio ** 2 / 0.004 });
        const gear = i === 1 ? world.gear(rack, wheel.hinge, 1 / ratio) : world.gear(wheel.hinge, rack, ratio);
        const ball = world.body(Shape.sphere(0.1), {
          ...bouncy,
          position: [-0.6 - 0.05 * i, 0, 0],
          velocity: [10, 0, 0],
        });
        const given = trace(world, 0.2, () => DT * (i === 1 ? -gear.force()[0] : ratio * gear.torque()[2]));
        const speed = (10 * (1 + restitution)) / (2 + moved);
        expectNear([rack.speed(), ball.vx], [speed, 10 - (1 + moved) * speed], 0.02);
        expectNear(wheel.hinge.value() / ratio, rack.value(), 1e-3);
        expectWithin(
          given.reduce((sum, part) => sum + part),
          moved * speed,
          0.02,
        );
      }
    },
  );

  const winches = [0.1, -0.1].flatMap((radius) => [true, false].map((ropeFirst) => [radius, ropeFirst]));
  test.each(winches)('a winch of radius %d (rope first: %s) pays out slack, and takes it up', (radius, ropeFirst) => {
    for (const mass of [10, 1000]) {
      const world = makeWorld({ solver });
      addGround(world, { position: [0, -4, 0] });
      const { load, drum } = addWinch(world, { radius, ropeFirst, mass });
      drum.motor(Motor.Velocity, 1 / radius);
      const heights = trace(world, 1.5, () => load.y);
      expectNear([Math.min(...heights), load.y, load.x, radius * drum.value()], [-3.4, -3.4, 0, 1.5], 0.005);
      drum.motor(Motor.Velocity, -2 / radius);
      run(world, 0.5);
      expectNear(load.y, -3.4, 0.005);
      run(world, 0.5);
      expectNear(load.y, -2.5, 0.01);
    }
  });

  test('a kinematic wheel drives a gear through many turns', () => {
    const world = makeSpace({ solver });
    const crank = addWheel(world, 0, { motion: Motion.Kinematic, angularVelocity: [0, 0, 9] });
    const driven = addWheel(world, 1);
    world.gear(driven.hinge, crank.hinge, 0.37);
    run(world, 3);
    expectWithin(driven.hinge.value(), 0.37 * 27, 0.003);
  });
});

test('backlash lets the first move that far alone', () => {
  const world = makeSpace();
  const [first, second] = [addWheel(world, 0), addWheel(world, 1)];
  const gear = world.gear(first.hinge, second.hinge, 2, { backlash: 0.2 });
  second.hinge.setLimits(0, 0);
  const ends = [1, -1].map((speed) => {
    first.hinge.motor(Motor.Velocity, speed, 1);
    return trace(world, 0.5, () => gear.value()).at(-1);
  });
  expectNear(ends, [0.1, -0.1], 1e-3);
  expect(gear.get().backlash).toBe(0.2);
});

test.each(['gear', 'hinge'])('a gear engages without a jerk after its %s was disabled', (which) => {
  const world = makeSpace({ sleeping: false });
  const [first, second] = [addWheel(world, 0), addWheel(world, 1)];
  const gear = world.gear(first.hinge, second.hinge, 1);
  const clutch = which === 'gear' ? gear : second.hinge;
  clutch.setEnabled(false);
  first.body.setAngularVelocity(0, 0, 2);
  run(world, 1);
  expect(second.body.wz).toBe(0);
  clutch.setEnabled(true);
  expectNear(
    trace(world, 0.2, () => second.body.wz),
    range(12).map(() => 1),
    1e-3,
  );
});

test('a gear breaks, and one whose constraint is gone does nothing', () => {
  const world = makeSpace();
  const wheels = range(3).map((i) => addWheel(world, i));
  const gears = [1, 2].map((i) => world.gear(wheels[i].hinge, wheels[0].hinge, 1, { breakTorque: i === 1 ? 5 : 0 }));
  wheels[1].hinge.setLimits(0, 0);
  wheels[2].hinge.destroy();
  wheels[0].hinge.motor(Motor.Velocity, 3, 6);
  run(world, 0.5);
  expect(gears.map((gear) => gear.broken)).toEqual([true, false]);
  expectNear([wheels[0].body.wz, wheels[2].body.wz], [3, 0], 1e-3);
});

test('a winch winds a rope in by its drum', () => {
  const world = makeWorld();
  const load = world.body(Shape.sphere(0.1), { position: [0, -3, 5], mass: 200 });
  const rope = world.distance(load, null, [0, -3, 5], [0, 0, 5], { min: 0 });
  const drum = world.hinge(world.body(Shape.sphere(0.1), { mass: 2 }), null, ORIGIN, X);
  world.gear(rope, drum, -0.1);
  drum.motor(Motor.Velocity, 5);
  run(world, 2);
  expectNear(load.y, -2, 0.005);
});

test.each([
  [{ min: 0 }, true],
  [{ max: 10 }, true],
  [{ min: 1 }, false],
  [{ motor: { speed: 0, maxForce: 1e-3 } }, false],
])('a load that is thrown up on a geared distance with %j flies: %s', (limits, flies) => {
  for (const ropeFirst of [true, false]) {
    const world = makeWorld();
    const { load, gear } = addWinch(world, { limits, ropeFirst, options: { backlash: 0.002 } });
    gear.set({ backlash: 0.001 });
    expect(gear.get().backlash).toBe(0.001);
    load.setVelocity(0, 5, 0);
    run(world, 0.5);
    expectNear(load.y + 3, flies ? 2.5 - G / 8 : 0, 0.02);
    const copy = World.deserialize(world.serialize());
    for (const each of [world, copy]) run(each, 1);
    expect(copy.hash()).toBe(world.hash());
    copy.destroy();
    expectNear(load.y, -3, 0.005);
  }
});

test.each([10, 1000])('a load of %d kg swings on a winch without a loss or a gain', (mass) => {
  const world = makeWorld();
  const { load } = addWinch(world, { mass });
  load.setVelocity(4, 0, 0);
  load.setAngularVelocity(0, 0, 4 / 3);
  const energies = trace(world, 6, () => G * (load.y + 3) + (load.vx ** 2 + load.vy ** 2) / 2);
  expectNear([Math.min(...energies), Math.max(...energies)], [8, 8], 0.2);
});
