// Empties the same voxels in Rapier and in Cairn. Rapier's call only marks a cell, and leaves the rest to its next step,
// so each is timed alone and with that step.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { Motion, Shape, World } from 'cairn-physics';
import { TIME_STEP } from '../scenes/scene.js';

await RAPIER.init();

const [SIDE, HEIGHT] = [64, 16];
const EDIT_COUNT = 1000;
const SETTLING_STEPS = 180;

/**
 * @typedef {object} Ground A block of cells of 1 m, with crates on top.
 * @property {(x: number, y: number, z: number) => void} empty
 * @property {() => void} step
 * @property {(x: number, z: number) => number} topAt The height that a ray from above finds.
 * @property {() => void} destroy
 */

/** @type {(count: number) => [number, number, number][]} */
const cratesOn = (count) =>
  Array.from({ length: count }, (_, i) => [8 + 16 * (i % 4), HEIGHT + 0.5, 8 + 16 * Math.floor(i / 4)]);

/** @type {(crates: number) => Ground} */
export function inRapier(crates) {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const cells = new Int32Array(3 * SIDE * HEIGHT * SIDE);
  for (let i = 0; i < cells.length / 3; i++)
    cells.set([i % SIDE, Math.floor(i / SIDE) % HEIGHT, Math.floor(i / SIDE / HEIGHT)], 3 * i);
  const ground = world.createCollider(RAPIER.ColliderDesc.voxels(cells, { x: 1, y: 1, z: 1 }));
  for (const place of cratesOn(crates)) {
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(...place));
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5), body);
  }
  return {
    empty: (x, y, z) => ground.setVoxel(x, y, z, false),
    step: () => world.step(),
    topAt: (x, z) => 99 - ground.castRay(new RAPIER.Ray({ x, y: 99, z }, { x: 0, y: -1, z: 0 }), 99, true),
    destroy: () => world.free(),
  };
}

/** @type {(crates: number) => Ground} */
export function inCairn(crates) {
  const world = new World();
  const first = Shape.voxels(new Uint8Array(SIDE * HEIGHT * SIDE).fill(1), [SIDE, HEIGHT, SIDE], 1);
  const ground = world.body(first, { motion: Motion.Static });
  first.release();
  for (const position of cratesOn(crates)) world.body(Shape.box(0.5, 0.5, 0.5), { position });
  return {
    empty(x, y, z) {
      const shape = ground.shape.withVoxels([x, y, z, 0]);
      ground.setShape(shape);
      shape.release();
    },
    step: () => world.step(TIME_STEP),
    topAt: (x, z) => ground.rayCast(x, 99, z, 0, -99, 0)?.y ?? 0,
    destroy: () => world.destroy(),
  };
}

/**
 * The mean time of an edit, in microseconds. The cells are scattered, and lie under the top layer.
 * @type {(make: (crates: number) => Ground, crates: number, steps: boolean) => number}
 */
function meanMicroseconds(make, crates, steps) {
  const ground = make(crates);
  for (let i = 0; i < SETTLING_STEPS; i++) ground.step();
  const start = performance.now();
  for (let i = 0; i < EDIT_COUNT; i++) {
    ground.empty((37 * i) % SIDE, i % (HEIGHT - 1), (101 * i + Math.floor(i / SIDE)) % SIDE);
    if (steps) ground.step();
  }
  const ms = performance.now() - start;
  ground.destroy();
  return (1000 * ms) / EDIT_COUNT;
}

/** @type {(crates: number, steps: boolean) => [() => number, () => number]} */
const inBoth = (crates, steps) => [
  () => meanMicroseconds(inRapier, crates, steps),
  () => meanMicroseconds(inCairn, crates, steps),
];

export const VOXEL_EDITS = {
  'The calls alone': inBoth(0, false),
  'With the step that takes it in': inBoth(0, true),
  'With that step, under 16 crates that have come to rest': inBoth(16, true),
};
