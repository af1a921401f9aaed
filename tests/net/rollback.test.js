import { Motion, Shape } from 'cairn-physics';
import { describe, expect, test } from 'vitest';
import { createGame, expectLockstep, Match, presenceOf, randomFrom } from './rollback-match.js';

describe('a match is the same as lockstep', () => {
  test.each(Array.from({ length: 32 }, (_, seed) => seed))('seed %i', (seed) => {
    const random = randomFrom(1000 + seed);
    const tuning = () => ({ inputDelay: random.int(0, 5), maxLead: random.int(1, 20), history: random.int(0, 40) });
    const players = 1 + (seed % 8);
    const dedicated = seed % 3 === 0;
    const match = new Match(seed, { ...tuning(), dedicated, patience: 45 });
    const joins = Array.from({ length: dedicated ? players : players - 1 }, () => random.int(0, 1) * random.int(0, 80));
    const [cutAt, cutFor] = [random.int(120, 160), random.int(5, 110)];
    const way = ['up', 'down'][seed % 2];

    for (let now = 0; now < 420; now++) {
      for (const _ of joins.filter((at) => at === now)) {
        const network = { delay: random.int(0, 6), jitter: random.int(0, 4), loss: 0.1 * (seed % 4), repeats: 0.1 };
        match.join(network, tuning(), createGame({ threads: seed % 11 === 1 ? 2 : 1 }));
      }
      if (match.guests[0]) match.guests[0][way].cut = now >= cutAt && now < cutAt + cutFor;
      match.run(1);
      for (const { session, options } of match.peers) {
        if (session.lead > options.maxLead) expect.fail(`a lead of ${session.lead}`);
      }
    }

    expectLockstep(match);
    for (const { session, confirmed, given, options, link, loads } of match.peers) {
      expect(confirmed.length).toBeGreaterThan(10);
      expect(match.host.session.confirmedTick - session.confirmedTick).toBeLessThan(40);
      if (link) expect([link.status, loads.length]).toEqual(['playing', 1]);
      for (const { tick, inputs, silent } of confirmed) {
        const [input, pressedAt] = [inputs[session.player], tick - options.inputDelay];
        if (!input || silent[session.player] || pressedAt < (loads[0] ?? 0)) continue;
        expect(input).toEqual(given.get(pressedAt));
      }
    }
    expect(Math.max(0, ...match.wires.flatMap(({ sizes }) => sizes))).toBeLessThanOrEqual(1200);
  });
});

test('at 100 ms and 5% loss the defaults keep full speed, and events come only from the true timeline', () => {
  const match = new Match(1, { quorum: 4 });
  const guests = [0, 1, 2].map(() => match.join({ delay: 5, jitter: 1, loss: 0.05 }));
  const emitted = new Set();
  const { step } = guests[0];
  guests[0].step = (world, inputs, { emit, silent }) =>
    step(world, inputs, { silent, emit: (event) => emit(emitted.add(event) && event) });
  match.run(100);
  const from = match.host.world.tick;
  match.run(400, () => {
    for (const { world } of guests) expect(Math.abs(world.tick - match.host.world.tick)).toBeLessThanOrEqual(3);
  });

  expect(match.host.world.tick - from).toBe(400);
  expect([0, 1, 2, 3, 4].map((player) => presenceOf(match, player))).toEqual(['p', 'p', 'p', 'p', 'a']);
  expectLockstep(match);
  const [{ confirmed, session, up, down }] = guests;
  for (const list of ['events', 'contacts', 'broken']) {
    expect(confirmed.flatMap((told) => told[list]).length).toBeGreaterThan(50);
  }
  expect(emitted.size).toBeGreaterThan(1.5 * confirmed.flatMap(({ events }) => events).length);
  expect(session.stats().roundTrip).toBeCloseTo(12, -0.7);
  expect(Math.max(...up.sizes.slice(-300))).toBeLessThan(100);
  expect(Math.max(...down.sizes.slice(-300))).toBeLessThan(300);
});

test('an input delay that covers the latency leaves nothing to roll back', () => {
  const match = new Match(2, { inputDelay: 8, quorum: 2 });
  match.join({ delay: 3 }, { inputDelay: 8 });
  match.run(100);
  const before = match.peers.map(({ session }) => session.stats().rollbacks);
  match.run(200);
  expect(match.peers.map(({ session }) => session.stats().rollbacks)).toEqual(before);
});

