// For each row of the engine's limits, calls `at` the limit, which must work, and just `past` it, which must be refused.
// Limits of millions have only the second kind. Their arrays are never touched, and so take no memory unless copied.
import assert from 'node:assert/strict';
import { Replay, Runner, Shape, World } from 'cairn-physics';
import { grid, list } from '../api/levels.js';
import { reseal } from '../api/saved-bytes.js';
import { sheet } from '../support/sheet.js';

const BALL = Shape.sphere(0.5);
const HAIR = 1 + 1e-6;
const MEGA = 2 ** 20;

/** Each call gets a world that has bodies and a hinge, and a value. */
const bounded = (good, bad, ...calls) => ({
  at: calls.flatMap((call) => good.map((value) => (world) => call(world, value))),
  past: calls.flatMap((call) => bad.map((value) => (world) => call(world, value))),
});

const count = (most, ...calls) => bounded([most], [most + 1], ...calls);
const hugeCount = (most, ...calls) => bounded([], [most + 1], ...calls);
const range = (least, most, ...calls) => bounded([least, most], [least / HAIR, most * HAIR], ...calls);
const signed = (most, ...calls) => bounded([-most, most], [-most * HAIR, most * HAIR], ...calls);

const option = (key) => (_, value) => new World({ [key]: value }).destroy();
const ballOf = (world) => world.bodies.at(-1);

/** Brings a world to one short of its last id, by changing the count in a state. */
function lastId(make) {
  const MARK = 777;
  const prepare = (world) => {
    for (let id = 0; id < MARK; ) {
      const made = make(world);
      id = made.id;
      made.destroy();
    }
    const state = world.saveState();
    const words = new Uint32Array(state.buffer);
    words[words.indexOf(MARK)] = 2 ** 32 - 2;
    world.restoreState(reseal(state));
    assert.equal(make(world).id, 2 ** 32 - 1);
  };
  return { prepare, past: [make] };
}

const row = (length, shape) => Shape.compound(list(length, (i) => ({ shape, position: [i, 0, 0] })));
const flatField = (columns) => Shape.heightField(new Float32Array(2 * columns), columns, [0, 0, 0], [1, 1, 1]);
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 0, 1];
const HUGE_FILE = new Uint8Array(2 ** 31);

const participant = (world, options) => world.participant({ name: 'pump', step() {}, ...options });
const sparse = (length) => Object.assign([], { [length - 1]: null });

function recordingOf(world) {
  const copy = World.deserialize(world.serialize());
  const recording = copy.record();
  for (let i = 0; i < 3; i++) copy.step(0.01);
  return recording.finish();
}

