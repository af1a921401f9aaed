import { checkNumber, checkOutput, invalid, isList, isRecord } from '../arguments/check.js';
import { choose, type Field, readOptions, type Table, writeOptions } from '../arguments/fields.js';
import { stagePosition, writePosition } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import type { Output } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { doubles, getF64, RETURNED, setU32, wasm, withBlock, words } from '../module/heap.js';
import { FORCE_COMMAND, FORCE_DEF, FORCE_TYPE } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { FORCE_FIELDS } from './force-fields.js';
import type { ForceOptions, ForceSettings, ForceType } from './force-options.js';
import { Part } from './part.js';
import { partFields } from './part-fields.js';
import type { PartHandle } from './part-handle.js';

const TYPES = Object.keys(FORCE_TYPE) as ForceType[];

function tables(more: Record<string, Field>): Table[] {
  return TYPES.map((type) => new Map<string, Field>(Object.entries({ ...more, ...FORCE_FIELDS[type] })));
}

const readApart: Field = () => undefined;
const SETTINGS = tables({});
const OPTIONS = tables({ type: readApart, bodies: readApart, anchor: readApart, ...partFields() });

/** Oldest first, each once. */
function idsOf(owner: WorldHandle, bodies: Iterable<Body>): number[] {
  if (typeof bodies !== 'object' || bodies === null || !(Symbol.iterator in bodies)) {
    throw invalid('force: bodies', 'an array of bodies', bodies);
  }
  const ids = Array.from(bodies, (body, index) => owner.bodyId(`force: bodies[${index}]`, body));
  return [...new Set(ids)].sort((first, second) => first - second);
}

/** @internal */
export function makeForce(owner: WorldHandle, options: ForceOptions): Force {
  if (!isRecord(options)) throw invalid('force: options', 'an object', options);
  const { bodies, anchor = null } = options;
  const type = choose('force: type', options.type, FORCE_TYPE);
  const ids = bodies === undefined ? [] : idsOf(owner, bodies);
  const size = FORCE_DEF.size + 4 * ids.length;
  return withBlock('force', size, (def) => {
    wasm.cn_force_defaults(owner.pointer(), type, def);
    writeOptions('force', def, OPTIONS[type] as Table, options);
    if (anchor !== null) setU32(def + FORCE_DEF.anchor, owner.bodyId('force: anchor', anchor, 'a Body or null'));
    setU32(def + FORCE_DEF.listed, Number(bodies !== undefined));
    words(def + size).set(ids, (def + FORCE_DEF.size) >>> 2);
    return owner.parts.create('force', def, size, options) as Force;
  });
}

/** A standing force, made by `world.force`: a field, wind, a spring or water. */
export class Force<Type extends ForceType = ForceType> extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** What it does. */
  get type(): Type {
    return TYPES[this.#handle.word(FORCE_DEF.type)] as Type;
  }

  /** The body that carries it, or null. */
  get anchor(): Body | null {
    const id = this.#handle.hostIds[0] as number;
    return id === 0 ? null : this.#handle.body(id);
  }

  /** A new object of all the settings that `set` takes for its type. */
  override get(): ForceSettings[Type] {
    return withBlock('get', FORCE_DEF.size, (def) =>
      readOptions(this.#handle.copyData(0, FORCE_DEF.size, def), this.#settings()),
    );
  }

  /** Changes the settings that are given. If any differs, it wakes the bodies that it acts on. */
  set(settings: ForceSettings[Type]): void {
    const handle = this.#handle;
    withBlock('set', FORCE_DEF.size, (def) => {
      writeOptions('set', handle.copyData(0, FORCE_DEF.size, def), this.#settings(), settings);
      handle.command('set', FORCE_COMMAND.set, def, FORCE_DEF.size);
    });
  }

  /**
   * Of water: how far its surface is above a point, waves included. So under usual gravity, `heightAt(x, 0, z)` is the
   * y of the surface. `alpha` blends from the step before, as for `readPose`.
   */
  heightAt(x: number, y: number, z: number, alpha = 1): number {
    this.#measure('heightAt', stagePosition('heightAt: ', x, y, z), 1, alpha, RETURNED);
    return getF64(RETURNED);
  }

  /** Writes `heightAt` for each of many points, which are flat x, y, z, and gives `out`. */
  readHeights<Out extends Output>(points: ArrayLike<number>, out: Out, alpha = 1): Out {
    if (!isList(points) || points.length % 3 !== 0)
      throw invalid('readHeights: points', 'a flat array of x, y, z', points);
    const count = points.length / 3;
    checkOutput('readHeights: out', out, count);
    return withBlock('readHeights', 32 * count + 8, (block) => {
      for (let i = 0; i < count; i++)
        writePosition(block + 24 * i, 'readHeights: points: ', points[3 * i], points[3 * i + 1], points[3 * i + 2]);
      const heights = block + 24 * count;
      this.#measure('readHeights', block, count, alpha, heights);
      const memory = doubles(heights + 8 * count);
      for (let i = 0; i < count; i++) out[i] = memory[(heights >>> 3) + i] as number;
      return out;
    });
  }

  #measure(call: string, points: Pointer, count: number, alpha: number, heights: Pointer): void {
    const handle = this.#handle;
    const world = handle.world();
    if (this.type !== 'water') throw new PhysicsError('INVALID_ARGUMENT', `${call}: the force must be water`);
    const ahead = (checkNumber(`${call}: alpha`, alpha, 0, 1) - 1) * handle.owner.watchers.stepLength;
    succeed(call, wasm.cn_water_heights(world, handle.id, points, count, ahead, heights));
  }

  #settings(): Table {
    return SETTINGS[this.#handle.word(FORCE_DEF.type)] as Table;
  }
}
