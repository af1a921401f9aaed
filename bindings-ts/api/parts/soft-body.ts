import type { Output } from '../base/types.js';
import { DEFORMABLE, SOFT_BODY_OPTIONS } from '../module/layout.generated.js';
import { Deformable, readBlended, Settings } from './deformable.js';
import { SOFT_BODY_CHANGES } from './deformable-fields.js';
import type { SoftBodyChanges } from './deformable-options.js';
import type { PartHandle } from './part-handle.js';

const SETTINGS = new Settings<SoftBodyChanges>(DEFORMABLE.softBody, SOFT_BODY_OPTIONS.size, SOFT_BODY_CHANGES);

/** An elastic solid, made by `world.softBody`. Its points are those of a lattice that fills it, and carry its mesh along. */
export class SoftBody extends Deformable {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** The spacing of its points. */
  get cell(): number {
    return this.#handle.float(DEFORMABLE.softBody + SOFT_BODY_OPTIONS.cell);
  }

  /** How many vertices its mesh has. */
  get vertexCount(): number {
    return this.#handle.word(DEFORMABLE.vertexCount);
  }

  /** The `youngsModulus` that the last step could reach. It is less than its own if it is too stiff for its `cell`. */
  get reachedYoungsModulus(): number {
    return this.#handle.float(DEFORMABLE.youngsModulus);
  }

  /** The `poissonRatio` that the last step could reach, which is the first to give. */
  get reachedPoissonRatio(): number {
    return this.#handle.float(DEFORMABLE.poissonRatio);
  }

  /** Its volume at the end of the last step. */
  volume(): number {
    this.#handle.world();
    return this.#handle.float(DEFORMABLE.volume);
  }

  /** As `readPositions`, for the vertices of its mesh, in the order that they were given. */
  readVertices<Out extends Output>(out: Out, alpha = 1): Out {
    readBlended(this.#handle, 'readVertices', this.vertexCount, out, alpha);
    return out;
  }

  /** A new object of all the options that `set` takes, with those that were derived. */
  override get(): SoftBodyChanges {
    return SETTINGS.get(this.#handle);
  }

  /** Changes the options that are given. If any differs, it wakes. */
  set(changes: SoftBodyChanges): void {
    SETTINGS.set(this.#handle, changes);
  }
}
