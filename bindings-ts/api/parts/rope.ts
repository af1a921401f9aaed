import { checkInteger } from '../arguments/check.js';
import { setU32 } from '../module/heap.js';
import { DEFORMABLE, DEFORMABLE_COMMAND, DEFORMABLE_POINT, ROPE_OPTIONS } from '../module/layout.generated.js';
import { Deformable, Settings } from './deformable.js';
import { ROPE_CHANGES } from './deformable-fields.js';
import type { RopeChanges } from './deformable-options.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';

const SETTINGS = new Settings<RopeChanges>(DEFORMABLE.rope, ROPE_OPTIONS.size, ROPE_CHANGES);

/** A rope, a chain, a cable or a rod, made by `world.rope`. Segment i runs from point i to the next. */
export class Rope extends Deformable {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** How many segments it has, which is also the number of its last point. */
  get segments(): number {
    return this.count - 1;
  }

  /** Its unstretched length. Set it in each step to work a winch. */
  get length(): number {
    return this.#handle.float(DEFORMABLE.rope + ROPE_OPTIONS.length);
  }

  set length(length: number) {
    this.set({ length });
  }

  /** How many segments have been cut or have broken. */
  get cuts(): number {
    return this.#handle.word(DEFORMABLE.brokenCount);
  }

  /** The mean tension in a segment over the last step, or with none, the greatest in any. */
  tension(segment?: number): number {
    this.#handle.world();
    const last =
      segment === undefined ? this.segments - 1 : checkInteger('tension: segment', segment, 0, this.segments - 1);
    let greatest = -Infinity;
    for (let i = segment ?? 0; i <= last; i++)
      greatest = Math.max(
        greatest,
        this.#handle.float(DEFORMABLE.size + i * DEFORMABLE_POINT.size + DEFORMABLE_POINT.tension),
      );
    return greatest;
  }

  /** Parts it at a segment. Both pieces stay in this rope, and every point keeps its number. */
  cut(segment: number): void {
    setU32(ARGUMENTS, checkInteger('cut: segment', segment, 0, this.segments - 1));
    this.#handle.command('cut', DEFORMABLE_COMMAND.cut, ARGUMENTS, 4);
  }

  /** A new object of all the options that `set` takes, with those that were derived. */
  override get(): RopeChanges {
    return SETTINGS.get(this.#handle);
  }

  /** Changes the options that are given. If any differs, it wakes. */
  set(changes: RopeChanges): void {
    SETTINGS.set(this.#handle, changes);
  }
}
