// Options as tables: each key has a Field, which checks a value and writes it into a C struct.
import { checkFlag, checkInteger, checkNumber, checkOptions, invalid, isRecord } from './check.js';
import { setF32, setU8, setU32 } from './heap.js';
import type { Pointer } from './native.js';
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

export function flagField(offset: number): Field {
  return (struct, value, name) => setU8(struct + offset, checkFlag(name, value));
}

export function vectorField(offset: number, limit: number): Field {
  return (struct, value, name) =>
    unpack(struct + offset, name, value, 3, (at, x, y, z) => writeVector(at, `${name}.`, x, y, z, limit));
}

export function positionField(offset: number): Field {
  return (struct, value, name) =>
    unpack(struct + offset, name, value, 3, (at, x, y, z) => writePosition(at, `${name}.`, x, y, z));
}

export function rotationField(offset: number): Field {
  return (struct, value, name) =>
    unpack(struct + offset, name, value, 4, (at, x, y, z, w) => writeRotation(at, `${name}.`, x, y, z, w));
}

/** Writes the options that are given into a struct, and leaves the rest of it as it is. */
export function writeOptions(
  call: string,
  struct: Pointer,
  fields: ReadonlyMap<string, Field>,
  options: unknown,
  prefix = '',
): void {
  checkOptions(call, options, fields);
  // An instance of a class may have options that no list of its keys shows.
  const keys = Object.getPrototypeOf(options) === Object.prototype ? Object.keys(options) : fields.keys();
  for (const key of keys) {
    const value = options[key];
    if (value !== undefined) fields.get(key)?.(struct, value, prefix + key);
  }
}

/** The same for an object inside an argument, whose keys errors give after its `name`. */
export function writeRecord(name: string, struct: Pointer, fields: ReadonlyMap<string, Field>, record: unknown): void {
  if (!isRecord(record)) throw invalid(name, 'an object', record);
  writeOptions(name, struct, fields, record, `${name}.`);
}
