import { Motion, Shape } from 'cairn-physics';
import { Subscriber } from 'cairn-physics/net';
import { describe, expect, test } from 'vitest';
import { BitWriter } from '../../../bindings-ts/net/replication/wire/bits.ts';
import { seal } from '../../../bindings-ts/net/replication/wire/envelope.ts';
import { AssetKind, writeFragments } from '../../../bindings-ts/net/replication/wire/fragments.ts';
import { writeHeader } from '../../../bindings-ts/net/replication/wire/header.ts';
import { addGround, expectConverged, hills, Match, newWorld, ROUGH, sum, USUAL } from './match.js';

const STATIC = { motion: Motion.Static };
const BRICK = Shape.box(0.5, 0.5, 0.5);
const SPADE = Shape.sphere(0.8);

const cells = Uint8Array.from({ length: 24 * 8 * 24 }, (_, i) => 1 + (i % 3));
const bricks = Array.from({ length: 300 }, (_, i) => ({ shape: BRICK, position: [i % 20, 0, Math.floor(i / 20)] }));

// Each has a maker, its nth edit, and the most bytes that one edit may add to the packets.
const GROUNDS = Object.entries({
  'a height field': [() => hills(64), (shape, n) => shape.withHeights((7 * n) % 64, (11 * n) % 61, 1, [n]), 150],
  voxels: [
    () => Shape.voxels(cells, [24, 8, 24], 0.5),
    (shape, n) => shape.withVoxels([(7 * n) % 24, n % 7, (11 * n) % 23, 0]),
    150,
  ],
  'a compound': [
    () => Shape.compound(bricks),
    (shape, n) => shape.withChildren({ remove: [n], add: [{ shape: BRICK, position: [n % 20, 1, n / 20] }] }),
    280,
  ],
  'a distance field': [
    () => Shape.sdf((_, y) => y, { min: [-16, -2, -16], max: [16, 1, 16], cell: 1 }),
    (shape, n) => shape.carved(SPADE, [4 + Math.sin(n), 0, 4 + Math.cos(n)]),
    12000,
  ],
}).map(([name, entry]) => [name, ...entry]);

/** As the manual advises, the game lets go of each version once the body has it. */
function give(body, shape) {
  body.setShape(shape);
  shape.release();
}

describe.each(GROUNDS)('edits of %s', (name, make, edit, most) => {
  const budget = name === 'a distance field' ? 8000 : 1200;

  test('cost only their difference, and so does undoing one', () => {
    const match = new Match();
    const ground = match.world.body(make(), STATIC);
    const client = match.join({ link: { budget } });
    match.run(300);
    const bytesOf = (change) => {
      client.sizes.length = 0;
      change();
      match.run(30);
      expectConverged(client, [ground]);
      return sum(client.sizes);
    };
    const quiet = bytesOf(() => {});
    const earlier = edit(ground.shape, 0);
    expect(ground.shape.serialize().length).toBeGreaterThan(4 * most);
    expect(bytesOf(() => ground.setShape(earlier)) - quiet).toBeLessThan(most);
    for (let n = 1; n < 4; n++) expect(bytesOf(() => give(ground, edit(ground.shape, n))) - quiet).toBeLessThan(most);
    expect(bytesOf(() => ground.setShape(earlier)) - quiet).toBeLessThan(3 * most);
  });

  test('that never pause reach early and late clients over a rough network, through a rollback', () => {
    const match = new Match({ seed: 3 });
    const ground = match.world.body(make(), STATIC);
    const join = () => match.join({ network: ROUGH, link: { budget } });
    const clients = [join()];
    const shown = [new Set(), new Set()];
    let saved;
    match.run(560, (tick) => {
      if (tick === 40) clients.push(join());
      if (tick === 400) saved = match.world.saveState();
      if (tick === 410) match.world.restoreState(saved);
      if (tick % (budget === 1200 ? 2 : 16) === 0) give(ground, edit(ground.shape, tick / 2));
      for (const [i, { subscriber }] of clients.entries()) shown[i].add(subscriber.bodyOf(ground.id)?.shape);
    });
    // The edits have not held the shape back, nor the later versions.
    for (const versions of shown) expect(versions.size).toBeGreaterThan(5);
    match.run(150);
    for (const client of clients) expectConverged(client, [ground]);
  });
});

