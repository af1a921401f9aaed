// The line that a rope is laid along.
import { type Curve, type Mesh, type TubeGeometry, Vector3 } from 'three';
import { Fault } from '../../scene/faults.js';
import { renewWorldMatrix } from '../world-matrix.js';

/** Twice the most segments that a rope chooses for itself. */
const CURVE_SAMPLES = 512;

/** In the world. */
export interface Line {
  readonly points: number[];
  readonly radius?: number;
  readonly sides?: number;
}

/** A straight one gives only its ends, between which a longer rope hangs. */
export function lineOfCurve(curve: Curve<Vector3>, mesh: Mesh): Line {
  const frame = renewWorldMatrix(mesh);
  const points = curve.getSpacedPoints('isLineCurve3' in curve || 'isLineCurve' in curve ? 1 : CURVE_SAMPLES);
  return { points: points.flatMap(({ x, y, z = 0 }) => new Vector3(x, y, z).applyMatrix4(frame).toArray()) };
}

/** Through the middles of the rings that it draws, since its geometry may have been moved since it was made. */
export function lineOfTube(mesh: Mesh): Line {
  const { geometry } = mesh;
  const given: Partial<TubeGeometry['parameters'] & { heightSegments: number }> =
    (geometry as TubeGeometry).parameters ?? {};
  const { radialSegments: sides = 0, tubularSegments, heightSegments } = given;
  const segments = { TubeGeometry: tubularSegments, CylinderGeometry: heightSegments }[geometry.type] ?? 0;
  const position = geometry.getAttribute('position');
  if (!(segments > 0 && position?.count >= (segments + 1) * (sides + 1))) {
    throw new Fault('its geometry is not a TubeGeometry or a CylinderGeometry; give from and to, or points');
  }
  const frame = renewWorldMatrix(mesh);
  const points: number[] = [];
  let radii = 0;
  for (let i = 0; i <= segments; i++) {
    const ring = Array.from({ length: sides }, (_, side) =>
      new Vector3().fromBufferAttribute(position, i * (sides + 1) + side).applyMatrix4(frame),
    );
    const middle = ring.reduce((sum, vertex) => sum.add(vertex), new Vector3()).divideScalar(sides);
    points.push(...middle);
    for (const vertex of ring) radii += vertex.distanceTo(middle);
  }
  return { points, radius: radii / ((segments + 1) * sides), sides };
}
