// A wavy square of triangles: with bodies dropped on it, and alone at a size that takes time to build.
import { Random } from './random.js';
import { raysDown } from './rays.js';
import { UPRIGHT } from './scene.js';

/** @import { BodyData, Quaternion, Scene, ShapeData } from './scene.js' */

const WIDTH = 100;
const HILL_HEIGHT = 1.5;
const WAVELENGTH = 20;
/** The outermost metres curve up, so that nothing rolls off. */
const RIM_WIDTH = 10;
const RIM_HEIGHT = 8;

const DROP_SIDE = 32;
const DROP_PITCH = 2;
const DROP_HEIGHT = 4;
const DROP_JITTER = 0.2;

/** @type {BodyData} */
const GROUND = { shape: 0, position: [0, 0, 0], rotation: UPRIGHT };

/**
 * Like sin 2πt, but made of parabolas, which are the same on every machine.
 * @param {number} t
 */
export function wave(t) {
  const phase = t - Math.round(t);
  return 8 * phase * (1 - 2 * Math.abs(phase));
}

/** @type {(x: number, z: number) => number} */
export function terrainHeight(x, z) {
  const intoRim = Math.max(0, 1 - (WIDTH / 2 - Math.max(Math.abs(x), Math.abs(z))) / RIM_WIDTH);
  return HILL_HEIGHT * wave(x / WAVELENGTH) * wave(z / WAVELENGTH) + RIM_HEIGHT * intoRim * intoRim;
}

/**
 * A square about the origin.
 * @param {number} width
 * @param {number} cells Along each side, with two triangles in each.
 * @param {(x: number, z: number) => number} height
 * @returns {ShapeData}
 */
export function gridMesh(width, cells, height) {
  const side = cells + 1;
  const vertices = new Float32Array(3 * side * side);
  const indices = new Uint32Array(6 * cells * cells);
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const x = width * (column / cells - 0.5);
      const z = width * (row / cells - 0.5);
      const at = row * side + column;
      vertices.set([x, height(x, z), z], 3 * at);
      if (row === cells || column === cells) continue;
      indices.set([at, at + side, at + 1, at + 1, at + side, at + side + 1], 6 * (row * cells + column));
    }
  }
  return { kind: 'mesh', vertices, indices };
}

/** @param {number} cells */
const terrainMesh = (cells) => gridMesh(WIDTH, cells, terrainHeight);

/**
 * Spheres, capsules and boxes in equal numbers, dropped on 20,000 triangles.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function terrain(size, seed) {
  const random = new Random(seed);
  /** @type {ShapeData[]} */
  const loose = [
    { kind: 'sphere', radius: 0.4 },
    { kind: 'capsule', half: 0.4, radius: 0.3 },
    { kind: 'box', half: [0.4, 0.4, 0.4] },
  ];
  /** @param {number} index */
  const across = (index) =>
    ((index % DROP_SIDE) - (DROP_SIDE - 1) / 2) * DROP_PITCH + random.between(-DROP_JITTER, DROP_JITTER);
  /** @type {BodyData[]} */
  const bodies = Array.from({ length: size }, (_, i) => ({
    shape: 1 + (i % loose.length),
    position: [across(i), DROP_HEIGHT + DROP_PITCH * Math.floor(i / DROP_SIDE ** 2), across(Math.floor(i / DROP_SIDE))],
    rotation: /** @type {Quaternion} */ (random.direction(4)),
  }));
  const shapes = [terrainMesh(100), ...loose];
  return { shapes, statics: [GROUND], bodies, steps: 300, readsPoses: false, quality: { kind: 'fallen' } };
}

/**
 * The terrain in at least `size` triangles, with rays to show that the mesh was really built.
 * @param {number} size
 * @param {number} seed
 * @returns {Scene}
 */
export function meshBuild(size, seed) {
  const top = RIM_HEIGHT + HILL_HEIGHT + 1;
  return {
    shapes: [terrainMesh(Math.ceil(Math.sqrt(size / 2)))],
    statics: [GROUND],
    bodies: [],
    steps: 1,
    readsPoses: false,
    quality: { kind: 'fallen' },
    rays: raysDown(1000, WIDTH / 2, top, -top, new Random(seed)),
  };
}
