// What `cairn-physics/net` needs to read a deformable in one world, and to show it in another.

import { floats, getU32, RETURNED, wasm, withBlock, words } from '../module/heap.js';
import { DEFORMABLE, DEFORMABLE_COMMAND, DEFORMABLE_POINT } from '../module/layout.generated.js';
import { succeed } from '../module/result.js';
import { type Shape, shapeHandle } from '../shapes/shape.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { Deformable } from './deformable.js';
import type { PartHandle } from './part-handle.js';

export class DeformableCopies {
  readonly #owner: WorldHandle;

  constructor(owner: WorldHandle) {
    this.#owner = owner;
  }

  /** Its points, which are fewer than a welded cloth's vertices, and its segments, triangles or cells. */
  counts(deformable: Deformable): { points: number; elements: number } {
    const handle = this.#handleOf(deformable);
    return { points: handle.word(DEFORMABLE.pointCount), elements: handle.word(DEFORMABLE.elementCount) };
  }

  /** From its body. */
  readPoints(deformable: Deformable, out: Float32Array): void {
    const { buffer, byteOffset, length } = this.#handleOf(deformable).data();
    const data = new Float32Array(buffer, byteOffset, length);
    const first = (DEFORMABLE.size + DEFORMABLE_POINT.position) / 4;
    for (let i = 0, at = first; i < out.length; i += 3, at += DEFORMABLE_POINT.size / 4)
      for (let axis = 0; axis < 3; axis++) out[i + axis] = data[at + axis] as number;
  }

  /** A bit for each element that is torn or cut, or null if none is. */
  readBroken(deformable: Deformable): Uint32Array | null {
    const handle = this.#handleOf(deformable);
    if (handle.word(DEFORMABLE.brokenCount) === 0) return null;
    const size = this.#brokenBytes(handle);
    return withBlock('write', size, (block) => {
      succeed('write', wasm.cn_deformable_read_broken(handle.world(), handle.id, block));
      return words(block + size).slice(block / 4, (block + size) / 4);
    });
  }

  /** A deformable of this rest mesh that only `showPoints` moves. */
  create(shape: Shape): Deformable {
    const owner = this.#owner;
    const result = wasm.cn_deformable_create_copy(owner.pointer(), shapeHandle('read', shape).forReading(), RETURNED);
    const id = getU32(RETURNED);
    owner.followStates();
    succeed('read', result);
    return owner.parts.follow(id).part as Deformable;
  }

  showPoints(copy: Deformable, positions: Float32Array): void {
    withBlock('update', positions.byteLength, (block) => {
      floats(block + positions.byteLength).set(positions, block / 4);
      this.#handleOf(copy).command('update', DEFORMABLE_COMMAND.showPoints, block, positions.byteLength);
    });
  }

  showBroken(copy: Deformable, broken: Uint32Array | null): void {
    const handle = this.#handleOf(copy);
    const size = this.#brokenBytes(handle);
    withBlock('update', size, (block) => {
      words(block + size).set(broken ?? new Uint32Array(size / 4), block / 4);
      handle.command('update', DEFORMABLE_COMMAND.showBroken, block, size);
    });
  }

  #brokenBytes(handle: PartHandle): number {
    return 4 * Math.ceil(handle.word(DEFORMABLE.elementCount) / 32);
  }

  #handleOf({ id }: Deformable): PartHandle {
    return this.#owner.parts.registry.named(id);
  }
}
