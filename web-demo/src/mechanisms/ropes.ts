import type { Constraint } from 'cairn-physics/threads';
import * as THREE from 'three';

/** Draws distance joints, which have no body to show them. */
export class Ropes {
  readonly lines: THREE.LineSegments<THREE.BufferGeometry, THREE.Material>;
  readonly #joints: Constraint[];
  readonly #ends: THREE.BufferAttribute;
  readonly #point = new Float32Array(3);

  constructor(constraints: readonly Constraint[]) {
    this.#joints = constraints.filter(({ kind }) => kind === 'distance');
    this.#ends = new THREE.BufferAttribute(new Float32Array(6 * this.#joints.length), 3);
    const geometry = new THREE.BufferGeometry().setAttribute('position', this.#ends);
    this.lines = new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ color: 0x6b5a45 }));
    this.lines.frustumCulled = false;
  }

  sync(): void {
    for (const [i, joint] of this.#joints.entries()) {
      this.#ends.set(joint.anchorA(this.#point), 6 * i);
      this.#ends.set(joint.anchorB(this.#point), 6 * i + 3);
    }
    this.#ends.needsUpdate = true;
  }

  dispose(): void {
    this.lines.geometry.dispose();
    this.lines.material.dispose();
  }
}
