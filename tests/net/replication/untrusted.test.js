import { crc32 } from 'node:zlib';
import { Motion, PhysicsError, Shape } from 'cairn-physics';
import { Publisher, Subscriber } from 'cairn-physics/net';
import { describe, expect, test } from 'vitest';
import { addDeformables, addGround, DT, hills, newWorld, Random, randomShape, seeds } from './match.js';

const controls = {
  ranges: { x: [-1, 1], z: [-1, 1] },
  apply(owned, { x, z }) {
    if (owned.kind === 'character') owned.move(x, z);
    else if (owned.kind === 'vehicle') owned.throttle = z;
    else owned.applyForce(x, 0, z);
  },
};

function reseal(bytes) {
  if (bytes.length > 5) new DataView(bytes.buffer).setUint32(1, crc32(bytes.subarray(5)), true);
  return bytes;
}

function damage(random, original) {
  const bytes = original.slice();
  const place = () => random.index(bytes.length);
  const noise = (length) => Array.from({ length }, () => random.index(256));
  const flip = (at) => bytes.fill(bytes[at] ^ (1 << random.index(8)), at, at + 1);
  return [
    () => flip(place()),
    () => flip(place()),
    () => flip(random.index(Math.min(bytes.length, 40))),
    () => flip(place()) && flip(place()) && flip(place()),
    () => bytes.fill([0, 255][random.index(2)], place(), place()),
    () => bytes.copyWithin(place(), place()),
    () => bytes.slice(0, place()),
    () => Uint8Array.of(...bytes, ...noise(1 + random.index(9))),
    () => Uint8Array.of(...bytes.subarray(0, 1 + random.index(12)), ...noise(random.index(99))),
  ][random.index(9)]();
}

/** The code of a refusal, or null. Any other error fails the test. */
function codeOf(call) {
  try {
    call();
    return null;
  } catch (error) {
    if (error instanceof PhysicsError) return error.code;
    throw error;
  }
}

/** A server with some of everything, and a client that it has just met. */
function meet(seed, subscriberOptions = {}) {
  const random = new Random(seed);
  const server = newWorld();
  addGround(server);
  server.body(hills(6), { motion: Motion.Static, position: [20, 0, 0] });
  const props = [0, 1, 2].map((i) => server.body(randomShape(random), { position: [i, 2, 5], friction: i / 3 }));
  const car = server.vehicle(server.body(Shape.box(0.9, 0.4, 2), { position: [-5, 1, 0], mass: 1500 }));
  const owned = [server.character(), car, props[0]][seed % 3];
  const link = new Publisher(server).connect({ owned, controls });
  const subscriber = new Subscriber(newWorld(), { controls, ...subscriberOptions });
  return { server, link, subscriber, props };
}

const stateOf = (subscriber) => [subscriber.world.hash(), String(subscriber.write()), subscriber.tick];

/** The first packets of a match, and what plays a client through some of them. */
function recordPackets(seed) {
  const { server, link, subscriber, props } = meet(seed);
  const hear = (listener, packet) => {
    listener.read(packet);
    listener.predict({ x: 0.5, z: 1 });
    listener.update(DT);
  };
  const packets = Array.from({ length: 14 }, (_, i) => {
    link.applyInputs();
    server.step(DT);
    if (i === 9) props[2].destroy();
    if (i === 11) props[1].setShape(Shape.sphere(0.2));
    const packet = link.write();
    hear(subscriber, packet);
    link.read(subscriber.write());
    return packet;
  });
  const replay = (count) => {
    const listener = new Subscriber(newWorld(), { controls, limits: { bytes: 2 ** 20, bodies: 2000 } });
    for (const packet of packets.slice(0, count)) hear(listener, packet);
    return listener;
  };
  return { packets, replay, hear, end: stateOf(subscriber) };
}

