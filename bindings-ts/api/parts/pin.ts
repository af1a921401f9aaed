import { checkInteger, invalid, isList } from '../arguments/check.js';
import { pinDefFields } from '../arguments/fields.generated.js';
import { readOptions, tableOf, writeOptions } from '../arguments/fields.js';
import { checkLength } from '../arguments/staging.js';
import type { Body } from '../bodies/body.js';
import { reserve, setU32, wasm, withBlock } from '../module/heap.js';
import { DEFORMABLE, LIMITS, PART_KIND, PIN, PIN_COMMAND, PIN_DEF } from '../module/layout.generated.js';
import { writePositions } from './deformable-fields.js';
import type { PinOptions } from './deformable-options.js';
import { Part } from './part.js';
import { partFields } from './part-fields.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';

const { distance, maxForce, clamp } = pinDefFields(0);

const FIELDS = tableOf<PinOptions>()({ distance, maxForce, clamp, ...partFields() });

/** @internal */
export function makePin(
  call: 'pin' | 'attach',
  deformable: PartHandle,
  index: number | ArrayLike<number>,
  body: Body | null,
  options: PinOptions,
): Pin {
  const { owner } = deformable;
  const world = deformable.world();
  const indices = isList(index) ? index : [index];
  const count = indices.length;
  if (count < 1 || count > LIMITS.maxDrawnVertices)
    throw invalid(`${call}: index`, `a point, or an array of 1 to ${LIMITS.maxDrawnVertices} points`, index);
  const last = deformable.word(DEFORMABLE.count) - 1;
  const size = PIN_DEF.size + 4 * count;
  return withBlock(call, size, (def) => {
    wasm.cn_part_defaults(world, PART_KIND.pin, def);
    writeOptions(call, def, FIELDS, options);
    setU32(def + PIN_DEF.deformable, deformable.hostIds[0] as number);
    setU32(def + PIN_DEF.body, call === 'pin' ? 0 : owner.bodyId('attach: body', body));
    setU32(def + PIN_DEF.count, count);
    for (let i = 0; i < count; i++)
      setU32(def + PIN_DEF.size + 4 * i, checkInteger(`${call}: index`, indices[i], 0, last));
    return owner.parts.create('pin', def, size, options, undefined, call) as Pin;
  });
}

/** Holds points of a rope, a cloth or a soft body, and is made by its `pin` or `attach`. It goes with either end. */
export class Pin extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** What it holds the points to, or null for the world. */
  get body(): Body | null {
    const id = this.#handle.hostIds[1] as number;
    return id === 0 ? null : this.#handle.body(id);
  }

  /** How many points it holds. */
  get count(): number {
    return this.#handle.word(PIN.def + PIN_DEF.count);
  }

  /** For a clamp: the rope's twist in radians, from the clamp before it. */
  get twist(): number {
    return this.#handle.float(PIN.twist);
  }

  /**
   * Moves where it holds its points, over the next step. They are flat x, y, z in the order that it was made with, local
   * to its body if it has one.
   */
  setTargets(targets: ArrayLike<number>): void {
    const { count } = this;
    checkLength('setTargets: targets', targets, 3 * count, 'coordinate of each point');
    const block = reserve('setTargets', 24 * count);
    try {
      writePositions(block, 'setTargets: each of targets ', targets, count);
      this.#handle.command('setTargets', PIN_COMMAND.setTargets, block, 24 * count);
    } finally {
      wasm.free(block);
    }
  }

  /** A new object of the options that it was made with. */
  override get(): PinOptions {
    return {
      ...readOptions<PinOptions>(this.#handle.copyData(PIN.def, PIN_DEF.size, ARGUMENTS), FIELDS),
      ...super.get(),
    };
  }
}
