// What the coupled solver adds to joints. The tests of each kind and setting run under it too: see vitest.config.js.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, G, position, run, UNDAMPED, velocity } from '../api/fixture.js';
import { add, length, rotate, scale, turn } from '../api/maths.js';
import { islandsTaken, makeCoupled } from './coupled.js';
import { expectWithin, gap, ORIGIN, trace, Z } from './joints.js';
import { range } from './levels.js';

const LINKS = 20;
const PITCH = 0.25;
const LOAD = 10_000;

/** A straight chain of 1 kg links at an angle from hanging, with the load at its end. */
function addChain(world, kind, angle, anchor = null) {
  const tilt = turn(Z, angle);
  const at = (links) => rotate(tilt, [0, -PITCH * links, 0]);
  const rods = kind === 'distance';
  const shape = rods ? Shape.sphere(0.03) : Shape.capsule(0.08, 0.03);
  const options = { rotation: tilt, mass: 1, ...UNDAMPED };
  const links = range(LINKS).map((i) => world.body(shape, { ...options, position: at(i + (rods ? 1 : 0.5)) }));
  const load = world.body(Shape.sphere(0.2), { ...options, position: at(LINKS + 1), mass: LOAD });
  const joints = [...links, load].map((body, i) => {
    const above = links[i - 1] ?? anchor;
    if (rods) return world.distance(body, above, at(i + 1), at(i));
    return kind === 'ball' ? world.ball(body, above, at(i)) : world.hinge(body, above, at(i), Z);
  });
  const stretch = () => joints.reduce((sum, joint) => sum + Math.abs(gap(joint) - (rods ? PITCH : 0)), 0);
  return { load, joints, stretch };
}

describe.each(['ball', 'hinge', 'distance'])('a load of 10,000 links, on a chain of 20 %s joints', (kind) => {
  test.each([30, 60, 90])('swings from %d degrees, and stretches it by under 1 mm', (degrees) => {
    const world = makeCoupled();
    const { load, stretch } = addChain(world, kind, (degrees * Math.PI) / 180);
    const [startX, startY] = position(load);
    const path = trace(world, 10, () => ({ stretch: stretch(), x: load.x, y: load.y, soft: islandsTaken(world)[0] }));
    expect(Math.max(...path.map((point) => point.stretch))).toBeLessThan(1e-3);
    expect(path.filter((point) => point.soft > 0)).toEqual([]);
    expectWithin(Math.min(...path.map((point) => point.x)), -startX, 0.02);
    expect(Math.max(...path.map((point) => point.y))).toBeLessThan(startY + 0.01);
  });

  test('hangs quite still, and its top joint reports the weight', () => {
    const world = makeCoupled();
    const { load, joints } = addChain(world, kind, 0);
    run(world, 2);
    expect(velocity(load)).toEqual([0, 0, 0]);
    expectWithin(joints[0].force(), [0, (LOAD + LINKS) * G, 0], 1e-4);
  });

  test('follows a kinematic crane', () => {
    const world = makeCoupled();
    const crane = world.body(Shape.sphere(0.01), { motion: Motion.Kinematic, position: ORIGIN });
    const { load, stretch } = addChain(world, kind, 0, crane);
    const stretches = range(300).map((i) => {
      crane.setVelocity(...scale([1, 0.5, 0], Math.min(1, i * DT)));
      world.step(DT);
      return stretch();
    });
    expect(Math.max(...stretches)).toBeLessThan(1e-3);
    expect(length(add(position(load), scale(position(crane), -1)))).toBeCloseTo((LINKS + 1) * PITCH, 2);
  });
});

test('a chain breaks at the joint that cannot bear its load', () => {
  const world = makeCoupled();
  const { load, joints } = addChain(world, 'ball', 0);
  joints[5].set({ breakForce: 1.01 * (LOAD + LINKS) * G });
  run(world, 1);
  expect(joints[5].enabled).toBe(true);
  load.applyForce(0, -0.02 * LOAD * G, 0);
  world.step(DT);
  expect(world.broken).toEqual([joints[5]]);
});

test('a tiny step in the middle of a swing breaks nothing', () => {
  const world = makeCoupled();
  const bob = world.body(Shape.sphere(0.1), { position: [1, 0, 0], mass: 1 });
  const rod = world.distance(bob, null, [1, 0, 0], ORIGIN, { breakForce: 4 * G });
  run(world, 0.5);
  for (const dt of [1e-6, DT, DT]) world.step(dt);
  expect(rod.enabled).toBe(true);
});
