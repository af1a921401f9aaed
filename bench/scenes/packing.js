// Small hulls of eight kinds, poured into an open box. The scene is that of Joshuah Rainstar's Wrench Transport.
import { openBox } from './open-box.js';
import { Random } from './random.js';

/** @import { BodyData, Quaternion, Scene, ShapeData, Vector } from './scene.js' */

/** Metres, for 64 bodies. More get a wider box and more layers. */
const PITCH = 0.088;
const WIDTH_PER_COLUMN = 0.37 / 4;
const WALL_HALF_THICKNESS = 0.05;

/**
 * The corners of a regular polygon. Floats hide the last bits of a sine, in which JavaScript engines differ.
 * @param {number} sides
 * @param {number} radius
 * @param {number} y
 * @param {number} [phase] In sides.
 */
function ring(sides, radius, y, phase = 0) {
  return Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * (i + phase)) / sides;
    return [Math.cos(angle), Math.sin(angle)].map((value) => (radius * Math.round(value * 2 ** 24)) / 2 ** 24);
  }).flatMap(([x, z]) => [x, y, z]);
}

/** @type {(sides: number, radius: number, height: number) => number[]} */
const prism = (sides, radius, height) => [...ring(sides, radius, -height / 2), ...ring(sides, radius, height / 2)];

/** @type {(x: number, y: number, z: number) => number[]} */
const slab = (x, y, z) => [-x, x].flatMap((a) => [-y, y].flatMap((b) => [-z, z].flatMap((c) => [a / 2, b / 2, c / 2])));

/**
 * Two poles, and five rings of eight.
 * @param {number} radius
 */
function ball(radius) {
  const heights = [-Math.sqrt(0.75), -0.5, 0, 0.5, Math.sqrt(0.75)];
  const rings = heights.flatMap((y, i) => ring(8, radius * Math.sqrt(1 - y * y), radius * y, (i % 2) / 2));
  return [0, -radius, 0, ...rings, 0, radius, 0];
}

/** @type {(random: Random, count: number, least: number, most: number) => number[]} */
const cloud = (random, count, least, most) =>
  Array.from({ length: count }, () => {
    const radius = random.between(least, most);
    return random.direction(3).map((value) => value * radius);
  }).flat();

/** @type {((random: Random) => number[])[]} */
const KINDS = [
  () => slab(0.045, 0.045, 0.045),
  () => ball(0.036),
  () => prism(16, 0.028, 0.055),
  () => [...ring(16, 0.032, -0.025), 0, 0.025, 0],
  () => slab(0.07, 0.008, 0.045),
  (random) => prism(5 + random.index(3), 0.034, 0.04),
  (random) => cloud(random, 14, 0.02, 0.04),
  (random) => cloud(random, 32, 0.015, 0.03),
];

/**
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function packing(size, seed) {
  const random = new Random(seed);
  const side = Math.round(Math.cbrt(size) + 0.49);
  const kinds = Array.from({ length: size }, (_, i) => ({ make: KINDS[i % KINDS.length], key: random.between(0, 1) }));
  /** @type {ShapeData[]} */
  const shapes = kinds.sort((a, b) => a.key - b.key).map(({ make }) => ({ kind: 'hull', points: make(random) }));
  /** @param {number} column */
  const centre = (column) => (column - (side - 1) / 2) * PITCH;
  /** @type {BodyData[]} */
  const bodies = shapes.map((_, i) => ({
    shape: i,
    position: [centre(i % side), (Math.floor(i / side ** 2) + 0.6) * PITCH, centre(Math.floor(i / side) % side)],
    rotation: /** @type {Quaternion} */ (random.direction(4)),
  }));

  const halfWidth = (side * WIDTH_PER_COLUMN) / 2;
  const halfHeight = (side * PITCH) / 2;
  return {
    ...openBox(shapes, halfWidth, halfHeight, WALL_HALF_THICKNESS),
    bodies,
    steps: 480,
    readsPoses: false,
    material: { friction: 0.5, density: 2600 },
    quality: { kind: 'overlap', halfWidth },
  };
}