test('a client that holds few bytes follows edits for ever', () => {
  const match = new Match({ every: 1 });
  const ground = match.world.body(hills(32), STATIC);
  const bytes = 150000;
  const client = match.join({ link: { budget: 8000 }, subscriber: { limits: { bytes } } });
  match.run(300, (tick) => give(ground, ground.shape.withHeights(4, 4, 16, new Float32Array(256).fill(tick))));
  match.run(5);
  expect(sum(client.sizes)).toBeGreaterThan(3 * bytes);
  expectConverged(client, [ground]);
});

test('differences that add up past the limit are refused, though each version is forgotten', () => {
  const match = new Match({ every: 1 });
  const ground = match.world.body(Shape.voxels(new Uint8Array(64 ** 3).fill(1, 0, 1), [64, 64, 64], 1), STATIC);
  match.join({ link: { budget: 8000 }, subscriber: { limits: { bytes: 100000 } } });
  const row = (n) => Array.from({ length: 256 }, (_, i) => [i % 64, 4 * (n % 16) + (i >> 6), n >> 4, 1 + (i % 2)]);
  expect(() => match.run(100, (n) => give(ground, ground.shape.withVoxels(row(n).flat())))).toThrow(/limits.bytes/);
});

test('a client predicts a body of voxels that is being edited', () => {
  const match = new Match();
  addGround(match.world);
  const owned = match.world.body(Shape.voxels(cells, [24, 8, 24], 0.1));
  const controls = { ranges: { x: [-1, 1] }, apply: (body, { x }) => body.applyForce(x, 0, 0) };
  const client = match.join({ link: { owned, controls }, network: USUAL, play: () => ({ x: 0 }) });
  match.run(60, (n) => n % 4 === 0 && give(owned, owned.shape.withVoxels([n % 24, 7, 3, 0])));
  match.run(100);
  expect(Buffer.compare(client.subscriber.bodyOf(owned.id).shape.serialize(), owned.shape.serialize())).toBe(0);
});

test('a later blow on a wall does not send its cells again', () => {
  const match = new Match();
  const wall = match.world.body(Shape.box(2, 1, 0.1), STATIC);
  const knock = (x, pieces) => wall.fracture({ point: [x, 0, 0], radius: 0, pieces })[0].destroy();
  knock(0, 60);
  const client = match.join();
  match.run(150);
  client.sizes.length = 0;
  knock(1, 0);
  match.run(30);
  expectConverged(client, [wall]);
  expect(sum(client.sizes)).toBeLessThan(wall.shape.serialize().length / 4);
});

test('a difference from a shape that has not come, or from another, is refused and leaves no trace', () => {
  const subscriber = new Subscriber(newWorld());
  let sequence = 0;
  const read = (kind, bytes) => {
    const writer = new BitWriter();
    const settings = { precision: 1, timeStep: 1, collisionSteps: 1, rewound: 0, owned: 0 };
    writeHeader(writer, { sequence: ++sequence, acknowledged: 0, clock: 0, received: 0, settings });
    writer.unsigned(0, 0);
    writer.ids([]);
    writer.ids([]);
    writer.flag(false);
    writer.ids([]);
    writeFragments(writer, [{ id: sequence, kind, size: bytes.length, firstChunk: 0, bytes }]);
    subscriber.read(seal('packet', writer));
  };
  const first = hills(4);
  const [second, third] = [5, 6].map((y) => first.withHeights(0, 0, 1, [y]));
  const from = (id, file) => Uint8Array.of(0, id, 0, 0, 0, ...file);
  read(AssetKind.Shape, first.serialize());
  read(AssetKind.BodyOptions, Uint8Array.of(123, 125));
  const reply = subscriber.write();
  for (const bytes of [
    from(2, second.serialize(first)),
    from(99, second.serialize(first)),
    from(1, third.serialize(second)),
    Uint8Array.of(0, 1),
    second.serialize(first),
  ]) {
    expect(() => read(AssetKind.Shape, bytes)).toThrow(expect.objectContaining({ code: 'DATA_CORRUPT' }));
    expect(subscriber.write()).toEqual(reply);
  }
  read(AssetKind.Shape, from(1, second.serialize(first)));
});
