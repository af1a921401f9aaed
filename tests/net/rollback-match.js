// A game, a network that runs on ticks and not on time, and a plain lockstep run to compare matches with.
import { exact, Motion, Shape, World } from 'cairn-physics';
import { RollbackSession } from 'cairn-physics/net';
import { expect, onTestFinished } from 'vitest';

export const INPUT = { x: 'axis', z: 'axis', fire: 'boolean', serial: 'uint16' };

export function randomFrom(seed) {
  let index = 0;
  const next = () => exact.random(seed, index++);
  return Object.assign(next, { int: (min, max) => min + Math.floor(next() * (max - min + 1)) });
}

/** Players come and go as balls, and drop shots of new shapes on joints that break. The score is outside the world. */
export function createGame(worldOptions) {
  const world = new World(worldOptions);
  onTestFinished(() => world.destroy());
  world.body(Shape.plane(), { motion: Motion.Static });
  for (let i = 0; i < 3; i++) world.body(Shape.box(0.3, 0.3, 0.3), { position: [0, 0.3 + 0.6 * i, 0], events: true });
  const score = new Int32Array(1);
  const bytes = new Uint8Array(score.buffer);

  function step(world, inputs, { emit, silent }) {
    for (const [player, input] of inputs.entries()) {
      let body = world.bodies.find(({ tag }) => tag === player + 1);
      if (!input) {
        body?.destroy();
        continue;
      }
      body ??= world.body(Shape.sphere(0.4), { position: [player - 3.5, 0.5, 1], mass: 1, tag: player + 1 });
      body.applyForce(9 * input.x - 2 * body.x, 0, 9 * input.z - 2 * body.z);
      if (silent[player]) score[0]--;
      if (!input.fire || world.tick % 5 !== 0) continue;
      const shots = world.bodies.filter(({ tag }) => tag === -1);
      if (shots.length > 3) shots[0].destroy();
      const position = [body.x, 1.2, body.z];
      const shot = world.body(Shape.sphere(0.1 + 0.01 * (score[0] & 7)), { position, tag: -1, events: true });
      world.ball(shot, null, position, { breakForce: 1 });
      score[0] += player + 1;
      emit(`${player} fired ${shot.id} for ${score[0]}`);
    }
    world.step(1 / 60);
  }
  return { world, score, step, state: { save: () => bytes, restore: (saved) => bytes.set(saved) } };
}

function describeTick({ tick, inputs, silent, contacts, broken, fractures, events, hash }) {
  return {
    tick,
    inputs: inputs.map((input) => input && { ...input }),
    silent: [...silent],
    contacts: contacts.map(({ kind, a, b, impulse }) => [kind, a.id, b.id, impulse].join()),
    broken: broken.map(({ id }) => id),
    fractures: fractures.map(({ body, pieces }) => [body, ...pieces].map(({ id }) => id).join()),
    events: [...events],
    hash,
  };
}

/** One way of a connection. */
class Wire {
  cut = false;
  sizes = [];
  #flying = [];

  constructor(from, to, random, { delay = 0, jitter = 0, loss = 0, repeats = 0 }) {
    Object.assign(this, { from, to, random, delay, jitter, loss, repeats });
  }

  send(now) {
    for (let packet = this.from.write(); packet; packet = this.from.write()) {
      this.sizes.push(packet.length);
      for (let copies = this.random() < this.repeats ? 2 : 1; copies > 0; copies--) {
        if (this.cut || this.random() < this.loss) continue;
        this.#flying.push({ packet, due: now + this.delay + this.random.int(0, this.jitter) });
      }
    }
  }

  deliver(now) {
    const arrived = this.#flying.filter(({ due }) => due <= now);
    this.#flying = this.#flying.filter(({ due }) => due > now);
    for (const { packet } of arrived) {
      this.tap?.(packet);
      this.to.read(packet);
    }
  }
}

export class Match {
  now = 0;
  peers = [];
  wires = [];

  /** `options` are the host's. `make` gives a game like that of `createGame`. */
  constructor(seed, options = {}, make = createGame) {
    this.random = randomFrom(seed);
    this.make = make;
    this.host = this.#add('host', options, make());
  }

  get guests() {
    return this.peers.slice(1);
  }

  join(network = {}, options = {}, game = this.make()) {
    const peer = this.#add('join', options, game);
    peer.link = peer.session.connect();
    peer.hostLink = this.host.session.connect();
    peer.up = new Wire(peer.link, peer.hostLink, this.random, network);
    peer.down = new Wire(peer.hostLink, peer.link, this.random, network);
    this.wires.push(peer.up, peer.down);
    return peer;
  }

  run(ticks, afterTick) {
    for (const end = this.now + ticks; this.now < end; this.now++) {
      for (const wire of this.wires) wire.deliver(this.now);
      for (const peer of this.peers) if (!peer.paused) this.advance(peer);
      for (const wire of this.wires) wire.send(this.now + 1);
      afterTick?.();
    }
  }

  /** Each input names the moment from which it was held, so that it can be traced to whoever gave it. */
  advance(peer) {
    if (this.random() < 0.15) {
      const axis = () => this.random.int(-127, 127) / 127;
      peer.input = { x: axis(), z: axis(), fire: this.random() < 0.5, serial: this.now };
    }
    const from = peer.world.tick;
    if (!peer.session.advance(peer.input)) return;
    for (let tick = from; tick < peer.world.tick; tick++) {
      if (!peer.given.has(tick)) peer.given.set(tick, peer.input);
    }
  }

  #add(role, options, game) {
    const input = { x: 0, z: 0, fire: false, serial: 0 };
    const peer = { ...game, options, input, given: new Map(), confirmed: [], loads: [] };
    peer.session = RollbackSession[role](game.world, {
      input: INPUT,
      step: (...args) => peer.step(...args),
      state: game.state,
      onConfirm: (confirmed) => peer.confirmed.push(describeTick(confirmed)),
      onLoad: (world) => peer.loads.push(world.tick),
      ...options,
    });
    this.peers.push(peer);
    return peer;
  }
}

/** Plays the host's confirmed inputs with no session, and expects every peer to have been told of just those ticks. */
export function expectLockstep({ host, peers, make }) {
  const { world, step } = make();
  const reference = host.confirmed.map(({ inputs, silent }) => {
    const [tick, events] = [world.tick, []];
    step(world, inputs, { silent, emit: (event) => events.push(event) });
    const { contacts, broken, fractures } = world;
    return JSON.stringify(
      describeTick({ tick, inputs, silent, contacts, broken, fractures, events, hash: world.hash() }),
    );
  });
  for (const { confirmed, loads } of peers) {
    let next = loads[0] ?? 0;
    for (const told of confirmed) {
      if (told.tick < next || !loads.includes(told.tick)) expect(told.tick).toBe(next);
      expect(JSON.stringify(told)).toBe(reference[told.tick]);
      next = told.tick + 1;
    }
  }
}

/** A letter for each stretch of a player's confirmed ticks: absent, playing or silent. */
export function presenceOf({ host }, player) {
  const letters = host.confirmed.map(({ inputs, silent }) => (silent[player] ? 's' : inputs[player] ? 'p' : 'a'));
  return letters.join('').replace(/(.)\1+/g, '$1');
}
