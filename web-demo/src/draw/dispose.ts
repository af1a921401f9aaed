import * as THREE from 'three';
import { FINISHES } from './palette.ts';

const SHARED = new Set<THREE.Material>(Object.values(FINISHES));

/** Takes an object out of its scene, and frees what the graphics card holds for it and its children. */
export function dispose(root: THREE.Object3D): void {
  root.removeFromParent().traverse((object) => {
    if (object instanceof THREE.InstancedMesh) object.dispose();
    const { geometry, material = [] } = object as Partial<THREE.Mesh>;
    geometry?.dispose();
    for (const each of [material].flat()) {
      if (SHARED.has(each)) continue;
      for (const value of Object.values(each)) if (value instanceof THREE.Texture) value.dispose();
      each.dispose();
    }
  });
}
