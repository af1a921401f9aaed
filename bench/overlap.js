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
const length = (v) => Math.sqrt(dot(v, v));

/** @type {(v: Vector) => Vector} */
function unit(v) {
  const scale = 1 / length(v);
  return [scale * v[0], scale * v[1], scale * v[2]];
}

/** @type {(directions: Vector[], direction: Vector) => void} */
function addDirection(directions, direction) {
  if (directions.every((other) => length(cross(other, direction)) > PARALLEL)) directions.push(direction);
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
 * Whether the plane through `origin` has no point on one of its sides.
 * @type {(points: Vector[], origin: Vector, normal: Vector) => boolean}
 */
function supports(points, origin, normal) {
  const level = dot(normal, origin);
  let side = 0;
  for (const point of points) {
    const height = dot(normal, point) - level;
    if (Math.abs(height) <= FLAT) continue;
    if (height * side < 0) return false;
    side = height;
  }
  return true;
}

/**
 * A face is a supporting plane through three points, and an edge joins two points that lie in two faces.
 * @param {ShapeData} shape
 * @returns {Solid}
 */
export function solidOf(shape) {
  const points = cornersOf(shape);
  /** @type {Solid} */
  const solid = { points, normals: [], edges: [] };
  /** @type {Map<number, Vector>} */
  const faceAlong = new Map();
  /** @type {(i: number, j: number, normal: Vector) => void} */
  function addSide(i, j, normal) {
    const other = faceAlong.get(i * points.length + j);
    if (!other) faceAlong.set(i * points.length + j, normal);
    else if (length(cross(other, normal)) > PARALLEL) addDirection(solid.edges, unit(minus(points[i], points[j])));
  }
  for (let i = 0; i < points.length; i++) {
    for (let j = 0; j < i; j++) {
      const side = unit(minus(points[j], points[i]));
      for (let k = 0; k < j; k++) {
        const across = cross(side, minus(points[k], points[i]));
        if (!(length(across) > FLAT)) continue;
        const normal = unit(across);
        if (!supports(points, points[i], normal)) continue;
        addDirection(solid.normals, normal);
        addSide(i, j, normal);
        addSide(i, k, normal);
        addSide(j, k, normal);
      }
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

/** @type {(solid: Solid, axis: Vector) => { low: number, high: number }} */
function shadowOf({ points }, axis) {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < points.length; i++) {
    const height = dot(points[i], axis);
    if (height < low) low = height;
    if (height > high) high = height;
  }
  return { low, high };
}

/** @type {(a: Solid, b: Solid, axis: Vector) => number} */
function overlapAlong(a, b, axis) {
  const first = shadowOf(a, axis);
  const second = shadowOf(b, axis);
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
      return length(axis) > PARALLEL && settles(unit(axis));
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
