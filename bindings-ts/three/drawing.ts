// The triangles that three.js draws for a mesh.
import { type BufferGeometry, FrontSide, type Matrix4, type Mesh, type Side, type SkinnedMesh, Vector3 } from 'three';
import { renewWorldMatrix } from './world-matrix.js';

/** A run of corners that is drawn with one material. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly side: Side;
}

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  return Boolean((mesh as SkinnedMesh).skeleton) && mesh.geometry.hasAttribute('skinIndex');
}

const cornerCount = ({ index, attributes }: BufferGeometry): number =>
  attributes.position ? (index ?? attributes.position).count : 0;

/** Groups count only under an array of materials, and then those without a material are not drawn. */
export function spansOf({ geometry, material }: Mesh): Span[] {
  const { drawRange, groups } = geometry;
  const runs = Array.isArray(material)
    ? groups.map(({ start, count, materialIndex = -1 }) => ({ start, count, side: material[materialIndex]?.side }))
    : [{ start: 0, count: Number.POSITIVE_INFINITY, side: material?.side ?? FrontSide }];
  return runs.flatMap(({ side, ...run }) => {
    const start = Math.max(run.start, drawRange.start);
    const end = Math.min(run.start + run.count, drawRange.start + drawRange.count, cornerCount(geometry));
    return side !== undefined && end - start >= 3 ? [{ start, end, side }] : [];
  });
}

/** The first corner of each triangle. One that several spans draw is given once. */
export function cornersOf(geometry: BufferGeometry, spans: readonly Span[]): number[] {
  const taken = new Uint8Array(cornerCount(geometry));
  const corners: number[] = [];
  for (const { start, end } of spans) {
    for (let first = start; first + 3 <= end; first += 3) {
      if (taken[first]) continue;
      taken[first] = 1;
      corners.push(first);
    }
  }
  return corners;
}

export function indicesOf(geometry: BufferGeometry, spans: readonly Span[]): Uint32Array {
  const corners = cornersOf(geometry, spans);
  const indices = new Uint32Array(3 * corners.length);
  for (let i = 0; i < indices.length; i++) {
    const at = (corners[Math.floor(i / 3)] as number) + (i % 3);
    indices[i] = geometry.index?.getX(at) ?? at;
  }
  return indices;
}

/** From the bones' world to the mesh's own frame. */
export function renewSkinFrame(mesh: SkinnedMesh): Matrix4 {
  return mesh.bindMatrixInverse.copy(mesh.bindMode === 'attached' ? renewWorldMatrix(mesh) : mesh.bindMatrix).invert();
}

/** A skin is read through matrices that three.js renews only when it renders. */
function renewSkin(mesh: SkinnedMesh): void {
  for (const bone of mesh.skeleton.bones) if (bone) renewWorldMatrix(bone);
  renewSkinFrame(mesh);
}

/** In the mesh's own frame, with its morphs and skin as they are now. */
export function verticesOf(mesh: Mesh): Float32Array {
  const position = mesh.geometry.getAttribute('position');
  const unbound = 'bindMode' in mesh && !isSkinned(mesh);
  if (isSkinned(mesh)) renewSkin(mesh);
  const vertices = new Float32Array(3 * position.count);
  const vertex = new Vector3();
  for (let i = 0; i < position.count; i++) {
    (unbound ? vertex.fromBufferAttribute(position, i) : mesh.getVertexPosition(i, vertex)).toArray(vertices, 3 * i);
  }
  return vertices;
}
