import { Shape, Solver, World } from 'cairn-physics';
import { expect, onTestFinished, test } from 'vitest';
import { DEFORMABLES, pointsOf, sheet } from './deformables.js';
import { addGround, DT, expectRefusal, makeWorld, run, settle } from './fixture.js';

/** A hammock that holds a ball and a soft body, and a rope that swings a weight into it. */
function build(world) {
  addGround(world, { events: true });
  const cloth = world.cloth({ ...sheet(4), position: [0, 0.5, 0], events: true });
  const corners = cloth.pin([0, 4, 20, 24]);
  const jelly = DEFORMABLES.softBody(world, { position: [-0.2, 0.75, 0], density: 30, yieldStress: 200 });
  const ball = world.body(Shape.sphere(0.1), { position: [0.25, 0.65, 0.2], mass: 0.5 });
  const rope = world.rope({ from: [0.3, 1.2, -0.2], to: [0.9, 0.8, -0.2], segments: 8 });
  rope.pin(0, { clamp: true });
  rope.attach(8, world.body(Shape.box(0.05, 0.05, 0.05), { position: [0.9, 0.8, -0.2] }));
  return { cloth, corners, jelly, ball, rope };
}

function hashes(world, steps) {
  return Array.from({ length: steps }, () => {
    world.step(DT);
    return `${world.hash()} ${world.contacts.length}`;
  });
}

function opened(bytes, options) {
  const world = World.deserialize(bytes, options);
  onTestFinished(() => world.destroy());
  return world;
}

test.each(['Auto', 'Soft', 'Coupled'])('deformables go on to the bit from a state or a file (%s)', (solver) => {
  const world = makeWorld({ solver: Solver[solver] });
  const { cloth, rope, jelly } = build(world);
  run(world, 0.25);
  cloth.tear(1);
  rope.length = 0.8;
  const [state, file] = [world.saveState(), world.serialize()];
  const expected = hashes(world, 12);
  const points = [cloth, rope, jelly].map(pointsOf);

  for (const part of [cloth, rope, jelly]) part.destroy();
  world.step(DT);
  world.restoreState(state);
  expect(hashes(world, 12)).toEqual(expected);
  expect([cloth, rope, jelly].map(pointsOf)).toEqual(points);

  const twin = makeWorld({ solver: Solver[solver], threads: 2 });
  build(twin);
  twin.restoreState(state);
  expect(hashes(twin, 12)).toEqual(expected);
  expect(hashes(opened(file), 12)).toEqual(expected);
});

test.each(Object.keys(DEFORMABLES))('a sleeping %s is restored asleep, and wakes alike', (kind) => {
  const world = makeWorld();
  addGround(world);
  const made = DEFORMABLES[kind](world);
  made.body.setPosition(0, 0.21, 0);
  settle(world);
  world.body(Shape.sphere(0.1), { position: [0.02, 0.6, 0], mass: 0.2 });
  const [state, copy] = [world.saveState(), opened(world.serialize())];
  expect(copy.activeCount()).toBe(1);
  const expected = hashes(world, 25);
  expect(world.activeCount()).toBe(2);
  expect(hashes(copy, 25)).toEqual(expected);
  world.restoreState(state);
  expect(world.activeCount()).toBe(1);
  expect(hashes(world, 25)).toEqual(expected);
});

test('a state takes about 32 bytes for each point, and a file holds a plain mesh once', () => {
  const world = makeWorld();
  const [emptyState, emptyFile] = [world.saveState().length, world.serialize().length];
  const cloth = world.cloth({ ...sheet(31), rotation: [0.6, 0, -0.8, 0] });
  const state = world.saveState().length - emptyState;
  expect(state / cloth.count).toBeLessThan(35);
  // Each point has a position, and two triangles.
  expect((world.serialize().length - emptyFile - state) / cloth.count).toBeLessThan(36);
  expect(opened(world.serialize()).hash()).toBe(world.hash());
});

test('a file keeps the seams, spare vertices and flat triangles of the drawn mesh', () => {
  const world = makeWorld();
  const { vertices, indices } = sheet(2);
  const loose = [...indices.flatMap((i) => vertices.slice(3 * i, 3 * i + 3)), 3, 4, 5];
  const cloth = world.cloth({ vertices: loose, indices: [...indices.keys(), 0, 0, 1] });
  cloth.tear(2);
  const [copy] = opened(world.serialize()).parts;
  expect(pointsOf(copy)).toEqual(pointsOf(cloth));
  expect(copy.indices()).toEqual(cloth.indices());
});

test('a state does not suit a world whose cloth has another mesh', () => {
  const [world, other] = [makeWorld(), makeWorld()];
  world.cloth(sheet(3));
  other.cloth(sheet(3, 2));
  expectRefusal(() => other.restoreState(world.saveState()), 'MISSING_SHAPE');
});
