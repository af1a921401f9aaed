// Impulses, forces at a point and grabs on ropes, cloth and soft bodies.
import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { addGround, DT, expectNear, G, makeSpace, makeWorld, run, velocity } from '../api/fixture.js';
import { length, scale, subtract } from '../api/maths.js';
import { places, pointsWhere, sheet, velocities } from './sheets.js';

const MAKERS = {
  rope: (world) => world.rope({ from: [-1, 0, 0], to: [1, 0, 0], segments: 12 }),
  cloth: (world) => world.cloth(sheet(6, 2)),
  softBody: (world) => world.softBody({ shape: Shape.box(1, 0.2, 0.2), cell: 0.2 }),
};
const KINDS = Object.keys(MAKERS);
const momentum = ({ body }) => scale(velocity(body), body.mass());

describe.each(KINDS)('on a %s', (kind) => {
  test('an impulse keeps momentum, and acts on the points near it', () => {
    const world = makeSpace();
    const made = MAKERS[kind](world);
    const impulse = 0.01 * made.body.mass();
    made.body.applyImpulseAt(0, impulse, 0, 1, 0, 0);
    expectNear(momentum(made), [0, impulse, 0], 1e-5 * impulse);
    const given = velocities(made);
    const near = made.nearest(1, 0, 0);
    expect(given[near][1]).toBeGreaterThan(0.05);
    expect(length(given[made.nearest(0, 0, 0)])).toBeLessThan(0.05 * given[near][1]);
    run(world, 0.2);
    expectNear(momentum(made), [0, impulse, 0], 0.01 * impulse);
  });

  test.each([1, 4, 50])('an impulse of %d m/s for the whole flings no point', (speed) => {
    const made = MAKERS[kind](makeSpace());
    made.body.applyImpulseAt(0, speed * made.body.mass(), 0, 0, 0, 0);
    expectNear(made.body.vy, speed, 1e-4 * speed);
    expect(Math.max(...velocities(made).map(length))).toBeLessThan(1.01 * Math.max(10, 2 * speed));
  });

  test.each([1, 3])('forces at 20 places last for one step of %d collision steps, and through a restore', (count) => {
    const world = makeSpace({ sleeping: false });
    const made = MAKERS[kind](world);
    const mass = made.body.mass();
    for (let i = 0; i < 20; i++) made.body.applyForceAt(0, mass / 20, 0, 0.5 + i / 40, 0, 0);
    const point = made.nearest(0.8, 0, 0);
    const start = places(made)[point][1];
    const saved = world.saveState();
    const [first, again] = [0, 1].map(() => {
      world.restoreState(saved);
      world.step(DT, count);
      world.step(DT, count);
      return places(made);
    });
    expect(again).toEqual(first);
    expectNear(made.body.vy, DT, 0.01 * DT);
    expect(first[point][1] - start).toBeGreaterThan(2 * made.body.y);
  });

  test.each([0.05, 2])('ground that an edit raises by %d lifts it, and throws nothing', (rise) => {
    const world = makeWorld();
    const floor = { rope: -0.01, cloth: -0.005, softBody: -0.201 }[kind];
    const field = Shape.heightField(new Float32Array(81), 9, [-4, floor, -4], [1, 1, 1]);
    const ground = world.body(field, { motion: Motion.Static });
    const made = MAKERS[kind](world);
    run(world, 0.1);
    ground.setShape(field.withHeights(2, 2, 5, new Float32Array(25).fill(rise)));
    run(world, 0.2, () => expectNear(made.body.y, rise, 0.01));
  });

  test('a grab lifts the place that it took, bears the weight, and lets go', () => {
    const world = makeWorld();
    addGround(world, { position: [0, -0.7, 0] });
    const made = MAKERS[kind](world);
    const point = made.nearest(1, 0.2, 0.2);
    const grab = world.grab(made.body, places(made)[point]);
    expectNear(grab.get().maxForce / (25 * G * made.body.mass()), 1, 1e-4);
    grab.moveTo(0, 4, 0);
    made.set({ damping: 5 });
    run(world, 3);
    expect(length(subtract(places(made)[point], [0, 4, 0]))).toBeLessThan(0.03);
    let tension = 0;
    run(world, 1, () => (tension += grab.tension * DT));
    expectNear(tension / (made.body.mass() * G), 1, 0.15);
    made.body.sleep();
    grab.release();
    run(world, 0.3);
    expect(made.body.vy).toBeLessThan(-2);
  });
});

test('a couple spins a soft body by its inertia, as an impulse or a torque', () => {
  const spins = ['applyAngularImpulse', 'applyTorque'].map((call) => {
    const world = makeSpace();
    const made = MAKERS.softBody(world);
    made.body[call](0, 0, call === 'applyTorque' ? 10 / DT : 10);
    world.step(DT);
    const point = made.nearest(1, 0, 0);
    return velocities(made)[point][1] / places(made)[point][0];
  });
  const inertia = (320 * (2 ** 2 + 0.4 ** 2)) / 12;
  expectNear(scale([...spins, spins[0]], inertia / 10), [1, 1, 1], 0.06);
});

test('a weak grab pulls a pinned cloth with no more than its force, and its holder feels that', () => {
  const world = makeSpace();
  const cloth = MAKERS.cloth(world);
  cloth.pin(pointsWhere(6, (i) => i === 0));
  const holder = world.body(Shape.sphere(0.1), { position: [3, 0, 0], mass: 100, linearDamping: 0 });
  const grab = world.grab(cloth.body, [1, 0, 0], { maxForce: 20, holder });
  grab.moveTo(3, 0, 0);
  run(world, 1);
  expectNear(grab.tension, 20, 1);
  expectNear(holder.vx, -0.2, 0.02);
  expectNear(places(cloth)[27][0], 1, 0.05);
});