test.each([0.95, 1.05])('a guest whose timer runs at %f of the rate stays level with the host', (rate) => {
  const match = new Match(3);
  const guest = match.join({ delay: 3 });
  match.run(100);
  guest.paused = true;
  let owed = 0;
  match.run(600, () => {
    for (owed += rate; owed >= 1; owed--) match.advance(guest);
    expect(Math.abs(guest.world.tick - match.host.world.tick)).toBeLessThanOrEqual(4);
  });
  expect(match.host.session.stats().waits).toBe(0);
});

test('a dedicated host takes each step once', () => {
  const match = new Match(4, { dedicated: true });
  match.join({ delay: 5, loss: 0.2 });
  match.run(150, () => expect(match.host.world.tick).toBe(match.host.session.confirmedTick));
  expect(match.host.session.stats().rollbacks).toBe(0);
  expect(presenceOf(match, 0)).toBe('ap');
});

describe('players come and go', () => {
  test.each(['up', 'down', 'paused'])('the match goes on without one who is silent (%s), and takes it back', (how) => {
    const match = new Match(5, { quorum: 3 });
    const [quiet, other] = [match.join({ delay: 3 }), match.join({ delay: 3 }, { maxLead: 8 })];
    const silence = (on) =>
      Object.assign(how === 'paused' ? quiet : quiet[how], how === 'paused' ? { paused: on } : { cut: on });
    match.run(60);
    silence(true);
    match.run(80);
    const from = other.world.tick;
    match.run(100);
    expect(other.world.tick - from).toBeGreaterThanOrEqual(99);
    expect(quiet.hostLink.status).toBe('silent');
    silence(false);
    match.run(100);

    expect([presenceOf(match, 1), presenceOf(match, 2)]).toEqual(['psp', 'p']);
    expect(quiet.loads).toEqual([0]);
    expectLockstep(match);
  });

  test('one who was silent for longer than the host remembers is sent the world again', () => {
    const match = new Match(6);
    const guest = match.join({ delay: 2 });
    match.run(50);
    guest.paused = true;
    match.run(4300);
    guest.paused = false;
    match.run(100);
    expect(guest.loads).toHaveLength(2);
    expect(presenceOf(match, 1)).toBe('apsp');
    expectLockstep(match);
  });

  test.each(['link', 'hostLink'])('closing %s frees the number for the next to join', (end) => {
    const match = new Match(7);
    const first = match.join({ delay: 2, loss: 0.2 });
    match.run(80);
    first[end].close();
    match.run(10);
    expect([first.link.status, first.hostLink.status]).toEqual(['closed', 'closed']);
    expect(first.session.advance()).toBe(false);
    const second = match.join();
    match.run(60);
    expect(second.session.player).toBe(1);
    expect(presenceOf(match, 1)).toBe('apap');
    expect(match.host.session.stats().waits).toBe(0);
    expectLockstep(match);
  });

  test('a large level reaches a guest that lacks it through 30% loss, and holds no one up', () => {
    function withLevel() {
      const game = createGame();
      const heights = Float32Array.from({ length: 256 * 256 }, randomFrom(1));
      game.world.body(Shape.heightField(heights, 256, [0, 0, 0], [1, 1, 1]), {
        motion: Motion.Static,
        position: [0, -5, 0],
      });
      return game;
    }
    const match = new Match(8, {}, withLevel);
    match.run(20);
    const guest = match.join({ delay: 4, jitter: 3, loss: 0.3 }, {}, createGame());
    match.run(300);
    expect(guest.down.sizes.filter((size) => size > 1000).length).toBeGreaterThan(100);
    expect(guest.link.status).toBe('playing');
    expect(match.host.session.stats().waits).toBe(0);
    expectLockstep(match);
  });

  test('a joiner is given the characters, vehicles and ragdolls of the match', () => {
    function withParts() {
      const game = createGame();
      game.world.character({ position: [8, 1, 0] });
      game.world.vehicle(game.world.body(Shape.box(0.9, 0.3, 2), { position: [-9, 1, 0], mass: 1200 }));
      game.world.ragdoll({ position: [0, 1, 9] });
      return game;
    }
    const match = new Match(12, {}, withParts);
    match.run(20);
    const guest = match.join({ delay: 3 }, {}, createGame());
    match.run(90);
    expect(guest.world.parts).toHaveLength(3);
    expect(guest.confirmed.length).toBeGreaterThan(50);
    expectLockstep(match);
  });

  test("a joiner's participants keep their functions, and take the host's state", () => {
    function withWind() {
      const game = createGame();
      function step(state, dt) {
        state[0] += dt;
        game.world.bodies[3].applyForce(50 * state[0], 0, 0);
      }
      return { ...game, wind: game.world.participant({ name: 'wind', size: 1, step }) };
    }
    const match = new Match(9, {}, withWind);
    match.run(60);
    const guest = match.join({ delay: 3 });
    match.run(100);
    expect(guest.wind.state[0]).toBeCloseTo(guest.world.tick / 60, 4);
    expect(guest.confirmed.length).toBeGreaterThan(50);
    expectLockstep(match);
  });
});

