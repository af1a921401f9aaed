import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, expectConverged, Match, USUAL } from './match.js';

test('a client gets the pieces of what breaks, and the new shape of what is left', () => {
  const match = new Match();
  const { world } = match;
  addGround(world);
  const wall = world.body(Shape.box(2, 1, 0.1), { motion: Motion.Static, position: [0, 1, 0], friction: 0.8 });
  const pane = world.body(Shape.box(0.3, 0.3, 0.01), { motion: Motion.Static, position: [0, 1, 2], friction: 0.8 });
  const crate = world.body(Shape.box(0.5, 0.5, 0.5), { position: [5, 0.5, 0], friction: 0.8 });
  const parts = [
    world.breakable(wall, { impulse: 100, pieces: 20, bonded: true }),
    world.breakable(pane, { impulse: 5, pieces: 6 }),
  ];
  const client = match.join({ network: USUAL });
  match.run(30);
  crate.fracture({ pieces: 5 });
  world.body(Shape.box(0.1, 0.1, 0.1), { mass: 30, position: [0, 1, 3], velocity: [0, 0, -25], friction: 0.8 });
  match.run(420);
  expect(parts.every(({ breaks }) => breaks > 0)).toBe(true);
  expectConverged(client, world.bodies);
});
