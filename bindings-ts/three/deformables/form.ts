// What the geometries of ropes, cloth and soft bodies share.
import {
  Box3,
  BufferAttribute,
  type BufferGeometry,
  DynamicDrawUsage,
  type Matrix4,
  type Mesh,
  type SkinnedMesh,
  Sphere,
} from 'three';
import { isSkinned, renewSkinFrame } from '../drawing.js';
import { renewWorldMatrix } from '../world-matrix.js';

/** A geometry that takes the shape of a deformable. */
export interface Form {
  readonly geometry: BufferGeometry;
  /** Gives its points or vertices in the world, in an array that the next call writes over. */
  read(alpha: number): Float64Array;
  /** Finds which triangles or segments are gone, if their number has changed or `afresh`. */
  renewIndex(afresh: boolean): void;
  /** `frame` leads from the geometry to the world. */
  draw(points: Float64Array, frame: Matrix4, inverse: Matrix4): void;
}

export function addMovingAttribute(geometry: BufferGeometry, name: string, count: number): Float32Array {
  const array = new Float32Array(3 * count);
  geometry.setAttribute(name, new BufferAttribute(array, 3).setUsage(DynamicDrawUsage));
  return array;
}

/** `from` and `to` are flat x, y, z. */
export function mapPoints({ elements }: Matrix4, from: Float64Array, to: Float32Array | Float64Array): void {
  for (let i = 0; i < from.length; i += 3) {
    const x = from[i] as number;
    const y = from[i + 1] as number;
    const z = from[i + 2] as number;
    for (let k = 0; k < 3; k++) {
      const turned = (elements[k] as number) * x + (elements[4 + k] as number) * y + (elements[8 + k] as number) * z;
      to[i + k] = turned + (elements[12 + k] as number);
    }
  }
}

const limits = new Float64Array(6);

/** three.js works the bounds out once, and would then cull a mesh that leaves them, and miss it with rays. */
export function renewBounds(geometry: BufferGeometry): void {
  const { array } = geometry.getAttribute('position');
  for (let k = 0; k < 3; k++) {
    let low = array[k] as number;
    let high = low;
    for (let i = k; i < array.length; i += 3) {
      const value = array[i] as number;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    limits[k] = low;
    limits[3 + k] = high;
  }
  geometry.boundingBox ??= new Box3();
  geometry.boundingSphere ??= new Sphere();
  geometry.boundingBox.min.fromArray(limits, 0);
  geometry.boundingBox.max.fromArray(limits, 3);
  geometry.boundingBox.getBoundingSphere(geometry.boundingSphere);
}

/**
 * A `SkinnedMesh` is always drawn through its bones. With every vertex bound to one, the skin is only another matrix.
 * This binds them to the bone that had the most weight, and gives its number, or -1 if there is no skin.
 */
export function bindToOneBone(mesh: Mesh, geometry: BufferGeometry): number {
  if (!isSkinned(mesh)) return -1;
  const [bones, weights] = [mesh.geometry.getAttribute('skinIndex'), mesh.geometry.getAttribute('skinWeight')];
  const totals = mesh.skeleton.bones.map(() => 0);
  for (let i = 0; i < 4 * bones.count; i++) {
    const bone = bones.getComponent(i >> 2, i & 3);
    totals[bone] = (totals[bone] as number) + weights.getComponent(i >> 2, i & 3);
  }
  const bone = totals.indexOf(Math.max(...totals));
  const length = 4 * geometry.getAttribute('position').count;
  const whole = Float32Array.from({ length }, (_, i) => (i % 4 === 0 ? 1 : 0));
  geometry.setAttribute('skinIndex', new BufferAttribute(new Uint16Array(length).fill(bone), 4));
  geometry.setAttribute('skinWeight', new BufferAttribute(whole, 4));
  return bone;
}

/** From the geometry of a skin to the world, by one of its bones. */
export function boneFrame(mesh: SkinnedMesh, bone: number, out: Matrix4): Matrix4 {
  const { bones, boneInverses } = mesh.skeleton;
  const object = bones[bone];
  out.multiplyMatrices(renewWorldMatrix(mesh), renewSkinFrame(mesh));
  if (object) out.multiply(renewWorldMatrix(object));
  return out.multiply(boneInverses[bone] as Matrix4).multiply(mesh.bindMatrix);
}
