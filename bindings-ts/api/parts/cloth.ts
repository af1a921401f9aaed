import { checkInteger } from '../arguments/check.js';
import { setU32 } from '../module/heap.js';
import { CLOTH_OPTIONS, DEFORMABLE, DEFORMABLE_COMMAND } from '../module/layout.generated.js';
import { Deformable, Settings } from './deformable.js';
import { CLOTH_CHANGES } from './deformable-fields.js';
import type { ClothChanges } from './deformable-options.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';

const SETTINGS = new Settings<ClothChanges>(DEFORMABLE.cloth, CLOTH_OPTIONS.size, CLOTH_CHANGES);

/** A sheet that bends and hardly stretches, made by `world.cloth`. Its points are the vertices that it was given. */
export class Cloth extends Deformable {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** How many triangles have been torn out. When it changes, so does `indices()`. */
  get tears(): number {
    return this.#handle.word(DEFORMABLE.brokenCount);
  }

  /** The `bendStiffness` that the last step could reach, which is less than its own only for a very stiff, fine cloth. */
  get reachedBendStiffness(): number {
    return this.#handle.float(DEFORMABLE.bendStiffness);
  }

  /** The volume within it if its mesh is closed, and otherwise 0. */
  volume(): number {
    this.#handle.world();
    return this.#handle.float(DEFORMABLE.volume);
  }

  /** Tears out a triangle, by its number in the mesh that the cloth was made from. */
  tear(triangle: number): void {
    setU32(ARGUMENTS, checkInteger('tear: triangle', triangle, 0, this.#handle.word(DEFORMABLE.triangleCount) - 1));
    this.#handle.command('tear', DEFORMABLE_COMMAND.cut, ARGUMENTS, 4);
  }

  /** A new object of all the options that `set` takes, with those that were derived. */
  override get(): ClothChanges {
    return SETTINGS.get(this.#handle);
  }

  /** Changes the options that are given. If any differs, it wakes. */
  set(changes: ClothChanges): void {
    SETTINGS.set(this.#handle, changes);
  }
}
