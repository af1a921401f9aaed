import { Quaternion, Vector3 } from 'three';
import type { Body } from '../../api/index.js';
import { POSE_LENGTH } from './poser.js';

const turn = new Quaternion();
const earlier = new Quaternion();
const point = new Vector3();

/** Goes on past `after` by a share of the way from `before`. The rotations are left for the ragdoll to normalise. */
export function extrapolate(before: Float64Array, after: Float64Array, share: number, out: Float64Array): Float64Array {
  for (let at = 0; at < out.length; at += POSE_LENGTH) {
    const sign = turn.fromArray(after, at + 3).dot(earlier.fromArray(before, at + 3)) < 0 ? -1 : 1;
    for (let k = at; k < at + POSE_LENGTH; k++) {
      const last = (k < at + 3 ? 1 : sign) * (before[k] as number);
      out[k] = (after[k] as number) + share * ((after[k] as number) - last);
    }
  }
  return out;
}

/** How fast the segments of a figure move, from its poses in the last two frames. */
export class LimbVelocities {
  readonly #before: Float64Array;
  readonly #after: Float64Array;
  /** The seconds between the two, or 0 while there are not two. */
  #interval = 0;
  #started = false;

  constructor(count: number) {
    this.#before = new Float64Array(POSE_LENGTH * count);
    this.#after = new Float64Array(POSE_LENGTH * count);
  }

  /** A pose that comes after no time, as when the game is paused or the model is teleported, keeps the velocities. */
  note(pose: Float64Array, dt: number): void {
    if (dt > 0) {
      this.#before.set(this.#after);
      this.#interval = this.#started ? dt : 0;
    } else {
      for (let i = 0; i < pose.length; i += POSE_LENGTH) {
        for (let k = i; k < i + 3; k++) {
          this.#before[k] = (this.#before[k] as number) + (pose[k] as number) - (this.#after[k] as number);
        }
        turn.fromArray(pose, i + 3).multiply(earlier.fromArray(this.#after, i + 3).conjugate());
        turn.multiply(earlier.fromArray(this.#before, i + 3)).toArray(this.#before, i + 3);
      }
    }
    this.#after.set(pose);
    this.#started = true;
  }

  /** Of a segment's pivot. */
  linear(segment: number, out: Vector3): Vector3 {
    const at = POSE_LENGTH * segment;
    if (this.#interval === 0) return out.set(0, 0, 0);
    return out.fromArray(this.#after, at).sub(point.fromArray(this.#before, at)).divideScalar(this.#interval);
  }

  angular(segment: number, out: Vector3): Vector3 {
    const at = POSE_LENGTH * segment + 3;
    const { x, y, z, w } = turn.fromArray(this.#after, at).multiply(earlier.fromArray(this.#before, at).conjugate());
    const sine = out.set(x, y, z).length();
    if (this.#interval === 0 || sine === 0) return out.set(0, 0, 0);
    return out.multiplyScalar((2 * Math.atan2(w < 0 ? -sine : sine, Math.abs(w))) / (sine * this.#interval));
  }

  /** Sets the bodies moving as their segments do. `pose` has their pivots. */
  giveTo(bodies: readonly Body[], pose: Float64Array): void {
    const [linear, angular, lever] = [new Vector3(), new Vector3(), new Vector3()];
    for (const [i, body] of bodies.entries()) {
      if (body.destroyed) continue;
      lever.set(body.x, body.y, body.z).sub(point.fromArray(pose, POSE_LENGTH * i));
      this.angular(i, angular);
      this.linear(i, linear).sub(lever.cross(angular));
      body.setVelocity(linear.x, linear.y, linear.z);
      body.setAngularVelocity(angular.x, angular.y, angular.z);
    }
  }
}
