// Distance fields as shapes: baking, mass, queries, edits and saved data. physics/sdf has their contacts.
import { Motion, Replay, Shape, World } from 'cairn-physics';
import { expect, test } from 'vitest';
import { block, globe, mapped, mug, ring, together } from './concave-meshes.js';
import { ballDistance, boxDistance, boxField, fieldOf, ringDistance, ringField } from './distances.js';
import { DT, expectNear, expectRefusal, makeSpace, makeWorld, record, run, seededRandom, settle } from './fixture.js';
import { length, rotate, scale, triples, turn } from './maths.js';

const STATIC = { motion: Motion.Static };
const UNTURNED = [0, 0, 0, 1];
const bake = ({ vertices, indices }, cell) => Shape.sdf(vertices, indices, { cell });
const RING = ringField(1, 0.3, 0.05);
const RING_VOLUME = 2 * Math.PI ** 2 * 0.3 ** 2;

function holds(shape, point) {
  const world = makeSpace();
  world.body(shape, STATIC);
  return world.overlapPoint(...point).length > 0;
}

function cellNamedBy(call) {
  try {
    call();
  } catch (error) {
    return Number(/needs cell: (\S+)/.exec(error.message)[1]);
  }
  throw new Error('it was not refused');
}

test.each([
  ['function', () => RING],
  ['mesh', () => bake(ring(1, 0.3, 96, 48))],
])('a ring from a %s weighs as its closed form says', (_, make) => {
  const shape = make();
  expect(shape.kind).toBe('sdf');
  expectNear(shape.volume() / RING_VOLUME, 1, 0.02);
  const body = makeSpace().body(shape, { mass: 1 });
  body.applyAngularImpulse(1, 1, 0);
  expectNear([1 / body.wx, 1 / body.wy], [1 / 2 + (5 / 8) * 0.09, 1 + (3 / 4) * 0.09], 0.005);
});

test.each([0.05, 0.1, 0.2])(
  'the surface of a ball in cells of %d is within about cell² / 4R of the true one',
  (cell) => {
    const distance = (x, y, z) => ballDistance(1)(x - 30, y, z);
    const shape = Shape.sdf(distance, { min: [28.7, -1.3, -1.3], max: [31.3, 1.3, 1.3], cell });
    const errors = triples(shape.triangles().vertices).map((point) => Math.abs(distance(...point)));
    expect(Math.max(...errors)).toBeLessThan((1.05 * cell ** 2) / 4);
  },
);

test('meshes as artists leave them give the same solid', () => {
  const { vertices, indices } = block([-1, -0.5, -0.5], [1, 0.5, 0.5]);
  const ball = globe(0.8);
  const whole = bake(ball, 0.08).volume();
  const kinds = [
    [{ vertices, indices: indices.toReversed() }, 2],
    [{ vertices, indices: [...indices, ...indices] }, 2],
    [{ vertices, indices: [...indices, ...indices.toReversed()] }, 2],
    [together(block([-1, -0.5, -0.5], [0.31, 0.5, 0.5]), block([-0.2, -0.5, -0.5], [1, 0.5, 0.5])), 2],
    [{ ...ball, indices: ball.indices.filter((_, i) => Math.floor(i / 3) % 41 !== 0) }, whole],
  ];
  for (const [mesh, volume] of kinds) expectNear(bake(mesh, 0.08).volume() / volume, 1, 0.02);
  const top = triples(bake(kinds[3][0], 0.08).triangles().vertices).filter(
    ([x, y, z]) => y > 0 && Math.abs(x) < 0.8 && Math.abs(z) < 0.3,
  );
  expectNear([Math.min(...top.map((point) => point[1])), Math.max(...top.map((point) => point[1]))], [0.5, 0.5], 1e-3);
});

test('parts that face opposite ways give their union, and one within another is a cavity', () => {
  const flipped = (mesh) => ({ ...mesh, indices: mesh.indices.toReversed() });
  const cube = (low, side = 1) =>
    block(
      low,
      low.map((value) => value + side),
    );
  const [unit, core] = [cube([0, 0, 0]), cube([0.25, 0.25, 0.25], 0.5)];
  const kinds = [
    [together(unit, flipped(cube([0.2, 0.1, 0.15]))), 1.388],
    [together(flipped(unit), cube([0.5, 0, 0])), 1.5],
    [together({ ...unit, indices: unit.indices.slice(3) }, flipped(cube([0.5, 0.5, 0.5]))), 1.875],
    [together(unit, flipped(core)), 0.875],
    [together(flipped(unit), core), 0.875],
    [together(flipped(unit), core, cube([0.9, 0, 0])), 1.775],
  ];
  for (const [mesh, volume] of kinds) expectNear(bake(mesh, 0.08).volume() / volume, 1, 0.03);
  const { vertices, indices } = kinds[0][0];
  expect(holds(Shape.decompose(vertices, indices), [0.6, 0.55, 0.6])).toBe(true);
});

