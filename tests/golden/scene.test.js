// Equal hashes prove little unless the scene does what it is meant to.
import * as engine from 'cairn-physics';
import { expect, test } from 'vitest';
import { KINDS } from './machines.js';
import { replay } from './replay.js';
import { level, machines } from './scene.js';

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

test('the level brings every one of its features into play', () => {
  const world = new World();
  const added = [];
  replay(engine, world, (step) => {
    step();
    added.push(...world.contacts.filter((contact) => contact.kind === ContactKind.Added));
  });
  const hitsOn = (id) => added.filter(({ a, b }) => a.id === id || b.id === id);
  const heights = (ids) => ids.map((id) => world.bodyById(id).y);

  for (const [name, id] of Object.entries(level.fixtures)) expect(hitsOn(id).length, name).toBeGreaterThan(3);
  expect(added.filter((contact) => contact.sensor).length).toBeGreaterThan(20);
  expect(added.filter((contact) => contact.childA >= 0 && contact.childB >= 0).length).toBeGreaterThan(5);
  expect(new Set(added.map((contact) => contact.materialA))).toEqual(new Set([0, 1, 2, 3, 4, 5, 6]));
  // The shelf has let these up and caught them, and the rule has let some of those down.
  expect(Math.min(...heights(level.jumpers))).toBeGreaterThan(1);
  expect(new Set(heights(level.riders).map((y) => y > 0))).toEqual(new Set([true, false]));
});

test('the machines load every kind of joint, and break, sleep, wake and drive', () => {
  const world = new World();
  const broken = [];
  const awake = [];
  replay(engine, world, (step) => {
    step();
    broken.push(...world.broken);
    awake.push(world.constraintById(machines.sleepers[0]).a.awake);
  });
  const loaded = world.constraints.filter((joint) => joint.enabled && Math.hypot(...joint.force()) > 1);

  expect(new Set(loaded.map((joint) => joint.kind))).toEqual(new Set(KINDS));
  expect(loaded.length).toBeGreaterThan(400);
  expect(new Set(broken.map((joint) => joint.kind)).size).toBeGreaterThan(3);
  expect([awake[69], awake[70]]).toEqual([false, true]);
  for (const id of machines.wheels) expect(world.constraintById(id).value()).toBeLessThan(-2 * Math.PI);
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
