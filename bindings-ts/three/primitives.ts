// Tells which geometries are the engine's primitives.
import { type BufferGeometry, Matrix4, Vector3 } from 'three';
import type { Engine, Shape } from '../api/index.js';
import { type Affine, fromElements, IDENTITY } from '../scene/affine.js';

type Parameters = Record<
  | 'width'
  | 'height'
  | 'depth'
  | 'length'
  | 'radius'
  | 'radiusTop'
  | 'radiusBottom'
  | 'widthSegments'
  | 'heightSegments'
  | 'radialSegments'
  | 'phiLength'
  | 'thetaLength'
  | 'detail'
  | 'openEnded',
  number
>;

type Maker = (shapes: Engine['Shape'], parameters: Parameters) => Shape | false;

/** With fewer sides, a prism or a pyramid is what was meant. */
const ROUND_SIDES = 12;

/** How far a vertex may lie from where the parameters put it, against the size of the geometry. */
const MISFIT = 1e-4;

const reaches = (angle: number, halfTurns: number): boolean => angle >= halfTurns * Math.PI - 1e-2;

const turned: Maker = (shapes, { height, radius, radiusBottom = radius, radiusTop = 0, ...sides }) => {
  if (sides.openEnded || sides.radialSegments < ROUND_SIDES || !reaches(sides.thetaLength, 2)) return false;
  if (radiusBottom === radiusTop) return shapes.cylinder(height / 2, radiusTop);
  return shapes.cone(height / 2, radiusBottom, radiusTop);
};

const MAKERS: ReadonlyMap<string, Maker> = new Map(
  Object.entries({
    BoxGeometry: (shapes, { width, height, depth }) => shapes.box(width / 2, height / 2, depth / 2),
    RoundedBoxGeometry: (shapes, { width, height, depth, radius }) =>
      shapes.box(width / 2, height / 2, depth / 2, Math.min(radius, width / 2, height / 2, depth / 2)),
    SphereGeometry: (shapes, { radius, widthSegments, heightSegments, phiLength, thetaLength }) =>
      widthSegments >= 8 &&
      heightSegments >= 6 &&
      reaches(phiLength, 2) &&
      reaches(thetaLength, 1) &&
      shapes.sphere(radius),
    IcosahedronGeometry: (shapes, { radius, detail }) => detail >= 2 && shapes.sphere(radius),
    // Before r176 its height was called its length.
    CapsuleGeometry: (shapes, { length, height = length, radius, radialSegments }) =>
      radialSegments >= 8 && shapes.capsule(height / 2, radius),
    CylinderGeometry: turned,
    ConeGeometry: turned,
  } satisfies Record<string, Maker>),
);

/** The transform that takes each vertex of `from` to the same of `to`, by least squares, or null if none does. */
function mapBetween(from: ArrayLike<number>, to: ArrayLike<number>): Affine | null {
  if (from.length !== to.length) return null;
  if (Array.prototype.every.call(from, (value, i) => value === to[i])) return IDENTITY;

  // M = (Σ t fᵀ) (Σ f fᵀ)⁻¹, with a fourth coordinate of 1
  const moments = (left: ArrayLike<number>): Matrix4 => {
    const sums = new Array<number>(16).fill(0);
    for (let at = 0; at < from.length; at += 3) {
      for (let k = 0; k < 16; k++) {
        const [row, column] = [k % 4, k >> 2];
        const term = (row < 3 ? (left[at + row] as number) : 1) * (column < 3 ? (from[at + column] as number) : 1);
        sums[k] = (sums[k] as number) + term;
      }
    }
    return new Matrix4().fromArray(sums);
  };
  const matrix = moments(to).multiply(moments(from).invert());

  const [expected, actual, first] = [new Vector3(), new Vector3(), new Vector3().fromArray(to)];
  let [size, misfit] = [0, 0];
  for (let at = 0; at < from.length; at += 3) {
    size = Math.max(size, actual.fromArray(to, at).distanceTo(first));
    misfit = Math.max(misfit, expected.fromArray(from, at).applyMatrix4(matrix).distanceTo(actual));
  }
  return misfit <= MISFIT * size ? fromElements(matrix.elements) : null;
}

/**
 * A geometry keeps its parameters when its vertices are moved. So the vertices are compared with those of a new one,
 * which finds any turn, shift or scale, and rules out any other edit.
 */
export function primitiveOf(
  engine: Engine,
  geometry: BufferGeometry,
  vertices: ArrayLike<number>,
): { shape: Shape; map: Affine } | null {
  const make = MAKERS.get(geometry.type);
  const { parameters } = geometry as { parameters?: Parameters };
  const kind = geometry.constructor as { fromJSON?: (parameters: Parameters) => BufferGeometry };
  if (!make || !parameters || !kind.fromJSON) return null;
  // A primitive has no size of 0, and a negative one turns the geometry inside out.
  const { width = 1, height = 1, depth = 1, radius = 1 } = parameters;
  if (!(Math.min(width, height, depth, radius) > 0)) return null;
  const map = mapBetween(kind.fromJSON(parameters).getAttribute('position').array, vertices);
  const shape = map && make(engine.Shape, parameters);
  return map && shape ? { shape, map } : null;
}