test('a mesh far from its origin has no thin wall, and a wall that no cell can hold is refused as such', () => {
  expectNear(bake(block([1e5, 1e5, 1e5], [1e5 + 1, 1e5 + 1, 1e5 + 1]), 0.08).volume(), 1, 0.03);
  expectRefusal(() => bake(block([-1, -1, 0], [1, 1, 0.002])), 'INVALID_ARGUMENT', 'too thin for any cell');
});

test('a bowl of a single surface becomes a hollow shell', () => {
  const bowl = bake(globe(1, 0), 0.07);
  expect([holds(bowl, [0, -0.99, 0]), holds(bowl, [0, -0.5, 0])]).toEqual([true, false]);
});

test('a thin wall is refused, and the error names a cell that holds it', () => {
  const tilt = turn([1, 2, 3], 0.7);
  const plate = mapped(block([-0.3, -0.02, -0.3], [0.3, 0.02, 0.3]), (...point) => rotate(tilt, point));
  const distance = (...point) => boxDistance(0.3, 0.02, 0.3)(...rotate(tilt, point));
  for (const make of [(cell) => bake(plate, cell), (cell) => fieldOf(distance, [0.42, 0.42, 0.42], cell)]) {
    const cell = cellNamedBy(() => make(0.045));
    expectNear(cell, 0.018, 0.004);
    expectNear(make(cell).volume() / 0.0144, 1, 0.06);
  }
  const cup = bake(mug());
  expect([holds(cup, [0.46, 0.5, 0]), holds(cup, [0, 0.5, 0])]).toEqual([true, false]);
});

test('a cone keeps a sharp tip, and is not refused for it', () => {
  const cone = bake(Shape.cone(1, 0.4).triangles(), 0.05);
  expectNear(cone.bounds().max[1], 0.88, 0.12);
  const distance = (x, y, z) => Math.max(0.98 * Math.hypot(x, z) + 0.196 * (y - 1), -1 - y);
  expectNear(fieldOf(distance, [0.4, 1, 0.4], 0.05).volume() / ((Math.PI * 0.32) / 3), 1, 0.03);
});

test('bad arguments are refused', () => {
  const box = { min: [-1, -1, -1], max: [1, 1, 1], cell: 0.25 };
  const ball = ballDistance(0.8);
  expectRefusal(() => Shape.sdf(() => 1, box), 'DEGENERATE_SHAPE', 'negative');
  expectRefusal(() => Shape.sdf(() => Number.NaN, box), 'INVALID_ARGUMENT', 'distance(-1, -1, -1)');
  expectRefusal(() => Shape.sdf(ball), 'INVALID_ARGUMENT');
  expectRefusal(() => Shape.sdf(ball, { ...box, cell: 1e-3 }), 'INVALID_ARGUMENT', 'cell');
  expectRefusal(() => Shape.sdf(ball, { ...box, max: [1, -1, 1] }), 'INVALID_ARGUMENT', 'max');
  expectRefusal(() => bake(globe(1), 1e-3), 'INVALID_ARGUMENT', 'cell');
  expectRefusal(() => Shape.sdf([0, 0, 0, 1, 0, 0, 2, 0, 0]), 'DEGENERATE_SHAPE');
  expectRefusal(() => Shape.sphere(1).carved(RING, [0, 0, 0]), 'INVALID_ARGUMENT', 'shape');
  expectRefusal(() => RING.carved(Shape.plane(), [0, 0, 0]), 'INVALID_ARGUMENT', 'tool');
  expectRefusal(() => RING.carved(Shape.sphere(1e6), [0, 0, 0]), 'DEGENERATE_SHAPE');
  expectRefusal(() => RING.joined(Shape.sphere(100), [0, 0, 0]), 'INVALID_ARGUMENT', 'tool');
  expectRefusal(() => RING.joined(Shape.sphere(1), [1e5, 0, 0]), 'INVALID_ARGUMENT');
});

