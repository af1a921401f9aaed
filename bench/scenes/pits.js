// Tumbled bodies dropped into a square pit.
import { Random } from './random.js';
import { UPRIGHT } from './scene.js';

/** @import { BodyData, Quaternion, Scene, ShapeData, Vector } from './scene.js' */

const WALL_HALF_THICKNESS = 1;

/**
 * Boxes and spheres in 16 sizes, from 0.5 to 0.9 m.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function heap(size, seed) {
  const random = new Random(seed);
  const half = () => random.between(0.25, 0.45);
  /** @type {ShapeData[]} */
  const shapes = [];
  for (let i = 0; i < 8; i++) {
    shapes.push({ kind: 'box', half: [half(), half(), half()] }, { kind: 'sphere', radius: half() });
  }
  const pit = fillPit(shapes, 0.45 * Math.sqrt(3), size, widen(12.5, size / 1000), random);
  return { ...pit, steps: 600, readsPoses: true };
}

/**
 * The heap with few bodies, run for long: it shows the fixed cost of a step.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function small(size, seed) {
  return { ...heap(size, seed), steps: 5000 };
}

/**
 * Rocks about 1 m across, in 8 shapes of 16 to 24 points.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function hulls(size, seed) {
  const random = new Random(seed);
  /** @type {ShapeData[]} */
  const shapes = [];
  for (let i = 0; i < 8; i++) {
    // Points on an ellipsoid are all vertices of their hull.
    const radii = [0, 1, 2].map(() => random.between(0.45, 0.6));
    const points = Array.from({ length: 16 + Math.round((8 * i) / 7) }, () => random.direction(3));
    shapes.push({ kind: 'hull', points: points.flatMap((point) => point.map((value, axis) => value * radii[axis])) });
  }
  const pit = fillPit(shapes, 0.6, size, widen(17, size / 2000), random);
  return { ...pit, steps: 300, readsPoses: false };
}

/**
 * A pit with more than its usual load grows in whole metres, so that the heap keeps its proportions.
 * @param {number} width
 * @param {number} load
 */
function widen(width, load) {
  return load > 1 ? Math.ceil(width * Math.cbrt(load)) : width;
}

/**
 * Puts each body in a grid cell of its own, so that none start overlapping, within walls as high as the drop.
 * @param {ShapeData[]} shapes
 * @param {number} radius Bounds every shape.
 * @param {number} count
 * @param {number} width
 * @param {Random} random
 * @returns {Omit<Scene, 'steps' | 'readsPoses'>}
 */
function fillPit(shapes, radius, count, width, random) {
  const side = Math.floor(width / (2 * radius));
  const cell = width / side;
  const halfWidth = width / 2;
  const slack = cell / 2 - radius;
  /** @param {number} index */
  const centre = (index) => (index + 0.5) * cell + random.between(-slack, slack);

  /** @type {BodyData[]} */
  const bodies = Array.from({ length: count }, (_, i) => ({
    shape: random.index(shapes.length),
    position: [
      centre(i % side) - halfWidth,
      centre(Math.floor(i / side ** 2)),
      centre(Math.floor(i / side) % side) - halfWidth,
    ],
    rotation: /** @type {Quaternion} */ (random.direction(4)),
  }));

  const halfHeight = (Math.ceil(count / side ** 2) * cell) / 2 + 1;
  const wall = halfWidth + WALL_HALF_THICKNESS;
  const outer = wall + WALL_HALF_THICKNESS;
  /** @type {{ half: Vector, position: Vector }[]} */
  const slabs = [{ half: [outer, WALL_HALF_THICKNESS, outer], position: [0, -WALL_HALF_THICKNESS, 0] }];
  for (const offset of [-wall, wall]) {
    slabs.push(
      { half: [WALL_HALF_THICKNESS, halfHeight, outer], position: [offset, halfHeight, 0] },
      { half: [outer, halfHeight, WALL_HALF_THICKNESS], position: [0, halfHeight, offset] },
    );
  }
  return {
    shapes: [...shapes, ...slabs.map(({ half }) => /** @type {ShapeData} */ ({ kind: 'box', half }))],
    statics: slabs.map(({ position }, i) => ({ shape: shapes.length + i, position, rotation: UPRIGHT })),
    bodies,
    quality: { kind: 'escapes', halfWidth },
  };
}
