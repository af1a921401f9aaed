import { Motion, Shape } from 'cairn-physics';
import { Publisher, Subscriber } from 'cairn-physics/net';
import { expect, test } from 'vitest';
import {
  addGround,
  DT,
  expectConverged,
  gap,
  hills,
  Match,
  newWorld,
  Random,
  ROUGH,
  randomShape,
  seeds,
} from './match.js';

const PLACES = [
  [0, 1],
  [1e7, 1],
  [-9e11, 1],
  [1e6, 100],
  [0, 0.001],
];

test.each(PLACES.flatMap((place) => [false, true].map((steps) => [...place, steps])))(
  'with nothing else called, copies follow from the first packet, at %d in units of %d, stepping: %s',
  (far, unit, steps) => {
    const random = new Random(7);
    const [server, world] = [newWorld({ lengthUnit: unit }), newWorld()];
    addGround(server, [far, 0, far]);
    for (let i = 0; i < 4; i++) {
      const position = [far + 1.5 * unit * i, unit * random.between(1, 3), far];
      const options = { position, rotation: random.direction(4), layer: i, tag: i - 1.5, restitution: 0.1 * i };
      server.body(Shape.box(0.5 * unit, 0.2 * unit, 0.3 * unit), options);
    }
    const link = new Publisher(server).connect();
    const subscriber = new Subscriber(world);
    for (let tick = 0; tick < 400; tick++) {
      server.step(DT);
      link.read(subscriber.read(link.write()));
      if (steps) world.step(DT);
      for (const body of server.bodies) expect(gap(body, subscriber.bodyOf(body.id))).toBeLessThan(0.015 * unit);
    }
    expect([server.activeCount(), subscriber.tick, subscriber.bodyOf(99)]).toEqual([0, 400, null]);
    expectConverged({ subscriber, world }, server.bodies, unit);
  },
);

/** One of all that a game can do to a server's world. */
function meddle({ world, random }, saves) {
  const place = () => [random.between(-6, 6), random.between(1, 4), random.between(-6, 6)];
  const parted = new Set(world.parts.flatMap((part) => part.bodies ?? part.body ?? part.chassis));
  const plain = world.bodies.slice(1).filter((body) => !parted.has(body));
  const body = plain[random.index(plain.length)];
  const part = world.parts[random.index(world.parts.length)];
  const spawn = (motion) => world.body(randomShape(random), { position: place(), motion, tag: random.index(1e6) });
  const deeds = [
    () => spawn(Motion.Dynamic),
    () => spawn(Motion.Dynamic),
    () => spawn(Motion.Static),
    () => body?.destroy(),
    () => body?.setShape(randomShape(random)),
    () => body?.setPosition(...place()),
    () => body?.setRotation(...random.direction(4)),
    () => body?.set({ position: place(), friction: random.between(0, 1), layer: random.index(4) }),
    () => body?.set({ id: random.index(9), sensor: random.index(4) === 0, centerOfMass: [0, 0.05, 0] }),
    () => body?.setEnabled(!body.enabled),
    () => body?.setMotion(random.index(3)),
    () => body?.applyImpulse(0, 4 * body.mass(), 0),
    () => body && Object.assign(body, { tag: random.between(-1, 1) }),
    () => saves.push(world.saveState()),
    () => saves.length > 0 && world.restoreState(saves[random.index(saves.length)]),
    () => world.parts.length < 3 && world.character({ position: place(), tag: 4 }),
    () => world.parts.length < 3 && world.vehicle(spawn(Motion.Dynamic)),
    () => world.parts.length < 3 && world.ragdoll({ position: place() }),
    () => part?.setEnabled(!part.enabled),
    () => part?.setHeight?.(random.between(0.7, 2)),
    () => part?.setPosition?.(...place()),
    () => part?.destroy(),
  ];
  deeds[random.index(deeds.length)]();
}

test.each(seeds(16))('clients converge over a rough network, whatever the server does: seed %i', (seed) => {
  const match = new Match({ seed, every: 1 + (seed % 3) });
  const { world } = match;
  const saves = [];
  addGround(world);
  const join = (i) =>
    match.join({ network: ROUGH, link: { budget: [1200, 128, 400][i] }, steps: i > 0, updates: i > 1 });
  for (const i of [0, 1, 2]) {
    join((i + seed) % 3);
    match.run(70, () => meddle(match, saves));
  }
  // Whatever still moves is stopped, in a way that clients have to hear of too.
  for (const body of world.bodies) if (body.awake) body.setMotion(Motion.Static);
  match.run(60);
  for (let i = 0; i < 100 && match.clients.some(({ link }) => link.loading); i++) match.run(30);
  match.run(300);
  for (const client of match.clients) {
    expectConverged(client, world.bodies);
    expect(client.added - client.removed).toBe(world.bodies.length);
    for (const part of world.parts.filter(({ kind }) => kind !== 'ragdoll')) {
      const summary = (of) => [of.kind, of.tag, of.enabled, of.height, of.get()];
      expect(summary(client.subscriber.partOf(part.id))).toEqual(summary(part));
    }
  }
});

test('a body that takes the id of one that a restore undid gets a copy of its own', () => {
  const match = new Match();
  const { subscriber } = match.join();
  const state = match.world.saveState();
  const { id } = match.world.body(Shape.sphere(1), { motion: Motion.Static });
  match.run(30);
  const first = subscriber.bodyOf(id);
  match.world.restoreState(state);
  expect(match.world.body(Shape.sphere(1), { motion: Motion.Static }).id).toBe(id);
  match.run(3);
  expect([first.destroyed, subscriber.bodyOf(id).destroyed, subscriber.idOf(first)]).toEqual([true, false, id]);
  expect(subscriber.tick).toBe(match.world.tick);
});