test('queries agree with the function, and no ray slips through', () => {
  const world = makeSpace();
  world.body(RING, STATIC);
  const distance = ringDistance(1, 0.3);
  const random = seededRandom(3);
  const probe = Shape.sphere(0.1);
  for (let i = 0; i < 300; i++) {
    const from = [4 * random() - 2, 2 * random() - 1, 4 * random() - 2];
    const gap = distance(...from);
    if (Math.abs(gap) < 0.01 || Math.abs(gap - 0.1) < 0.01) continue;
    expect(world.overlapPoint(...from).length).toBe(gap < 0 ? 1 : 0);
    expect(world.overlapShape(probe, from, UNTURNED).length).toBe(gap < 0.1 ? 1 : 0);
    const nearest = world.closestPoint(...from);
    expectNear(length([nearest.x - from[0], nearest.y - from[1], nearest.z - from[2]]), Math.max(gap, 0), 0.005);
    const core = scale([from[0], 0, from[2]], 1 / Math.hypot(from[0], from[2]));
    const toward = core.map((value, axis) => value - from[axis]);
    expectNear(world.rayCast(...from, ...toward).fraction * length(toward), Math.max(gap, 0), 0.005);
    expectNear(
      world.shapeCast(probe, from, UNTURNED, ...toward).fraction * length(toward),
      Math.max(gap - 0.1, 0),
      0.005,
    );
  }
  expect(world.rayCast(0, 2, 0, 0, -4, 0)).toBe(null);
  expect(world.debugLines().vertices.length).toBeGreaterThan(RING.triangles().indices.length);
});

test.each([
  ['plane', () => Shape.plane(), 0],
  ['box', () => Shape.box(2, 0.5, 2), 0.5],
  ['mesh', () => Shape.mesh([-9, 0, -9, 0, 0, 9, 9, 0, -9]), 0],
  ['field', () => boxField(2, 0.5, 2, 0.25), 0.5],
])('a field is cast at a %s, and placed in it', (_, make, top) => {
  const world = makeSpace();
  world.body(make(), STATIC);
  const hoop = ringField(1, 0.3, 0.1);
  const hit = world.shapeCast(hoop, [0, 2, 0], UNTURNED, 0, -2, 0);
  expectNear([2 - 2 * hit.fraction, hit.y, hit.ny], [top + 0.3, top, 1], 0.01);
  expect([0.28, 0.32].map((y) => world.overlapShape(hoop, [0, top + y, 0], UNTURNED).length)).toEqual([1, 0]);
});

test('a sensor that is a ring sees what enters its tube, and not what passes its hole', () => {
  const world = makeSpace();
  world.body(RING, { ...STATIC, sensor: true, events: true });
  const [, struck] = [0, 1].map((x) => world.body(Shape.sphere(0.1), { position: [x, 1, 0], velocity: [0, -5, 0] }));
  expect(record(world, 0.5).map((event) => event.b)).toEqual([struck, struck]);
});

test('scaling gives the scaled solid', () => {
  expectNear(Shape.scaled(RING, 2, 2, 2).volume() / RING.volume(), 8, 1e-5);
  const stretched = Shape.scaled(ringField(1, 0.3, 0.1), -1, 2, 1);
  expectNear(stretched.volume() / RING_VOLUME, 2, 0.15);
  expectNear(stretched.bounds().max, [1.3, 0.6, 1.3], 0.03);
});

test('tools of every kind take and add their volumes, and leave the original alone', () => {
  const slab = boxField(1.5, 1, 1.5, 0.1);
  const before = slab.serialize();
  const tools = [
    Shape.sphere(0.7),
    Shape.box(0.5, 0.6, 0.7),
    Shape.cylinder(0.6, 0.6),
    Shape.compound([{ shape: Shape.capsule(0.2, 0.6) }]),
    fieldOf(ballDistance(0.7), [0.7, 0.7, 0.7], 0.1),
  ];
  for (const tool of tools) {
    // Each is symmetric about its middle, so the top of the slab halves it however it is turned.
    const pose = [[0.2, 1, 0.1], turn([1, 2, 3], 1)];
    expectNear((slab.volume() - slab.carved(tool, ...pose).volume()) / tool.volume(), 0.5, 0.025);
    expectNear((slab.joined(tool, ...pose).volume() - slab.volume()) / tool.volume(), 0.5, 0.025);
  }
  const far = slab.joined(tools[0], [20, 0, 0]);
  expectNear([far.bounds().max[0], far.volume() - slab.volume()], [20.7, tools[0].volume()], 0.03);
  expect(Buffer.compare(slab.serialize(), before)).toBe(0);
});

