// A ring of triangles: as an obstacle, and as a concave mesh to decompose.
import { unit } from './maths.js';
import { Random } from './random.js';
import { raysDown } from './rays.js';
import { UPRIGHT } from './scene.js';
import { wave } from './terrain.js';

export const RING_TUBE = 0.4;
const RADIUS = 1.2;
const WAVES = 3;

/**
 * @param {number} segments Round the ring, with half as many round its tube.
 * @param {number} [sway] How far it rises and falls on its way round.
 * @returns {import('./scene.js').ShapeData & { kind: 'mesh' }}
 */
export function ringMesh(segments, sway = 0) {
  const sides = segments / 2;
  /** @param {number} turns */
  const circle = (turns) => unit([wave(turns + 0.25), wave(turns)]);
  /** @type {(i: number, j: number) => number} */
  const at = (i, j) => (i % segments) * sides + (j % sides);
  const vertices = new Float32Array(3 * segments * sides);
  const indices = new Uint32Array(6 * segments * sides);
  for (let i = 0; i < segments; i++) {
    for (let j = 0; j < sides; j++) {
      const [[x, z], [out, y]] = [circle(i / segments), circle(j / sides)];
      const reach = RADIUS + RING_TUBE * out;
      vertices.set([x * reach, RING_TUBE * y + sway * wave((WAVES * i) / segments), z * reach], 3 * at(i, j));
      indices.set([at(i, j), at(i, j + 1), at(i + 1, j), at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)], 6 * at(i, j));
    }
  }
  return { kind: 'mesh', vertices, indices };
}

/**
 * A wavy ring of at least `size` triangles, with rays to show that its hole is still there.
 * @param {number} size
 * @param {number} seed
 * @returns {import('./scene.js').Scene}
 */
export function decomposition(size, seed) {
  return {
    shapes: [{ ...ringMesh(2 * Math.max(3, Math.ceil(Math.sqrt(size) / 2)), 0.5), decomposed: true }],
    statics: [{ shape: 0, position: [0, 0, 0], rotation: UPRIGHT }],
    bodies: [],
    steps: 1,
    readsPoses: false,
    quality: { kind: 'fallen' },
    rays: raysDown(1000, RADIUS + RING_TUBE, 2, -2, new Random(seed)),
  };
}
