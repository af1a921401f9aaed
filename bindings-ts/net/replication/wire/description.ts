import type { BitReader, BitWriter } from './bits.js';
import { LEAST_TURN_BITS } from './grid.js';
import { MOST_ELEMENTS, MOST_ID, MOST_POINTS, MOST_WHEELS } from './limits.js';

/** All but the motion of a body. Assets go by their numbers on this link. */
export interface Description {
  /** Tells apart the bodies that have had one id. */
  readonly life: number;
  /** How often it has been teleported, which must not be drawn as motion. */
  readonly cuts: number;
  readonly shape: number;
  readonly options: number;
  readonly tag: number;
  readonly turnBits: number;
  readonly part: PartDescription | null;
}

export interface PartDescription {
  readonly id: number;
  readonly options: number;
  readonly tag: number;
  /** Zero but for a vehicle. */
  readonly wheels: number;
  /** Null but for a deformable. */
  readonly mesh: MeshCounts | null;
}

export interface MeshCounts {
  readonly points: number;
  /** Segments, triangles or cells. */
  readonly elements: number;
}

/** In place of a count of wheels. */
const DEFORMABLE = MOST_WHEELS + 1;

export function writeDescription(
  writer: BitWriter,
  { life, cuts, shape, options, tag, turnBits, part }: Description,
): void {
  for (const count of [life, cuts, shape, options]) writer.unsigned(count, 0);
  writer.number(tag);
  writer.bits(turnBits - LEAST_TURN_BITS, 4);
  if (!writer.flag(part !== null) || part === null) return;
  for (const count of [part.id, part.options, part.mesh ? DEFORMABLE : part.wheels]) writer.unsigned(count, 0);
  writer.number(part.tag);
  for (const count of part.mesh ? [part.mesh.points, part.mesh.elements] : []) writer.unsigned(count, 6);
}

function readPart(reader: BitReader): PartDescription {
  const [id, options] = [reader.unsigned(0, MOST_ID), reader.unsigned(0, MOST_ID)];
  const [wheels, tag] = [reader.unsigned(0, DEFORMABLE), reader.number()];
  if (wheels !== DEFORMABLE) return { id, options, tag, wheels, mesh: null };
  const mesh = { points: reader.unsigned(6, MOST_POINTS), elements: reader.unsigned(6, MOST_ELEMENTS) };
  return { id, options, tag, wheels: 0, mesh };
}

export function readDescription(reader: BitReader): Description {
  const count = (): number => reader.unsigned(0, MOST_ID);
  return {
    life: count(),
    cuts: count(),
    shape: count(),
    options: count(),
    tag: reader.number(),
    turnBits: LEAST_TURN_BITS + reader.bits(4),
    part: reader.flag() ? readPart(reader) : null,
  };
}
