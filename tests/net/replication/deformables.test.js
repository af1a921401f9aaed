import { Motion, Replay, Shape, World } from 'cairn-physics';
import { Subscriber } from 'cairn-physics/net';
import { describe, expect, test } from 'vitest';
import { addDeformables, addGround, DT, Match, newWorld, ROUGH, seeds, sheet, sum, USUAL } from './match.js';

const positionsOf = (deformable) => deformable.readPositions(new Float64Array(3 * deformable.count));

function farthest(a, b) {
  let most = 0;
  for (let i = 0; i < a.length; i += 3)
    most = Math.max(most, Math.hypot(a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]));
  return most;
}

const errorOf = ({ subscriber }, deformable) =>
  farthest(positionsOf(deformable), positionsOf(subscriber.deformableOf(deformable.id)));

function expectAlike(client, deformable) {
  const copy = client.subscriber.deformableOf(deformable.id);
  const facts = (each) => [
    each.kind,
    each.tag,
    each.body.tag,
    each.body.get().layer,
    each.tears,
    each.cuts,
    each.get(),
  ];
  expect(facts(copy)).toEqual(facts(deformable));
  expect(copy.indices()).toEqual(deformable.indices());
  expect(errorOf(client, deformable)).toBeLessThan(0.0015);
  expect(client.subscriber.bodyOf(deformable.body.id).deformable).toBe(copy);
}

/** Holds a match's deformables still, as when they sleep, and lets the packets catch up. */
function settle(match, ticks) {
  for (const body of match.world.bodies) if (body.motion === Motion.Dynamic) body.sleep();
  match.run(ticks);
}

describe.each([
  [1200, ROUGH],
  [128, USUAL],
  [300, ROUGH],
])('with a budget of %i', (budget, network) => {
  test.each(seeds(2))('copies end as their deformables do, through cuts, changes and late joining, seed %i', (seed) => {
    const match = new Match({ seed, every: 1 });
    addGround(match.world);
    const crate = match.world.body(Shape.box(0.2, 0.2, 0.2), { position: [9, 2, 0] });
    const all = addDeformables(match.world);
    const [rope, cloth, jelly] = all;
    match.join({ link: { budget }, network, updates: seed === 1, steps: seed === 1 });
    match.run(20);
    rope.cut(7);
    rope.length = 1.4;
    for (const triangle of [0, 31, 32, 33, 71]) cloth.tear(triangle);
    cloth.set({ thickness: 0.02 });
    jelly.tag = 6;
    jelly.body.setLayer(2);
    match.run(15);
    match.join({ link: { budget }, network, updates: true });
    settle(match, budget === 128 ? 400 : 260);
    for (const client of match.clients) {
      for (const deformable of all) expectAlike(client, deformable);
      const [drawn, shown] = [jelly, client.subscriber.deformableOf(jelly.id)].map((each) =>
        each.readVertices(new Float64Array(3 * jelly.vertexCount)),
      );
      expect(farthest(drawn, shown)).toBeLessThan(0.0015);
      expect(client.subscriber.bodyOf(crate.id).y).toBeCloseTo(crate.y, 2);
      expect([client.added, client.removed, client.link.loading]).toEqual([5, 0, false]);
    }
  });
});

test('a deformable that sleeps costs no bytes, and one that is destroyed goes', () => {
  const [match, empty] = [new Match(), new Match()];
  const all = addDeformables(match.world);
  const [client, idle] = [match, empty].map((each) => each.join());
  match.run(9);
  settle(match, 60);
  empty.run(69);
  expect(client.sizes.slice(-5)).toEqual(idle.sizes.slice(-5));
  const copies = all.map(({ id }) => client.subscriber.deformableOf(id));
  for (const deformable of all) deformable.destroy();
  match.run(3);
  expect(copies.map((copy) => copy.destroyed)).toEqual([true, true, true]);
  expect([client.world.parts, client.subscriber.deformableOf(all[0].id)]).toEqual([[], null]);
});

test('a copy is drawn between packets, near where its deformable was', () => {
  const match = new Match();
  const all = addDeformables(match.world).slice(0, 2);
  const client = match.join({ updates: true, network: { delay: 4 } });
  const past = [all.map(positionsOf)];
  const errors = [];
  match.run(60, (i) => {
    past.push(all.map(positionsOf));
    const { tick } = client.subscriber;
    const [before, after] = [past[Math.floor(tick)], past[Math.ceil(tick)]];
    for (const [k, { id }] of i < 30 ? [] : all.entries()) {
      const then = before[k].map((x, at) => x + (tick % 1) * (after[k][at] - x));
      const copy = positionsOf(client.subscriber.deformableOf(id));
      errors.push(farthest(then, copy) / farthest(then, past[Math.floor(tick) - 3][k]));
    }
  });
  // Held at its last packet, it would be off by about half of its move between two.
  expect(sum(errors) / errors.length).toBeLessThan(0.2);
});

/** A sheet that a wave runs along, which is put in place and never simulated. */
function addWave(match, side) {
  const { vertices, indices } = sheet(side, 2);
  const cloth = match.world.cloth({ vertices, indices, enabled: false });
  const at = (tick) =>
    vertices.map((x, i) =>
      i % 3 === 1 ? 0.2 * Math.sin(3 * vertices[i - 1] + 0.04 * tick) * Math.cos(vertices[i + 1]) : x,
    );
  return { cloth, move: () => cloth.setPositions(at(match.now)) };
}

