// Options as tables: each key has a Field, which checks a value and writes it into a C struct.

import { setF32, setU8, setU32 } from '../module/heap.js';
import type { Pointer } from '../module/native.js';
import { checkFlag, checkInteger, checkNumber, checkOptions, invalid, isRecord, unknownOption } from './check.js';
import { unpack, writePosition, writeRotation, writeVector } from './vectors.js';

/** `name` is what an error calls the value. */
export type Field = (struct: Pointer, value: unknown, name: string) => void;

/** A field for every key of an options interface, and for no other. */
export type Fields<Options> = { readonly [Key in keyof Options]-?: Field };

export function floatField(offset: number, min: number, max: number): Field {
  return (struct, value, name) => setF32(struct + offset, checkNumber(name, value, min, max));
}

/** Null stores `unset`, the number by which the engine knows to derive the value. */
export function derivableField(offset: number, min: number, max: number, unset: number): Field {
  const given = floatField(offset, min, max);
  return (struct, value, name) => (value === null ? setF32(struct + offset, unset) : given(struct, value, name));
}

export function integerField(offset: number, min: number, max: number): Field {
  return (struct, value, name) => setU32(struct + offset, checkInteger(name, value, min, max));
}

/** The number that a name stands for. */
export function choose(name: string, value: unknown, choices: Readonly<Record<string, number>>): number {
  if (typeof value === 'string' && Object.hasOwn(choices, value)) return choices[value] as number;
  throw invalid(name, `one of "${Object.keys(choices).join('", "')}"`, value);
}

export function choiceField(offset: number, choices: Readonly<Record<string, number>>): Field {
  return (struct, value, name) => setU32(struct + offset, choose(name, value, choices));
}

export function flagField(offset: number): Field {
  return (struct, value, name) => setU8(struct + offset, checkFlag(name, value));
}

/** A field of `count` components, each of which an error calls by the field's name, a dot and a letter. */
function packedField(offset: number, count: 3 | 4, write: typeof writeRotation): Field {
  // Kept from one call to the next, since a field's name seldom changes and joining strings makes garbage.
  let lastName = '';
  let prefix = '.';
  const writeParts: Parameters<typeof unpack>[4] = (at, x, y, z, w) => write(at, prefix, x, y, z, w);
  return (struct, value, name) => {
    if (name !== lastName) prefix = `${name}.`;
    lastName = name;
    unpack(struct + offset, name, value, count, writeParts);
  };
}

export function vectorField(offset: number, limit: number): Field {
  return packedField(offset, 3, (at, prefix, x, y, z) => writeVector(at, prefix, x, y, z, limit));
}

export function positionField(offset: number): Field {
  return packedField(offset, 3, writePosition);
}

export function rotationField(offset: number): Field {
  return packedField(offset, 4, writeRotation);
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Writes the options that are given into a struct, and leaves the rest of it as it is. */
export function writeOptions(
  call: string,
  struct: Pointer,
  fields: ReadonlyMap<string, Field>,
  options: unknown,
  prefix = '',
): void {
  if (!isPlain(options)) {
    checkOptions(call, options, fields);
    // An instance of a class may have options that no list of its keys shows.
    for (const [key, field] of fields) {
      const value = options[key];
      if (value !== undefined) field(struct, value, prefix + key);
    }
    return;
  }
  for (const key in options) {
    const field = fields.get(key);
    if (field === undefined) throw unknownOption(call, key, fields);
    const value = options[key];
    if (value !== undefined) field(struct, value, prefix + key);
  }
}

/** The same for an object inside an argument, whose keys errors give after its `name`. */
export function writeRecord(name: string, struct: Pointer, fields: ReadonlyMap<string, Field>, record: unknown): void {
  if (!isRecord(record)) throw invalid(name, 'an object', record);
  writeOptions(name, struct, fields, record, `${name}.`);
}