test('an edited field is the one that its file gives, and worlds with it go on bit for bit', () => {
  const random = seededRandom(5);
  let ground = boxField(2, 0.5, 2, 0.125);
  for (let i = 0; i < 8; i++) {
    const place = [5 * random() - 2.5, 0.5, 5 * random() - 2.5];
    ground = ground[i % 2 ? 'carved' : 'joined'](Shape.sphere(0.3 + 0.3 * random()), place);
  }
  const copy = Shape.deserialize(ground.serialize());
  expect([copy.kind, copy.volume()]).toEqual(['sdf', ground.volume()]);
  expect(Buffer.compare(...[copy, ground].map((shape) => new Uint8Array(shape.triangles().vertices.buffer)))).toBe(0);

  const hoop = ringField(0.3, 0.1, 0.04);
  const [world, threaded] = [1, 3].map((threads) => {
    const made = makeWorld({ threads });
    made.body(ground, STATIC);
    for (let i = 0; i < 9; i++) {
      made.body(i % 3 ? hoop : Shape.box(0.2, 0.1, 0.2), { position: [0.1 * i, 1.2 + 0.3 * i, 0] });
    }
    run(made, 0.7);
    return made;
  });
  const state = world.saveState();
  const loaded = World.deserialize(world.serialize());
  for (const each of [world, threaded, loaded]) run(each, 20 * DT);
  const hash = world.hash();
  world.restoreState(state);
  run(world, 20 * DT);
  expect([world, threaded, loaded].map((each) => each.hash())).toEqual([hash, hash, hash]);
  loaded.destroy();
});

test('an edit on a body wakes what is near, lifts what it buries, and is recorded as its difference', () => {
  const soil = Shape.sdf((_, y) => y, { min: [-10, -2, -10], max: [10, 1, 10], cell: 0.25 });
  const world = makeWorld();
  const ground = world.body(soil, STATIC);
  const [sinks, rises, far] = [-6, 0, 8].map((x) => world.body(Shape.box(0.2, 0.2, 0.2), { position: [x, 0.2, 0] }));
  settle(world);
  const plain = world.record().finish().length;
  const recording = world.record();
  const state = world.saveState();
  const tool = Shape.box(1, 0.6, 1);
  ground.setShape(soil.carved(tool, [-6, 0, 0]));
  ground.setShape(ground.shape.joined(tool, [0, 0, 0]));
  expect([sinks.awake, rises.awake, far.awake]).toEqual([true, true, false]);
  settle(world);
  expectNear([sinks.y, rises.y, far.y], [-0.4, 0.8, 0.2], 0.005);

  const file = recording.finish();
  expect(file.length - plain).toBeLessThan(soil.serialize().length / 3);
  const replay = new Replay(file);
  while (replay.step());
  expect(replay.world.hash()).toBe(world.hash());
  replay.destroy();

  const edited = ground.shape;
  const drawn = new Map(soil.patches().map((patch) => [patch, soil.triangles(patch)]));
  for (const patch of edited.patches(soil)) drawn.set(patch, edited.triangles(patch));
  const anew = edited.patches().flatMap((patch) => [...edited.triangles(patch).vertices]);
  const kept = [...drawn].sort(([a], [b]) => a - b).flatMap(([, { vertices }]) => [...vertices]);
  expect(kept.join() === anew.join()).toBe(true);
  expect(edited.patches(soil).length).toBeLessThan(drawn.size / 10);
  world.restoreState(state);
  expect(ground.shape).toBe(soil);
});

test('a carved field turns about its new centre of mass, alone or in a compound', () => {
  const half = boxField(1, 0.3, 0.3, 0.1).carved(Shape.box(1, 1, 1), [-1, 0, 0]);
  for (const shape of [half, Shape.compound([{ shape: half }])]) {
    const body = makeSpace().body(shape, { angularVelocity: [0, 0, 1] });
    expectNear(body.velocityAt(0.5, 0, 0), [0, 0, 0], 0.01);
  }
});

test('a character walks over a field', () => {
  const world = makeWorld();
  world.body(
    Shape.sdf((x, y) => y - 0.2 * x, { min: [-2, -2, -2], max: [6, 2, 2], cell: 0.25 }),
    STATIC,
  );
  const walker = world.character({ position: [0, 0.1, 0] });
  run(world, 2, () => walker.move(2, 0));
  expect(walker.x).toBeGreaterThan(3);
  expectNear(walker.y, 0.2 * walker.x, 0.03);
});
