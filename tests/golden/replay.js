// Follows the commands of a scene through the public API, in Node or a browser. native/ does the same in C.
import { whole } from '../support/materials.js';
import { AXES, COMBINES, KINDS } from './commands.js';
import { controlVerbs, thruster } from './control-verbs.js';
import { craftVerbs } from './craft-verbs.js';
import { deformableVerbs } from './deformable-verbs.js';
import { fractureVerbs } from './fracture-verbs.js';
import { partVerbs } from './part-verbs.js';
import { particleVerbs } from './particle-verbs.js';
import { thingVerbs } from './thing-verbs.js';

const FLAGS = [
  'events',
  'persistedEvents',
  'lockPosition',
  'lockRotation',
  'sensor',
  'continuous',
  'preSolve',
  'enabled',
  'sleeping',
];
const BODY_METHODS = [
  ...[
    'setPosition',
    'setRotation',
    'setTransform',
    'setVelocity',
    'setAngularVelocity',
    'moveTo',
    'destroy',
    'wake',
    'sleep',
  ],
  ...['applyImpulse', 'applyImpulseAt', 'applyAngularImpulse', 'applyForce', 'applyForceAt', 'applyTorque'],
];
const UNTURNED = [0, 0, 0, 1];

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

function jointVerbs(run) {
  const joint = (id) => run.world.constraintById(id);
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
      const { world } = run;
      world[KINDS[kind]](world.bodyById(a), b ? world.bodyById(b) : null, ...rest[KINDS[kind]]);
    },
    gear(first, firstAxis, second, secondAxis, ratio) {
      run.world.gear(joint(first).axis(AXES[firstAxis]), joint(second).axis(AXES[secondAxis]), ratio);
    },
    pulley(a, b, ratio, ...numbers) {
      const points = [0, 3, 6, 9].map((start) => numbers.slice(start, start + 3));
      run.world.pulley(run.world.bodyById(a), run.world.bodyById(b), ...points, { ratio });
    },
    path(a, b, closed, ...points) {
      const options = { closed: Boolean(closed), point: points.slice(0, 3), up: [0, 1, 0] };
      run.world.path(run.world.bodyById(a), b ? run.world.bodyById(b) : null, points, options);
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

function shapeVerbs(Shape, shapes) {
  const materials = [];
  const children = [];

  // Triangles and cells take the materials in turn.
  function takeMaterials(count) {
    if (materials.length === 0) return {};
    const materialIndices = Array.from({ length: count }, (_, i) => i % materials.length);
    return { materials: materials.splice(0), materialIndices };
  }

  return {
    sphere: (radius) => shapes.push(Shape.sphere(radius)),
    capsule: (half, radius) => shapes.push(Shape.capsule(half, radius)),
    box: (hx, hy, hz, round) => shapes.push(Shape.box(hx, hy, hz, round)),
    cylinder: (half, radius, round) => shapes.push(Shape.cylinder(half, radius, round)),
    cone: (half, radius, topRadius) => shapes.push(Shape.cone(half, radius, topRadius)),
    ellipsoid: (rx, ry, rz) => shapes.push(Shape.ellipsoid(rx, ry, rz)),
    hull: (round, ...points) => shapes.push(Shape.convexHull(points, round)),
    plane: () => shapes.push(Shape.plane()),
    scaled: (shape, sx, sy, sz) => shapes.push(Shape.scaled(shapes[shape], sx, sy, sz)),
    material: (friction, restitution, id) => materials.push(whole({ friction, restitution, id })),
    mesh(doubleSided, ...points) {
      const surface = { doubleSided: Boolean(doubleSided), ...takeMaterials(points.length / 9) };
      shapes.push(Shape.mesh(points, undefined, surface));
    },
    decompose: (maxHulls, ...points) => shapes.push(Shape.decompose(points, null, { maxHulls })),
    sdf: (cell, ...points) => shapes.push(Shape.sdf(points, null, { cell })),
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
    voxels: (nx, ny, nz, cellSize, ...cells) => shapes.push(Shape.voxels(cells, [nx, ny, nz], cellSize)),
    withVoxels: (shape, ...changes) => shapes.push(shapes[shape].withVoxels(changes)),
    withHeights: (shape, i, j, width, ...heights) => shapes.push(shapes[shape].withHeights(i, j, width, heights)),
    withChildren: (shape, index) =>
      shapes.push(shapes[shape].withChildren({ add: children.splice(0), remove: [index] })),
    carved: (shape, tool, ...position) => shapes.push(shapes[shape].carved(shapes[tool], position)),
    joined: (shape, tool, ...position) => shapes.push(shapes[shape].joined(shapes[tool], position)),
    compound: () => shapes.push(Shape.compound(children.splice(0))),
  };
}

function bodyVerbs(run, shapes) {
  const body = (id) => run.world.bodyById(id);
  return {
    ...Object.fromEntries(BODY_METHODS.map((name) => [name, (id, ...numbers) => body(id)[name](...numbers)])),
    body: (shape) => run.world.body(shapes[shape], run.takeOptions()),
    draft: run.takeOptions,
    set: (id) => body(id).set(run.takeOptions()),
    setShape: (id, shape) => body(id).setShape(shapes[shape]),
    setBodiesCollide: (a, b, collide) => run.world.setBodiesCollide(body(a), body(b), Boolean(collide)),
  };
}

/** Answers go into the digest. */
function questionVerbs(run, exact, shapes, digest) {
  const addHit = (hit) =>
    hit && digest.add(hit.body.id, hit.fraction ?? hit.distance, hit.x, hit.y, hit.z, hit.nx, hit.ny, hit.nz);
  return {
    rayCast: (...ray) => addHit(run.world.rayCast(...ray)),
    shapeCast: (x, y, z, dx, dy, dz, shape) =>
      addHit(run.world.shapeCast(shapes[shape], [x, y, z], UNTURNED, dx, dy, dz)),
    closestPoint: (...reach) => addHit(run.world.closestPoint(...reach)),
    overlapShape(x, y, z, shape) {
      for (const { id } of run.world.overlapShape(shapes[shape], [x, y, z], UNTURNED)) digest.add(id);
    },
    exact(a, b) {
      digest.add(
        exact.sin(a),
        exact.cos(a),
        exact.atan2(b, a),
        exact.exp(b),
        exact.log(a),
        exact.pow(a, b),
        exact.random(a, b),
      );
    },
  };
}

function worldVerbs(run, World, digest, { threads = 1, aroundStep = (step) => step() }) {
  let saved;

  function enter(world) {
    run.world?.destroy();
    run.world = world;
    for (const part of world.parts) if (part.kind === 'participant') part.step = thruster(world);
    world.onPreSolve = (c) => {
      digest.add(c.a.id, c.b.id, c.childA, c.childB, c.separation, c.speed, c.friction);
      c.enabled = (c.a.id + c.b.id) % 3 !== 0;
      c.friction = 0.75;
      c.restitution = 0.25;
      c.surfaceVelocity = [0.5, 0, 0];
    };
  }

  return {
    world: () => enter(new World({ ...run.takeOptions(), threads })),
    reopen: (file = run.world.serialize()) => enter(World.deserialize(file, { threads, exact: true })),
    save() {
      saved = run.world.saveState(saved);
    },
    restore: () => run.world.restoreState(saved),
    setGravity: (x, y, z) => run.world.setGravity(x, y, z),
    setLayersCollide: (a, b, collide) => run.world.setLayersCollide(a, b, Boolean(collide)),
    optimize: () => run.world.optimize(),
    step(dt, collisionSteps) {
      const { world } = run;
      aroundStep(() => world.step(dt, collisionSteps), world);
      for (const c of world.contacts) {
        digest.add(c.kind, c.a.id, c.b.id, c.x, c.y, c.z, c.nx, c.ny, c.nz, c.speed, c.impulse);
        digest.add(c.childA, c.childB, c.materialA, c.materialB, Number(c.sensor));
      }
      for (const { id } of [...world.moved, ...world.slept, ...world.broken]) digest.add(id);
      for (const joint of world.constraints) digest.add(...joint.force(), ...joint.torque());
      run.lines.push(`${world.tick} ${world.hash()} ${digest.hex()}`);
    },
  };
}

function optionValue(name, numbers) {
  if (name.endsWith('Combine')) return COMBINES[numbers[0]];
  const values = FLAGS.includes(name) ? numbers.map(Boolean) : numbers;
  return values.length === 1 ? values[0] : values;
}

/**
 * Gives the `world` as it ends, and `lines`, one for each step: the tick, the world's hash, and a digest of all that has
 * been reported so far, in order. Of `settings`, `aroundStep` gets a function that takes one step, and the world.
 */
export function replay({ World, Shape, exact }, commands, settings = {}) {
  const options = [];
  const run = { world: undefined, lines: [], takeOptions: () => Object.fromEntries(options.splice(0)) };
  const shapes = [];
  const digest = createDigest();
  const verbs = {
    ...worldVerbs(run, World, digest, settings),
    ...shapeVerbs(Shape, shapes),
    ...bodyVerbs(run, shapes),
    ...jointVerbs(run),
    ...partVerbs(run),
    ...thingVerbs(run, digest),
    ...controlVerbs(run, digest),
    ...fractureVerbs(run, digest),
    ...craftVerbs(run, digest),
    ...deformableVerbs(run, digest),
    ...particleVerbs(run, shapes, digest),
    ...questionVerbs(run, exact, shapes, digest),
  };

  for (const [verb, ...numbers] of commands) {
    const name = verb.replace('world.', '');
    if (verb in verbs) verbs[verb](...numbers);
    else options.push([name, optionValue(name, numbers)]);
  }
  return run;
}
