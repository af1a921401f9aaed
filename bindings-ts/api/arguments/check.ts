// Argument checks. Each `name` is a constant and messages are built only on failure, so passing makes no garbage.
import { PhysicsError } from '../base/error.js';
import { formatNumber, formatRange } from '../base/numbers.js';
import type { Output } from '../base/types.js';
import { LIMITS } from '../module/layout.generated.js';

function describe(value: unknown): string {
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (isList(value)) return `${typedArrayName(value)}(${value.length})`;
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

export function invalid(name: string, expected: string, value: unknown): PhysicsError {
  return new PhysicsError('INVALID_ARGUMENT', `${name} must be ${expected}, not ${describe(value)}`);
}

function within(value: unknown, min: number, max: number): value is number {
  return typeof value === 'number' && value >= min && value <= max;
}

export function checkNumber(name: string, value: unknown, min: number, max: number): number {
  if (within(value, min, max)) return value;
  throw invalid(name, `a number ${formatRange(min, max)}`, value);
}

/** For a quantity where one value outside the range has a meaning of its own. */
export function checkNumberOr(name: string, value: unknown, min: number, max: number, special: number): number {
  if (value === special || within(value, min, max)) return value as number;
  throw invalid(name, `${special} or a number ${formatRange(min, max)}`, value);
}

/** For a quantity that may also be null, which the caller has dealt with. */
export function checkNumberUnlessNull(name: string, value: unknown, min: number, max: number): number {
  if (within(value, min, max)) return value;
  // A range that begins at the least float is "above 0", except to a number that is smaller still.
  const isPositive = min > 0 && min < 1e-37 && !within(value, Number.MIN_VALUE, min);
  const range = isPositive ? `above 0 and at most ${formatNumber(max)}` : formatRange(min, max);
  throw invalid(name, `null or a number ${range}`, value);
}

/** For a quantity where that value is zero, which a tiny one must not be rounded into. */
export function checkZeroOrNumber(name: string, value: unknown, min: number, max: number): number {
  return checkNumberOr(name, value, min, max, 0);
}

/** For a scale, which may mirror and must not flatten. */
export function checkFactor(name: string, value: unknown): number {
  const { minSize, maxSize } = LIMITS;
  if (within(value, minSize, maxSize) || within(value, -maxSize, -minSize)) return value;
  throw invalid(name, `a number ${formatRange(minSize, maxSize)}, or the negative of one`, value);
}

export function checkFinite(name: string, value: unknown): number {
  if (Number.isFinite(value)) return value as number;
  throw invalid(name, 'a finite number', value);
}

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  if (within(value, min, max) && Number.isInteger(value)) return value;
  throw invalid(name, `an integer ${formatRange(min, max)}`, value);
}

export function checkLayer(name: string, value: unknown): number {
  return checkInteger(name, value, 0, LIMITS.layerCount - 1);
}

export function checkFlag(name: string, value: unknown): number {
  if (typeof value === 'boolean') return value ? 1 : 0;
  throw invalid(name, 'true or false', value);
}

/** Checks three components, each named by `prefix` and its axis. */
export function checkXyz(prefix: string, x: unknown, y: unknown, z: unknown, limit: number): void {
  // Passing `-limit` to a helper would box it wherever the call is not inlined.
  const numbers = typeof x === 'number' && typeof y === 'number' && typeof z === 'number';
  if (numbers && Math.abs(x) <= limit && Math.abs(y) <= limit && Math.abs(z) <= limit) return;
  checkNumber(`${prefix}x`, x, -limit, limit);
  checkNumber(`${prefix}y`, y, -limit, limit);
  checkNumber(`${prefix}z`, z, -limit, limit);
}

/** Unlike `instanceof`, this also knows the typed arrays of another frame or context. */
export function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : undefined;
}

/** This too knows those of another frame or context. */
export function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return Object.prototype.toString.call(value) === '[object ArrayBuffer]';
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

export function checkOutput(name: string, out: unknown, length: number): asserts out is Output {
  if (Array.isArray(out)) return;
  const kind = typedArrayName(out);
  if ((kind === 'Float32Array' || kind === 'Float64Array') && (out as Output).length >= length) return;
  throw invalid(name, `an array, or a Float32Array or Float64Array of at least ${length}`, out);
}

export function isRecord(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !isList(value);
}

type KnownKeys = ReadonlySet<string> | ReadonlyMap<string, unknown>;

export function unknownOption(call: string, key: string, known: KnownKeys): PhysicsError {
  const keys = [...known.keys()].join(', ');
  return new PhysicsError('UNKNOWN_OPTION', `${call}: there is no option "${key}"; the options are ${keys}`);
}

/** Checks that `options` is an object with only `known` keys. */
export function checkOptions(
  call: string,
  options: unknown,
  known: KnownKeys,
): asserts options is Record<string, unknown> {
  if (!isRecord(options)) throw invalid(`${call}: options`, 'an object', options);
  for (const key in options) if (!known.has(key)) throw unknownOption(call, key, known);
}

/** JavaScript's bit operators give signed results, so both signs are masks. */
export function isMask(value: unknown): value is number {
  return typeof value === 'number' && (value >>> 0 === value || (value | 0) === value);
}
