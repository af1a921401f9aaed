import { Motion, Shape } from 'cairn-physics';
import { expect, test } from 'vitest';
import { addGround, Match, randomShape, seeds, USUAL } from './match.js';

function expectSameHit(hit, expected) {
  expect([hit?.body.id, hit?.child]).toEqual([expected?.body.id, expected?.child]);
  for (const field of hit ? ['x', 'y', 'z', 'nx', 'ny', 'nz', 'fraction'] : []) {
    expect(hit[field]).toBeCloseTo(expected[field], 2);
  }
}

test.each(seeds(6))('a ray into the past finds what it found then, across restores too: seed %i', (seed) => {
  const match = new Match({ seed });
  const { world, random, publisher } = match;
  const far = seed % 2 ? 0 : 1e7;
  const near = (reach) => [far + random.between(-reach, reach), random.between(0.5, 4), random.between(-reach, reach)];
  const spawn = () => world.body(randomShape(random), { position: near(2), layer: random.index(2) });
  addGround(world);
  for (let i = 0; i < 20; i++) spawn();
  const casts = [];
  const play = () => {
    for (let i = 0; i < 8; i++) {
      const [from, to] = [near(9), near(1)];
      const ray = [...from, ...to.map((at, axis) => 2 * (at - from[axis])), [undefined, 1, 2][i % 3]];
      casts.push({ tick: world.tick, ray, hit: world.rayCast(...ray) });
    }
    if (world.tick % 10 === 0) spawn();
    if (world.tick % 7 === 0) world.bodies[1 + random.index(20)].setPosition(...near(2));
  };
  match.run(40, play);
  const state = world.saveState();
  match.run(10, () => world.bodies[2].applyImpulse(100, 0, 0));
  world.restoreState(state);
  match.run(15, play);

  const hash = world.hash();
  for (const { tick, ray, hit } of casts.filter(({ tick }) => tick !== 40 && tick !== world.tick)) {
    expectSameHit(publisher.rayCast(tick, ...ray), hit);
  }
  expect(casts.filter(({ hit }) => hit?.body.id > 1).length).toBeGreaterThan(100);
  expect(world.hash()).toBe(hash);
});

test('a tick may have a fraction, and is held within the history', () => {
  const match = new Match({ publisher: { history: 20 } });
  const wall = match.world.body(Shape.box(1, 1, 1), { motion: Motion.Kinematic, velocity: [60, 0, 0] });
  match.run(100);
  const faceAt = (tick) => match.publisher.rayCast(tick, -10, 0, 0, 200, 0, 0)?.x;
  for (const [tick, x] of [
    [90.25, 89.25],
    [99.5, 98.5],
    [-5, 79],
    [1e9, 99],
  ]) {
    expect(faceAt(tick)).toBeCloseTo(x, 3);
  }
  wall.destroy();
  expect(faceAt(90)).toBeUndefined();
});

test('a shot at what the client draws hits it on the server, where the body has long gone', () => {
  const match = new Match();
  const target = match.world.body(Shape.sphere(0.1), { motion: Motion.Kinematic, velocity: [8, 0, 0] });
  const controls = { ranges: { aim: [0, 1000] }, apply() {} };
  const aim = () => ({ aim: client.subscriber.bodyOf(target.id)?.x ?? 0 });
  const client = match.join({ link: { controls }, network: USUAL, updates: true, play: aim });
  match.run(60);
  match.run(200, () => {
    const ray = [client.applied.at(-1).aim, 0, -5, 0, 0, 10];
    expect(match.publisher.rayCast(client.applied.at(-1).seenTick, ...ray).z).toBeCloseTo(-0.1, 2);
    expect(match.world.rayCast(...ray)).toBeNull();
    expect(client.link.seenTick).toBe(client.applied.at(-1).seenTick);
  });
});

test.each(seeds(3))(
  'each input has the tick that was drawn when it was made, while catching up too: seed %i',
  (seed) => {
    const match = new Match({ seed });
    const controls = { ranges: { drawn: [0, 1000] }, apply() {} };
    const play = () => ({ drawn: client.subscriber.tick });
    const client = match.join({ link: { controls }, network: USUAL, updates: true, play });
    let [count, doubles] = [0, 0];
    match.run(400, (tick) => {
      client.up.conditions = tick > 100 && tick < 130 ? { loss: 1 } : USUAL;
      if (client.applied.length - count === 2) doubles++;
      count = client.applied.length;
    });
    expect(doubles).toBeGreaterThan(10);
    for (const { drawn, seenTick } of client.applied) expect(Math.abs(seenTick - drawn)).toBeLessThan(1 / 64);
  },
);

