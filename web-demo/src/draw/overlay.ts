import { PhysicsHelper } from 'cairn-physics/three';
import * as THREE from 'three';
import type { Placed } from '../time/player.ts';

/** The engine's own drawing of shapes, contacts and joints, over everything else. */
export class Overlay extends THREE.Group {
  #helpers: PhysicsHelper[] = [];
  #placed: Placed[] = [];

  /** Shows these worlds as they are now. */
  show(placed: Placed[]): void {
    if (placed !== this.#placed) this.#follow(placed);
    this.quaternion.copy(placed[0]?.turn ?? new THREE.Quaternion());
    for (const helper of this.#helpers) helper.update();
  }

  #follow(placed: Placed[]): void {
    this.clear();
    for (const helper of this.#helpers) helper.dispose();
    this.#placed = placed;
    this.#helpers = placed.map(({ world, offset }) => {
      const helper = new PhysicsHelper(world, { contacts: true, constraints: true, parts: true });
      Object.assign(helper.material, { depthTest: false, transparent: true, fog: false });
      // A helper's own position is the origin of its lines, so a holder moves them.
      const holder = new THREE.Group().add(helper);
      holder.position.copy(offset);
      holder.renderOrder = 1;
      this.add(holder);
      return helper;
    });
  }
}