test('a cloth that takes many packets moves smoothly and in one piece, and holds nothing else up', () => {
  const match = new Match({ every: 1 });
  const side = 24;
  const { cloth, move } = addWave(match, side);
  const rope = addDeformables(match.world, ['rope'])[0];
  const ball = match.world.body(Shape.sphere(0.1), { position: [5, 0, 0], velocity: [1, 0, 0], gravityFactor: 0 });
  const client = match.join({ link: { budget: 300 }, network: USUAL, updates: true, subscriber: { delay: 0.1 } });
  const moves = [];
  let last = null;
  match.run(260, (i) => {
    move();
    if (i < 200) return;
    const shown = positionsOf(client.subscriber.deformableOf(cloth.id));
    if (last !== null) moves.push(farthest(last, shown));
    last = shown;
    // No wave bends it by more than this from one row to the next, as a seam would.
    const rows = 3 * side;
    const bends = shown.subarray(2 * rows).map((x, at) => Math.abs(x - 2 * shown[at + rows] + shown[at]));
    expect(Math.max(...bends)).toBeLessThan(0.006);
    expect(ball.x - client.subscriber.bodyOf(ball.id).x).toBeLessThan(0.25);
  });
  // The wave moves a point by up to 8 mm in a tick.
  expect(Math.max(...moves)).toBeLessThan(0.03);
  expect(moves.filter((moved) => moved > 0.002).length).toBeGreaterThan(40);
  expect(client.subscriber.deformableOf(rope.id)).not.toBeNull();
});

test('the last frame is shown though the server has paused', () => {
  const match = new Match({ every: 1 });
  const { cloth, move } = addWave(match, 12);
  const client = match.join({ link: { budget: 128 }, updates: true });
  match.run(90, move);
  for (let i = 0; i < 60; i++) {
    client.link.read(client.subscriber.read(client.link.write()));
    client.subscriber.update(DT);
  }
  expect(errorOf(client, cloth)).toBeLessThan(0.0015);
});

test('a restore mends tears, and may give an id to another deformable', () => {
  const match = new Match({ every: 1 });
  const [cloth] = addDeformables(match.world, ['cloth']);
  const client = match.join({ network: ROUGH, updates: true });
  const saved = match.world.saveState();
  const [rope] = addDeformables(match.world, ['rope']);
  cloth.tear(3);
  match.run(120);
  expect(client.subscriber.deformableOf(cloth.id).tears).toBe(1);
  match.world.restoreState(saved);
  const [jelly] = addDeformables(match.world, ['softBody']);
  expect(jelly.body.id).toBe(rope.body.id);
  settle(match, 100);
  for (const deformable of [cloth, jelly]) expectAlike(client, deformable);
  expect(client.world.parts.length).toBe(2);
});

test('a deformable comes and goes with the region, and a copy that the client destroys is made anew', () => {
  const match = new Match({ every: 1 });
  const [cloth] = addDeformables(match.world, ['cloth']);
  const client = match.join({ link: { radius: 10 }, network: USUAL });
  for (const x of [0, 50, 0]) {
    client.link.setCenter(x, 0, 0);
    settle(match, 40);
    expect(client.subscriber.deformableOf(cloth.id) !== null).toBe(x === 0);
  }
  client.subscriber.deformableOf(cloth.id).destroy();
  match.run(5);
  expectAlike(client, cloth);
});

test("a client's steps, saves and recordings leave a copy as the server has it, and queries find it", () => {
  const match = new Match();
  const [cloth] = addDeformables(match.world, ['cloth']);
  const client = match.join({ steps: true });
  const { world } = client;
  const recording = world.record();
  match.run(9);
  settle(match, 9);
  const copy = client.subscriber.deformableOf(cloth.id);
  const shown = positionsOf(copy);
  const [x, y, z] = shown.slice(3 * 24);
  const debris = world.body(Shape.sphere(0.1), { position: [x, y + 0.2, z] });
  copy.body.applyImpulseAt(0, 9, 0, x, y, z);
  match.run(30);
  expect([positionsOf(copy), debris.y < y - 0.5]).toEqual([shown, true]);
  const hit = world.rayCast(x + 0.001, y + 1, z + 0.001, 0, -1.2, 0);
  expect([hit?.body, hit?.y]).toEqual([copy.body, expect.closeTo(y, 1)]);
  expect(() => copy.body.setMotion(Motion.Dynamic)).toThrow(/motion/);
  expect(() => copy.pin(0)).toThrow(/deformable/);

  const hash = world.hash();
  const replay = new Replay(recording.finish());
  while (replay.step());
  const loaded = World.deserialize(world.serialize());
  expect([replay.world.hash(), loaded.hash()]).toEqual([hash, hash]);
  for (const each of [replay, loaded]) each.destroy();
});

test('no client can own a deformable, and its points count against the limit of bodies', () => {
  const match = new Match();
  const [cloth] = addDeformables(match.world, ['cloth']);
  expect(() => match.publisher.connect({ owned: cloth.body })).toThrow(/rigid/);
  const weight = 1 + Math.ceil((49 + 72) / 4);
  const read = (bodies) => new Subscriber(newWorld(), { limits: { bodies } }).read(match.publisher.connect().write());
  expect(() => read(weight - 1)).toThrow(/limits\.bodies/);
  read(weight);
});

test('a predicted player walks through the copy of a curtain as it does through the real one', () => {
  const match = new Match();
  addGround(match.world);
  const curtain = match.world.cloth({ ...sheet(5, 1), position: [1, 2.2, -0.5], rotation: [0, 0, -1, 1] });
  curtain.pin([0, 20]);
  const player = match.world.character();
  const controls = { ranges: { x: [-1, 1] }, apply: (owned, { x }) => owned.move(2 * x, 0) };
  const client = match.join({ link: { owned: player, controls }, updates: true, play: (now) => ({ x: now < 70 }) });
  match.run(100);
  expect(player.x).toBeGreaterThan(1.5);
  expect(client.subscriber.owned.x).toBeCloseTo(player.x, 2);
});
