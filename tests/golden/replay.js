// Follows the commands of scene.js through the public API, in Node or a browser. replay.c does the same in C.
import { commands } from './scene.js';

const FLAGS = ['events', 'persistedEvents', 'lockPosition', 'lockRotation'];

// FNV-1a over the bytes of doubles.
function createDigest() {
  const double = new Float64Array(1);
  const bytes = new Uint8Array(double.buffer);
  let hash = 0x811c9dc5;
  return {
    add(...values) {
      for (const value of values) {
        double[0] = value;
        for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
      }
    },
    hex: () => (hash >>> 0).toString(16).padStart(8, '0'),
  };
}

/**
 * Returns a line for each `check`: the tick, the world's hash, and a digest of all that the steps have reported, in
 * order. `aroundStep` gets a function that takes one step, and must call it.
 */
export function replay({ Shape }, world, aroundStep = (step) => step()) {
  const shapes = [];
  const lines = [];
  const digest = createDigest();
  let options = {};

  const onBody =
    (method) =>
    (id, ...numbers) =>
      world.bodyById(id)[method](...numbers);

  const verbs = {
    sphere: (radius) => shapes.push(Shape.sphere(radius)),
    capsule: (half, radius) => shapes.push(Shape.capsule(half, radius)),
    box: (hx, hy, hz) => shapes.push(Shape.box(hx, hy, hz)),
    hull: (...points) => shapes.push(Shape.convexHull(points)),
    body(shape) {
      world.body(shapes[shape], options);
      options = {};
    },
    destroy: onBody('destroy'),
    moveTo: onBody('moveTo'),
    applyImpulse: onBody('applyImpulse'),
    setPosition: onBody('setPosition'),
    setGravity: (x, y, z) => world.setGravity(x, y, z),
    setLayersCollide: (a, b, collide) => world.setLayersCollide(a, b, Boolean(collide)),
    step(dt, collisionSteps) {
      aroundStep(() => world.step(dt, collisionSteps));
      for (const c of world.contacts) {
        digest.add(c.kind, c.a.id, c.b.id, c.x, c.y, c.z, c.nx, c.ny, c.nz, c.speed, c.impulse);
      }
      for (const body of [...world.moved, ...world.slept]) digest.add(body.id);
    },
    check: () => lines.push(`${world.tick} ${world.hash()} ${digest.hex()}`),
  };

  for (const [verb, ...numbers] of commands) {
    const values = FLAGS.includes(verb) ? numbers.map(Boolean) : numbers;
    if (verb in verbs) verbs[verb](...numbers);
    else options[verb] = values.length === 1 ? values[0] : values;
  }
  return lines;
}
