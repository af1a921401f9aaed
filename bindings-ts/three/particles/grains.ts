import {
  Box3,
  BufferAttribute,
  type BufferGeometry,
  DynamicDrawUsage,
  IcosahedronGeometry,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  MeshStandardMaterial,
  Sphere,
} from 'three';
import { bound, type ParticleForm, upload, withRoom } from './form.js';

/** In spacings. It is more than a grain's own, so that little shows through a heap. */
const PEBBLE_RADIUS = 0.66;
/** In cycles for each spacing along x, y and z, for each part of a grain's quaternion. No two are in a simple ratio. */
const TUMBLE = Float64Array.of(0.131, 0.043, -0.089, -0.071, 0.149, 0.053, 0.059, -0.097, 0.139, 0.101, 0.079, 0.113);

/** One side is darker than the other, so grains that are turned differently have different shades. */
function pebble(): BufferGeometry {
  const geometry = new IcosahedronGeometry(PEBBLE_RADIUS);
  const { array } = geometry.getAttribute('normal');
  const shades = Float32Array.from(array, (_, i) => 0.8 + 0.2 * (array[i - (i % 3)] as number));
  return geometry.setAttribute('color', new BufferAttribute(shades, 3));
}

const phases = new Float64Array(4);
const turn = new Float64Array(4);

/**
 * Grains, as instances. They have no spin, and their numbers change as others go, so each is turned by where it is: it
 * tumbles as it moves, lies still at rest, and looks the same after a restore.
 */
export class GrainsForm implements ParticleForm {
  readonly mesh: InstancedMesh;
  readonly #spacing: number;
  readonly #reach: number;
  readonly #own: { dispose(): void }[] = [];

  constructor(spacing: number, given: BufferGeometry | undefined, material: Material | undefined) {
    const geometry = given ?? pebble();
    const vertexColors = geometry.hasAttribute('color');
    const look = material ?? new MeshStandardMaterial({ color: 0xe8bf7a, roughness: 0.9, vertexColors });
    if (!given) this.#own.push(geometry);
    if (!material) this.#own.push(look);
    geometry.computeBoundingSphere();
    const { center, radius } = geometry.boundingSphere as Sphere;
    this.#reach = center.length() + radius;
    this.#spacing = spacing;
    this.mesh = new InstancedMesh(geometry, look, 1);
    this.mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  }

  draw(points: Float64Array, count: number, origin: Float64Array): void {
    const { mesh } = this;
    if (mesh.instanceMatrix.count < count) this.#grow(count);
    const matrices = mesh.instanceMatrix.array as Float32Array;
    for (let k = 0; k < 4; k++) {
      phases[k] = k / 4;
      for (let axis = 0; axis < 3; axis++) {
        (phases[k] as number) += (TUMBLE[3 * k + axis] as number) * (origin[axis] as number);
      }
    }
    for (let i = 0; i < count; i++) this.#place(points, i, matrices);
    mesh.count = count;
    upload(mesh.instanceMatrix, 16 * count);
    mesh.boundingBox ??= new Box3();
    mesh.boundingSphere ??= new Sphere();
    bound(points, count, this.#reach, this.#spacing, mesh.boundingBox, mesh.boundingSphere);
  }

  dispose(): void {
    this.mesh.dispose();
    for (const each of this.#own) each.dispose();
  }

  #place(points: Float64Array, grain: number, matrices: Float32Array): void {
    for (let k = 0; k < 4; k++) {
      let phase = phases[k] as number;
      for (let axis = 0; axis < 3; axis++) {
        phase += (TUMBLE[3 * k + axis] as number) * (points[3 * grain + axis] as number);
      }
      turn[k] = Math.abs(phase - Math.floor(phase) - 0.5) - 0.25;
    }
    const x = turn[0] as number;
    const y = turn[1] as number;
    const z = turn[2] as number;
    const w = turn[3] as number;
    const size = this.#spacing;
    const twice = (2 * size) / (x * x + y * y + z * z + w * w + 1e-30);
    const at = 16 * grain;
    matrices[at] = size - twice * (y * y + z * z);
    matrices[at + 1] = twice * (x * y + w * z);
    matrices[at + 2] = twice * (x * z - w * y);
    matrices[at + 4] = twice * (x * y - w * z);
    matrices[at + 5] = size - twice * (x * x + z * z);
    matrices[at + 6] = twice * (y * z + w * x);
    matrices[at + 8] = twice * (x * z + w * y);
    matrices[at + 9] = twice * (y * z - w * x);
    matrices[at + 10] = size - twice * (x * x + y * y);
    for (let axis = 0; axis < 3; axis++) matrices[at + 12 + axis] = size * (points[3 * grain + axis] as number);
    matrices[at + 15] = 1;
  }

  /** A buffer on the GPU cannot grow. Colours that the game has given stay, and further grains are white. */
  #grow(count: number): void {
    const { mesh } = this;
    mesh.dispose();
    const matrices = withRoom(mesh.instanceMatrix.array as Float32Array, 16 * count);
    mesh.instanceMatrix = new InstancedBufferAttribute(matrices, 16).setUsage(DynamicDrawUsage);
    if (!mesh.instanceColor) return;
    const colors = new Float32Array(3 * Math.max(mesh.instanceMatrix.count, mesh.instanceColor.count)).fill(1);
    colors.set(mesh.instanceColor.array);
    mesh.instanceColor = new InstancedBufferAttribute(colors, 3);
  }
}