describe.each(seeds(6))('seed %i', (seed) => {
  test('damaged packets are refused, and leave no trace', () => {
    const random = new Random(seed);
    const { packets, replay, hear, end } = recordPackets(seed);
    const subscriber = replay(0);
    for (const packet of packets) {
      for (let i = 0; i < 60; i++) {
        const damaged = damage(random, packet);
        if (String(damaged) !== String(packet)) expect(codeOf(() => subscriber.read(damaged))).not.toBeNull();
      }
      hear(subscriber, packet);
    }
    expect(stateOf(subscriber)).toEqual(end);
  });

  test('a damaged packet with a right checksum is refused and leaves no trace, or leaves a world that works', () => {
    const random = new Random(seed);
    const { packets, replay, hear, end } = recordPackets(seed);
    const counts = { refused: 0, taken: 0 };
    for (let round = 0; round < 56; round++) {
      const at = round % packets.length;
      const subscriber = replay(at);
      const before = stateOf(subscriber);
      let taken = false;
      for (let i = 0; i < round >> 2 || i === 0; i++) {
        taken = codeOf(() => subscriber.read(reseal(damage(random, packets[at])))) === null;
        counts[taken ? 'taken' : 'refused']++;
        if (taken) break;
        expect(stateOf(subscriber)).toEqual(before);
      }
      for (const packet of packets.slice(at)) {
        if (taken) codeOf(() => subscriber.read(packet));
        else hear(subscriber, packet);
        if (taken) subscriber.update(DT);
      }
      if (!taken) expect(stateOf(subscriber)).toEqual(end);
      subscriber.world.step(DT);
      expect(subscriber.world.bodies.every(({ x, qw }) => Number.isFinite(x + qw))).toBe(true);
      subscriber.world.destroy();
    }
    expect(Math.min(counts.refused, counts.taken)).toBeGreaterThan(10);
  });

  test('a damaged reply is refused and leaves no trace, or gives inputs within their ranges', () => {
    const random = new Random(seed);
    const [target, twin] = [meet(seed), meet(seed)];
    const counts = { refused: 0, taken: 0 };
    for (let tick = 0; tick < 150; tick++) {
      const [packet, expected] = [target, twin].map(({ link, server }) => {
        for (const { x, z } of link.applyInputs()) expect(Math.max(Math.abs(x), Math.abs(z))).toBeLessThanOrEqual(1);
        server.step(DT);
        return link.write();
      });
      expect(packet).toEqual(expected);
      expect(target.link.seenTick).toBeLessThanOrEqual(target.server.tick);
      codeOf(() => twin.subscriber.read(packet));
      twin.subscriber.predict({ x: random.between(-1, 1) });
      const reply = twin.subscriber.write();
      for (let i = 0; i < 10; i++) {
        const damaged = damage(random, reply);
        // The twin hears only what was not refused, so any trace of the rest would show in the next packet.
        const taken = codeOf(() => target.link.read(tick > 30 ? reseal(damaged) : damaged)) === null;
        counts[taken ? 'taken' : 'refused']++;
        if (taken) twin.link.read(damaged);
      }
      for (const { link } of [target, twin]) link.read(reply);
    }
    expect(Math.min(counts.refused, counts.taken)).toBeGreaterThan(50);
  });
});

test.each(['rope', 'cloth', 'softBody'])('a damaged packet of a %s leaves no trace, or a copy that works', (kind) => {
  const random = new Random(kind.length);
  const server = newWorld();
  const [deformable] = addDeformables(server, [kind]);
  const link = new Publisher(server).connect({ budget: kind === 'rope' ? 128 : 400 });
  const first = new Subscriber(newWorld());
  const packets = Array.from({ length: 16 }, (_, i) => {
    server.step(4 * DT);
    if (i === 12) (deformable.cut ?? deformable.tear)?.call(deformable, 3);
    const packet = link.write();
    link.read(first.read(packet));
    return packet;
  });
  expect(first.deformableOf(deformable.id)).not.toBeNull();
  const counts = { refused: 0, taken: 0 };
  for (let round = 0; round < 48; round++) {
    const subscriber = new Subscriber(newWorld(), { limits: { bytes: 2 ** 20, bodies: 2000 } });
    let taken = false;
    for (const [at, packet] of packets.entries()) {
      for (let i = 0; i < 4 && at === round % packets.length && !taken; i++) {
        taken = codeOf(() => subscriber.read(reseal(damage(random, packet)))) === null;
        counts[taken ? 'taken' : 'refused']++;
      }
      if (taken) codeOf(() => subscriber.read(packet));
      else subscriber.read(packet);
      if (taken) subscriber.update(DT);
    }
    if (!taken) expect(stateOf(subscriber)).toEqual(stateOf(first));
    subscriber.world.step(DT);
    for (const copy of subscriber.world.parts.filter((part) => part.readPositions))
      expect(copy.readPositions(new Float64Array(3 * copy.count)).every(Number.isFinite)).toBe(true);
    subscriber.world.destroy();
  }
  expect(Math.min(counts.refused, counts.taken)).toBeGreaterThan(10);
});

test('each kind of fault has its code', () => {
  const { link, subscriber } = meet(1);
  const first = link.write();
  const reply = meet(1).subscriber.read(first);
  expect(codeOf(() => meet(1).link.read(reply))).toBe('DATA_CORRUPT');
  link.read(reply);
  const long = (head) => reseal(Uint8Array.from({ length: 70000 }, (_, i) => head[i] ?? 0));
  const cases = [
    ['INVALID_ARGUMENT', 'text'],
    ['DATA_CUT_SHORT', new Uint8Array(0)],
    ['DATA_CUT_SHORT', reseal(first.slice(0, 30))],
    ['NOT_SAVED_DATA', reply],
    ['DATA_TOO_NEW', first.with(0, first[0] + 1)],
    ['DATA_CORRUPT', first.with(9, first[9] ^ 1)],
    ['DATA_OVER_LIMIT', long(first)],
    // It builds on the first, which this subscriber has not read.
    ['DATA_CORRUPT', link.write()],
    [null, first.slice().buffer],
    [null, Buffer.concat([Buffer.alloc(3), first]).subarray(3)],
  ];
  expect(cases.map(([, bytes]) => codeOf(() => subscriber.read(bytes)))).toEqual(cases.map(([code]) => code));
  expect([first, long(reply)].map((bytes) => codeOf(() => link.read(bytes)))).toEqual([
    'NOT_SAVED_DATA',
    'DATA_OVER_LIMIT',
  ]);
});

