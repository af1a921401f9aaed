import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  type Material,
  Mesh,
  MeshPhysicalMaterial,
  Sphere,
} from 'three';
import { bound, type ParticleForm, upload } from './form.js';
import { Net } from './net.js';

/** In spacings: the surface is never further from a particle, along an axis. */
const REACH = 2.5;

/** Its lengths follow the spacing, so it looks the same in any units. */
function water(spacing: number): Material {
  return new MeshPhysicalMaterial({
    color: 0x7cc8ee,
    roughness: 0.08,
    ior: 1.33,
    transmission: 0.8,
    thickness: 3 * spacing,
    attenuationColor: 0x1c8fd0,
    attenuationDistance: 7 * spacing,
  });
}

const moving = (array: Float32Array | Uint32Array, size: number) =>
  new BufferAttribute(array, size).setUsage(DynamicDrawUsage);

/** A liquid, as one smooth surface. */
export class LiquidForm implements ParticleForm {
  readonly mesh: Mesh;
  readonly #spacing: number;
  readonly #net: Net;
  readonly #ownMaterial: Material | null;
  #geometry = new BufferGeometry();

  constructor(spacing: number, material: Material | undefined) {
    this.#spacing = spacing;
    this.#net = new Net(spacing);
    this.#ownMaterial = material ? null : water(spacing);
    this.mesh = new Mesh(this.#geometry, material ?? (this.#ownMaterial as Material));
  }

  draw(points: Float64Array, count: number): void {
    const net = this.#net;
    net.build(points, count);
    const { index, attributes } = this.#geometry;
    if (index?.array !== net.indices || attributes.position?.array !== net.positions) this.#replaceGeometry();
    const geometry = this.#geometry;
    upload(geometry.index as BufferAttribute, net.indexCount);
    upload(geometry.attributes.position as BufferAttribute, 3 * net.vertexCount);
    upload(geometry.attributes.normal as BufferAttribute, 3 * net.vertexCount);
    geometry.setDrawRange(0, net.indexCount);
    bound(points, count, REACH, this.#spacing, geometry.boundingBox as Box3, geometry.boundingSphere as Sphere);
  }

  dispose(): void {
    this.#geometry.dispose();
    this.#ownMaterial?.dispose();
  }

  /** A buffer on the GPU cannot grow, and is freed only with its geometry. */
  #replaceGeometry(): void {
    const { positions, normals, indices } = this.#net;
    this.#geometry.dispose();
    const geometry = new BufferGeometry().setIndex(moving(indices, 1));
    geometry.setAttribute('position', moving(positions, 3)).setAttribute('normal', moving(normals, 3));
    this.mesh.geometry = this.#geometry = Object.assign(geometry, {
      boundingBox: new Box3(),
      boundingSphere: new Sphere(),
    });
  }
}
