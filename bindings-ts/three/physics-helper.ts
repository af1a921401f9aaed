import { BufferAttribute, BufferGeometry, DynamicDrawUsage, LineBasicMaterial, LineSegments } from 'three';
import type { DebugOptions, World } from '../api/index.js';
import { engineOf } from '../scene/faults.js';

/** Draws a world's debug lines. Add it to the scene itself, and call `update` once a frame. */
export class PhysicsHelper extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** The world that it draws. */
  world: World;

  /** What it draws, as for `world.debugLines`. The origin is the helper's own position. */
  options: Omit<DebugOptions, 'origin'>;

  /** Starts out with the lines of the world as it is. */
  constructor(world: World, options: Omit<DebugOptions, 'origin'> = {}) {
    engineOf('new PhysicsHelper', world);
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, toneMapped: false }));
    this.world = world;
    this.options = options;
    this.frustumCulled = false;
    this.update();
  }

  /** Fetches the lines again, unless it is not `visible`. */
  update(): void {
    if (!this.visible) return;
    const { vertices, colors } = this.world.debugLines({ ...this.options, origin: this.position });
    if (!(this.geometry.getAttribute('position')?.array.length >= vertices.length)) this.#grow(2 * vertices.length);
    this.#fill('position', vertices);
    this.#fill('color', colors);
    this.geometry.setDrawRange(0, vertices.length / 3);
  }

  /** A Raycaster passes through it. */
  override raycast(): void {}

  /** Frees its buffers and material on the GPU. */
  override dispose(): void {
    super.dispose?.();
    this.geometry.dispose();
    this.material.dispose();
  }

  /** A buffer on the GPU cannot grow, and is freed only with its geometry. */
  #grow(length: number): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry();
    for (const name of ['position', 'color']) {
      this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(length), 3).setUsage(DynamicDrawUsage));
    }
  }

  #fill(name: string, values: Float32Array): void {
    const attribute = this.geometry.getAttribute(name) as BufferAttribute;
    attribute.set(values);
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(0, values.length);
    attribute.needsUpdate = true;
  }
}
