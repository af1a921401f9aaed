// Tumbled bodies dropped into a square pit.
import { COMPOUND_RADIUS, COMPOUNDS } from './compounds.js';
import { openBox } from './open-box.js';
import { Random } from './random.js';
import { raysDown } from './rays.js';
import { UPRIGHT } from './scene.js';

/** @import { BodyData, Quaternion, Scene, ShapeData, Vector } from './scene.js' */

const WALL_HALF_THICKNESS = 1;
const HEAP_WIDTH = 12.5;
const PADDLE_HEIGHT = 1.8;
/** Metres. Wider than any body, so that none is crushed between the paddle and a wall. */
const PADDLE_CLEARANCE = 1.75;
const RAY_COUNT = 100_000;
/** Metres. Rays keep this far from the walls and the floor, so whatever they hit is a body. */
const RAY_CLEARANCE = 0.1;
const CROWD_PITCH = 2;
const STATICS_PER_SLEEPER = 10;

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
  const pit = fillPit(shapes, 0.45 * Math.sqrt(3), size, heapWidth(size), random);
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
 * The heap, dropped on a paddle that sweeps the floor of the pit.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function stirred(size, seed) {
  const scene = heap(size, seed);
  const half = PADDLE_HEIGHT / 2;
  return {
    ...scene,
    shapes: [...scene.shapes, { kind: 'box', half: [heapWidth(size) / 2 - PADDLE_CLEARANCE, half, 0.25] }],
    bodies: scene.bodies.map(({ position: [x, y, z], ...body }) => ({ ...body, position: [x, y + PADDLE_HEIGHT, z] })),
    paddle: { shape: scene.shapes.length, position: [0, half, 0], rotation: UPRIGHT, spin: 1 },
    leadIn: 150,
    steps: 400,
  };
}

/**
 * The heap, left to settle, with rays down into it.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function rays(size, seed) {
  const width = heapWidth(size);
  const down = raysDown(RAY_COUNT, width / 2 - RAY_CLEARANCE, width, RAY_CLEARANCE, new Random(seed + 1));
  return { ...heap(size, seed), steps: 400, rays: down };
}

/**
 * The heap in the middle of a field of static boxes, with a box asleep on every tenth. There are 1,000 static boxes
 * for each body of the heap, up to 100,000.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function sleepers(size, seed) {
  const scene = heap(size, seed);
  const count = 1000 * Math.min(size, 100);
  const shape = scene.shapes.length;
  const clearing = Math.ceil((heapWidth(size) / 2 + 2 * WALL_HALF_THICKNESS) / CROWD_PITCH) + 1;
  const side = Math.ceil(Math.sqrt(count + (2 * clearing) ** 2));
  /** @type {BodyData[]} */
  const statics = [];
  for (let i = 0; statics.length < count; i++) {
    const [x, z] = [i % side, Math.floor(i / side)].map((cell) => cell - (side >> 1));
    if (Math.max(Math.abs(x), Math.abs(z)) < clearing) continue;
    statics.push({ shape, position: [x * CROWD_PITCH, -0.5, z * CROWD_PITCH], rotation: UPRIGHT });
  }
  /** @type {BodyData[]} */
  const resting = statics
    .filter((_, i) => i % STATICS_PER_SLEEPER === 0)
    .map(({ position: [x, , z] }) => ({ shape, position: [x, 0.5, z], rotation: UPRIGHT }));
  return {
    ...scene,
    shapes: [...scene.shapes, { kind: 'box', half: [0.5, 0.5, 0.5] }],
    steps: 2000,
    readsPoses: false,
    crowd: { statics, sleepers: resting },
  };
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
 * Five kinds of compound, of 2 to 5 parts.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function compounds(size, seed) {
  const pit = fillPit(COMPOUNDS, COMPOUND_RADIUS, size, widen(15, size / 1000), new Random(seed));
  return { ...pit, steps: 300, readsPoses: false };
}

/** @param {number} size */
function heapWidth(size) {
  return widen(HEAP_WIDTH, size / 1000);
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
  return {
    ...openBox(shapes, halfWidth, halfHeight, WALL_HALF_THICKNESS),
    bodies,
    quality: { kind: 'escapes', halfWidth },
  };
}
