import { breakableDefFields } from '../arguments/fields.generated.js';
import { readOptions, tableOf, writeOptions } from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import type { Body } from '../bodies/body.js';
import { UNBREAKABLE } from '../bodies/fracture.js';
import { setU32, wasm, withBlock } from '../module/heap.js';
import { BREAKABLE, BREAKABLE_DEF, PART_KIND } from '../module/layout.generated.js';
import type { WorldHandle } from '../world/world-handle.js';
import { Part, type PartOptions } from './part.js';
import { partFields } from './part-fields.js';
import type { PartHandle } from './part-handle.js';

/** The options of `world.breakable`. */
export interface BreakableOptions extends PartOptions {
  /** It breaks when one body, constraint or explosion gives it a greater impulse in a collision step. That is also what breaking costs the blow. */
  impulse: number;
  /** How many cells to cut it into, up to 1024. With 0 it is not cut, and a compound's children are its cells. Default 12. */
  pieces?: number | undefined;
  /** An integer from 0 to 2³² - 1. The same one gives the same cells for the same blow. Default 0. */
  seed?: number | undefined;
  /** From 0 for cells of even size, to 1 for far smaller ones where it is first hit. Default 0.5. */
  focus?: number | undefined;
  /** Its cells stay bonded, and each blow frees only those nearest to it: one for each multiple of `impulse`. Default false. */
  bonded?: boolean | undefined;
}

const { body: _, ...OWN } = breakableDefFields(0);

const FIELDS = tableOf<BreakableOptions>()({ ...OWN, ...partFields() });

/** @internal */
export function makeBreakable(owner: WorldHandle, body: Body, options: BreakableOptions): Breakable {
  return withBlock('breakable', BREAKABLE_DEF.size, (def) => {
    wasm.cn_part_defaults(owner.pointer(), PART_KIND.breakable, def);
    writeOptions('breakable', def, FIELDS, options);
    // This has no default.
    OWN.impulse(def, options.impulse, 'impulse');
    const id = owner.bodyId('breakable: body', body);
    // The body would live on as a shard, and the character walk on with it.
    if ([...owner.parts.hostedBy(id)].some(({ kind }) => kind === 'character')) {
      throw new PhysicsError(
        'WRONG_SHAPE',
        "breakable: a character's body cannot break in a step; call fracture on it",
      );
    }
    setU32(def + BREAKABLE_DEF.body, id);
    return owner.parts.create('breakable', def, BREAKABLE_DEF.size, options, UNBREAKABLE) as Breakable;
  });
}

/** Breaks a body that is hit hard enough, at the end of that step. `world.breakable` makes one, and `world.fractures` tells. */
export class Breakable extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** The body that it breaks, which lives on as one of its pieces. Destroying that destroys it. */
  get body(): Body {
    return this.#handle.body(this.#handle.hostIds[0] as number);
  }

  /** How many times it has broken. Unless it is `bonded`, it breaks only once. */
  get breaks(): number {
    return this.#handle.word(BREAKABLE.breaks);
  }

  /** A new object of the options of `world.breakable`. */
  override get(): BreakableOptions {
    return withBlock('get', BREAKABLE_DEF.size, (def) => {
      this.#handle.copyData(BREAKABLE.def, BREAKABLE_DEF.size, def);
      return { ...readOptions<BreakableOptions>(def, FIELDS), ...super.get() };
    });
  }
}
