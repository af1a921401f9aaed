// The scenes of ropes, cloth and soft bodies, as plain data. The pieces of a scene are alike but for where they are.

/**
 * @typedef {object} Scene
 * @property {'cloth' | 'rope' | 'cube'} kind
 * @property {number} side The points along a side of a piece, or along a rope.
 * @property {number} length That of a side, or of a rope.
 * @property {number} mass Of a piece, without its load.
 * @property {number[][]} origins Where each piece's first point is.
 * @property {number[]} points Of one piece, from its origin, as flat x, y, z.
 * @property {number[]} edges Pairs of points whose stretch is measured: warp and weft, or segments.
 * @property {number[]} triangles A cloth's, or a cube's surface, wound outwards.
 * @property {number[]} pins The points of each piece that are held.
 * @property {number} [load] The mass at a rope's last point.
 * @property {number} [ball] The radius of a static sphere at the origin.
 * @property {boolean} [ground] Whether there is a floor at y = 0.
 * @property {boolean} [selfCollision]
 */

/**
 * How a peer departs from its defaults.
 * @typedef {object} Tuning
 * @property {number} subSteps
 * @property {boolean} [tethers] Jolt's long-range attachments.
 * @property {number} [compliance] Of Jolt's warp and weft, in m/N.
 * @property {number} [frequency] Of Rapier's warp, weft and segments, in Hz.
 * @property {number} [youngsModulus] Of Rapier's Neo-Hookean cells.
 * @property {number} [poissonRatio]
 */

export const FRICTION = 0.6;
export const STEPS = 120;
/** In Hz: the shear and bending springs of a tuned peer's cloth. */
export const SLACK_FREQUENCY = 30;
export const GROUND_HALF = [50, 0.5, 50];

/** @type {<T>(count: number, make: (i: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/**
 * @param {number} side
 * @param {Partial<Scene>} rest
 * @returns {Scene}
 */
function cloth(side, rest) {
  const length = 2;
  const spacing = length / (side - 1);
  const cells = times(side - 1, (row) => times(side - 1, (column) => row * side + column)).flat();
  return {
    kind: 'cloth',
    side,
    length,
    mass: 0.2 * length * length,
    origins: [[-1, 0.6, -1]],
    points: times(side * side, (i) => [(i % side) * spacing, 0, Math.floor(i / side) * spacing]).flat(),
    edges: times(side * side, (i) => [
      ...(i % side < side - 1 ? [i, i + 1] : []),
      ...(i < side * (side - 1) ? [i, i + side] : []),
    ]).flat(),
    triangles: cells.flatMap((i) => [i, i + side, i + 1, i + 1, i + side, i + side + 1]),
    pins: [],
    ...rest,
  };
}

/** @type {(count: number) => Scene} */
function ropes(count) {
  const [segments, length] = [50, 2.5];
  return {
    kind: 'rope',
    side: segments + 1,
    length,
    mass: 0.1 * length,
    origins: times(count, (i) => [0, 3, 0.5 * (i - count / 2)]),
    points: times(segments + 1, (i) => [(i * length) / segments, 0, 0]).flat(),
    edges: times(segments, (i) => [i, i + 1]).flat(),
    triangles: [],
    pins: [0],
    load: 5,
  };
}

/** @type {(count: number) => Scene} */
function cubes(count) {
  const [side, length] = [5, 0.5];
  const strides = [1, side, side * side];
  const triangles = strides.flatMap((across, axis) => {
    const [u, v] = [strides[(axis + 1) % 3], strides[(axis + 2) % 3]];
    return times(side - 1, (i) => times(side - 1, (j) => i * u + j * v))
      .flat()
      .flatMap((low) => {
        const high = low + (side - 1) * across;
        return [low, low + v, low + u, low + u, low + v, low + u + v].concat(
          [0, u, v, u, u + v, v].map((offset) => high + offset),
        );
      });
  });
  return {
    kind: 'cube',
    side,
    length,
    mass: 1000 * length ** 3,
    origins: times(count, (i) => [1.5 * (i % 10) - 7, 1, 1.5 * Math.floor(i / 10) - 3]),
    points: times(side ** 3, (i) => strides.map((s) => ((Math.floor(i / s) % side) * length) / (side - 1))).flat(),
    edges: [],
    triangles,
    pins: [],
    ground: true,
  };
}

/**
 * `size` is the points along a cloth's side, or the number of ropes or cubes. `entries` are the contestants beside Cairn,
 * and `steps` is the part of the run that a slow one is timed over.
 * @type {Record<string, { size: number, build: (size: number) => Scene,
 *   entries: Record<string, { tuning?: Tuning, steps?: number }> }>}
 */
export const SCENES = {
  cloth: {
    size: 64,
    build: (side) => cloth(side, { pins: [0, side - 1] }),
    entries: {
      jolt: {},
      'jolt-tuned': { tuning: { subSteps: 64, tethers: true, compliance: 1e-5 } },
      rapier: {},
      'rapier-tuned': { tuning: { subSteps: 128, frequency: 1e5 } },
    },
  },
  'cloth-draped': {
    size: 64,
    build: (side) => cloth(side, { ball: 0.5 }),
    entries: {
      jolt: {},
      'jolt-tuned': { tuning: { subSteps: 48, compliance: 1e-4 } },
      rapier: {},
      'rapier-tuned': { tuning: { subSteps: 40, frequency: 4000 } },
    },
  },
  'cloth-self': {
    size: 64,
    build: (side) => cloth(side, { ball: 0.5, selfCollision: true }),
    entries: { rapier: { steps: 60 }, 'rapier-tuned': { tuning: { subSteps: 40, frequency: 4000 }, steps: 60 } },
  },
  ropes: {
    size: 100,
    build: ropes,
    entries: {
      jolt: {},
      'jolt-tuned': { tuning: { subSteps: 48, tethers: true } },
      rapier: {},
      'rapier-tuned': { tuning: { subSteps: 220, frequency: 1e5 } },
    },
  },
  'soft-cubes': {
    size: 50,
    build: cubes,
    entries: {
      jolt: {},
      'jolt-tuned': { tuning: { subSteps: 10 } },
      rapier: {},
      'rapier-tuned': { tuning: { subSteps: 4, youngsModulus: 1e6, poissonRatio: 0.49 } },
    },
  },
};

/** @type {(scene: Scene, origin: number[]) => number[]} */
export const placed = ({ points }, origin) => points.map((x, i) => x + origin[i % 3]);

/**
 * The mass of each point, for an engine that has no rigid body at a rope's end.
 * @param {Scene} scene
 */
export function massesOf({ points, mass, load }) {
  const count = points.length / 3;
  return times(count, (i) => (load && i === count - 1 ? load : mass / count));
}