test('a client that is never heard from still gets the bodies', () => {
  const match = new Match();
  addGround(match.world);
  for (let i = 0; i < 20; i++) match.world.body(Shape.box(0.3, 0.3, 0.3), { position: [i, 1, 0] });
  const client = match.join();
  client.up.conditions = { loss: 1 };
  match.run(600);
  expectConverged(client, match.world.bodies);
});

test.each(seeds(3))('a large shape comes once, in fragments, and holds up no small one: seed %i', (seed) => {
  const match = new Match({ seed, every: 1 });
  const size = hills(60).serialize().length;
  // Equal shapes are one asset, though they are two objects.
  for (const x of [0, 60]) match.world.body(hills(60), { motion: Motion.Static, position: [x, 0, 0] });
  const crate = match.world.body(Shape.box(1, 1, 1), { motion: Motion.Static });
  const [clean, rough] = [match.join({ network: { delay: 4 } }), match.join({ network: ROUGH })];
  match.run(6);
  expect(clean.world.bodies).toEqual([clean.subscriber.bodyOf(crate.id)]);
  expect(clean.link.loading).toBe(true);
  while (clean.link.loading) match.run(1);
  expect(size).toBeGreaterThan(10 * 1200);
  expect(clean.sizes.reduce((a, b) => a + b)).toBeLessThan(1.1 * size);
  match.run(200);
  for (const client of [clean, rough]) expectConverged(client, match.world.bodies);
});

test('a filter keeps back a level that the client loads itself, and is asked again after a change', () => {
  const match = new Match();
  match.world.body(hills(60), { motion: Motion.Static });
  const crate = match.world.body(Shape.box(1, 1, 1), { position: [0, 2, 0] });
  const client = match.join({ link: { filter: (body) => body.motion !== Motion.Static } });
  const own = addGround(client.world);
  match.run(3);
  expect(client.world.bodies).toEqual([own, ...client.subscriber.added]);
  expect([client.subscriber.idOf(own), client.link.loading, client.sizes[0] < 300]).toEqual([null, false, true]);
  crate.setMotion(Motion.Static);
  match.run(3);
  expect(client.world.bodies).toEqual([own]);
});

test('each read lists what it added, changed and removed', () => {
  const match = new Match({ every: 1 });
  const { subscriber } = match.join();
  const body = match.world.body(Shape.sphere(1));
  const lists = () => {
    match.run(1);
    return [subscriber.added, subscriber.changed, subscriber.removed].map((list) =>
      list.map((b) => subscriber.idOf(b)),
    );
  };
  expect([lists(), lists()]).toEqual([
    [[1], [], []],
    [[], [], []],
  ]);
  body.setShape(Shape.sphere(2));
  expect(lists()).toEqual([[], [1], []]);
  body.set({ friction: body.get().friction, position: [9, 9, 9] });
  expect(lists()).toEqual([[], [], []]);
  body.destroy();
  expect(lists()).toEqual([[], [], [1]]);
});

test.each(['bodyOf', 'partOf'])('a copy that the game destroys through %s comes back with the next packet', (find) => {
  const match = new Match({ every: 1 });
  const { world } = match;
  addGround(world);
  const crate = () => world.body(Shape.box(1, 0.4, 2), { position: [5 * world.bodies.length, 1, 0] });
  crate();
  const parts = [world.character(), world.vehicle(crate())];
  const client = match.join({ updates: true });
  match.run(300);
  const things = find === 'bodyOf' ? world.bodies : parts;
  for (const { id } of things) client.subscriber[find](id).destroy();
  match.run(1);
  expect(client.subscriber.added.length).toBe(things.length);
  expect(parts.map(({ id }) => client.subscriber.partOf(id).kind)).toEqual(['character', 'vehicle']);
  expectConverged(client, world.bodies);
});

test('publishing changes nothing in the world', () => {
  const play = (published) => {
    const match = new Match({ seed: 5 });
    const saves = [];
    const random = new Random(3);
    addGround(match.world);
    if (published) match.join({ link: { radius: 5 } }).link.setCenter(0, 0, 0);
    else match.publisher.destroy();
    match.run(150, (tick) => {
      meddle({ world: match.world, random }, saves);
      if (published) match.publisher.rayCast(tick - 5, -9, 0.3, 0, 18, 0, 0);
    });
    return match.world.hash();
  };
  expect(play(true)).toBe(play(false));
});

test('edits of voxels, a height field and a compound reach the copies', () => {
  const match = new Match({ every: 1 });
  const cube = Shape.box(0.5, 0.5, 0.5);
  const edits = [
    [Shape.voxels([1, 1], [2, 1, 1], 1), (shape) => shape.withVoxels([0, 0, 0, 0])],
    [Shape.heightField([0, 0, 0, 0], 2, [0, 1, 0], [1, 2, 1]), (shape) => shape.withHeights(1, 1, 1, [3])],
    [Shape.compound([{ shape: cube }]), (shape) => shape.withChildren({ add: [{ shape: cube, position: [1, 0, 0] }] })],
  ];
  const bodies = edits.map(([shape]) => match.world.body(shape, { motion: Motion.Static }));
  const { subscriber } = match.join();
  match.run(30);
  for (const [i, body] of bodies.entries()) body.setShape(edits[i][1](body.shape));
  match.run(30);
  for (const { id, shape } of bodies) expect(subscriber.bodyOf(id).shape.serialize()).toEqual(shape.serialize());
});