export const LIMIT_CASES = {
  'Bodies that a world ever makes': lastId((world) => world.body(BALL, { position: [0, 9, 0] })),
  'Constraints that a world ever makes': lastId((world) => world.fixed(ballOf(world), null)),
  'Parts that a world ever makes': lastId((world) => world.force({ type: 'drag' })),
  'Memory, for all worlds and shapes': bounded([], [16 * MEGA], option('maxBodies'), option('maxContacts')),
  '`maxBodies`, `maxBodyPairs`, `maxContacts`': hugeCount(
    16 * MEGA,
    ...['maxBodies', 'maxBodyPairs', 'maxContacts'].map(option),
  ),
  '`threads`': hugeCount(32, option('threads'), (world, threads) => World.deserialize(world.serialize(), { threads })),
  Layers: count(
    32,
    (world, layers) => ballOf(world).setLayer(layers - 1),
    (world, layers) => world.setLayersCollide(0, layers - 1, false),
  ),
  '`dt` other than 0': range(
    1e-9,
    3600,
    (world, dt) => world.step(dt),
    (world, dt) => world.stepOnly([ballOf(world)], dt),
  ),
  '`subSteps`, `collisionSteps`': bounded(
    [1, 256],
    [0, 257],
    option('subSteps'),
    (world, parts) => world.step(0.01, parts),
    (world, parts) => world.stepOnly([ballOf(world)], 0.01, parts),
  ),
  'World positions, and the paths of queries': signed(
    1e12,
    (world, x) => world.body(BALL, { position: [x, 0, 0] }),
    (world, y) => ballOf(world).setPosition(0, y, 0),
    (world, z) => world.rayCast(0, 0, 0, 0, 0, z),
  ),
  'Local coordinates': signed(
    1e9,
    (_, x) => Shape.compound([{ shape: BALL, position: [x, 0, 0] }]),
    (_, x) => Shape.mesh([0, 0, 0, x, 0, 0, 0, 0, 1e8]),
    (world, x) => ballOf(world).set({ centerOfMass: [x, 0, 0] }),
    (world, x) => world.accelerometer(ballOf(world), { position: [x, 0, 0] }),
    (world, x) => ballOf(world).rayFan([x, 0, 0, 0, 1, 0]).cast([]),
  ),
  'Radii, half extents, the width of a hull, `lengthUnit`': range(
    1e-6,
    1e9,
    (_, radius) => Shape.sphere(radius),
    (_, half) => Shape.box(1, half, 1),
    (_, radius) => Shape.scaled(Shape.sphere(radius < 1 ? 0.5 : 2), ...list(3, () => radius * (radius < 1 ? 2 : 0.5))),
  ),
  'Scale factors': range(1e-6, 1e9, (_, factor) => Shape.scaled(Shape.box(1, 1, 1), -factor, 1, 1)),
  'Mass, density, a moment of inertia other than 0': range(
    1e-18,
    1e30,
    (world, mass) => ballOf(world).set({ mass }),
    (world, density) => world.body(BALL, { density }),
    (world, moment) => ballOf(world).set({ inertia: [1, moment, 1] }),
  ),
  'Velocities, gravity, times, frequencies and coefficients': bounded(
    [1e9],
    [1e9 * HAIR],
    (world, speed) => ballOf(world).setVelocity(speed, 0, 0),
    (world, gravity) => world.setGravity(0, -gravity, 0),
    (world, friction) => ballOf(world).setMaterial(friction, 0),
    ...['sleepTime', 'contactHertz'].map(option),
  ),
  'Forces, torques, efforts and impulses': signed(
    1e30,
    ...['applyForce', 'applyTorque', 'applyImpulse'].map((call) => (world, load) => ballOf(world)[call](load, 0, 0)),
    (world, effort) => world.constraints[0].applyEffort(effort),
    (world, effort) => world.batch(world.constraints).applyEfforts([effort]),
  ),
  "The size of a gear's or a pulley's `ratio`": range(
    1e-4,
    1e4,
    (world, ratio) => world.gear(world.constraints[0], world.constraints[0].axis('x'), -ratio),
    (world, ratio) => world.pulley(ballOf(world), null, [0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], { ratio }),
  ),
  'The points of a path': count(65536, (world, points) =>
    world.path(
      ballOf(world),
      null,
      Float32Array.from({ length: 3 * points }, (_, i) => i),
    ),
  ),
  "Targets and finite limits of a constraint's axis": signed(
    1e9,
    (world, angle) => world.constraints[0].setLimits(angle, angle),
    (world, target) => world.constraints[0].set({ motor: { target } }),
  ),
  'Points given for a hull': hugeCount(16 * MEGA, (_, points) => Shape.convexHull(new Float32Array(3 * points))),
  'Hulls of a decomposition': count(256, (_, maxHulls) => Shape.decompose(TRIANGLE, null, { maxHulls })),
  'Samples in the box of a distance field, or of a tool that is joined to one': hugeCount(8 * MEGA, (_, samples) =>
    Shape.sdf(() => -1, { min: [0, 0, 0], max: [255, 255, samples / 256 ** 2 - 1], cell: 1 }),
  ),
  'Cells along a side of a distance field as it is baked': hugeCount(4096, (_, cells) =>
    Shape.sdf(() => -1, { min: [0, 0, 0], max: [cells, 3, 3], cell: 1 }),
  ),
  'Triangles of a mesh or height field; vertices of a mesh': hugeCount(
    32 * MEGA,
    (_, triangles) => Shape.mesh(TRIANGLE, new Uint32Array(3 * triangles)),
    (_, triangles) => flatField(Math.ceil(triangles / 2) + 1),
    (_, vertices) => Shape.mesh(new Float32Array(3 * vertices), [0, 1, 2]),
  ),
  'Materials of a mesh or height field': count(65535, (_, length) =>
    Shape.mesh(TRIANGLE, null, { materials: new Array(length).fill({}), materialIndices: [0] }),
  ),
  'Cells of voxels, filled or not; along one axis': {
    at: [() => Shape.voxels(new Uint8Array(4096).fill(1), [1, 4096, 1], 1)],
    past: [
      () => Shape.voxels(new Uint8Array(4097).fill(1), [1, 4097, 1], 1),
      () => Shape.voxels(new Uint8Array(64 * MEGA + 4096), [4096, 3277, 5], 1),
    ],
  },
  'Children of a compound, with those of nested ones': hugeCount(
    MEGA,
    (_, length) => Shape.compound(new Array(length).fill({ shape: BALL })),
    () => Shape.compound([{ shape: BALL }, ...new Array(1024).fill({ shape: row(1024, BALL) })]),
  ),
  'Triangles of the meshes and height fields in a compound, each time that they appear': count(1024, (_, copies) =>
    row(copies, flatField(16 * 1024 + 1)),
  ),
  'Rays in one `rayCastMany` or `rayFan`': hugeCount(
    16 * MEGA,
    (world, rays) => world.rayCastMany(new Float32Array(6 * rays), []),
    (world, rays) => ballOf(world).rayFan(new Float32Array(6 * rays)),
  ),
  'Things in one `stepOnly`; efforts in one `applyEfforts`': hugeCount(16 * MEGA, (world, length) =>
    world.stepOnly(sparse(length), 0.01),
  ),
  'Wheels of a vehicle': count(1024, (world, length) =>
    world.vehicle(ballOf(world), { wheels: list(length, (i) => ({ position: [i % 2, 0, i / 100] })) }),
  ),
  'Forward gears; points of a torque curve': count(
    16,
    (world, length) => world.vehicle(ballOf(world), { gearbox: { ratios: list(length, (i) => 20 - i) } }),
    (world, length) => world.vehicle(ballOf(world), { engine: { curve: list(length, () => 1) } }),
  ),
  'Bones of a ragdoll': count(256, (world, length) => {
    const bone = (i) => ({ parent: i > 0 ? i - 1 : undefined, from: [i, 9, 0], to: [i + 0.5, 9, 0], radius: 0.1 });
    world.ragdoll({ bones: list(length, bone) });
  }),
  'Segments of a rope': count(4096, (world, segments) => world.rope({ from: [0, 9, 0], to: [99, 9, 0], segments })),
  'Points of a cloth once it is welded, or of the lattice of a soft body': {
    past: [(world) => world.cloth(sheet(256)), (world) => world.softBody({ shape: BALL, cell: 0.01 })],
  },
  'Vertices, and triangles, of their mesh; points given for a rope or a pin': hugeCount(
    MEGA,
    (world, length) => world.cloth({ vertices: new Float32Array(3 * length), indices: [0, 1, 2] }),
    (world, length) => world.softBody({ ...sheet(1), indices: new Uint32Array(3 * length) }),
    (world, length) => world.rope({ points: new Float32Array(3 * length) }),
  ),
  'Points that one `attach` ties to another deformable': {
    prepare: (world) => list(2, () => world.cloth(sheet(1))),
    ...count(4096, ({ parts: [first, second] }, length) => first.attach(new Uint32Array(length), second.body)),
  },
  'Particles of one liquid or set of grains, by its `maxCount`; positions in one `add`': {
    prepare: (world) => world.liquid(),
    at: [(world) => world.liquid({ maxCount: MEGA })],
    past: [
      (world) => world.grains({ maxCount: MEGA + 1 }),
      ({ parts }) => parts[0].add(new Float32Array(3 * (MEGA + 1))),
    ],
  },
  "An emitter's `radius`, in spacings of a liquid": {
    prepare: (world) => world.liquid({ spacing: 1 }),
    ...count(72, ({ parts }, radius) => parts[0].emitter({ radius })),
  },
  '`pieces` of a fracture; convex shapes of a compound that it cuts': {
    prepare: (world) => [1024, 1025].map((length) => world.body(row(length, BALL), { enabled: false })),
    ...count(
      1024,
      (world, pieces) => world.bodies[1].fracture({ pieces }),
      (world, pieces) => world.breakable(world.bodies[1], { impulse: 1, pieces }),
      (world, length) => world.breakable(world.bodies.at(length - 1026), { impulse: 1 }),
    ),
  },
  'Convex shapes of a compound that breaks, and of all its pieces': {
    prepare: (world) => [16384, 16385].map((length) => world.body(row(length, BALL), { enabled: false })),
    ...count(16384, (world, length) => world.breakable(world.bodies.at(length - 16386), { impulse: 1, pieces: 0 })),
  },
  'Participants of a world': {
    prepare: (world) => list(1024, (i) => participant(world, { name: `${i}` })),
    past: [(world) => participant(world)],
  },
  "Numbers in a participant's state": hugeCount(16 * MEGA, (world, size) => participant(world, { size })),
  "A participant's name and fields, in UTF-8 with a byte after each": count(65536, (world, bytes) =>
    participant(world, { name: 'a', reads: ['b'.repeat(bytes - 3)] }),
  ),
  'Steps in one update of a `Runner`': { at: [(world) => assert.equal(new Runner(world).update(1e9), 5)] },
  'Vertices that a hull keeps': {
    at: [
      () => {
        const onBall = (i) => [Math.sin(i) * Math.cos(i * i), Math.cos(i), Math.sin(i) * Math.sin(i * i)];
        const { vertices } = Shape.convexHull(list(5000, onBall).flat()).triangles();
        const distinct = new Set(list(vertices.length / 3, (i) => vertices.subarray(3 * i, 3 * i + 3).join()));
        assert.ok(distinct.size > 128 && distinct.size <= 256);
      },
    ],
  },
  'Depth of nested compounds and scaled shapes': {
    at: [BALL, Shape.mesh(grid(1, 1).vertices, grid(1, 1).indices)].map((leaf) => () => {
      let shape = Shape.compound([{ shape: leaf }]);
      for (let depth = 0; depth < 10_000; depth++) {
        const scaled = Shape.scaled(shape, depth % 2 ? 0.5 : 2, 1, 1);
        shape.release();
        shape = Shape.compound([{ shape: scaled }]);
        scaled.release();
      }
      assert.deepEqual(Shape.deserialize(shape.serialize()).bounds(), leaf.bounds());
    }),
  },
  'A state, file or recording that is read': {
    past: [
      (world) => world.restoreState(HUGE_FILE),
      (world) => ballOf(world).restoreState(HUGE_FILE),
      () => World.deserialize(HUGE_FILE),
      () => Shape.deserialize(HUGE_FILE),
      () => new Replay(HUGE_FILE),
    ],
  },
  "Bytes, bodies, sub-steps and ticks of a file; bytes of a recording's participants": bounded(
    [0],
    [1],
    (world, over) => World.deserialize(world.serialize(), { limits: { bytes: world.serialize().length - over } }),
    (world, over) => World.deserialize(world.serialize(), { limits: { bodies: world.bodies.length - over } }),
    (world, over) => World.deserialize(world.serialize(), { limits: { subSteps: 4 - over } }),
    (world, over) => new Replay(recordingOf(world), { limits: { ticks: 3 - over } }),
  ),
};

/** Lists that are long and hold nothing of use. They have no limit, and must be refused at their first item. */
export const LONG_LISTS = [
  (world) => world.batch(new Array(2 ** 32 - 1)),
  (world) => world.batch(HUGE_FILE),
  (world) => world.force({ type: 'drag', bodies: new Array(2 ** 32 - 1) }),
  (world) => world.rayCast(0, 0, 0, 1, 0, 0, { ignore: new Array(2 ** 32 - 1) }),
  (world) => world.stepOnly(sparse(16 * MEGA), 0.01),
  () => Shape.convexHull(new Array(48 * MEGA)),
];
