// Which vertices of a geometry are one point, and which of those are shaded as one.
import { Box3, type BufferAttribute, type BufferGeometry, Vector3 } from 'three';

/** Vertices closer than this share of the geometry's size differ only by rounding. No grid of an artist's falls on it. */
const WELD = Math.SQRT2 * 1e-6;
/** The cosine of 2°, which normals that were stored in bytes may be apart. */
const SAME_NORMAL = 0.9994;

/** For each vertex, the first that is at its place. */
export function weldsOf(geometry: BufferGeometry): Uint32Array {
  const position = geometry.getAttribute('position') as BufferAttribute;
  const vertex = new Vector3();
  const cell = WELD * new Box3().setFromBufferAttribute(position).getSize(vertex).length();
  const firsts = new Map<string, number>();
  return Uint32Array.from({ length: position.count }, (_, i) => {
    const key = vertex.fromBufferAttribute(position, i).divideScalar(cell).round().toArray().join();
    if (!firsts.has(key)) firsts.set(key, i);
    return firsts.get(key) as number;
  });
}

/** For each vertex, the first that has its place and its normal. */
export function smoothingOf(geometry: BufferGeometry): Uint32Array {
  const welds = weldsOf(geometry);
  const normal = geometry.getAttribute('normal');
  if (!normal) return welds;
  const [own, other] = [new Vector3(), new Vector3()];
  const agrees = (i: number) => other.fromBufferAttribute(normal, i).normalize().dot(own) > SAME_NORMAL;
  const leaders: number[][] = [];
  return welds.map((weld, i) => {
    own.fromBufferAttribute(normal, i).normalize();
    leaders[weld] ??= [];
    const leader = leaders[weld].find(agrees);
    if (leader === undefined) leaders[weld].push(i);
    return leader ?? i;
  });
}
