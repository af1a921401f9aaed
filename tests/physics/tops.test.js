// Spinning tops, against the closed form for steady precession.
import { Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, G, makeWorld, rotation, run, spin, UNDAMPED } from '../api/fixture.js';
import { add, dot, radians, rotate, scale, turn } from '../api/maths.js';
import { expectWithin, Y, Z } from './joints.js';

const TILT = radians(20);
const SECONDS = 10;

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  test.each([
    [0.03, 300],
    [0.03, 2000],
    [0.1, 150],
    [0.1, 1000],
    [0.3, 100],
    [0.3, 500],
  ])('a top of radius %d m at %d rad/s keeps its tilt, and precesses as it should', (size, rate) => {
    const world = makeWorld({ solver, sleeping: false });
    addGround(world, { friction: 0 });
    const [stem, tip] = [0.6 * size, 0.05 * size];
    const [across, along] = [0.26 * size ** 2, 0.5 * size ** 2];
    // On ice the centre of mass stays put, and across Ω² cos θ - along ω Ω + g l = 0.
    const square = across * Math.cos(TILT);
    const precession = (along * rate - Math.sqrt((along * rate) ** 2 - 4 * square * G * stem)) / (2 * square);
    const axis = rotate(turn(Z, TILT), Y);
    const parts = [{ shape: Shape.cylinder(0.1 * size, size) }, { shape: Shape.sphere(tip), position: [0, -stem, 0] }];
    const top = world.body(Shape.compound(parts), {
      ...UNDAMPED,
      position: [0, stem * Math.cos(TILT) + tip, 0],
      rotation: turn(Z, TILT),
      angularVelocity: add(scale(axis, rate - precession * Math.cos(TILT)), scale(Y, precession)),
      mass: 1,
      inertia: [across, along, across],
      centerOfMass: [0, 0, 0],
      friction: 0,
    });
    let [swept, heading] = [0, Math.PI];
    run(world, SECONDS, () => {
      const [x, y, z] = rotate(rotation(top), Y);
      expect(Math.abs(Math.acos(y) - TILT)).toBeLessThan(radians(2));
      const change = Math.atan2(-z, x) - heading;
      swept += Math.atan2(Math.sin(change), Math.cos(change));
      heading += change;
    });
    expectWithin(swept / SECONDS, precession, 0.03);
  });

  test.each([0.03, 0.3].flatMap((size) => [150, 400, 1500].map((rate) => [size, rate])))(
    'a cone of radius %d m on ice keeps %d rad/s',
    (size, rate) => {
      const world = makeWorld({ solver, sleeping: false });
      addGround(world, { friction: 0 });
      const axis = rotate(turn(Z, TILT), Y);
      const pose = { position: scale(axis, size / 2), rotation: turn(Z, TILT), angularVelocity: scale(axis, rate) };
      const top = world.body(Shape.cone(size / 2, 0, size), { ...UNDAMPED, ...pose, friction: 0 });
      run(world, 5);
      expectWithin(dot(spin(top), rotate(rotation(top), Y)), rate, 0.025);
    },
  );
});
