// shots.test.js fires balls by the thousand. These are the other things that fast bodies must do.
import { Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  CUBE,
  DT,
  expectNear,
  expectNone,
  G,
  makeSpace,
  makeWorld,
  position,
  run,
  seededRandom,
  state,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { add, scale, turn } from '../api/maths.js';
import { gridField, gridMesh, range, STATIC } from './levels.js';

const RADIUS = 0.0135;
const MARBLE = Shape.sphere(RADIUS);
const SMOOTH = { ...UNDAMPED, friction: 0 };

// Each is 120 wide, with the height of its top.
const THIN_FLOORS = [
  ['2 mm box', Shape.box(60, 0.001, 60), 0.001],
  ['mesh', Shape.scaled(gridMesh(60), 2, 1, 2), 0],
  ['height field', Shape.scaled(gridField(60), 2, 1, 2), 0],
  ['compound', Shape.compound([-30, 30].map((x) => ({ shape: Shape.box(30, 0.001, 60), position: [x, 0, 0] }))), 0.001],
];

describe.each(THIN_FLOORS)('on a floor that is a %s', (_floorName, floor, top) => {
  function makeFloor(options) {
    const world = makeWorld();
    world.body(floor, { ...STATIC, position: [0, -top, 0], ...options });
    return world;
  }

  test.each([false, true])('spinning planks stay above it, and end up lying on it (continuous: %s)', (continuous) => {
    const random = seededRandom(11);
    const world = makeFloor({ friction: 0.6 });
    world.setLayersCollide(1, 1, false);
    const plank = Shape.box(1, 0.02, 0.1);
    const planks = range(40).map(() =>
      world.body(plank, {
        position: [20 * random() - 10, 1.1 + random(), 20 * random() - 10],
        rotation: range(4).map(() => random() - 0.5),
        velocity: [0, -30 * random(), 0],
        angularVelocity: scale([random() - 0.5, 0.2 * (random() - 0.5), random() - 0.5], 65),
        friction: 0.6,
        layer: 1,
        continuous,
      }),
    );
    const starts = planks.map(state);
    const story = (i) => `step ${world.tick}: the plank that began as [${starts[i]}] is [${state(planks[i])}]`;
    const expectAll = (holds) => expectNone(range(40).flatMap((i) => (holds(planks[i]) ? [] : story(i))));
    run(world, 8, () => expectAll((body) => body.y > 0));
    expectAll((body) => Math.abs(body.bounds().min[1]) < 0.002 && body.y < 0.101 && !body.awake);
  });

  describe.each([false, true])('a fast box slides without stalling (continuous: %s)', (continuous) => {
    test.each([
      [0.5, 20, 0],
      [0.5, 100, 0.3],
      [0.05, 20, 0.3],
      [0.05, 100, 0],
    ])('of half extent %d, at %d m/s, with friction %d', (half, speed, friction) => {
      const world = makeFloor({ friction });
      const options = { ...UNDAMPED, position: [-50, half, 0.3], velocity: [speed, 0, 0], friction, continuous };
      const body = world.body(Shape.box(half, half, half), options);
      let before = body.x;
      run(world, 1, () => {
        const expected = speed - friction * G * DT * (world.tick - 0.5);
        expectNear((body.x - before) / DT, expected, 0.01 * expected);
        expectNear(body.y, half, 0.002);
        before = body.x;
      });
    });
  });

  test.each([0, 0.5, 1])('a ball that lands within a step leaves with %d of its speed', (restitution) => {
    for (const speed of [5, 20, 100]) {
      for (const part of [0.05, 0.3, 0.6, 0.95]) {
        const world = makeFloor();
        world.setGravity(0, 0, 0);
        const start = [0.3, RADIUS + (1 + part) * speed * DT, 0.2];
        const body = world.body(MARBLE, { ...SMOOTH, restitution, position: start, velocity: [3, -speed, 0] });
        run(world, 4 * DT, () => expect(body.y, `${speed} m/s, at ${part} of a step`).toBeGreaterThan(0.9 * RADIUS));
        expectNear(velocity(body), [3, restitution * speed, 0], 0.01 * speed);
        expectNear(body.x, 0.3 + 3 * 4 * DT, 0.002);
      }
    }
  });
});

describe.each([false, true])('through a swept hit (continuous: %s)', (continuous) => {
  // v₁ = (m₁ − e m₂) u / (m₁ + m₂) and v₂ = (1 + e) m₁ u / (m₁ + m₂)
  test.each([
    ['ball', 1, 1, MARBLE],
    ['ball', 1, 0, MARBLE],
    ['ball', 5, 0.5, MARBLE],
    ['2 mm plate', 3, 0.8, Shape.box(0.001, 0.2, 0.2)],
    ['crate', 100, 0.3, CUBE],
  ])('a ball shares its momentum with a %s of %d times its mass, at restitution %d', (_name, mass, e, shape) => {
    for (const speed of [10, 50, 200]) {
      const world = makeSpace();
      const options = { ...SMOOTH, restitution: e, continuous };
      const start = [shape.bounds().min[0] - 1.4 * speed * DT, 0, 0];
      const shot = world.body(MARBLE, { ...options, mass: 1, position: start, velocity: [speed, 0, 0] });
      const struck = world.body(shape, { ...options, mass });
      run(world, 5 * DT, () => {
        expect(shot.x, `at ${speed} m/s`).toBeLessThan(struck.x);
        expectNear(add(velocity(shot), scale(velocity(struck), mass)), [speed, 0, 0], 1e-4 * speed);
      });
      expectNear([shot.vx, struck.vx], scale([1 - e * mass, 1 + e], speed / (1 + mass)), 0.01 * speed);
    }
  });

  test('equal balls that meet at 30° part at a right angle', () => {
    const world = makeSpace();
    const options = { ...SMOOTH, restitution: 1, continuous };
    const shot = world.body(MARBLE, { ...options, position: [-0.5, RADIUS, 0], velocity: [20, 0, 0] });
    const struck = world.body(MARBLE, options);
    run(world, 4 * DT);
    expectNear([...velocity(shot), ...velocity(struck)], [5, 5 * Math.sqrt(3), 0, 15, -5 * Math.sqrt(3), 0], 0.4);
  });

  test('a ball that misses a post by a millimetre flies on', () => {
    const world = makeSpace();
    world.body(Shape.cylinder(0.1, 0.005), STATIC);
    const start = [-0.5, 0, RADIUS + 0.006];
    const shot = world.body(MARBLE, { ...SMOOTH, continuous, position: start, velocity: [20, 0, 0] });
    run(world, 6 * DT);
    expectNear([...position(shot), ...velocity(shot)], [1.5, 0, start[2], 20, 0, 0], 1e-4);
  });
});

// The struck ball is at rest when the step begins, so nothing foretells that it will reach the wall.
describe.each([
  ['2 mm box', Shape.box(1, 0.001, 1)],
  ['mesh', gridMesh(2)],
])('a wall that is a %s', (_name, shape) => {
  test.each([60, 240])('stops a ball that another knocks toward it within one step, at %d Hz', (hertz) => {
    const random = seededRandom(hertz);
    const world = makeSpace();
    const shots = range(200).map((i) => {
      const [gap, speed, part, restitution] = [0.002 + 0.04 * random(), 5 + 15 * random(), random(), random()];
      const mass = i % 2 ? 1 : 10;
      const x = RADIUS + 0.001 + gap;
      const at = (along) => [along, 0, 20 * i];
      world.body(shape, { ...STATIC, position: at(0), rotation: turn([0, 0, 1], -Math.PI / 2) });
      const struck = world.body(MARBLE, { ...SMOOTH, restitution, mass: 1, position: at(x) });
      const start = at(x + 2 * RADIUS + (part * speed) / hertz);
      const shot = world.body(MARBLE, { ...SMOOTH, restitution, mass, position: start, velocity: [-speed, 0, 0] });
      return { struck, shot, given: JSON.stringify({ gap, speed, part, restitution, mass }) };
    });
    for (let step = 1; step <= 20; step++) {
      world.step(1 / hertz);
      const passed = shots.filter(({ struck, shot }) => Math.min(struck.x, shot.x) <= 0);
      expectNone(passed.map(({ struck, shot, given }) => `step ${step}, ${given}: ${struck.x}, ${shot.x}`));
    }
  });
});

test.each([
  ['capsules', Shape.capsule(1, 0.03)],
  ['cylinders', Shape.cylinder(1, 0.03)],
  ['planks', Shape.box(1.2, 0.04, 0.2)],
])('%s that pierce a fine mesh, with their centres above it, are lifted out', (_name, shape) => {
  const random = seededRandom(8);
  const world = makeWorld();
  world.setLayersCollide(1, 1, false);
  world.body(Shape.scaled(gridMesh(90), 1 / 3, 1, 1 / 3), STATIC);
  const place = () => [4 * random() - 2, 0.2 + 0.3 * random(), 4 * random() - 2];
  const turned = () => range(4).map(() => random() - 0.5);
  const bodies = range(40).map(() => world.body(shape, { position: place(), rotation: turned(), layer: 1 }));
  run(world, 3);
  expectNone(bodies.filter((body) => body.bounds().min[1] < -0.005).map((body) => `[${state(body)}]`));
});
