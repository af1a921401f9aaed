import { Shape } from 'cairn-physics';
import { Publisher, Subscriber } from 'cairn-physics/net';
import { expect, test } from 'vitest';
import { addGround, DT, makeWorld } from '../api/fixture.js';
import { PARTICLES } from '../api/particles.js';
import { createGame, expectLockstep, Match } from './rollback-match.js';

/** A tap runs, and a shot replaces a heap with one of a new spacing, which a rollback must then take back. */
function createWetGame() {
  const game = createGame();
  game.world.liquid({ spacing: 0.2, lifetime: 0.4 }).emitter({ position: [-3, 0.5, 1], velocity: [0, -3, 0] });
  function step(world, inputs, context) {
    const serial = inputs.findLast((input) => input?.fire)?.serial;
    if (serial !== undefined && world.tick % 4 === 0) {
      world.parts.find(({ kind }) => kind === 'grains')?.destroy();
      world.grains({ spacing: 0.2 + serial / 1e4 }).add([3, 0.3, 0, 3, 0.6, 0.1]);
      context.emit('heap');
    }
    game.step(world, inputs, context);
  }
  return { ...game, step };
}

test('a match with particles that come and go is the same as lockstep, for a late guest too', () => {
  const match = new Match(3, { inputDelay: 0 }, createWetGame);
  match.join({ delay: 3, jitter: 2 }, { inputDelay: 0 });
  match.run(50);
  const late = match.join({ delay: 2 });
  match.run(50);
  expectLockstep(match);
  expect(late.confirmed.filter(({ events }) => events.includes('heap')).length).toBeGreaterThan(1);
  expect(match.peers.map(({ loads }) => loads.length)).toEqual([0, 1, 1]);
});

test.each([{}, { radius: 20 }])('replication leaves particles out, and sends what they move (%o)', (options) => {
  const [server, client] = [makeWorld(), makeWorld()];
  addGround(server);
  const water = PARTICLES.liquid(server);
  const publisher = new Publisher(server);
  const link = publisher.connect(options);
  link.setCenter(0, 0, 0);
  const subscriber = new Subscriber(client);
  const ball = server.body(Shape.sphere(0.1), { position: [0, 0.4, 0], tag: 7 });
  water.emitter({ body: ball, position: [0, 0.5, 0], velocity: [2, 0, 0] });
  const sand = PARTICLES.grains(server, { enabled: false }, [2, 0.2, 0]);
  const saved = server.saveState();
  const calls = [() => sand.setEnabled(true), () => sand.destroy(), () => server.restoreState(saved), () => 0];
  for (const call of calls) {
    call();
    for (let tick = 0; tick < 5; tick++) {
      server.step(DT);
      link.read(subscriber.read(link.write()));
    }
  }
  expect([client.bodies.map(({ tag }) => tag), client.parts]).toEqual([[0, 7], []]);
  expect(client.bodies[1].y).toBeLessThan(0.39);
  expect(() => Object.assign(link, { owned: water.body })).toThrow('a liquid or grains');
});

test('a character that a client owns stands on grains, and a ray into the past hits them', () => {
  const [server, client] = [makeWorld(), makeWorld()];
  addGround(server);
  const sand = server.grains({ spacing: 0.15 });
  sand.fill(Shape.box(0.6, 0.15, 0.6), [0, 0.15, 0]);
  const walker = server.character({ position: [0, 0.35, 0] });
  const publisher = new Publisher(server);
  const link = publisher.connect({ owned: walker });
  const subscriber = new Subscriber(client);
  for (let tick = 0; tick < 20; tick++) {
    server.step(DT);
    link.read(subscriber.read(link.write()));
  }
  expect([walker.ground === sand.body, client.bodies.length]).toEqual([true, 2]);
  expect(publisher.rayCast(18, 3, 0.08, 0, -3, 0, 0).body).toBe(sand.body);
});
