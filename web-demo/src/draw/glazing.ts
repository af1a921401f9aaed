import * as THREE from 'three';

/** Glass that veils what is behind it less than the finish does, for tanks and vessels. */
export function clearGlass(opacity = 0.08): THREE.Material {
  const look = { color: 0x9fd0e0, roughness: 0.05, side: THREE.DoubleSide };
  return new THREE.MeshStandardMaterial({ ...look, transparent: true, opacity, depthWrite: false });
}

/** A floor and a haze that are dark enough for water and glass to show against. */
export const SLATE = { floor: 0x8794a0, haze: 0xc3cfd8 };
