// The deepest overlap among convex shapes, by trying every separating axis. It shares nothing with any engine.
import { cross, rotate } from './scenes/maths.js';

/** @import { ShapeData, Vector } from './scenes/scene.js' */

/**
 * @typedef {object} Solid
 * @property {Vector[]} points
 * @property {Vector[]} normals Of its faces.
 * @property {Vector[]} edges Their directions.
 */

/** Metres. Points this near a plane are in it. */
const FLAT = 1e-9;
/** Edges at a smaller sine than this are parallel. */
const PARALLEL = 1e-7;

/** @type {(a: Vector, b: Vector) => Vector} */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Vector} v */
function unit(v) {
  const length = Math.sqrt(dot(v, v));
  return /** @type {Vector} */ (v.map((value) => value / length));
}

/** @type {(directions: Vector[], direction: Vector) => void} */
function addDirection(directions, direction) {
  if (directions.every((other) => Math.hypot(...cross(other, direction)) > PARALLEL)) directions.push(direction);
}

/** @param {ShapeData} shape */
export function cornersOf(shape) {
  if (shape.kind === 'box') {
    const [x, y, z] = shape.half;
    return [-x, x].flatMap((a) => [-y, y].flatMap((b) => [-z, z].map((c) => /** @type {Vector} */ ([a, b, c]))));
  }
  if (shape.kind !== 'hull') throw new Error(`Overlap is measured on boxes and hulls, not on a ${shape.kind}`);
  const { points } = shape;
  return Array.from({ length: points.length / 3 }, (_, i) => /** @type {Vector} */ (points.slice(3 * i, 3 * i + 3)));
}

/**
 * A face is a plane through three points that has no point on one of its sides, and an edge lies in two faces.
 * @param {ShapeData} shape
 * @returns {Solid}
 */
export function solidOf(shape) {
  const points = cornersOf(shape);
  /** @type {Solid} */
  const solid = { points, normals: [], edges: [] };
  for (const [i, a] of points.entries()) {
    for (const b of points.slice(0, i)) {
      const edge = unit(minus(b, a));
      /** @type {Vector[]} */
      const faces = [];
      for (const c of points) {
        const across = cross(edge, minus(c, a));
        if (Math.hypot(...across) <= FLAT) continue;
        const normal = unit(across);
        const height = dot(normal, a);
        const bounds = (/** @type {number} */ side) => points.every((p) => side * (dot(normal, p) - height) <= FLAT);
        if (bounds(1) || bounds(-1)) addDirection(faces, normal);
      }
      for (const normal of faces) addDirection(solid.normals, normal);
      if (faces.length > 1) addDirection(solid.edges, edge);
    }
  }
  return solid;
}

/** @type {(solid: Solid, pose: ArrayLike<number>) => Solid} */
export function placeSolid({ points, normals, edges }, pose) {
  const turn = (/** @type {Vector} */ v) => rotate([pose[3], pose[4], pose[5], pose[6]], v);
  const move = (/** @type {Vector} */ v) => /** @type {Vector} */ (turn(v).map((value, axis) => value + pose[axis]));
  return { points: points.map(move), normals: normals.map(turn), edges: edges.map(turn) };
}

/** @type {(a: Solid, b: Solid, axis: Vector) => number} */
function overlapAlong(a, b, axis) {
  const [first, second] = [a, b].map(({ points }) => {
    let [low, high] = [Infinity, -Infinity];
    for (const point of points) {
      const height = dot(point, axis);
      if (height < low) low = height;
      if (height > high) high = height;
    }
    return { low, high };
  });
  return Math.min(first.high - second.low, second.high - first.low);
}

/**
 * The least overlap along any axis. The search ends at one with no more than `enough`.
 * @type {(a: Solid, b: Solid, enough: number) => number}
 */
export function overlapOf(a, b, enough) {
  let least = Infinity;
  const settles = (/** @type {Vector} */ axis) => {
    least = Math.min(least, overlapAlong(a, b, axis));
    return least <= enough;
  };
  const crosses = (/** @type {Vector} */ first) =>
    b.edges.some((second) => {
      const axis = cross(first, second);
      return Math.hypot(...axis) > PARALLEL && settles(unit(axis));
    });
  if (!a.normals.some(settles) && !b.normals.some(settles)) a.edges.some(crosses);
  return least;
}

/** @param {Solid} solid */
const boundsOf = ({ points }) =>
  [Math.min, Math.max].map((most) => [0, 1, 2].map((axis) => most(...points.map((point) => point[axis]))));

/**
 * @param {Solid[]} fixed These may overlap each other.
 * @param {Solid[]} moving
 */
export function deepestOverlap(fixed, moving) {
  const all = [...fixed, ...moving];
  const bounds = all.map(boundsOf);
  let deepest = 0;
  for (let i = fixed.length; i < all.length; i++) {
    const [low, high] = bounds[i];
    for (let j = 0; j < i; j++) {
      if (low.some((value, axis) => value > bounds[j][1][axis] || high[axis] < bounds[j][0][axis])) continue;
      deepest = Math.max(deepest, overlapOf(all[i], all[j], deepest));
    }
  }
  return deepest;
}
