import { type Body, type Constraint, Motion, type World } from 'cairn-physics/threads';
import * as THREE from 'three';

const REACH = 200;
/** The most that it accelerates what it holds, in m/s². */
const STRENGTH = 80;

/** Drags a body with a drive, in the plane that faces the ray that picked it. */
export class Hand {
  readonly #drive: Constraint;
  readonly #plane: THREE.Plane;

  /** Takes hold of the dynamic body that the ray hits first, if there is one. */
  static pick(world: World, { origin, direction }: THREE.Ray): Hand | undefined {
    const { x, y, z } = direction.clone().multiplyScalar(REACH);
    const hit = world.rayCast(origin.x, origin.y, origin.z, x, y, z);
    if (hit?.body.motion !== Motion.Dynamic) return undefined;
    return new Hand(hit.body, new THREE.Vector3().copy(hit), direction);
  }

  constructor(body: Body, point: THREE.Vector3, facing: THREE.Vector3) {
    const mass = body.mass();
    this.#drive = body.world.drive(body, null, {
      point,
      maxForce: STRENGTH * mass,
      angular: 'velocity',
      maxTorque: mass,
    });
    this.#plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, point);
  }

  follow(ray: THREE.Ray): void {
    const target = ray.intersectPlane(this.#plane, new THREE.Vector3());
    // Going back in time takes the drive away.
    if (target && !this.#drive.destroyed) this.#drive.setTargetPosition(target.x, target.y, target.z);
  }

  release(): void {
    this.#drive.destroy();
  }
}
