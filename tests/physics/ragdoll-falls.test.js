import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, makeWorld, run, seededRandom, velocity } from '../api/fixture.js';
import { length } from '../api/maths.js';
import { range } from './levels.js';

test('a ragdoll that has tumbled down stairs is not jolted apart as it settles', () => {
  const random = seededRandom(7);
  let widest = 0;
  for (const _ of range(24)) {
    const world = makeWorld();
    addGround(world, { friction: 0.6 });
    for (const i of range(8)) {
      const half = 0.14 * (i + 1);
      world.body(Shape.box(2.2, half, 0.2), { motion: Motion.Static, position: [0, half, -1.5 - 0.4 * i] });
    }
    const thrown = { height: 1.3 + 0.7 * random(), position: [0, 2.25, -4.2], velocity: [0, 1, 2 + 2 * random()] };
    const { bodies } = world.ragdoll(thrown);
    const gaps = world.constraints.filter(({ kind }) => kind !== 'drive').map((joint) => joint.axis('distance'));
    let slow = false;
    run(world, 3.5, () => {
      if (slow) widest = Math.max(widest, ...gaps.map((gap) => gap.value()));
      slow = bodies.every((body) => length(velocity(body)) < 1);
    });
  }
  expect(widest).toBeLessThan(0.01);
});
