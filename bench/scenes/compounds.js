// Things made of several parts, which touch and do not overlap, so that every engine gives them the same mass.

/** @import { Part, ShapeData, Vector } from './scene.js' */

/** Metres. Bounds every compound below. */
export const COMPOUND_RADIUS = 0.8;

/** @type {(half: Vector, position: Vector) => Part} */
const box = (half, position) => ({ shape: { kind: 'box', half }, position });

/** @type {(radius: number, position: Vector) => Part} */
const sphere = (radius, position) => ({ shape: { kind: 'sphere', radius }, position });

/** @type {Record<string, Part[]>} */
const THINGS = {
  corner: [box([0.45, 0.15, 0.25], [0, -0.3, 0]), box([0.15, 0.3, 0.25], [-0.3, 0.15, 0])],
  hammer: [
    box([0.35, 0.15, 0.15], [0, 0.45, 0]),
    { shape: { kind: 'capsule', half: 0.35, radius: 0.12 }, position: [0, -0.17, 0] },
  ],
  dumbbell: [box([0.2, 0.1, 0.1], [0, 0, 0]), sphere(0.28, [-0.48, 0, 0]), sphere(0.28, [0.48, 0, 0])],
  arch: [box([0.5, 0.12, 0.25], [0, 0.3, 0]), ...[-0.38, 0.38].map((x) => box([0.12, 0.3, 0.25], [x, -0.12, 0]))],
  table: [
    box([0.5, 0.08, 0.4], [0, 0.27, 0]),
    ...[-0.4, 0.4].flatMap((x) => [-0.3, 0.3].map((z) => box([0.08, 0.27, 0.08], [x, -0.08, z]))),
  ],
};

/** @type {ShapeData[]} */
export const COMPOUNDS = Object.values(THINGS).map((parts) => ({ kind: 'compound', parts }));