test.each([{ bytes: 3000 }, { bodies: 10 }])('a packet that would pass the limit %o is refused', (limits) => {
  const { link, subscriber } = meet(2, { limits });
  const codes = new Set(Array.from({ length: 12 }, () => codeOf(() => link.read(subscriber.read(link.write())))));
  expect(codes).toContain('DATA_OVER_LIMIT');
  expect(subscriber.world.bodies.length).toBeLessThan(7);
});

test('a shape that is too large is refused at its first fragment', () => {
  const server = newWorld();
  server.body(hills(100), { motion: Motion.Static });
  const subscriber = new Subscriber(newWorld(), { limits: { bytes: 20000 } });
  expect(() => subscriber.read(new Publisher(server).connect().write())).toThrow(/limits\.bytes/);
});

test('wrong arguments are named', () => {
  const { server, link, subscriber, props } = meet(1);
  const publisher = new Publisher(server);
  props[2].destroy();
  const cases = [
    ['UNKNOWN_OPTION', () => new Publisher(server, { budget: 5 })],
    ['INVALID_ARGUMENT', () => new Publisher(server, { precision: 0 })],
    ['INVALID_ARGUMENT', () => new Publisher(server, { history: 1.5 })],
    ['INVALID_ARGUMENT', () => publisher.connect({ budget: 127 })],
    ['INVALID_ARGUMENT', () => publisher.connect({ radius: Number.NaN })],
    ['INVALID_ARGUMENT', () => publisher.connect({ filter: 1 })],
    ['INVALID_ARGUMENT', () => publisher.connect({ owned: server.ragdoll() })],
    ['INVALID_ARGUMENT', () => publisher.connect({ controls: { ranges: { x: [1, 0] }, apply() {} } })],
    ['INVALID_ARGUMENT', () => publisher.connect({ controls: { ranges: { seenTick: [0, 1] }, apply() {} } })],
    ['INVALID_ARGUMENT', () => publisher.connect().applyInputs()],
    ['INVALID_ARGUMENT', () => publisher.rayCast(Number.NaN, 0, 0, 0, 1, 0, 0)],
    ['WRONG_WORLD', () => publisher.connect({ owned: newWorld().character() })],
    ['DESTROYED', () => publisher.connect({ owned: props[2] })],
    ['INVALID_ARGUMENT', () => link.setCenter(0, Infinity, 0)],
    ['UNKNOWN_OPTION', () => new Subscriber(server, { limits: { ticks: 1 } })],
    ['INVALID_ARGUMENT', () => new Subscriber(server, { delay: -1 })],
    ['INVALID_ARGUMENT', () => new Subscriber(server).predict({})],
    ['UNKNOWN_OPTION', () => subscriber.predict({ y: 1 })],
    ['INVALID_ARGUMENT', () => subscriber.predict({ x: Number.NaN })],
    ['INVALID_ARGUMENT', () => subscriber.update(-1)],
    ['INVALID_ARGUMENT', () => subscriber.smooth([1, 2, 3])],
  ];
  expect(cases.map(([, call]) => codeOf(call))).toEqual(cases.map(([code]) => code));
});

test('what has been destroyed refuses calls, and leaves the worlds whole', () => {
  const { server, subscriber } = meet(1);
  const publisher = new Publisher(server);
  const links = [publisher.connect(), publisher.connect()];
  const own = addGround(subscriber.world);
  const packet = links[0].write();
  subscriber.read(packet);
  const copies = subscriber.added;
  for (const ended of [links[0], links[0], subscriber]) ended.destroy();
  expect([links[0].destroyed, links[1].destroyed, subscriber.destroyed]).toEqual([true, false, true]);
  expect([subscriber.world.bodies, new Set(subscriber.removed)]).toEqual([[own], new Set(copies)]);
  publisher.destroy();
  server.step(DT);
  const calls = [() => links[1].write(), () => publisher.connect(), () => subscriber.read(packet)];
  expect(calls.map(codeOf)).toEqual(['DESTROYED', 'DESTROYED', 'DESTROYED']);
});

test.each([['a', 'x'], ['x'], ['x', 'y', 'z'], ['xz', '']])(
  'controls named %s and the rest are refused',
  (...names) => {
    const link = new Publisher(newWorld()).connect({ controls });
    const ranges = Object.fromEntries(names.map((name) => [name, [-1, 1]]));
    const subscriber = new Subscriber(newWorld(), { controls: { ...controls, ranges } });
    for (let tick = 0; tick < 3; tick++) {
      subscriber.predict({});
      expect(() => link.read(subscriber.read(link.write()))).toThrow(/controls .* x, z/);
      expect(link.applyInputs()).toEqual([]);
    }
  },
);
