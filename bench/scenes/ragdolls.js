// Figures of twelve capsules, with the proportions and limits of a human, falling on rings that lie on the terrain.
import { cross, rotate, unit } from './maths.js';
import { Random } from './random.js';
import { RING_TUBE, ringMesh } from './ring.js';
import { UPRIGHT } from './scene.js';
import { terrain, terrainHeight } from './terrain.js';

/** @import { BodyData, JointData, Quaternion, Scene, ShapeData, Vector } from './scene.js' */

/**
 * @typedef {object} Limb
 * @property {number} parent
 * @property {Vector} from The centres of its caps.
 * @property {Vector} to
 * @property {number} radius
 * @property {Vector} [point] Of its joint, if that is not `from`.
 * @property {Omit<import('./scene.js').JointLimits, 'across'>} [limits]
 */

const COLUMNS = 10;
const PITCH = 6;
const LOWEST = 3;
const STOREY = 5;
const JITTER = 0.5;

const RING_SEGMENTS = 24;

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** Each limb starts in the middle of its cone, and hinges start straight. */
function figure() {
  /** @type {(axis: Vector, swing: number, twist: number, friction: number) => Limb['limits']} */
  const cone = (axis, swing, twist, friction) => ({ axis, swing, min: -twist, max: twist, friction });
  /** @type {Vector} */
  const up = [0, 1, 0];
  /** @type {Limb[]} */
  const limbs = [
    { parent: -1, from: [-0.07, 0, 0], to: [0.07, 0, 0], radius: 0.11 },
    {
      parent: 0,
      from: [-0.05, 0.19, 0],
      to: [0.05, 0.19, 0],
      radius: 0.11,
      point: [0, 0.09, 0],
      limits: cone(up, 0.4, 0.3, 5),
    },
    {
      parent: 1,
      from: [-0.07, 0.39, 0],
      to: [0.07, 0.39, 0],
      radius: 0.125,
      point: [0, 0.28, 0],
      limits: cone(up, 0.4, 0.3, 4),
    },
    {
      parent: 2,
      from: [0, 0.65, 0],
      to: [0, 0.72, 0],
      radius: 0.1,
      point: [0, 0.53, 0],
      limits: cone(up, 0.6, 0.9, 0.5),
    },
  ];
  /** @type {(parent: number, from: Vector, limits: Limb['limits'], sizes: number[], bend: number) => void} */
  function addPair(parent, from, limits, [upper, upperRadius, lower, lowerRadius], bend) {
    const along = limits?.axis ?? up;
    const middle = add(from, along, upper);
    const hinge = { axis: unit(cross(along, [0, 0, bend])), min: 0, max: 2.4, friction: 0.5 };
    limbs.push({ parent, from, to: middle, radius: upperRadius, limits });
    limbs.push({
      parent: limbs.length - 1,
      from: middle,
      to: add(middle, along, lower),
      radius: lowerRadius,
      limits: hinge,
    });
  }
  for (const side of [1, -1]) {
    addPair(2, [0.25 * side, 0.46, 0], cone(unit([0.7 * side, -0.35, 0.6]), 1.65, 1, 1), [0.29, 0.045, 0.35, 0.04], 1);
    addPair(
      0,
      [0.095 * side, -0.06, 0],
      cone(unit([0.2 * side, -0.8, 0.55]), 1.15, 0.5, 2),
      [0.42, 0.07, 0.445, 0.055],
      -1,
    );
  }
  return limbs;
}

/**
 * About `size` bodies. The figures are stacked above each ring, so that they land one after another.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function ragdolls(size, seed) {
  const random = new Random(seed);
  const limbs = figure();
  const count = Math.max(1, Math.round(size / limbs.length));
  const {
    shapes: [ground],
    statics,
  } = terrain(0, seed);
  const rings = Array.from({ length: Math.min(count, COLUMNS ** 2) }, (_, i) => {
    const [x, z] = [i % COLUMNS, Math.floor(i / COLUMNS)].map((place) => (place - (COLUMNS - 1) / 2) * PITCH);
    return { shape: 1, position: /** @type {Vector} */ ([x, terrainHeight(x, z) + RING_TUBE, z]), rotation: UPRIGHT };
  });
  /** @type {ShapeData[]} */
  const capsules = limbs.map(({ from, to, radius }) => {
    const [x, y, z] = add(to, from, -1);
    return { kind: 'capsule', half: Math.sqrt(x * x + y * y + z * z) / 2, radius };
  });

  /** @type {BodyData[]} */
  const bodies = [];
  /** @type {JointData[]} */
  const joints = [];
  for (let n = 0; n < count; n++) {
    const first = statics.length + rings.length + bodies.length;
    const height = LOWEST + STOREY * (Math.floor(n / rings.length) + random.between(0, JITTER));
    const hips = add(rings[n % rings.length].position, [
      random.between(-JITTER, JITTER),
      height,
      random.between(-JITTER, JITTER),
    ]);
    const turn = /** @type {Quaternion} */ (random.direction(4));
    limbs.forEach(({ parent, from, to, point = from, limits }, i) => {
      const span = add(to, from, -1);
      const [x, y, z] = unit(rotate(turn, span));
      const position = add(hips, rotate(turn, add(from, span, 0.5)));
      bodies.push({ shape: 2 + i, position, rotation: unit(/** @type {Quaternion} */ ([z, 0, -x, 1 + y])) });
      if (!limits) return;
      const [axis, across] = [limits.axis, unit(cross(limits.axis, [0, 0, 1]))].map((v) => rotate(turn, v));
      joints.push({
        a: first + i,
        b: first + parent,
        point: add(hips, rotate(turn, point)),
        limits: { ...limits, axis, across },
      });
    });
  }
  return {
    shapes: [ground, ringMesh(RING_SEGMENTS), ...capsules],
    statics: [...statics, ...rings],
    bodies,
    joints,
    steps: 300,
    readsPoses: false,
    quality: { kind: 'gap' },
  };
}
