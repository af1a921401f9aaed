import type { Triangles } from 'cairn-physics';
import * as THREE from 'three';

/** The geometry of `shape.triangles()`, without normals. */
export function toGeometry({ vertices, indices }: Triangles): THREE.BufferGeometry {
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(vertices, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
}
