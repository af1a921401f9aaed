// Options as tables: each key has a Field, which checks a value and writes it into a C struct, and reads it back. The
// build calls the makers here with the offsets and ranges of c/schema, in fields.generated.ts.

import { PhysicsError } from '../base/error.js';
import { floats, getDecimal, getF32, getF64, getU8, getU32, setF32, setF64, setU8, setU32 } from '../module/heap.js';
import type { Pointer } from '../module/native.js';
import {
  checkFinite,
  checkFlag,
  checkInteger,
  checkNumber,
  checkNumberOr,
  checkNumberUnlessNull,
  checkOptions,
  invalid,
  isList,
  isRecord,
  unknownOption,
} from './check.js';
import { unpack, writeDirection, writePosition, writeRotation, writeVector } from './vectors.js';

export interface Field {
  /** `name` is what an error calls the value. A vector's error puts `lead` before the forms that it takes. */
  (struct: Pointer, value: unknown, name: string, lead?: string): void;
  /** Gives a value that writes the same bits. A shorthand for other options has none. */
  read?: ((struct: Pointer) => unknown) | undefined;
}

/** A field for every key of an options interface. */
export type Fields<Options> = { readonly [Key in keyof Options]-?: Field };

export type Table = ReadonlyMap<string, Field>;

type NoMoreThan<Options, Given> = Record<Exclude<keyof Given, keyof Options>, never>;

/** A table that does not compile unless it has just the keys of the interface, so that each option is documented. */
export function tableOf<Options>(): <Given extends Fields<Options>>(
  fields: Given & NoMoreThan<Options, Given>,
) => Table {
  return (fields) => new Map(Object.entries<Field>(fields));
}

export function readable(write: Field, read: Field['read']): Field {
  write.read = read;
  return write;
}

export function writeOnly(field: Field): Field {
  return (struct, value, name) => field(struct, value, name);
}

export function floatField(offset: number, min: number, max: number): Field {
  return readable(
    (struct, value, name) => setF32(struct + offset, checkNumber(name, value, min, max)),
    (struct) => getDecimal(struct + offset),
  );
}

/** It takes `special` too. */
export function floatOrField(offset: number, min: number, max: number, special: number): Field {
  return readable(
    (struct, value, name) => setF32(struct + offset, checkNumberOr(name, value, min, max, special)),
    (struct) => getDecimal(struct + offset),
  );
}

/** Null stores `unset`, the number by which the engine knows to derive the value. */
export function derivableField(offset: number, min: number, max: number, unset: number): Field {
  return readable(
    (struct, value, name) =>
      setF32(struct + offset, value === null ? unset : checkNumberUnlessNull(name, value, min, max)),
    (struct) => (getF32(struct + offset) < Math.fround(min) ? null : getDecimal(struct + offset)),
  );
}

/** A force for which zero means no bound, so a tiny one must not be rounded into that. */
export function boundField(offset: number, max: number): Field {
  return readable(
    (struct, value, name) => {
      const bound = checkNumber(name, value, 0, max);
      const at = struct + offset;
      floats(at + 4)[at >>> 2] = bound === 0 ? 0 : Math.max(bound, 1 / max);
    },
    (struct) => getDecimal(struct + offset),
  );
}

export function finiteField(offset: number): Field {
  return readable(
    (struct, value, name) => setF64(struct + offset, checkFinite(name, value)),
    (struct) => getF64(struct + offset),
  );
}

export function integerField(offset: number, min: number, max: number): Field {
  return readable(
    (struct, value, name) => setU32(struct + offset, checkInteger(name, value, min, max)),
    (struct) => (min < 0 ? getU32(struct + offset) | 0 : getU32(struct + offset)),
  );
}

export function byteField(offset: number, min: number, max: number): Field {
  return readable(
    (struct, value, name) => setU8(struct + offset, checkInteger(name, value, min, max)),
    (struct) => getU8(struct + offset),
  );
}

/** The number that a name stands for. */
export function choose(name: string, value: unknown, choices: Readonly<Record<string, number>>): number {
  if (typeof value === 'string' && Object.hasOwn(choices, value)) return choices[value] as number;
  throw invalid(name, `one of "${Object.keys(choices).join('", "')}"`, value);
}

/** The reverse. */
export function nameOf<Name extends string>(value: number, choices: Readonly<Record<Name, number>>): Name {
  for (const name in choices) if (choices[name] === value) return name;
  throw new RangeError(`the engine gave ${value}, which has no name`);
}

// These two write one byte, which serves a word too: the rest of that is zero.

