import * as THREE from 'three';
import { glow, lampFace } from './art.ts';

const GLOW = glow();
const HALO_REACH = 3.5;
/** Metres: enough to keep flat things from flickering through one another. */
const LIFT = 0.0004;

/** A round, labelled light that faces up, with a halo on the playfield. */
export class Lamp extends THREE.Group {
  readonly #face: THREE.MeshStandardMaterial;
  readonly #halo: THREE.MeshBasicMaterial;

  constructor(color: string, label: string, radius: number, height = 0) {
    super();
    const map = lampFace(label);
    this.#face = new THREE.MeshStandardMaterial({ color, map, emissive: color, emissiveMap: map, roughness: 0.5 });
    this.#face.color.multiplyScalar(0.35);
    this.#halo = new THREE.MeshBasicMaterial({
      color,
      map: GLOW,
      transparent: true,
      blending: THREE.AdditiveBlending,
      depthWrite: false,
    });
    const face = new THREE.Mesh(new THREE.CircleGeometry(radius, 32).rotateX(-Math.PI / 2), this.#face);
    const halo = new THREE.Mesh(new THREE.CircleGeometry(HALO_REACH * radius).rotateX(-Math.PI / 2), this.#halo);
    face.position.y = height + 2 * LIFT;
    halo.position.y = LIFT;
    this.add(face, halo);
  }

  /** From 0, off, to 1. */
  shine(brightness: number): void {
    this.#face.emissiveIntensity = 2.2 * brightness;
    this.#halo.opacity = brightness;
  }
}
