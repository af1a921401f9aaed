import { Motion, Shape, World } from 'cairn-physics';
import { Publisher } from 'cairn-physics/net';
import { expect, onTestFinished, test } from 'vitest';
import { addGround, expectConverged, Match, USUAL } from './match.js';

async function heapBytes() {
  // Weak references are cleared only between tasks.
  await new Promise((resolve) => setTimeout(resolve));
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

test('memory stays flat while bodies and shapes come and go, and one client has fallen silent', async () => {
  const match = new Match({ every: 2 });
  const { world, random } = match;
  addGround(world);
  const controls = { ranges: { x: [-1, 1] }, apply: (owned, { x }) => owned.move(x, 0) };
  const link = { owned: world.character({ position: [0, 0, 9] }), controls };
  // The limit would stop a client that was never told to forget a shape.
  const subscriber = { limits: { bytes: 2 ** 20 } };
  const client = match.join({ link, subscriber, network: USUAL, updates: true, play: (now) => ({ x: Math.sin(now) }) });
  const silent = match.join({ network: { loss: 1 } });
  const unwritten = match.publisher.connect();
  const shots = [];
  const play = async (ticks) => {
    match.run(ticks, () => {
      const shape = Shape.sphere(random.between(0.1, 0.2));
      shots.push(world.body(shape, { position: [0, 2, 0], velocity: [20, 0, 0], mass: random.between(1, 2) }));
      shape.release();
      if (shots.length > 20) shots.shift().destroy();
    });
    for (const list of [client.sizes, client.applied, silent.sizes]) list.length = 0;
    return { heap: await heapBytes(), engine: client.world.stats().bytes };
  };
  const [early, late] = [await play(2500), await play(5000)];
  // The heap wavers by a few hundred kilobytes. Any object that was kept for each body would be more than this.
  expect(late.heap - early.heap).toBeLessThan(150 * 5000);
  expect(late.engine).toBeLessThan(1.5 * early.engine);
  expect(unwritten.write().length).toBeGreaterThan(500);

  client.link.owned = null;
  for (const body of world.bodies) body.setMotion(Motion.Static);
  match.run(100);
  expectConverged(client, world.bodies);
});

test('a client that never steps keeps nothing of the bodies that have gone', async () => {
  const match = new Match({ every: 1 });
  const client = match.join({ updates: true });
  const ball = Shape.sphere(1);
  const play = async (ticks) => {
    match.run(ticks, () => {
      match.world.bodies[0]?.destroy();
      match.world.body(ball);
    });
    client.sizes.length = 0;
    return { heap: await heapBytes(), engine: client.world.stats().bytes };
  };
  const [early, late] = [await play(2500), await play(5000)];
  expect(late.heap - early.heap).toBeLessThan(150 * 5000);
  expect(late.engine).toBe(early.engine);
});

test.each([
  ['a body is moved about', (_, [body], i) => body.setPosition(i % 7, 0, 0)],
  [
    'bodies are made, moved and destroyed',
    (world, bodies, i) => {
      bodies.push(world.body(bodies[0].shape));
      bodies.at(-2).setPosition(1 + (i % 7), 0, 0);
      if (bodies.length > 3) bodies.shift().destroy();
    },
  ],
])('a server that never steps keeps no more history while %s', async (_, change) => {
  const world = new World();
  onTestFinished(() => world.destroy());
  const bodies = [world.body(Shape.sphere(1))];
  const publisher = new Publisher(world);
  const play = async (changes) => {
    for (let i = 0; i < changes; i++) {
      change(world, bodies, i);
      publisher.rayCast(0, 0, 9, 0, 0, 1, 0);
    }
    return (await heapBytes()) + process.memoryUsage().arrayBuffers;
  };
  const [early, late] = [await play(5000), await play(40000)];
  // A pose that is kept takes 64 bytes.
  expect(late - early).toBeLessThan(32 * 40000);
});