export function choiceField(offset: number, choices: Readonly<Record<string, number>>): Field {
  return readable(
    (struct, value, name) => setU8(struct + offset, choose(name, value, choices)),
    (struct) => nameOf(getU8(struct + offset), choices),
  );
}

export function flagField(offset: number): Field {
  return readable(
    (struct, value, name) => setU8(struct + offset, checkFlag(name, value)),
    (struct) => getU8(struct + offset) !== 0,
  );
}

export function getDecimals(at: Pointer, count: number): number[] {
  return Array.from({ length: count }, (_, i) => getDecimal(at + 4 * i));
}

/** A field of `count` components, each of which an error calls by the field's name, a dot and a letter. */
function packedField(offset: number, count: 3 | 4, write: typeof writeRotation): Field {
  // Kept from one call to the next, since a field's name seldom changes and joining strings makes garbage.
  let lastName = '';
  let prefix = '.';
  const writeParts: Parameters<typeof unpack>[4] = (at, x, y, z, w) => write(at, prefix, x, y, z, w);
  return readable(
    (struct, value, name, lead) => {
      if (name !== lastName) prefix = `${name}.`;
      lastName = name;
      unpack(struct + offset, name, value, count, writeParts, lead);
    },
    (struct) => getDecimals(struct + offset, count),
  );
}

export function vectorField(offset: number, limit: number): Field {
  return packedField(offset, 3, (at, prefix, x, y, z) => writeVector(at, prefix, x, y, z, limit));
}

/** A vector whose components are each in a range, or else `special`. */
export function componentsField(offset: number, min: number, max: number, special?: number): Field {
  return packedField(offset, 3, (at, prefix, x, y, z) => {
    const component = special === undefined ? floatField(0, min, max) : floatOrField(0, min, max, special);
    component(at, x, `${prefix}x`);
    component(at + 4, y, `${prefix}y`);
    component(at + 8, z, `${prefix}z`);
  });
}

export function positionField(offset: number): Field {
  return readable(packedField(offset, 3, writePosition), (struct) =>
    [0, 8, 16].map((at) => getF64(struct + offset + at)),
  );
}

export function rotationField(offset: number): Field {
  return packedField(offset, 4, writeRotation);
}

export function directionField(offset: number): Field {
  return packedField(offset, 3, (at, prefix, x, y, z) => {
    if (x === 0 && y === 0 && z === 0) {
      const message = `${prefix.slice(0, -1)} must not be 0, 0, 0: a direction's length must be more than 0`;
      throw new PhysicsError('INVALID_ARGUMENT', message);
    }
    writeDirection(at, prefix, x, y, z);
  });
}

/** Null stores zero, which stands for no direction. */
export function optionalDirectionField(offset: number): Field {
  const given = packedField(offset, 3, writeDirection);
  return readable(
    (struct, value, name) => given(struct, value ?? [0, 0, 0], name, 'null, '),
    (struct) => (getDecimals(struct + offset, 3).some(Boolean) ? given.read?.(struct) : null),
  );
}

/** Room for `room` floats, whose count is the word before them. */
export function listField(offset: number, room: number, min: number, max: number): Field {
  return readable(
    (struct, value, name) => {
      const count = isList(value) ? value.length : 0;
      if (!isList(value) || count < 1 || count > room) throw invalid(name, `an array of 1 to ${room} numbers`, value);
      setU32(struct + offset - 4, count);
      for (let i = 0; i < room; i++) {
        setF32(struct + offset + 4 * i, i < count ? checkNumber(`${name}[${i}]`, value[i], min, max) : 0);
      }
    },
    (struct) => getDecimals(struct + offset, getU32(struct + offset - 4)),
  );
}

/** An object of options, whose fields write the same struct. */
export function recordField(fields: Table): Field {
  return readable(
    (struct, value, name) => writeRecord(name, struct, fields, value),
    (struct) => readOptions(struct, fields),
  );
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Writes the options that are given into a struct, and leaves the rest of it as it is. */
export function writeOptions(call: string, struct: Pointer, fields: Table, options: unknown, prefix = ''): void {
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
export function writeRecord(
  name: string,
  struct: Pointer,
  fields: Table,
  record: unknown,
  expected = 'an object',
): void {
  if (!isRecord(record)) throw invalid(name, expected, record);
  writeOptions(name, struct, fields, record, `${name}.`);
}

/** A new object of all the options that a struct holds. */
export function readOptions<Options>(struct: Pointer, fields: Table): Options {
  const options: Record<string, unknown> = {};
  for (const [key, field] of fields) {
    const value = field.read?.(struct);
    if (value !== undefined) options[key] = value;
  }
  return options as Options;
}
