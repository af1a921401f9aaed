import { DENSITY, FRICTION, GRAVITY, TIME_STEP } from '../scenes/scene.js';
import { watchMemory } from './wasm-memory.js';

/** @import { BodyData, ShapeData } from '../scenes/scene.js' */

const watched = await watchMemory(() => import('cairn-physics'));
const { Motion, Shape, World } = watched.loaded;

const BODY_OPTIONS = { friction: FRICTION, density: DENSITY, linearDamping: 0, angularDamping: 0 };

/** @param {ShapeData} shape */
function createShape(shape) {
  switch (shape.kind) {
    case 'box':
      return Shape.box(...shape.half);
    case 'sphere':
      return Shape.sphere(shape.radius);
    case 'hull':
      return Shape.convexHull(shape.points);
  }
}

/** @type {import('./index.js').Adapter['simulate']} */
export async function simulate(scene, { threads, profile }) {
  const world = new World({ gravity: [0, -GRAVITY, 0], sleeping: false, threads, profile });
  const shapes = scene.shapes.map(createShape);

  /**
   * @param {BodyData} data
   * @param {import('cairn-physics').Motion} motion
   */
  const add = ({ shape, position, rotation }, motion) =>
    world.body(shapes[shape], { ...BODY_OPTIONS, motion, position, rotation });
  for (const data of scene.statics) add(data, Motion.Static);
  const batch = world.batch(scene.bodies.map((data) => add(data, Motion.Dynamic)));

  await world.ready;
  if (world.threads !== threads) throw new Error(`Cairn runs on ${world.threads} threads, not on ${threads}`);

  return {
    step: () => world.step(TIME_STEP),
    readPoses: (out) => batch.readPoses(out),
    stageTimes: () =>
      Object.fromEntries(
        Object.entries(world.stats())
          .filter(([key]) => key.endsWith('Ms'))
          .map(([key, ms]) => [key.slice(0, -'Ms'.length), ms]),
      ),
    details() {
      const { bytes, contacts } = world.stats();
      return {
        hash: world.hash(),
        contacts,
        worldBytes: bytes,
        wasmBytes: { before: watched.initialBytes, after: watched.bytes() },
      };
    },
    destroy() {
      world.destroy();
      for (const shape of shapes) shape.release();
    },
  };
}
