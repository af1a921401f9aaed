import { Quaternion, Vector3 } from 'three';

const inverse = new Quaternion();

/** A position and a rotation. Each method returns `this`. */
export class Frame {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();

  copy({ position, rotation }: Frame): this {
    this.position.copy(position);
    this.rotation.copy(rotation);
    return this;
  }

  /** Takes it from the world into `base`. */
  enter(base: Frame): this {
    inverse.copy(base.rotation).conjugate();
    this.position.sub(base.position).applyQuaternion(inverse);
    this.rotation.premultiply(inverse);
    return this;
  }

  /** Takes it from `base` into the world. */
  leave(base: Frame): this {
    this.position.applyQuaternion(base.rotation).add(base.position);
    this.rotation.premultiply(base.rotation).normalize();
    return this;
  }
}
