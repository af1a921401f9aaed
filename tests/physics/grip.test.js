// Bodies that friction holds between fingers.
import { Motion, Motor, Shape, Solver } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, G, makeWorld, position, rotation, run, seededRandom, state } from '../api/fixture.js';
import { list } from '../api/levels.js';

const multiply = ([a, b, c, d], [e, f, g, h]) => [
  d * e + a * h + b * g - c * f,
  d * f + b * h + c * e - a * g,
  d * g + c * h + a * f - b * e,
  d * h - a * e - b * f - c * g,
];
const inverse = ([x, y, z, w]) => [-x, -y, -z, w];
const turned = (q, v) => multiply(multiply(q, [...v, 0]), inverse(q)).slice(0, 3);
const about = (axis, angle) => [
  ...axis.map((x) => (x / Math.hypot(...axis)) * Math.sin(angle / 2)),
  Math.cos(angle / 2),
];

const MOTIONS = {
  turns: (time) => 2 * (time < 1 ? (time * time) / 2 : time - 0.5),
  waves: (time) => 0.6 * (1 - Math.cos(Math.PI * time)),
};

/** A row of cubes of half size `half` about `center`, between fingers that `aim` turns about the origin. */
function addGripper(world, { kinematic, half, center, weights = 20, count = 1 }) {
  const solid = { friction: 1, mass: 800 * half ** 2 };
  const overlap = kinematic ? 0.0005 : 0;
  const cubes = list(count, (i) => {
    const x = center[0] + (2 * i + 1 - count) * (half - overlap / 2);
    return world.body(Shape.box(half, half, half), { ...solid, position: [x, center[1], center[2]] });
  });
  const palm = world.body(Shape.sphere(half), { motion: Motion.Kinematic, sensor: true });
  const reach = (count + 0.5) * half - ((count + 1) * overlap) / 2;
  const places = [-reach, reach].map((x) => [center[0] + x, center[1], center[2]]);
  const motion = kinematic ? Motion.Kinematic : Motion.Dynamic;
  const pad = Shape.box(half / 2, 1.6 * half, 1.6 * half);
  const fingers = places.map((place) => world.body(pad, { ...solid, motion, position: place }));
  if (!kinematic) {
    world.fixed(fingers[0], palm);
    const motor = { speed: -0.1, maxForce: weights * G * solid.mass };
    world.slider(fingers[1], palm, places[1], [1, 0, 0], { motor });
  }
  function aim(q) {
    palm.moveTo(0, 0, 0, ...q, DT);
    if (kinematic) for (const [i, finger] of fingers.entries()) finger.moveTo(...turned(q, places[i]), ...q, DT);
  }
  return { cubes, aim, poses: () => posesOn(fingers[0], cubes) };
}

function posesOn(holder, bodies) {
  const back = inverse(rotation(holder));
  return bodies.map((body) => {
    const offset = position(body).map((x, i) => x - position(holder)[i]);
    return { offset: turned(back, offset), turn: multiply(back, rotation(body)) };
  });
}

/** `across` lists the axes along which friction alone holds the bodies. */
function expectSamePoses(poses, before, half, across) {
  for (const [i, { offset, turn }] of poses.entries()) {
    expect(Math.hypot(...across.map((axis) => offset[axis] - before[i].offset[axis]))).toBeLessThan(0.02 * half);
    expect(2 * Math.hypot(...multiply(turn, inverse(before[i].turn)).slice(0, 3))).toBeLessThan(0.02);
  }
}

function swing(world, gripper, axis, angleAt, seconds, afterStep) {
  for (let i = 1; i <= seconds / DT; i++) {
    gripper.aim(about(axis, angleAt(i * DT)));
    world.step(DT);
    afterStep?.();
  }
}

function expectNoCreep(solver, kinematic, angleAt, count) {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seededRandom(seed);
    const world = makeWorld({ solver });
    const half = 0.02 + 0.08 * random();
    const gripper = addGripper(world, { kinematic, half, count, center: list(3, () => 0.5 * (random() - 0.5)) });
    const axis = seed <= 3 ? list(3, (i) => Number(i === seed - 1)) : list(3, () => random() - 0.5);
    run(world, 0.5);
    const before = gripper.poses();
    swing(world, gripper, axis, angleAt, 20);
    expectSamePoses(gripper.poses(), before, half, [1, 2]);
  }
}

