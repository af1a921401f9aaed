import { checkNumber, checkOutput } from '../arguments/check.js';
import { readOptions, type Table, writeOptions } from '../arguments/fields.js';
import { checkLength } from '../arguments/staging.js';
import { writePosition } from '../arguments/vectors.js';
import type { Output } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { doubles, floats, getU32, RETURNED, reserve, wasm, withBlock, words } from '../module/heap.js';
import { DEFORMABLE, DEFORMABLE_COMMAND } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { writePositions } from './deformable-fields.js';
import type { PinOptions } from './deformable-options.js';
import { Part } from './part.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';
import { makePin, type Pin } from './pin.js';

/** @internal */
export function copyOut(from: Float32Array | Float64Array, start: number, length: number, out: Output): void {
  // A loop that has once met a plain array would box every number for typed ones too.
  if (Array.isArray(out)) for (let i = 0; i < length; i++) out[i] = from[start + i] as number;
  else for (let i = 0; i < length; i++) out[i] = from[start + i] as number;
}

/** @internal Reads `count` positions by one of the engine's two readers. */
export function readBlended(
  handle: PartHandle,
  call: 'readPositions' | 'readVertices',
  count: number,
  out: Output,
  alpha: number,
): void {
  const points = call === 'readPositions';
  checkOutput(points ? 'readPositions: out' : 'readVertices: out', out, 3 * count);
  checkNumber(points ? 'readPositions: alpha' : 'readVertices: alpha', alpha, 0, 1);
  const read = points ? wasm.cn_deformable_read_positions : wasm.cn_deformable_read_vertices;
  // The closure that `withBlock` takes would be garbage in every frame.
  const block = reserve(call, 24 * count);
  try {
    succeed(call, read(handle.world(), handle.id, alpha, block));
    copyOut(doubles(block + 24 * count), block / 8, 3 * count, out);
  } finally {
    wasm.free(block);
  }
}

/** @internal The options of one kind, which lie `at` bytes into the data. */
export class Settings<Changes> {
  readonly #at: number;
  readonly #size: number;
  readonly #fields: Table;

  constructor(at: number, size: number, fields: Table) {
    this.#at = at;
    this.#size = size;
    this.#fields = fields;
  }

  get(handle: PartHandle): Changes {
    return readOptions(this.#copy(handle), this.#fields);
  }

  set(handle: PartHandle, changes: Changes): void {
    withBlock('set', this.#size, (block) => {
      writeOptions('set', this.#copy(handle, block), this.#fields, changes);
      handle.command('set', DEFORMABLE_COMMAND.set, block, this.#size);
      handle.noteEdit();
    });
  }

  #copy(handle: PartHandle, to: Pointer = ARGUMENTS): Pointer {
    return handle.copyData(this.#at, this.#size, to);
  }
}

/** What ropes, cloth and soft bodies share: points that move, and one body that stands for them all. */
export class Deformable extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /**
   * The body that hits and contacts name. It is at the centre of mass, and has the mass, friction and layer. Moving or
   * pushing it moves or pushes every point.
   */
  get body(): Body {
    return this.#handle.body(this.#handle.hostIds[0] as number);
  }

  /** How many points it has. */
  get count(): number {
    return this.#handle.word(DEFORMABLE.count);
  }

  /** Writes each point's x, y and z, blended from before the last step (`alpha` 0) to after it, and gives `out`. */
  readPositions<Out extends Output>(out: Out, alpha = 1): Out {
    readBlended(this.#handle, 'readPositions', this.count, out, alpha);
    return out;
  }

  /** Writes each point's velocity, and gives `out`. */
  readVelocities<Out extends Output>(out: Out): Out {
    const length = 3 * this.count;
    checkOutput('readVelocities: out', out, length);
    withBlock('readVelocities', 4 * length, (block) => {
      succeed('readVelocities', wasm.cn_deformable_read_velocities(this.#handle.world(), this.id, block));
      copyOut(floats(block + 4 * length), block / 4, length, out);
    });
    return out;
  }

  /** The index of the point that is nearest to a position, such as a hit's. Of several, it is the lowest. */
  nearest(x: number, y: number, z: number): number {
    return withBlock('nearest', 24, (block) => {
      writePosition(block, 'nearest: ', x, y, z);
      succeed('nearest', wasm.cn_deformable_nearest(this.#handle.world(), this.id, block, RETURNED));
      return getU32(RETURNED);
    });
  }

  /**
   * Puts every point somewhere else, at rest. Its shape at rest stays as it was, and so do its pins. To take those along,
   * call their `setTargets` first.
   */
  setPositions(positions: ArrayLike<number>): void {
    const { count } = this;
    checkLength('setPositions: positions', positions, 3 * count, 'coordinate of each point');
    withBlock('setPositions', 24 * count, (block) => {
      writePositions(block, 'setPositions: each of positions ', positions, count);
      this.#handle.command('setPositions', DEFORMABLE_COMMAND.setPositions, block, 24 * count);
    });
  }

  /** A new array of what is not torn or cut: three vertices for each triangle, or two points for each segment of a rope. */
  indices(): Uint32Array {
    const room = Math.max(3 * this.#handle.word(DEFORMABLE.triangleCount), 2 * this.count);
    return withBlock('indices', 4 * room, (block) => {
      succeed('indices', wasm.cn_deformable_read_indices(this.#handle.world(), this.id, block, RETURNED));
      return words(block + 4 * room).slice(block / 4, block / 4 + getU32(RETURNED));
    });
  }

  /** Holds a point, or several, where it is in the world. Destroying the result lets go. */
  pin(index: number | ArrayLike<number>, options: PinOptions = {}): Pin {
    return makePin('pin', this.#handle, index, null, options);
  }

  /**
   * Fixes a point, or several, to a body where it is, so that each pulls on the other. If that is the `body` of another
   * deformable, each point is tied to the nearest of that one's.
   */
  attach(index: number | ArrayLike<number>, body: Body, options: PinOptions = {}): Pin {
    return makePin('attach', this.#handle, index, body, options);
  }
}
