// Equal hashes prove little unless the scenes do what they are meant to.
import * as engine from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { KINDS, PARTS } from './commands.js';
import { replay } from './replay.js';
import { UNLIMITED } from './scenes/coupled.js';
import { SCENES } from './scenes/index.js';

const { ContactKind } = engine;
const { heap, islands, level, rules, machines } = SCENES;

/** Gives the world as it ends, and the contacts that were added. `look` sees the world after each step. */
function watch({ commands }, look = () => {}) {
  const added = [];
  function aroundStep(step, world) {
    step();
    added.push(...world.contacts.filter((contact) => contact.kind === ContactKind.Added));
    look(world);
  }
  const { world, lines } = replay(engine, commands, { aroundStep });
  onTestFinished(() => world.destroy());
  return { world, lines, added };
}

test.each(Object.keys(SCENES))('%s keeps moving, stays finite, and strikes each of its fixtures', (name) => {
  const { world, lines, added } = watch(SCENES[name]);
  expect(new Set(lines.map((line) => line.split(' ')[1])).size).toBeGreaterThanOrEqual(40);
  expect(world.activeCount()).toBeGreaterThan(10);
  expect(world.bodies.every((body) => Number.isFinite(body.x + body.y + body.z))).toBe(true);
  for (const [fixture, id] of Object.entries(SCENES[name].fixtures ?? {})) {
    expect(added.filter(({ a, b }) => a.id === id || b.id === id).length, fixture).toBeGreaterThan(3);
  }
});

test('the heap is large and in contact, and reports every kind of event', () => {
  const kinds = new Set();
  let busySteps = 0;
  watch(heap, (world) => {
    for (const contact of world.contacts) kinds.add(contact.kind);
    const { awakeBodies, contacts } = world.stats();
    if (awakeBodies > 1000 && contacts > 2000) busySteps++;
  });
  expect(busySteps).toBeGreaterThan(40);
  expect(kinds).toEqual(new Set(Object.values(ContactKind)));
});

test('the islands are both larger and more numerous than two batches of the solver, and sleep and wake', () => {
  const twoBatches = 640;
  const awake = [];
  watch(islands, (world) => {
    const count = (ids) => ids.filter((id) => world.bodyById(id)?.awake).length;
    awake[world.tick] = { wall: count(islands.wall), stacks: count(islands.stacks.flat()) };
    if (world.tick === 5) expect(world.stats().islands).toBe(1 + 200 + 40);
  });
  for (const tick of [5, 60]) expect(Math.min(awake[tick].wall, awake[tick].stacks)).toBeGreaterThan(twoBatches);
  expect(awake[40].stacks).toBe(0);
  expect(awake[55].stacks).toBeGreaterThan(10);
});

test('the level brings sensors, children and materials into play', () => {
  const { added } = watch(level);
  expect(added.filter((contact) => contact.sensor).length).toBeGreaterThan(20);
  expect(added.filter((contact) => contact.childA >= 0 && contact.childB >= 0).length).toBeGreaterThan(5);
  expect(new Set(added.map((contact) => contact.materialA))).toEqual(new Set([0, 1, 2, 3, 4, 5, 6]));
});

test('the shelf lets bodies up and catches them, and the rule lets some through the trapdoor', () => {
  const { world } = watch(rules);
  const heights = (ids) => ids.map((id) => world.bodyById(id).y);
  expect(Math.min(...heights(rules.jumpers))).toBeGreaterThan(1);
  expect(new Set(heights(rules.riders).map((y) => y > 0))).toEqual(new Set([true, false]));
});

test('the machines load every kind of joint, and break, sleep, wake and drive', () => {
  const broken = [];
  const awake = [];
  const { world } = watch(machines, (now) => {
    broken.push(...now.broken);
    awake.push(now.constraintById(machines.sleepers[0]).a.awake);
  });
  const loaded = world.constraints.filter((joint) => joint.enabled && Math.hypot(...joint.force()) > 1);

  expect(new Set(loaded.map((joint) => joint.kind))).toEqual(new Set(KINDS));
  expect(loaded.length).toBeGreaterThan(400);
  expect(new Set(broken.map((joint) => joint.kind)).size).toBeGreaterThan(3);
  expect([awake[49], awake[50]]).toEqual([false, true]);
  for (const id of machines.wheels) expect(world.constraintById(id).value()).toBeLessThan(-2 * Math.PI);
});

test('the coupled solver takes many islands, and gives one up for as long as its motor is jammed', () => {
  const taken = (commands) => {
    const byTick = [];
    watch({ commands }, (world) => {
      byTick[world.tick] = world.stats();
    });
    return byTick;
  };
  const { commands } = SCENES.coupled;
  const unjammed = commands.filter((command) => command[0] !== 'axis' || command.at(-1) !== UNLIMITED);
  const [jammed, free] = [commands, unjammed].map(taken);
  expect([20, 34, 60].map((tick) => jammed[tick].softIslands - free[tick].softIslands)).toEqual([0, 1, 0]);
  expect(jammed[60].coupledIslands).toBeGreaterThan(10);
});

