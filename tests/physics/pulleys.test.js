import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, DT, expectNear, G, makeWorld, position, run, settle, UNDAMPED, velocity } from '../api/fixture.js';
import { length } from '../api/maths.js';
import { expectWithin, trace, X } from './joints.js';
import { range } from './levels.js';

function addPulley(world, masses, options, aside = 0) {
  const points = [-2, 2].map((x, i) => [x + (i === 0 ? aside : 0), 0, 0]);
  const [a, b] = points.map((at, i) => world.body(Shape.sphere(0.1), { ...UNDAMPED, position: at, mass: masses[i] }));
  return { a, b, rope: world.pulley(a, b, ...points, [-2, 10, 0], [2, 10, 0], options) };
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  const machines = [1, 2, 0.25].flatMap((ratio) => [0.1, 3, 1000].map((mass) => [ratio, mass]));
  test.each(machines)("Atwood's machine of ratio %d with 1 and %d kg accelerates as it should", (ratio, mass) => {
    const world = makeWorld({ solver });
    const { a, b, rope } = addPulley(world, [1, mass], { ratio });
    const lengths = trace(world, 0.5, () => rope.value());
    const tension = (G * (1 + ratio)) / (1 + ratio ** 2 / mass);
    expectNear([a.vy, b.vy], [0.5 * (tension - G), 0.5 * ((ratio * tension) / mass - G)], 0.01);
    expectWithin(rope.force()[1], tension, 0.005);
    expectNear([Math.min(...lengths), Math.max(...lengths)], [10 + 10 * ratio, 10 + 10 * ratio], 2e-4);
  });

  test.each([1, 1.5, 4])('a swinging Atwood machine of 1 and %d kg keeps its energy and its length', (mass) => {
    const world = makeWorld({ solver });
    const { a, b, rope } = addPulley(world, [1, mass], {}, -6);
    const [start, whole] = [G * (a.y + mass * b.y), rope.value()];
    const energy = (body) => body.mass() * (G * body.y + length(velocity(body)) ** 2 / 2);
    const states = trace(world, 1.5, () => [energy(a) + energy(b) - start, rope.value() - whole]);
    expect(Math.max(...states.map(([gain]) => Math.abs(gain)))).toBeLessThan(0.01 * mass * G * 5);
    expect(Math.max(...states.map(([, stretch]) => stretch))).toBeLessThan(1e-3);
  });

  test('a rope goes slack, and its bodies sleep', () => {
    const world = makeWorld({ solver });
    addGround(world, { position: [0, -1.6, 0] });
    const { a, b, rope } = addPulley(world, [1, 1.2]);
    a.set({ linearDamping: 0.5 });
    const lengths = trace(world, 3, () => rope.value());
    expect(Math.min(...lengths)).toBeLessThan(19.99);
    settle(world, 10);
    expectNear([a.y, b.y], [1, -1], 0.005);
  });

  test.each([3, 10, 1000])('the light side flies on when %d kg lands, at any moment of a step', (mass) => {
    for (const drop of range(8).map((i) => 0.5 + 0.007 * i)) {
      const world = makeWorld({ solver });
      addGround(world, { position: [0, -0.6 - drop, 0] });
      const { a } = addPulley(world, [1, mass]);
      const flight = Math.max(...trace(world, 0.85, () => a.y)) - drop;
      expectWithin(flight, (drop * (mass - 1)) / (mass + 1), 0.1);
    }
  });

  test.each(['rope', 'slider'])('what is towed by a %s runs on when its tug hits a wall', (kind) => {
    for (const way of range(8).map((i) => 0.5 + 0.007 * i)) {
      const world = makeWorld({ solver, gravity: [0, 0, 0] });
      world.body(Shape.box(0.5, 1, 1), { motion: Motion.Static, position: [0.6 + way, 0, 0] });
      const [tug, towed] = [0, -3].map((x) =>
        world.body(Shape.sphere(0.1), { ...UNDAMPED, position: [x, 0, 0], mass: 1 }),
      );
      world.slider(tug, null, [0, 0, 0], X);
      if (kind === 'rope') world.distance(towed, tug, [-3, 0, 0], [0, 0, 0], { max: 3 });
      else world.slider(towed, tug, [-3, 0, 0], X, { min: 0 });
      run(world, 0.5, () => tug.applyForce(20, 0, 0));
      // The tug is slowed from the start of the step in which it would hit.
      expectNear(towed.vx, Math.sqrt(20 * way), 15 * DT);
    }
  });

  const blows = [0, 0.5, 1].flatMap((restitution) => [1, 2].map((ratio) => [restitution, ratio]));
  test.each(blows)('a blow of restitution %d passes over a pulley of ratio %d only as a pull', (restitution, ratio) => {
    for (const way of [-1, 1]) {
      const world = makeWorld({ solver, gravity: [0, 0, 0] });
      const { a, b } = addPulley(world, [1, 8], { ratio });
      a.set({ restitution });
      const moving = { position: [-2, -0.5 * way, 0], velocity: [0, 10 * way, 0] };
      const ball = world.body(Shape.sphere(0.1), { ...UNDAMPED, ...moving, restitution, mass: 1 });
      run(world, 0.2);
      const moved = way < 0 ? 8 / ratio ** 2 : 0;
      const speed = (10 * way * (1 + restitution)) / (2 + moved);
      expectNear([a.vy, b.vy, ball.vy], [speed, way < 0 ? -speed / ratio : 0, 10 * way - (1 + moved) * speed], 0.02);
    }
  });

  test.each([2, 100])('a body that comes up to its pulley under %d kg stops there', (mass) => {
    const world = makeWorld({ solver });
    const { a, b } = addPulley(world, [1, mass]);
    const energy = (body) => body.mass() * (G * body.y + length(velocity(body)) ** 2 / 2);
    expect(Math.max(...trace(world, 8, () => energy(a) + energy(b)))).toBeLessThan(0.01 * mass * G * 10);
    expectNear([...position(a), ...position(b)], [-2, 9.9, 0, 2, -9.9, 0], 0.002);
  });
});

test('an effort on a pulley pulls on both of its parts', () => {
  const world = makeWorld({ gravity: [0, 0, 0] });
  const { a, b, rope } = addPulley(world, [1, 4], { ratio: 2 });
  rope.applyEffort(-60);
  run(world, 1 / 60);
  expectNear([a.vy, b.vy], [1, 0.5], 1e-4);
});
