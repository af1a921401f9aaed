// Equal hashes prove little unless the scene does what it is meant to.
import * as engine from 'cairn-physics';
import { expect, test } from 'vitest';
import { replay } from './replay.js';

const { ContactKind, World } = engine;

test('the scene keeps a large heap in contact, sleeps, wakes and reports every kind of event', () => {
  const world = new World();
  const kinds = new Set();
  const sleepers = new Set();
  const woken = new Set();
  let busySteps = 0;

  const lines = replay(engine, world, (step) => {
    step();
    for (const contact of world.contacts) kinds.add(contact.kind);
    // Before the end, where a change of gravity wakes everything.
    if (world.tick < 100) for (const body of sleepers) if (!body.destroyed && body.awake) woken.add(body);
    for (const body of world.slept) sleepers.add(body);
    const { awakeBodies, contacts } = world.stats();
    if (awakeBodies > 1400 && contacts > 3000) busySteps++;
  });

  expect(busySteps).toBeGreaterThan(80);
  expect(kinds).toEqual(new Set([ContactKind.Added, ContactKind.Persisted, ContactKind.Removed]));
  expect(sleepers.size).toBeGreaterThan(25);
  expect(woken.size).toBeGreaterThan(10);
  expect(new Set(lines.map((line) => line.split(' ')[1])).size).toBe(5);
  expect(world.bodies.every((body) => Number.isFinite(body.x + body.y + body.z))).toBe(true);
});

test('a nudge of a micrometre to one body changes the outcome', () => {
  const outcome = (nudge) => {
    const world = new World();
    return replay(engine, world, (step) => {
      const body = world.bodyById(500);
      if (world.tick === 0) body.setPosition(body.x + nudge, body.y, body.z);
      step();
    }).at(-1);
  };
  expect(outcome(1e-6)).not.toBe(outcome(0));
});