describe.each(Object.entries(Solver))('under the %s solver', (_, solver) => {
  const HAND = { half: 0.05, center: [0, 0.1, 0.2] };

  test.each(Object.entries(MOTIONS))('a cube stays put between driven fingers while the hand %s', (_name, angleAt) => {
    expectNoCreep(solver, false, angleAt);
  });

  test.each(Object.entries(MOTIONS))(
    'a cube stays put between kinematic fingers while the hand %s',
    (_name, angleAt) => {
      expectNoCreep(solver, true, angleAt);
    },
  );

  test.each([
    [2, 'driven'],
    [2, 'kinematic'],
    [3, 'kinematic'],
    // The soft solver's springs let a longer row buckle under this squeeze.
    ...(solver === Solver.Soft ? [] : [[3, 'driven']]),
  ])('%d cubes side by side stay put between %s fingers', (count, kind) => {
    for (const angleAt of Object.values(MOTIONS)) expectNoCreep(solver, kind === 'kinematic', angleAt, count);
  });

  // The soft solver's springs let such a row buckle even while it is still.
  test.each(solver === Solver.Soft ? [] : [3, 5, 20])(
    'a motor turns a row of masses of 1 : %d without slip',
    (ratio) => {
      for (const [hertz, weights] of [
        [30, 4],
        [60, 4],
        [60, 10],
      ]) {
        const world = makeWorld({ solver });
        const [half, mass, friction] = [0.025, 0.125, 0.8];
        const palm = world.body(Shape.box(half, half / 2, half), { position: [0, 4 * half, 0], mass: 10 * mass });
        const wrist = world.hinge(palm, null, position(palm), [1, 0, 0], { motor: { speed: 0 } });
        const cubes = list(4, (i) =>
          world.body(Shape.box(half, half, half), {
            position: [(2 * i - 3) * half, 0, 0],
            mass: i % 2 ? ratio * mass : mass,
            friction,
          }),
        );
        const motor = { speed: 0.1, maxForce: weights * 2 * (1 + ratio) * mass * G };
        for (const side of [-1, 1]) {
          const place = [4.5 * half * side, 0, 0];
          const finger = world.body(Shape.box(half / 2, 1.5 * half, 1.5 * half), {
            position: place,
            mass: 2 * mass,
            friction,
          });
          world.slider(finger, palm, place, [-side, 0, 0], side < 0 ? { min: 0, max: 0 } : { motor });
        }
        const before = posesOn(palm, cubes);
        for (let i = -hertz / 2; i < 4 * hertz; i++) {
          wrist.motor(Motor.Velocity, 2 * Math.max(0, Math.min(1, i / hertz)));
          world.step(1 / hertz);
        }
        expectSamePoses(posesOn(palm, cubes), before, half, [1, 2]);
      }
    },
  );

  test.each([2, 4])('a stack of %d stays put on a tray that turns', (count) => {
    const world = makeWorld({ solver });
    const tray = world.body(Shape.box(1, 0.1, 1), { motion: Motion.Kinematic, friction: 1, position: [0, -0.1, 0] });
    const slab = Shape.box(0.1, 0.03, 0.1);
    const slabs = list(count, (i) => world.body(slab, { friction: 1, position: [0.5, 0.03 + 0.06 * i, 0] }));
    run(world, 0.5);
    const before = posesOn(tray, slabs);
    swing(world, { aim: (q) => tray.moveTo(0, -0.1, 0, ...q, DT) }, [0, 1, 0], MOTIONS.turns, 20);
    expectSamePoses(posesOn(tray, slabs), before, 0.1, [0, 2]);
  });

  test.each([0.3, 0.45, 0.49])(
    'a cube that is squeezed by only %d of its weight slides as friction says',
    (weights) => {
      const world = makeWorld({ solver });
      const [cube] = addGripper(world, { ...HAND, weights }).cubes;
      run(world, 0.05);
      const [height, speed] = [cube.y, -cube.vy];
      run(world, 0.1);
      expect(height - cube.y).toBeGreaterThan(0.9 * (0.1 * speed + 0.005 * G * (1 - 2 * weights)));
    },
  );

  test.each([1, 3])('a grip of %d gives the same bits with threads and after a restore', (count) => {
    function history(options, afterStep) {
      const world = makeWorld({ solver, ...options });
      const gripper = addGripper(world, { ...HAND, count });
      swing(world, gripper, [1, 2, 3], MOTIONS.turns, 2, () => afterStep?.(world));
      return gripper.cubes.map(state);
    }
    const expected = history({});
    expect(history({ threads: 3 })).toEqual(expected);
    expect(history({}, (world) => world.restoreState(world.saveState()))).toEqual(expected);
  });
});
