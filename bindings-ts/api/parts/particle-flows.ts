// Emitters and drains. Both defs start with the body of their particles and the body that they ride on.
import { invalid } from '../arguments/check.js';
import { drainDefFields, emitterDefFields } from '../arguments/fields.generated.js';
import { readOptions, type Table, tableOf, writeOptions } from '../arguments/fields.js';
import type { Body } from '../bodies/body.js';
import { setU32, wasm, withBlock } from '../module/heap.js';
import { DRAIN, DRAIN_DEF, EMITTER, EMITTER_DEF, FLOW_COMMAND, PART_KIND } from '../module/layout.generated.js';
import { checkKeys } from './deformable-fields.js';
import { Part } from './part.js';
import { partFields } from './part-fields.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';
import type { DrainChanges, DrainOptions, EmitterChanges, EmitterOptions } from './particle-options.js';

const { position, velocity, radius } = emitterDefFields(0);
const { rotation, halfExtents } = drainDefFields(0);

const KINDS = {
  emitter: { size: EMITTER_DEF.size, changes: tableOf<EmitterChanges>()({ position, velocity, radius }) },
  drain: { size: DRAIN_DEF.size, changes: tableOf<DrainChanges>()({ position, rotation, halfExtents }) },
};

type Kind = keyof typeof KINDS;

/** @internal */
export function makeFlow(kind: Kind, particles: PartHandle, options: EmitterOptions | DrainOptions): Part {
  const { size, changes } = KINDS[kind];
  const fields: Table = new Map([...changes, ...Object.entries({ ...partFields(), body: (): void => undefined })]);
  checkKeys(kind, options, fields);
  const { body, halfExtents: box } = options as DrainOptions;
  const { owner } = particles;
  const world = particles.world();
  if (kind === 'drain' && box === undefined) throw invalid('drain: halfExtents', 'the size of its box', box);
  return withBlock(kind, size, (def) => {
    wasm.cn_part_defaults(world, PART_KIND[kind], def);
    writeOptions(kind, def, fields, options);
    setU32(def + EMITTER_DEF.particles, particles.hostIds[0] as number);
    setU32(def + EMITTER_DEF.body, body == null ? 0 : owner.bodyId(`${kind}: body`, body));
    return owner.parts.create(kind, def, size, options);
  });
}

function carrier(handle: PartHandle): Body | null {
  const id = handle.hostIds[1] as number;
  return id === 0 ? null : handle.body(id);
}

function getFlow<Changes>(kind: Kind, handle: PartHandle): Changes {
  return readOptions(handle.copyData(0, KINDS[kind].size, ARGUMENTS), KINDS[kind].changes);
}

function setFlow(kind: Kind, handle: PartHandle, changes: unknown): void {
  const { size, changes: fields } = KINDS[kind];
  withBlock('set', size, (def) => {
    writeOptions('set', handle.copyData(0, size, def), fields, changes);
    handle.command('set', FLOW_COMMAND.set, def, size);
  });
}

/** A spout of a liquid or of grains, made by their `emitter`. Turn it off and on with `setEnabled`. */
export class Emitter extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** What it rides on, or null for the world. Destroying that destroys it. */
  get body(): Body | null {
    return carrier(this.#handle);
  }

  /** How many particles it has made. */
  get count(): number {
    return this.#handle.double(EMITTER.count);
  }

  /** A new object of all the options that `set` takes. */
  override get(): EmitterChanges {
    return getFlow('emitter', this.#handle);
  }

  /** Changes the options that are given. */
  set(changes: EmitterChanges): void {
    setFlow('emitter', this.#handle, changes);
  }
}

/** A box that removes the particles that enter it, made by the `drain` of a liquid or of grains. */
export class Drain extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** What it rides on, or null for the world. Destroying that destroys it. */
  get body(): Body | null {
    return carrier(this.#handle);
  }

  /** How many particles it has removed. */
  get count(): number {
    return this.#handle.double(DRAIN.count);
  }

  /** A new object of all the options that `set` takes. */
  override get(): DrainChanges {
    return getFlow('drain', this.#handle);
  }

  /** Changes the options that are given. */
  set(changes: DrainChanges): void {
    setFlow('drain', this.#handle, changes);
  }
}