test.each(seeds(4))('a character keeps its feet on the ground as it crouches and stands: seed %i', (seed) => {
  const match = new Match({ seed });
  const { world, random, publisher } = match;
  addGround(world);
  const player = world.character();
  player.move(seed - 1, 0);
  const { subscriber } = match.join({ network: seed % 2 ? USUAL : {}, updates: true });
  match.run(60);
  const places = [];
  match.run(150, (tick) => {
    places.push({ tick: world.tick, x: player.x });
    if (tick % 20 === 5) player.setHeight(random.between(0.7, 2));
    expect(Math.abs(subscriber.partOf(player.id).y - player.y)).toBeLessThan(0.01);
    const then = places.at(-10) ?? places[0];
    expect(publisher.rayCast(then.tick, then.x, 5, 0, 0, -9, 0).y).toBeCloseTo(player.y + player.height, 2);
    expect(publisher.rayCast(then.tick, then.x, player.y + 0.3, -5, 0, 0, 9).z).toBeCloseTo(-0.3, 2);
  });
});

test('the past of a tick is whole after bodies that moved in it are moved again or destroyed', () => {
  const match = new Match();
  const options = (z) => ({ motion: Motion.Kinematic, position: [0, 0, z], velocity: [60, 0, 0] });
  const walls = [0, 5, 10, 15].map((z) => match.world.body(Shape.box(1, 1, 1), options(z)));
  match.run(10);
  const facesAt = (tick) => [0, 5, 10, 15].map((z) => match.publisher.rayCast(tick, -10, 0, z, 200, 0, 0)?.x);
  const near = (x) => expect.closeTo(x, 3);
  walls[0].destroy();
  walls[1].setPosition(50, 0, 5);
  expect(facesAt(9)).toEqual([undefined, near(8), near(8), near(8)]);
  walls[3].destroy();
  expect(facesAt(9)).toEqual([undefined, near(8), near(8), undefined]);
  expect(facesAt(10)).toEqual([undefined, near(49), near(9), undefined]);
});

test.each(seeds(4))('casts, new links and new owners between steps change no answer: seed %i', (seed) => {
  const [calm, busy] = [false, true].map((meddles) => {
    const { world, random, publisher } = new Match({ seed });
    const motions = [Motion.Static, Motion.Kinematic, Motion.Dynamic];
    const spawn = () => {
      const lane = world.bodies.length;
      const options = { motion: motions[lane % 3], position: [0, 0, 5 * lane], velocity: [6, 0, 0], gravityFactor: 0 };
      return world.body(Shape.box(1, 1, 1), options);
    };
    const facesAt = (tick) => world.bodies.map(({ z }) => publisher.rayCast(tick, -50, 0, z, 200, 0, 0)?.x.toFixed(3));
    const link = publisher.connect();
    for (let i = 0; i < 3; i++) spawn();
    const early = [];
    for (let tick = 1; tick <= 20; tick++) {
      world.step(1 / 60);
      for (let i = 0; i < 3; i++) {
        const body = random.index(8) === 0 ? spawn() : world.bodies[random.index(world.bodies.length)];
        body.setPosition(body.x + random.between(-1, 1) * (i === 0 ? 9 : 0.3), 0, body.z);
        if (meddles && i === 0) link.owned = body;
        if (meddles && i === 1) publisher.connect().destroy();
        if (meddles && i === 2) early.push([tick - 0.5, facesAt(tick - 0.5)]);
      }
    }
    world.step(1 / 60);
    for (const [tick, faces] of early) expect(facesAt(tick).slice(0, faces.length)).toEqual(faces);
    return Array.from({ length: 43 }, (_, i) => facesAt(i / 2));
  });
  expect(busy).toEqual(calm);
});

test.each([1, 4, 10, 15, 27])('a cast reaches back as far as it can after a restore of %i ticks', (back) => {
  const history = 10;
  for (const steps of [0, 1, 12]) {
    const match = new Match({ publisher: { history } });
    const { world, publisher } = match;
    world.body(Shape.box(1, 1, 1), { motion: Motion.Kinematic, position: [1, 0, 0], velocity: [60, 0, 0] });
    match.run(40 - back);
    const state = world.saveState();
    match.run(back);
    world.restoreState(state);
    match.run(steps);
    const known = back > 2 * history ? 40 - back + Math.min(steps, 1) : 40 - 2 * history;
    const oldest = Math.max(world.tick - history, known);
    for (let tick = 0; tick <= world.tick; tick++)
      expect(publisher.rayCast(tick, -9, 0, 0, 99, 0, 0).x).toBeCloseTo(Math.max(tick, oldest), 3);
  }
});
