import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { distance, Match, USUAL } from './match.js';

const RADIUS = 6;
const upOf = ({ upX, upY, upZ }) => ({ x: upX, y: upY, z: upZ });

const controls = {
  ranges: { speed: [0, 5], crouch: [0, 1], number: [0, 1e6] },
  apply(player, { speed, crouch }) {
    const { x, y, z } = player.body;
    player.setUp(x, y, z);
    player.walk(speed * player.upY, -speed * player.upX, 0.2 * speed);
    player.setHeight(crouch ? 1.2 : 1.8);
  },
};

test('a character on a planet is predicted, and shown to others, with its up and its feet on the ground', () => {
  const match = new Match({ world: { gravity: [0, 0, 0] } });
  match.world.body(Shape.sphere(RADIUS), { motion: Motion.Static });
  const player = match.world.character({ position: [0, RADIUS, 0] });
  const play = (tick) => ({ speed: tick < 260 ? 5 : 0, crouch: Math.floor(tick / 50) % 2 && tick < 260, number: tick });
  const owner = match.join({ link: { controls, owned: player }, network: USUAL, play, updates: true });
  const onlooker = match.join({ network: USUAL, updates: true });
  for (const { world } of [match, owner]) world.force({ type: 'gravity', radius: RADIUS });

  const [predicted, errors] = [[], []];
  match.run(340, (tick) => {
    if (tick < 60) return;
    const [own, copy] = [owner.subscriber.owned, onlooker.subscriber.partOf(player.id)];
    predicted[match.now] = { x: own.x, y: own.y, z: own.z };
    const earlier = predicted[owner.applied.at(-1).number];
    if (earlier) errors.push(distance(earlier, player));
    for (const each of [own, copy]) {
      expect(Math.abs(Math.hypot(each.x, each.y, each.z) - RADIUS)).toBeLessThan(0.02);
      expect(distance(upOf(each), { x: each.x / RADIUS, y: each.y / RADIUS, z: each.z / RADIUS })).toBeLessThan(0.03);
    }
  });
  // An input that comes late makes the server take a step that the client did not.
  expect(errors.sort((a, b) => a - b)[Math.floor(0.8 * errors.length)]).toBeLessThan(1e-4);
  expect(player.upY).toBeLessThan(-0.5);
  for (const each of [owner.subscriber.owned, onlooker.subscriber.partOf(player.id)]) {
    expect(distance(each, player)).toBeLessThan(0.003);
    expect(distance(upOf(each), upOf(player))).toBeLessThan(0.002);
  }
});
