// Checks the paths and shapes of queries, and writes them into the module's memory.
import { checkXyz } from '../arguments/check.js';
import { stageRotation, unpack } from '../arguments/vectors.js';
import { doubles, reserve } from '../module/heap.js';
import { LIMITS, RAY } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { shapeHandle } from '../shapes/shape.js';
import type { ShapeHandle } from '../shapes/shape-handle.js';

const { maxCoordinate } = LIMITS;

/** The cn_Ray that `stagePath` fills, which starts with its origin. */
export const PATH: Pointer = reserve('import', RAY.size);

/** An error calls a component of the origin `originName` and its axis. */
export function stagePath(
  call: string,
  originName: string,
  x: number,
  y: number,
  z: number,
  dx: number,
  dy: number,
  dz: number,
): void {
  if (!(fits(x) && fits(y) && fits(z) && fits(dx) && fits(dy) && fits(dz))) {
    checkXyz(`${call}: ${originName}`, x, y, z, maxCoordinate);
    checkXyz(`${call}: d`, dx, dy, dz, maxCoordinate);
  }
  const memory = doubles(PATH + RAY.size);
  const at = PATH >>> 3;
  memory[at] = x;
  memory[at + 1] = y;
  memory[at + 2] = z;
  memory[at + 3] = dx;
  memory[at + 4] = dy;
  memory[at + 5] = dz;
}

export function fits(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) <= maxCoordinate;
}

type Components = readonly [number, number, number, number];

/** A copy of a vector or quaternion, whose numbers are not checked yet. */
export function components(name: string, value: unknown, count: 3 | 4): Components {
  let parts: unknown;
  unpack(0, name, value, count, (_, x, y, z, w) => {
    parts = [x, y, z, w];
  });
  return parts as Components;
}

/** The shape of a query and its pose, copied from the caller's objects. */
export class PlacedShape {
  readonly #call: string;
  readonly #shape: ShapeHandle;
  readonly #position: Components;
  readonly #rotation: Components;

  constructor(call: string, shape: unknown, position: unknown, rotation: unknown) {
    this.#call = call;
    this.#shape = shapeHandle(`${call}: shape`, shape);
    this.#position = components(`${call}: position`, position, 3);
    this.#rotation = components(`${call}: rotation`, rotation, 4);
  }

  stagePath(dx: number, dy: number, dz: number): void {
    const [x, y, z] = this.#position;
    stagePath(this.#call, 'position.', x, y, z, dx, dy, dz);
  }

  shape(): Pointer {
    return this.#shape.forReading();
  }

  rotation(): Pointer {
    return stageRotation(`${this.#call}: rotation.`, ...this.#rotation);
  }
}
