// Reads the records of a state that this build has saved, as named values.

import type { Difference } from './diff.js';

export type Value = Difference['value'];
export type Values = Map<string, Value>;

/** A float that reads as null when it is `unset`. */
const optional = (unset: number) => (data: DataView, at: number) => {
  const value = data.getFloat32(at, true);
  return value === unset ? null : value;
};

const NUMBERS = {
  'unset 0': optional(0),
  'unset -1': optional(-1),
  f32: (data, at, i) => data.getFloat32(at + 4 * i, true),
  f64: (data, at, i) => data.getFloat64(at + 8 * i, true),
  u8: (data, at, i) => data.getUint8(at + i),
  u32: (data, at, i) => data.getUint32(at + 4 * i, true),
  u64: (data, at) => data.getBigUint64(at, true).toString(16).padStart(16, '0'),
  bool: (data, at) => data.getUint8(at) !== 0,
} satisfies Record<string, (data: DataView, at: number, i: number) => Value>;

/** A C struct, with those inside it flattened. */
export interface Struct {
  readonly size: number;
  readonly members: readonly (readonly [path: string, type: keyof typeof NUMBERS, offset: number, count: number])[];
}

const HEADER_SIZE = 32;
const SECTION_HEADER_SIZE = 16;

/** One struct that follows another. */
export function joined(first: Struct, second: Struct): Struct {
  const members = second.members.map(
    ([path, type, offset, count]) => [path, type, first.size + offset, count] as const,
  );
  return { size: first.size + second.size, members: [...first.members, ...members] };
}

/**
 * Gives members other names. A list of names is split at spaces, and shares the member's numbers out equally. An empty
 * one leaves the member out.
 */
export function renamed({ size, members }: Struct, rename: (path: string) => string): Struct {
  const split = ([path, type, offset, count]: Struct['members'][number]): Struct['members'] => {
    const names = rename(path).split(' ').filter(Boolean);
    const each = count / names.length;
    return names.map((name, i) => [name, type, offset + i * each * (type === 'f64' ? 8 : 4), each]);
  };
  return { size, members: members.flatMap(split) };
}

function readStruct(data: DataView, start: number, { members }: Struct): Values {
  const values: Values = new Map();
  for (const [name, type, offset, length] of members) {
    const read = (_: unknown, i: number): Value => NUMBERS[type](data, start + offset, i);
    values.set(name, length === 1 ? read(0, 0) : (Array.from({ length }, read) as number[]));
  }
  return values;
}

export function readSection(data: DataView, tag: string, struct: Struct): Values[] {
  for (let at = HEADER_SIZE; at < data.byteLength; ) {
    const found = [...tag].every((letter, i) => letter.charCodeAt(0) === data.getUint8(at + i));
    const stride = data.getUint32(at + 4, true);
    const size = data.getUint32(at + 8, true);
    const start = at + SECTION_HEADER_SIZE;
    if (found) return Array.from({ length: size / stride }, (_, i) => readStruct(data, start + i * stride, struct));
    at = start + Math.ceil(size / SECTION_HEADER_SIZE) * SECTION_HEADER_SIZE;
  }
  return [];
}
