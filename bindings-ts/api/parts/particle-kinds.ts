// The two kinds of particles, whose defs are their options.
import { checkOptions } from '../arguments/check.js';
import { grainsOptionsFields, liquidOptionsFields } from '../arguments/fields.generated.js';
import { type Table, tableOf, writeOptions } from '../arguments/fields.js';
import { writeBodyDef } from '../bodies/body-fields.js';
import { wasm, withBlock } from '../module/heap.js';
import { BODY_DEF, GRAINS_OPTIONS, LIQUID_OPTIONS, PART_KIND, PARTICLES } from '../module/layout.generated.js';
import type { WorldHandle } from '../world/world-handle.js';
import { Settings } from './deformable.js';
import { partFields } from './part-fields.js';
import type { PartHandle } from './part-handle.js';
import type { GrainsChanges, GrainsOptions, LiquidChanges, LiquidOptions } from './particle-options.js';
import { Particles } from './particles.js';

const ignore = (): void => undefined;

const { spacing, ...liquidChanges } = liquidOptionsFields(0);
const { spacing: _, ...grainsChanges } = grainsOptionsFields(0);
const SHARED = { ...partFields(), spacing, layer: ignore };

const FIELDS: Record<'liquid' | 'grains', Table> = {
  liquid: tableOf<LiquidOptions>()({ ...liquidChanges, ...SHARED }),
  grains: tableOf<GrainsOptions>()({ ...grainsChanges, ...SHARED, friction: ignore }),
};

const LIQUID = new Settings<LiquidChanges>(
  PARTICLES.liquid,
  LIQUID_OPTIONS.size,
  tableOf<LiquidChanges>()(liquidChanges),
);
const GRAINS = new Settings<GrainsChanges>(
  PARTICLES.grains,
  GRAINS_OPTIONS.size,
  tableOf<GrainsChanges>()(grainsChanges),
);

/** @internal The body's options are checked first, so that a refusal leaves nothing behind. */
export function makeParticles(
  owner: WorldHandle,
  kind: 'liquid' | 'grains',
  options: LiquidOptions | GrainsOptions,
): Particles {
  checkOptions(kind, options, FIELDS[kind]);
  const { friction, layer } = options as GrainsOptions;
  const size = kind === 'liquid' ? LIQUID_OPTIONS.size : GRAINS_OPTIONS.size;
  return withBlock(kind, BODY_DEF.size, (def) => {
    writeBodyDef(kind, def, { friction, layer });
    wasm.cn_part_defaults(owner.pointer(), PART_KIND[kind], def);
    writeOptions(kind, def, FIELDS[kind], options);
    const particles = owner.parts.create(kind, def, size, options) as Particles;
    if (friction !== undefined || layer !== undefined) particles.body.set({ friction, layer });
    return particles;
  });
}

/** Water, oil or honey, made by `world.liquid`. */
export class Liquid extends Particles {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** A new object of all the options that `set` takes. */
  override get(): LiquidChanges {
    return LIQUID.get(this.#handle);
  }

  /** Changes the options that are given. If any differs, it wakes. */
  set(changes: LiquidChanges): void {
    LIQUID.set(this.#handle, changes);
  }
}

/** Sand, gravel or corn, made by `world.grains`. */
export class Grains extends Particles {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** A new object of all the options that `set` takes. */
  override get(): GrainsChanges {
    return GRAINS.get(this.#handle);
  }

  /** Changes the options that are given. If any differs, they wake. */
  set(changes: GrainsChanges): void {
    GRAINS.set(this.#handle, changes);
  }
}
