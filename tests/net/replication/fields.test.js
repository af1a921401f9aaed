import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { ringField } from '../../api/distances.js';
import { expectConverged, Match, USUAL } from './match.js';

test('distance fields and their edits reach the copies over a link that loses packets', () => {
  const match = new Match({ every: 1 });
  const soil = Shape.sdf((_, y) => y, { min: [-2, -1.5, -2], max: [2, 0.5, 2], cell: 0.5 });
  const ring = ringField(0.3, 0.15, 0.1);
  const ground = match.world.body(soil, { motion: Motion.Static });
  const [hoop, framed] = [ring, Shape.compound([{ shape: ring }])].map((shape, i) =>
    match.world.body(shape, { position: [2 * i - 1, 0.5, 0] }),
  );
  const client = match.join({ network: USUAL, link: { budget: 16000 } });
  match.run(90);
  expectConverged(client, [ground, hoop, framed]);

  ground.setShape(soil.carved(Shape.box(0.9, 0.6, 3), [-1, 0, 0]));
  match.run(150);
  expectConverged(client, [ground, hoop, framed]);
  expect(client.subscriber.bodyOf(hoop.id).y).toBeLessThan(-0.3);
  expect(client.world.rayCast(-1, 1, 1.2, 0, -3, 0).y).toBeCloseTo(-0.6, 1);
});
