// A server and its clients in one process, joined by channels that lose, repeat and reorder.
import { Motion, Shape, World } from 'cairn-physics';
import { Publisher, Subscriber } from 'cairn-physics/net';
import { expect, onTestFinished } from 'vitest';
import { Channel } from '../../../bench/replication/channel.js';
import { rotate } from '../../../bench/scenes/maths.js';
import { Random } from '../../../bench/scenes/random.js';

export { Random };

export const DT = 1 / 60;

/** Delays are in ticks. */
export const ROUGH = { delay: 3, jitter: 8, loss: 0.25, repeats: 0.15 };
export const USUAL = { delay: 6, jitter: 1, loss: 0.05 };

export const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);

export function newWorld(options) {
  const world = new World(options);
  onTestFinished(() => world.destroy());
  return world;
}

export class Match {
  clients = [];
  now = 0;

  constructor({ seed = 1, world = {}, publisher, every = 3 } = {}) {
    this.random = new Random(seed);
    this.world = newWorld(world);
    this.worldOptions = world;
    this.publisher = new Publisher(this.world, publisher);
    this.every = every;
  }

  /** `play` gives a tick's input, and `steps` and `updates` say what the client does in each tick. */
  join({ link: linkOptions = {}, subscriber: options, network = {}, steps = false, updates = false, play } = {}) {
    const world = newWorld(this.worldOptions);
    const client = {
      world,
      link: this.publisher.connect(linkOptions),
      subscriber: new Subscriber(world, { controls: linkOptions.controls, ...options }),
      down: new Channel(this.random, network),
      up: new Channel(this.random, network),
      budget: linkOptions.budget ?? 1200,
      controlled: linkOptions.controls !== undefined,
      sizes: [],
      applied: [],
      added: 0,
      removed: 0,
      steps,
      updates,
      play,
    };
    this.clients.push(client);
    return client;
  }

  run(ticks, afterEach) {
    for (let i = 0; i < ticks; i++) {
      for (const { link, controlled, applied } of this.clients) if (controlled) applied.push(...link.applyInputs());
      this.world.step(DT);
      this.now++;
      for (const client of this.clients) this.#serve(client);
      afterEach?.(i);
    }
  }

  #serve(client) {
    const { link, subscriber, down, up } = client;
    if (this.now % this.every === 0) {
      const packet = link.write();
      if (packet.length > client.budget) throw new Error(`A packet has ${packet.length} bytes`);
      client.sizes.push(packet.length);
      down.send(packet, this.now);
    }
    for (const packet of down.receive(this.now)) {
      up.send(subscriber.read(packet), this.now);
      client.added += subscriber.added.length;
      client.removed += subscriber.removed.length;
    }
    if (client.play) {
      subscriber.predict(client.play(this.now));
      up.send(subscriber.write(), this.now);
    }
    if (client.steps || client.play) client.world.step(DT);
    if (client.updates) subscriber.update(DT);
    for (const reply of up.receive(this.now)) link.read(reply);
  }
}

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** The farthest that a corner of the box around a body's shape is from that of its copy. */
export function gap(body, copy) {
  const { min, max } = body.shape.kind === 'plane' ? { min: [0, 0, 0], max: [0, 0, 0] } : body.shape.bounds();
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => min.map((low, axis) => ((i >> axis) & 1 ? max[axis] : low)));
  const turned = ({ qx, qy, qz, qw }, corner) => rotate([qx, qy, qz, qw], corner);
  const shift = [body.x - copy.x, body.y - copy.y, body.z - copy.z];
  return Math.max(
    ...corners.map((corner) => {
      const [a, b] = [turned(body, corner), turned(copy, corner)];
      return Math.hypot(...shift.map((value, axis) => value + a[axis] - b[axis]));
    }),
  );
}

/** The client has these bodies and no others, with their shapes and options, within 2 mm. */
export function expectConverged({ subscriber, world }, bodies, unit = 1) {
  const standing = ({ position, rotation, velocity, angularVelocity, userData, motion, ...rest }) =>
    JSON.stringify({ ...rest, fixed: motion === Motion.Static });
  expect(world.bodies.map((copy) => subscriber.idOf(copy)).sort((a, b) => a - b)).toEqual(bodies.map(({ id }) => id));
  for (const body of bodies) {
    const copy = subscriber.bodyOf(body.id);
    expect(standing(copy.get())).toBe(standing(body.get()));
    expect(Buffer.compare(copy.shape.serialize(), body.shape.serialize())).toBe(0);
    expect(gap(body, copy)).toBeLessThan(0.002 * unit);
  }
}

export function addGround(world, position = [0, 0, 0]) {
  return world.body(Shape.plane(), { motion: Motion.Static, friction: 0.8, position });
}

export function randomShape(random, unit = 1) {
  const size = () => unit * random.between(0.15, 0.6);
  return [
    () => Shape.box(size(), size(), size()),
    () => Shape.sphere(size()),
    () => Shape.capsule(size(), size()),
    () => Shape.cylinder(size(), size()),
    () => Shape.convexHull(Array.from({ length: 10 }, () => random.direction(3).map((v) => 0.4 * unit * v)).flat()),
    () =>
      Shape.compound([0, 1].map((i) => ({ shape: Shape.box(size(), size(), size()), position: [i * size(), 0, 0] }))),
  ][random.index(6)]();
}

export function hills(side) {
  const heights = Float32Array.from({ length: side * side }, (_, i) => Math.sin(i % side) + Math.cos(i / side));
  return Shape.heightField(heights, side, [-side / 2, 0, -side / 2], [1, 0.2, 1]);
}

/** A level grid of so many points along each side. */
export function sheet(side, size) {
  const points = Array.from({ length: side * side }, (_, i) => i);
  const cells = points.filter((i) => i % side < side - 1 && i < side * (side - 1));
  return {
    vertices: points.flatMap((i) => [i % side, 0, Math.floor(i / side)].map((count) => (count * size) / (side - 1))),
    indices: cells.flatMap((i) => [i, i + side, i + 1, i + 1, i + side, i + side + 1]),
  };
}

/** A rope and a cloth that swing, and a soft body that falls, apart from each other. */
export function addDeformables(world, kinds = ['rope', 'cloth', 'softBody']) {
  return kinds.map((kind) => {
    if (kind === 'softBody')
      return world.softBody({ shape: Shape.box(0.2, 0.2, 0.2), cell: 0.2, position: [4, 0.4, -3] });
    const made =
      kind === 'rope'
        ? world.rope({ from: [-4, 3, -3], to: [-3, 3, -3], segments: 12 })
        : world.cloth({ ...sheet(7, 1), position: [0, 3, -3] });
    made.pin(kind === 'rope' ? 0 : [0, 6]);
    return made;
  });
}
