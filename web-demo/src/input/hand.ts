import { type Grab, type Hit, Motion, type World } from 'cairn-physics';
import * as THREE from 'three';

const REACH = 1000;

/** A world, and where its origin is drawn. */
export interface Placed {
  world: World;
  offset: THREE.Vector3;
}

/** Drags a body in the plane that faces the ray that picked it. Let go while it moves, the body flies on. */
export class Hand {
  readonly #grab: Grab;
  readonly #plane: THREE.Plane;
  readonly #offset: THREE.Vector3;

  /** The nearest hit of a ray in any of the worlds, if it is on a dynamic body. */
  static aim(worlds: Placed[], { origin, direction }: THREE.Ray): (Placed & { hit: Hit }) | undefined {
    const { x, y, z } = direction.clone().multiplyScalar(REACH);
    const hits = worlds.flatMap(({ world, offset }) => {
      const hit = world.rayCast(origin.x - offset.x, origin.y - offset.y, origin.z - offset.z, x, y, z);
      return hit?.body.motion === Motion.Dynamic ? [{ world, offset, hit }] : [];
    });
    return hits.sort((a, b) => a.hit.fraction - b.hit.fraction)[0];
  }

  constructor({ world, offset, hit }: Placed & { hit: Hit }, facing: THREE.Vector3) {
    const point = new THREE.Vector3().copy(hit);
    this.#grab = world.grab(hit.body, point);
    this.#plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, point.add(offset));
    this.#offset = offset;
  }

  follow(ray: THREE.Ray): void {
    const target = ray.intersectPlane(this.#plane, new THREE.Vector3())?.sub(this.#offset);
    // The scene may have destroyed the body.
    if (target && !this.#grab.destroyed) this.#grab.moveTo(target.x, target.y, target.z);
  }

  release(): void {
    this.#grab.release();
  }
}
