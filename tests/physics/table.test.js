// A table in centimetres: gravity 981, and balls of radius 1.35.
import { ContactKind, Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { DT, expectNear, makeWorld, position, record, run, settle, UNDAMPED } from '../api/fixture.js';
import { length, radians, subtract } from '../api/maths.js';

const RADIUS = 1.35;
const MARBLE = Shape.sphere(RADIUS);

describe.each([
  ['gravity alone', { gravity: [0, -981, 0] }],
  ['lengthUnit', { lengthUnit: 100 }],
])('with %s', (_name, worldOptions) => {
  /** 100 by 50, with cushions 1 thick. */
  function makeTable() {
    const world = makeWorld(worldOptions);
    const fixed = (half, at, options) =>
      world.body(Shape.box(...half), { motion: Motion.Static, position: at, ...options });
    fixed([52, 1, 27], [0, -1, 0]);
    for (const side of [-1, 1]) {
      fixed([0.5, 10, 27], [50.5 * side, 10, 0], { restitution: 0.7, friction: 0 });
      fixed([52, 10, 0.5], [0, 10, 25.5 * side], { restitution: 0.7, friction: 0 });
    }
    const ball = (x, z, options) =>
      world.body(MARBLE, { ...UNDAMPED, mass: 0.08, position: [x, RADIUS, z], ...options });
    return { world, ball };
  }

  test('a dropped ball lands once, rests on the surface and sleeps', () => {
    const { world, ball } = makeTable();
    const body = ball(0, 0, { position: [0, 20, 0], events: true });
    expect(record(world, 2).map((contact) => contact.kind)).toEqual([ContactKind.Added]);
    expectNear(position(body), [0, RADIUS, 0], 0.02 * RADIUS);
    expect(body.awake).toBe(false);
  });

  test('a bouncy ball rebounds to e² of its drop, and comes to rest', () => {
    const { world, ball } = makeTable();
    const body = ball(0, 0, { position: [0, 100 + RADIUS, 0], restitution: 0.6 });
    run(world, 0.5);
    let top = 0;
    run(world, 0.5, () => {
      top = Math.max(top, body.y - RADIUS);
    });
    expectNear(top / 100, 0.36, 0.03);
    settle(world);
    expectNear(body.y, RADIUS, 0.02 * RADIUS);
  });

  test('a struck ball rolls at 5/7 of its speed, without hopping', () => {
    const { world, ball } = makeTable();
    const body = ball(-45, 0, { velocity: [49, 0, 0] });
    run(world, 2, () => expectNear(body.y, RADIUS, 0.02 * RADIUS));
    expectNear([body.vx, -body.wz * RADIUS], [35, 35], 0.35);
  });

  test('a ball rolls down a 6.5° tilt at 5/7 g sin θ', () => {
    const { world, ball } = makeTable();
    const body = ball(-45, 0);
    world.setGravity(981 * Math.sin(radians(6.5)), -981 * Math.cos(radians(6.5)), 0);
    run(world, 0.5);
    expectNear(body.vx, 0.5 * (5 / 7) * 981 * Math.sin(radians(6.5)), 0.4);
  });

  test('a ball hands its speed to the one that it hits', () => {
    const { world, ball } = makeTable();
    const smooth = { friction: 0, restitution: 1 };
    const cue = ball(-20, 0, { ...smooth, velocity: [150, 0, 0] });
    const object = ball(0, 0, smooth);
    run(world, 0.3);
    expectNear([cue.vx, object.vx], [0, 150], 1.5);
  });

  test.each([200, 600, 1500])('a cushion turns back a ball at %d cm/s', (speed) => {
    const { world, ball } = makeTable();
    const body = ball(0, 0, { friction: 0, velocity: [speed, 0, 0], maxSpeed: 2000 });
    for (let i = 0; i < 60 && body.vx > 0; i++) world.step(DT);
    expect(body.x).toBeLessThan(50 - 0.9 * RADIUS);
    expectNear(body.vx, -0.7 * speed, 0.02 * speed);
  });

  test('a break scatters the rack, and all stop on the table, apart', () => {
    const { world, ball } = makeTable();
    const felt = { restitution: 0.9, rollingResistance: 0.02, angularDamping: 0.5 };
    const rack = [];
    for (let row = 0; row < 5; row++) {
      for (let i = 0; i <= row; i++) rack.push(ball(20 + row * 1.74 * RADIUS, (i - row / 2) * 2.01 * RADIUS, felt));
    }
    const starts = rack.map(position);
    const balls = [...rack, ball(-30, 0.2, { ...felt, velocity: [400, 0, 0] })];
    settle(world, 30);
    const scattered = rack.filter((body, i) => length(subtract(position(body), starts[i])) > 2 * RADIUS);
    expect(scattered.length).toBeGreaterThan(7);
    for (const body of balls) {
      expectNear(body.y, RADIUS, 0.02 * RADIUS);
      expect(Math.max(Math.abs(body.x) - 50, Math.abs(body.z) - 25)).toBeLessThan(-0.98 * RADIUS);
      const gaps = balls.filter((other) => other !== body).map((other) => subtract(position(other), position(body)));
      expect(Math.min(...gaps.map(length))).toBeGreaterThan(1.96 * RADIUS);
    }
  });
});
