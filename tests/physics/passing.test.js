// Bodies that only just miss things, and balls that follow guides.
import { Motion, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import {
  addGround,
  expectNear,
  expectNone,
  makeSpace,
  makeWorld,
  run,
  seededRandom,
  UNDAMPED,
  velocity,
} from '../api/fixture.js';
import { length, subtract, turn } from '../api/maths.js';
import { range, STATIC } from './levels.js';

const Z = [0, 0, 1];
const ON_EDGE = { position: [0, -Math.SQRT2, 0], rotation: turn(Z, Math.PI / 4) };
const RIDGE = Shape.mesh(
  [-1, -1, -1, -1, -1, 1, 0, 0, -1, 0, 0, 1, 1, -1, -1, 1, -1, 1],
  [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5],
);

// The top of each is at the origin.
const OBSTACLES = [
  ['the edge of a box', Shape.box(1, 1, 1), { ...STATIC, ...ON_EDGE }],
  ['the edge of a dynamic box', Shape.box(1, 1, 1), ON_EDGE],
  ['the face of a box', Shape.box(1, 1, 1), { ...STATIC, position: [0, -1, 0] }],
  ['the corner of a hull', Shape.convexHull([0, 0, 0, 1, -1, 0, -1, -1, 1, -1, -1, -1]), STATIC],
  ['the rim of a cylinder', Shape.cylinder(1, 1), { ...STATIC, ...ON_EDGE }],
  ['the ridge of a mesh', RIDGE, STATIC],
  ['another ball', Shape.sphere(0.4), { position: [0, -0.4, 0] }],
];

const CUBE_FACES = [
  0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
];
const cubeCorners = (half) => range(8).flatMap((i) => [1, 2, 4].map((bit) => (i & bit ? half : -half)));
const BYSTANDERS = [
  ['a ball', (half) => Shape.sphere(half), {}],
  ['a box', (half) => Shape.box(half, half, half), {}],
  ['a mesh', (half) => Shape.mesh(cubeCorners(half), CUBE_FACES), STATIC],
];

/** Half a turn of a guide about the origin, from its lowest point. */
function guidePieces(radius, count, halfThickness) {
  const shape = Shape.box(radius * Math.tan(Math.PI / count / 2), halfThickness, radius / 4);
  return range(count + 1).map((i) => {
    const [angle, middle] = [(i * Math.PI) / count, radius + halfThickness];
    return { shape, position: [middle * Math.sin(angle), -middle * Math.cos(angle), 0], rotation: turn(Z, angle) };
  });
}

describe.each(Object.keys(Solver))('with Solver.%s', (name) => {
  const solver = Solver[name];

  test.each(OBSTACLES)('a ball that misses %s by a millimetre flies straight', (_name, shape, options) => {
    const random = seededRandom(3);
    const faults = [];
    for (const radius of [0.005, 0.03, 0.2, 0.5, 5]) {
      for (const i of range(30)) {
        const [speed, hertz] = [0.5 * 800 ** random(), [30, 60, 240][i % 3]];
        const world = makeSpace({ solver });
        world.body(shape, options);
        const start = 1.2 + Math.sqrt(radius) + (speed / hertz) * (1 + random());
        const ball = world.body(Shape.sphere(radius), {
          ...UNDAMPED,
          position: [-start - radius, radius + 0.001, 0],
          velocity: [speed, 0, 0],
          restitution: i % 2 ? 0.8 : 0,
        });
        while (ball.x < start && world.tick < 5000) world.step(1 / hertz);
        if (length(subtract(velocity(ball), [speed, 0, 0])) > 1e-4 * speed)
          faults.push(`radius ${radius}, ${speed} m/s, ${hertz} Hz: [${velocity(ball)}]`);
      }
    }
    expectNone(faults);
  });

  describe.each(BYSTANDERS)('a bar that turns by %s', (_name, make, options) => {
    /** Turns bars of many sizes past it, and tells for each whether either body was disturbed. */
    function strikes(gap) {
      const random = seededRandom(5);
      const pick = (choices) => choices[Math.floor(random() * choices.length)];
      return range(60).map((i) => {
        const mount = ['free', 'hinged', 'kinematic'][i % (options === STATIC ? 2 : 3)];
        const [reach, thickness, half] = [0.3 + 1.5 * random(), pick([0.02, 0.05, 0.2]), pick([0.02, 0.1, 0.3])];
        const [rate, hertz] = [40 ** random(), pick([30, 60, 240])];
        const world = makeSpace({ solver });
        const bar = world.body(Shape.box(reach, thickness, thickness), {
          ...UNDAMPED,
          motion: mount === 'kinematic' ? Motion.Kinematic : Motion.Dynamic,
          rotation: turn([0, 1, 0], 0.3 * random()),
          angularVelocity: [0, rate, 0],
          restitution: pick([0, 0.5]),
        });
        if (mount === 'hinged') world.hinge(bar, null, [0, 0, 0], [0, 1, 0]);
        const under = [0, -thickness - half - gap, -0.8 * reach];
        const beyond = [0, 0, -Math.hypot(reach, thickness) - half - gap];
        const other = world.body(make(half), { ...UNDAMPED, ...options, position: pick([under, beyond]) });
        while (world.tick < (4 * hertz) / rate) world.step(1 / hertz);
        return Math.hypot(...velocity(other), ...velocity(bar), bar.wy / rate - 1) > 1e-3;
      });
    }

    test.each([0.0005, 0.001, 0.002])('leaves it alone if it clears it by %d m', (gap) => {
      expect(strikes(gap)).not.toContain(true);
    });

    test('strikes it if it reaches 6 mm into it', () => {
      expect(strikes(-0.006)).not.toContain(false);
    });
  });

  describe.each(['static bodies', 'the children of a compound'])('a guide of %s', (kind) => {
    test.each([
      [0.5, 0.0135, 32, 0.005],
      [0.5, 0.0135, 64, 0.05],
      [3, 0.1, 32, 0.1],
      [3, 0.3, 90, 0.05],
    ])('of radius %d turns a ball of radius %d round its %d boxes', (radius, ballRadius, count, halfThickness) => {
      const pieces = guidePieces(radius, count, halfThickness);
      for (const hertz of [60, 240]) {
        for (const anglePerStep of [0.02, 0.07, 0.17, 0.33]) {
          const world = makeSpace({ solver });
          if (kind === 'static bodies') {
            for (const { shape, ...pose } of pieces) world.body(shape, { ...STATIC, ...pose });
          } else {
            world.body(Shape.compound(pieces), STATIC);
          }
          const speed = anglePerStep * hertz * radius;
          const options = { ...UNDAMPED, position: [0, ballRadius - radius, 0], velocity: [speed, 0, 0], friction: 0 };
          const ball = world.body(Shape.sphere(ballRadius), options);
          while ((ball.x >= 0 || ball.y < 0) && world.tick < (1.5 * Math.PI) / anglePerStep) world.step(1 / hertz);

          // A bend of θ leaves cos θ of the speed, and the bends that are solved together act as one.
          const bend = Math.PI / count + anglePerStep * (name === 'Soft' ? 0.25 : 1.5);
          expect(ball.x).toBeLessThan(0);
          expect(-ball.vx / speed).toBeGreaterThan(Math.cos(bend) ** (Math.PI / bend));
          expect(-ball.vx / speed).toBeLessThan(1);
          expectNear(ball.y, radius - ballRadius, 0.1 * radius);
        }
      }
    });
  });
});

test.each([1, 2, 3, 5])('a door or a paddle that swings over a small box at %d rad/s leaves it still', (rate) => {
  for (const hinged of [true, false]) {
    for (const gap of [0.001, 0.003, 0.005, 0.01]) {
      const world = makeWorld();
      addGround(world);
      const y = 1.02 + gap;
      const door = hinged
        ? world.body(Shape.box(0.5, 1, 0.02), { position: [0.5, y, 0], mass: 25, velocity: [0, 0, -rate / 2] })
        : world.body(Shape.box(1, 1, 0.02), { position: [0, y, 0], motion: Motion.Kinematic });
      door.setAngularVelocity(0, rate, 0);
      if (hinged) world.hinge(door, null, [0, y, 0], [0, 1, 0]);
      const box = world.body(Shape.box(0.04, 0.01, 0.04), { position: [0.6, 0.01, -0.6] });
      run(world, 1.5);
      expectNear([box.x, box.z], [0.6, -0.6], 1e-4);
    }
  }
});
