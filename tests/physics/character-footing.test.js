// What counts as a floor, a slope or a wall, and how ground that moves carries or pinches a character.
import { GroundState, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, DT, expectNear, makeWorld, run } from '../api/fixture.js';
import { aboutY, aboutZ, BUILDS, block, COURSES, DEGREE, FLOOR, ramp, UPS } from './course.js';

const RADIUS = 0.3;

describe.each(COURSES)('on a course of %s with %s, a character', (build, up) => {
  function enter(blocks, options) {
    const world = UPS[up]();
    BUILDS[build](world, blocks);
    return world.character(options);
  }

  function stateOnSlope(angle, maxSlope) {
    const walker = enter([ramp(angle)], { position: [0, RADIUS / Math.cos(angle) - RADIUS + 0.01, 5], maxSlope });
    run(walker.world, 0.3);
    return walker.groundState;
  }

  test.each([10, 20, 30, 40, 50, 60, 70, 80])('stands on a slope of exactly its maxSlope, %d°', (degrees) => {
    expect(stateOnSlope(degrees * DEGREE, degrees * DEGREE)).toBe(GroundState.OnGround);
    expect(stateOnSlope((degrees + 1) * DEGREE, degrees * DEGREE)).toBe(GroundState.OnSteepSlope);
  });

  test.each([86, 89])('does not walk up a wall of %d°, whatever its maxSlope', (degrees) => {
    const walker = enter([FLOOR, ramp(degrees * DEGREE)], { position: [-1, 0, 0], maxSlope: Math.PI / 2 });
    walker.move(2, 0);
    run(walker.world, 1, () => expect(walker.y).toBeLessThan(0.01));
  });

  test('that jumps along a wall is in the air, however the wall is turned or slightly out of true', () => {
    const turns = [7, 61, 130].map((degrees) => [degrees * DEGREE, aboutY(degrees * DEGREE)]);
    const leans = [-0.2, 0.2].map((degrees) => [0, aboutZ(degrees * DEGREE)]);
    for (const [angle, rotation] of [...turns, ...leans]) {
      const [x, z] = [Math.cos(angle), -Math.sin(angle)];
      const walker = enter([FLOOR, block([0, 1], [-1, 9], [-20, 20], rotation)], { position: [-x / 2, 0, -z / 2] });
      walker.move(2 * x + z, 2 * z - x);
      run(walker.world, 0.3);
      walker.jump(5);
      run(walker.world, 0.9, () => expect(walker.groundState).toBe(GroundState.InAir));
    }
  });
});

test.each([0.5, 1, 2, 4, 10, 20, 45])(
  'a press that is %d° out of level does not shoot a character out sideways',
  (degrees) => {
    for (const speed of [0.3, 1, 3]) {
      const world = makeWorld();
      addGround(world);
      const walker = world.character({ position: [0, 0, 0] });
      const press = { motion: Motion.Kinematic, position: [0, 2.1, 0], rotation: aboutZ(degrees * DEGREE) };
      world.body(Shape.box(20, 0.1, 20), { ...press, velocity: [0, -speed, 0] });
      let x = 0;
      run(world, 1.5 / speed, () => {
        expect(Math.abs(walker.x - x) / DT).toBeLessThan(4 * speed + 1);
        x = walker.x;
      });
      if (degrees >= 20) expect(x).toBeGreaterThan(1);
    }
  },
);

test.each([0.7, 1, 2, 5])('closing walls that lean apart by %d° do not shoot a character upward', (degrees) => {
  const world = makeWorld();
  const walker = world.character({ position: [0, 0, 0] });
  for (const side of [1, -1]) {
    const wall = { motion: Motion.Kinematic, position: [0.55 * side, 0, 0], velocity: [-3 * side, 0, 0] };
    world.body(Shape.box(0.1, 30, 5), { ...wall, rotation: aboutZ(-side * degrees * DEGREE) });
  }
  run(world, 0.15, () => expect(walker.y).toBeLessThan(2));
});

test.each([5, 30])('a character on a small trolley of %d kg that is pushed gently moves as one with it', (mass) => {
  const world = makeWorld();
  const trolley = world.body(Shape.box(0.2, 0.05, 0.2), { mass, position: [0, -0.05, 0], linearDamping: 0 });
  world.slider(trolley, null, [0, 0, 0], [1, 0, 0]);
  const rider = world.character({ position: [0, 0, 0], mass: 80 });
  let speed = 0;
  for (let tick = 0; tick < 180; tick++) {
    const gain = 0.5 * Math.cos(2 * tick * DT) * DT;
    trolley.applyImpulse((mass + 80) * gain, 0, 0);
    world.step(DT);
    speed += gain;
    expectNear([trolley.vx, rider.vx], [speed, speed], 0.02);
  }
});