describe('a desync', () => {
  /** The guest's code differs from the host's in tick 70. */
  function diverge(fault, hostOptions, guestOptions) {
    const match = new Match(10, hostOptions);
    const guest = match.join({ delay: 4, jitter: 2, loss: 0.2 }, guestOptions);
    const { step } = guest;
    guest.step = (world, ...rest) => {
      step(world, ...rest);
      if (world.tick === 71) fault(guest);
    };
    return { match, guest };
  }
  const nudge = ({ world }) => world.bodyById(3).setVelocity(0, 1e-3, 0);

  test.each([
    ['a body', nudge, {}, { body: 3, stateDiffers: false }],
    ["the game's state", ({ score }) => score[0]++, {}, { body: null, differences: [], stateDiffers: true }],
    ['a tick that the host has let go', nudge, { history: 0, maxLead: 4 }, { body: null, differences: null }],
  ])('in %s is reported once with its first tick, and mended', (_, fault, hostOptions, expected) => {
    const reports = [];
    const { match, guest } = diverge(fault, hostOptions, { onDesync: (desync) => reports.push(desync) });
    match.run(350);
    expect(reports).toMatchObject([{ tick: 70, ...expected }]);
    expect([guest.link.firstDesync, guest.hostLink.firstDesync, guest.link.status]).toEqual([70, 70, 'playing']);
    expectLockstep(match);
  });

  test('throws where there is no onDesync', () => {
    const { match } = diverge(nudge);
    expect(() => match.run(250)).toThrow(/parted from the host at tick 70, where body 3 had/);
  });
});

test('a step that throws is undone, and can be taken again', () => {
  const match = new Match(11);
  const guest = match.join({ delay: 3 });
  match.run(60);
  for (const peer of [match.host, guest]) {
    const { step } = peer;
    peer.step = (...args) => {
      step(...args);
      peer.step = step;
      throw new Error('once');
    };
    expect(() => match.run(5)).toThrow('once');
    match.run(40);
  }
  expect(guest.session.confirmedTick).toBeGreaterThan(110);
  expectLockstep(match);
});

test('each fracture is confirmed once, on every peer, however often its tick is taken', () => {
  function make() {
    const game = createGame();
    function step(world, ...rest) {
      if (world.tick % 20 === 10) {
        const pane = world.body(Shape.box(1, 1, 0.01), { motion: Motion.Static, position: [world.tick, 1.5, 50] });
        world.breakable(pane, { impulse: 1, pieces: 3 });
        world.explode({ position: [world.tick, 1.5, 50.5], radius: 1, impulse: 9, per: 'body' });
      }
      game.step(world, ...rest);
    }
    return { ...game, step };
  }
  const match = new Match(1, { quorum: 2 }, make);
  const guest = match.join({ delay: 6 });
  match.run(130);
  expect(guest.session.stats().rollbacks).toBeGreaterThan(3);
  for (const { confirmed } of match.peers) {
    const ticks = confirmed.flatMap(({ tick, fractures }) => fractures.map(() => tick));
    expect(ticks.slice(0, 4)).toEqual([10, 30, 50, 70]);
  }
  expectLockstep(match);
});