test('the default solver takes the tower and the load exactly, and lets the tower go as it falls', () => {
  const taken = [];
  watch(SCENES.trials, (world) => {
    taken[world.tick] = world.stats().coupledIslands;
  });
  expect(taken[20]).toBe(2);
  expect(Math.min(...taken.slice(30))).toBeLessThan(2);
});

test('the parts are of every kind, and float, drive, walk and follow', () => {
  const { afloat, cars, walkers, puppet } = SCENES.parts;
  const { world } = watch(SCENES.parts);
  const part = (id) => world.partById(id);
  expect(new Set(world.parts.map(({ kind }) => kind))).toEqual(new Set(PARTS));
  expect(new Set(world.parts.map(({ type }) => type)).size).toBe(1 + 7);
  expect(afloat.filter((id) => world.bodyById(id).y > 0.8).length).toBeGreaterThan(30);
  for (const car of cars) expect(Math.abs(part(car).chassis.qy)).toBeGreaterThan(0.01);
  for (const walker of walkers) expect(part(walker).z).toBeGreaterThan(1);
  expect(part(walkers[0]).height).toBe(1);
  expect(part(puppet).bodies[0].z).toBeGreaterThan(0.2);
});

test('the ragdoll that gives chase ends at its last target', () => {
  const { x, z } = watch(SCENES.chase).world.partById(SCENES.chase.runner).bodies[0];
  expect(Math.hypot(x - 0.5, z - (39 / 16 + 39 ** 2 / 1024))).toBeLessThan(0.1);
});

test('the predicted things make headway, and a twin takes the place of one', () => {
  const { walker, car, twin } = SCENES.prediction;
  const { world } = watch(SCENES.prediction);
  expect(world.partById(walker).z).toBeGreaterThan(-2);
  expect(world.partById(walker).height).toBeGreaterThan(1.25);
  expect(world.partById(car).chassis.z).toBeGreaterThan(-2.5);
  expect(Math.abs(world.bodyById(twin).z)).toBeLessThan(1);
});

test('the robots that have thrusters fly, and the others bear on their legs', () => {
  const { walkers, flyers } = SCENES.robots;
  let support = 0;
  const { world, lines } = watch(SCENES.robots, (now) => {
    for (const leg of walkers[0].legs) support += now.bodyById(leg).contactForce()[1];
  });
  for (const { torso } of flyers) expect(world.bodyById(torso).y).toBeGreaterThan(0.8);
  expect(support / lines.length).toBeGreaterThan(50);
});

test('the hammock, the rope and the soft body touch each other and rigid bodies', () => {
  const { cloth, jelly, rope } = SCENES.hammock;
  const { added } = watch(SCENES.hammock);
  const met = ({ body }) => added.flatMap(({ a, b }) => (a.id === body ? [b] : b.id === body ? [a] : []));
  expect(met(cloth).map(({ id }) => id)).toEqual(expect.arrayContaining([jelly.body, rope.body]));
  for (const each of [cloth, jelly, rope]) expect(met(each).some(({ id }) => id > rope.body + 1)).toBe(true);
});

test('the pond floats its raft, while particles come and go', () => {
  const { world } = watch(SCENES.pond);
  const [water, sand, tap, spout, plug] = ['water', 'sand', 'tap', 'spout', 'plug'].map(
    (name) => world.partById(SCENES.pond[name]).count,
  );
  expect([water > 100, sand > 0, tap > 10, spout >= sand, plug > 0]).toEqual([true, true, true, true, true]);
  expect(world.bodyById(SCENES.pond.raft).y).toBeGreaterThan(0.15);
});

test('a nudge of a micrometre to one body changes every line', () => {
  const { lines } = watch(level);
  const firstStep = level.commands.findIndex(([verb]) => verb === 'step');
  const [, x, y, z] = level.commands.findLast(([verb]) => verb === 'position');
  const nudge = ['setPosition', level.fixtures.probe, x + 1e-6, y, z];
  const nudged = watch({ commands: level.commands.toSpliced(firstStep, 0, nudge) });
  expect(nudged.lines.filter((line) => lines.includes(line))).toEqual([]);
});

test('the rollback lives the same steps twice, and others in between', () => {
  const hashes = watch(SCENES.rollback).lines.map((line) => line.split(' ', 2).join());
  expect(hashes.slice(50, 65)).toEqual(hashes.slice(20, 35));
  expect(new Set(hashes.slice(20, 50)).size).toBe(30);
});
