// Follows the commands of scene.js through the public API, in Node or a browser. replay.c does the same in C.
import { AXES, KINDS } from './machines.js';
import { commands } from './scene.js';

const FLAGS = ['events', 'persistedEvents', 'lockPosition', 'lockRotation', 'sensor', 'continuous', 'preSolve'];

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

const springOf = (frequency) => (frequency ? { frequency, damping: 0.5 } : null);

function jointVerbs(world) {
  const joint = (id) => world.constraintById(id);
  return {
    joint(kind, a, b, ...numbers) {
      const [point, direction, other] = [0, 3, 6].map((start) => numbers.slice(start, start + 3));
      const rest = {
        hinge: [point, direction],
        slider: [point, direction],
        fixed: [{ point }],
        ball: [point, { axis: direction }],
        distance: [point, other],
        wheel: [point, other, direction],
        sixDof: [{ position: point }, { position: other }],
        drive: [{ upright: direction.some(Boolean) ? direction : undefined }],
      };
      world[KINDS[kind]](world.bodyById(a), b ? world.bodyById(b) : null, ...rest[KINDS[kind]]);
    },
    axis(id, axis, min, max, soft, friction, spring, rest, servo, target, speed, maxForce) {
      const motor = maxForce ? { maxForce, speed, ...(servo ? { target, spring: springOf(servo) } : {}) } : null;
      const options = { min, max, limitSpring: springOf(soft), friction, spring: springOf(spring), rest, motor };
      joint(id).axis(AXES[axis]).set(options);
    },
    pulls(id, linearHertz, angularHertz, maxForce, maxTorque, friction) {
      const [linear, angular] = [springOf(linearHertz), springOf(angularHertz)];
      const options = {
        fixed: { linear, angular },
        ball: { spring: angular, maxTorque, friction },
        drive: { linear, angular, maxForce, maxTorque },
      };
      joint(id).set(options[joint(id).kind]);
    },
    breakAt: (id, breakForce, breakTorque) => joint(id).set({ breakForce, breakTorque }),
    setTargetPosition: (id, x, y, z) => joint(id).setTargetPosition(x, y, z),
    setEnabled: (id, on) => joint(id).setEnabled(Boolean(on)),
    destroyJoint: (id) => joint(id).destroy(),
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
  const materials = [];
  const children = [];
  let options = {};

  // Triangles and cells take the materials in turn.
  function takeMaterials(count) {
    if (materials.length === 0) return {};
    const materialIndices = Array.from({ length: count }, (_, i) => i % materials.length);
    return { materials: materials.splice(0), materialIndices };
  }

  world.onPreSolve = (c) => {
    digest.add(c.a.id, c.b.id, c.childA, c.childB, c.separation, c.speed, c.friction);
    c.enabled = (c.a.id + c.b.id) % 3 !== 0;
    c.friction = 0.75;
    c.restitution = 0.25;
    c.surfaceVelocity = [0.5, 0, 0];
  };

  const onBody =
    (method) =>
    (id, ...numbers) =>
      world.bodyById(id)[method](...numbers);

  const verbs = {
    ...jointVerbs(world),
    sphere: (radius) => shapes.push(Shape.sphere(radius)),
    capsule: (half, radius) => shapes.push(Shape.capsule(half, radius)),
    box: (hx, hy, hz, round) => shapes.push(Shape.box(hx, hy, hz, round)),
    cylinder: (half, radius, round) => shapes.push(Shape.cylinder(half, radius, round)),
    cone: (half, radius, topRadius) => shapes.push(Shape.cone(half, radius, topRadius)),
    hull: (round, ...points) => shapes.push(Shape.convexHull(points, round)),
    plane: () => shapes.push(Shape.plane()),
    scaled: (shape, sx, sy, sz) => shapes.push(Shape.scaled(shapes[shape], sx, sy, sz)),
    material: (friction, restitution, id) => materials.push({ friction, restitution, id }),
    mesh(doubleSided, ...points) {
      const surface = { doubleSided: Boolean(doubleSided), ...takeMaterials(points.length / 9) };
      shapes.push(Shape.mesh(points, undefined, surface));
    },
    heightField(columns, holeEvery, offset, scale, ...heights) {
      const cells = (columns - 1) * (heights.length / columns - 1);
      const holes = Array.from({ length: cells }, (_, i) => i % holeEvery === 0);
      const surface = { holes, ...takeMaterials(cells) };
      shapes.push(Shape.heightField(heights, columns, [offset, 0, offset], [scale, 1, scale], surface));
    },
    child(shape, density, layer, ...pose) {
      const own = { material: materials.pop(), density: density || undefined, layer: layer < 0 ? undefined : layer };
      children.push({ shape: shapes[shape], position: pose.slice(0, 3), rotation: pose.slice(3), ...own });
    },
    compound: () => shapes.push(Shape.compound(children.splice(0))),
    body(shape) {
      world.body(shapes[shape], options);
      options = {};
    },
    destroy: onBody('destroy'),
    moveTo: onBody('moveTo'),
    applyImpulse: onBody('applyImpulse'),
    setPosition: onBody('setPosition'),
    setShape: (id, shape) => world.bodyById(id).setShape(shapes[shape]),
    setBodiesCollide: (a, b, collide) => world.setBodiesCollide(world.bodyById(a), world.bodyById(b), Boolean(collide)),
    setGravity: (x, y, z) => world.setGravity(x, y, z),
    setLayersCollide: (a, b, collide) => world.setLayersCollide(a, b, Boolean(collide)),
    step(dt, collisionSteps) {
      aroundStep(() => world.step(dt, collisionSteps));
      for (const c of world.contacts) {
        digest.add(c.kind, c.a.id, c.b.id, c.x, c.y, c.z, c.nx, c.ny, c.nz, c.speed, c.impulse);
        digest.add(c.childA, c.childB, c.materialA, c.materialB, Number(c.sensor));
      }
      for (const { id } of [...world.moved, ...world.slept, ...world.broken]) digest.add(id);
    },
    check() {
      for (const joint of world.constraints) digest.add(...joint.force(), ...joint.torque());
      lines.push(`${world.tick} ${world.hash()} ${digest.hex()}`);
    },
  };

  for (const [verb, ...numbers] of commands) {
    const values = FLAGS.includes(verb) ? numbers.map(Boolean) : numbers;
    if (verb in verbs) verbs[verb](...numbers);
    else options[verb] = values.length === 1 ? values[0] : values;
  }
  return lines;
}
