// Cars that weave across rolling country, each with a driver who looks up twice a second.
import { UPRIGHT } from './scene.js';
import { gridMesh, wave } from './terrain.js';

/** @import { BodyData, Scene, Vector } from './scene.js' */

/**
 * How an adapter works its cars.
 * @typedef {object} Fleet
 * @property {(car: number) => number} speed
 * @property {(car: number, accelerating: boolean, angle: number) => void} drive A positive angle turns right.
 */

/** What every engine's cars have in common. Wheels are where they sit at rest, the front ones first. */
export const CAR = {
  half: /** @type {Vector} */ ([0.9, 0.4, 2]),
  wheels: [1.4, -1.4].flatMap((z) => [0.85, -0.85].map((x) => /** @type {Vector} */ ([x, -0.35, z]))),
  radius: 0.35,
  travel: 0.28,
  frequency: 1.5,
  damping: 0.5,
  maxSteer: 0.6,
};

const RIDE_HEIGHT = 0.7;
const PITCH = 12;
const MARGIN = 140;
const CELL = 2;
const CRUISING_SPEED = 12;
const WEAVE_ANGLE = 0.04;
const STEPS_A_GLANCE = 30;
const STEPS = 600;
/** Metres: a car that has gone less far than this did not drive. */
const LEAST_JOURNEY = 60;

/** @type {(x: number, z: number) => number} */
const countryHeight = (x, z) => 0.8 * wave(x / 50) * wave(z / 40);

/**
 * @param {number} size
 * @returns {Scene}
 */
export function cars(size) {
  const side = Math.ceil(Math.sqrt(size));
  const width = side * PITCH + MARGIN;
  /** @type {BodyData[]} */
  const bodies = Array.from({ length: size }, (_, i) => {
    const x = ((i % side) - (side - 1) / 2) * PITCH;
    const z = (Math.floor(i / side) + 1) * PITCH - width / 2;
    return { shape: 1, position: [x, countryHeight(x, z) + RIDE_HEIGHT + 0.3, z], rotation: UPRIGHT };
  });
  return {
    shapes: [gridMesh(width, width / CELL, countryHeight), { kind: 'box', half: CAR.half }],
    statics: [{ shape: 0, position: [0, 0, 0], rotation: UPRIGHT }],
    bodies,
    driven: true,
    steps: STEPS,
    readsPoses: false,
    quality: { kind: 'stranded' },
  };
}

/**
 * Gives what to call before each step.
 * @param {Fleet} fleet
 * @param {number} count
 */
export function drivers(fleet, count) {
  let step = 0;
  return () => {
    const glance = step++ / STEPS_A_GLANCE;
    if (!Number.isInteger(glance)) return;
    const angle = (glance + 1) % 4 < 2 ? WEAVE_ANGLE : -WEAVE_ANGLE;
    for (let car = 0; car < count; car++) fleet.drive(car, fleet.speed(car) < CRUISING_SPEED, angle);
  };
}

/**
 * Whether a car has failed to end the run on its wheels and far from its start.
 * @param {Float64Array} pose
 * @param {Vector} start
 */
export function isStranded([x, y, z, qx, , qz], start) {
  const upright = 1 - 2 * (qx * qx + qz * qz) > 0.9;
  const riding = Math.abs(y - countryHeight(x, z) - RIDE_HEIGHT) < CAR.travel / 2;
  return !(upright && riding && Math.hypot(x - start[0], z - start[2]) > LEAST_JOURNEY);
}
