import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { type Affine, diagonalOf, isSheared, ROUNDING, toElements } from '../scene/affine.js';
import { renewWorldMatrix } from './world-matrix.js';

const position = new Vector3();
const rotation = new Quaternion();
const UNIT = new Vector3(1, 1, 1);

/** The way from the world into a parent. Siblings come one after another, and share it. */
export class ParentFrame {
  readonly inverse = new Matrix4();
  readonly unturn = new Quaternion();
  /** Whether it only moves, turns and scales evenly, so that a child's position and quaternion can undo it. */
  similar = true;
  #parent: Object3D | null | undefined;
  readonly #origin = new Vector3();
  readonly #scale = new Vector3();
  readonly #even = new Matrix4();

  /** Parents may have moved since. */
  forget(): void {
    this.#parent = undefined;
  }

  enter(parent: Object3D | null): void {
    if (parent === this.#parent) return;
    this.#parent = parent;
    const { inverse } = this;
    if (parent) inverse.copy(renewWorldMatrix(parent)).invert();
    else inverse.identity();
    inverse.decompose(this.#origin, this.unturn, this.#scale);
    const size = Math.abs(this.#scale.x);
    const { elements } = this.#even.compose(this.#origin, this.unturn.normalize(), this.#scale.setScalar(size));
    this.similar = true;
    for (let i = 0; i < 12; i++) {
      if (!(Math.abs((elements[i] as number) - (inverse.elements[i] as number)) <= ROUNDING * size))
        this.similar = false;
    }
  }
}

/** Places an object by its `matrix`, which it takes over from three.js until it lets go. */
class MatrixWriter {
  readonly object: Object3D;
  #tookMatrix = false;

  constructor(object: Object3D) {
    this.object = object;
  }

  /** Works out the `matrix` that leads from the parent to the object's `matrixWorld`. */
  protected keepWorldMatrix(parent: ParentFrame): void {
    const { object } = this;
    this.#tookMatrix ||= object.matrixAutoUpdate;
    object.matrixAutoUpdate = false;
    object.matrix.multiplyMatrices(parent.inverse, object.matrixWorld);
    object.matrix.decompose(object.position, object.quaternion, object.scale);
    object.matrixWorldNeedsUpdate = true;
  }

  letGo(): void {
    if (this.#tookMatrix) this.object.matrixAutoUpdate = true;
    this.#tookMatrix = false;
  }
}

/** Holds a twin in its place by the mesh whose matrices it shares, since a body between them would move it twice. */
export class TwinWriter extends MatrixWriter {
  /** A hold outlasts the body between them, which may leave the twin in need of a shear. */
  static readonly #held = new WeakSet<Object3D>();
  readonly #mesh: Object3D;
  readonly #offset: Matrix4;

  constructor(twin: Object3D, mesh: Object3D) {
    super(twin);
    this.#mesh = mesh;
    this.#offset = renewWorldMatrix(mesh).clone().invert().multiply(renewWorldMatrix(twin));
  }

  static holds(object: Object3D): boolean {
    return TwinWriter.#held.has(object);
  }

  /** `isPlaced` tells whether `sync` moves an object relative to its parent. */
  write(parent: ParentFrame, isPlaced: (object: Object3D) => boolean): void {
    const { object } = this;
    let above = object.parent;
    for (; above && above !== this.#mesh; above = above.parent) if (isPlaced(above)) TwinWriter.#held.add(object);
    if (!above) this.letGo();
    if (!TwinWriter.holds(object)) return;
    parent.enter(object.parent);
    object.matrixWorld.multiplyMatrices(renewWorldMatrix(this.#mesh), this.#offset);
    this.keepWorldMatrix(parent);
  }

  override letGo(): void {
    super.letGo();
    TwinWriter.#held.delete(this.object);
  }
}

/** Puts one object where its body is. */
export class ObjectWriter extends MatrixWriter {
  readonly #stretch: Matrix4;
  /** Whether the object's own scale is all that lies between its rotation and its vertices. */
  readonly #plain: boolean;

  constructor(object: Object3D, stretch: Affine) {
    super(object);
    this.#stretch = new Matrix4().fromArray(toElements(stretch));
    const sameSigns = diagonalOf(stretch).every((factor, i) => factor < 0 === object.scale.getComponent(i) < 0);
    this.#plain = object.matrixAutoUpdate && !object.pivot && sameSigns && !isSheared(stretch);
  }

  write(poses: Float64Array, at: number, parent: ParentFrame): void {
    const { object } = this;
    parent.enter(object.parent);
    position.fromArray(poses, at);
    rotation.fromArray(poses, at + 3);
    if (this.#plain && parent.similar && object.matrixAutoUpdate && object.matrixWorldAutoUpdate) {
      object.position.copy(position.applyMatrix4(parent.inverse));
      // Setting a quaternion also works out Euler angles, which a body at rest can do without.
      if (!object.quaternion.equals(rotation.premultiply(parent.unturn))) object.quaternion.copy(rotation);
      return;
    }
    // What turns under an uneven scale stays rigid only by a shear, which position, quaternion and scale cannot hold.
    object.matrixWorld.compose(position, rotation, UNIT).multiply(this.#stretch);
    this.keepWorldMatrix(parent);
  }
}
