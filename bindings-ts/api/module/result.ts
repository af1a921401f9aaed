import { native } from '#native';
import { PhysicsError, type PhysicsErrorCode } from '../base/error.js';
import { formatNumber, formatRange, shortestDecimal } from '../base/numbers.js';
import { ERROR, RESULT } from './layout.generated.js';
import type { Pointer, Result } from './native.js';

const FAILURES: Record<Result, readonly [PhysicsErrorCode, string]> = {
  [RESULT.invalidArgument]: ['INVALID_ARGUMENT', ''],
  [RESULT.outOfMemory]: ['OUT_OF_MEMORY', 'out of memory; destroy worlds that are no longer needed, or reserve less'],
  [RESULT.unknownBody]: ['DESTROYED', 'the body has been destroyed'],
  [RESULT.degenerateShape]: ['DEGENERATE_SHAPE', 'the points lie on one line; they must span at least a triangle'],
  [RESULT.worldFailed]: [
    'WORLD_FAILED',
    'an earlier step ran out of memory; the world can only be read, restored or destroyed',
  ],
  [RESULT.wrongMotion]: ['WRONG_MOTION', 'the body is static; give it Motion.Kinematic first'],
  [RESULT.idsExhausted]: ['IDS_EXHAUSTED', 'the world has used all of its ids; make a new world'],
  [RESULT.wrongShape]: [
    'WRONG_SHAPE',
    'a mesh or height field cannot be dynamic: use Shape.convexHull, Shape.sdf, a Shape.compound of convex shapes, or a ' +
      'kinematic or static body. A plane must be static',
  ],
  [RESULT.worldLocked]: [
    'WORLD_LOCKED',
    'inside onPreSolve the world can only be read, and inside a participant only read and loaded; change it after the step',
  ],
  [RESULT.unknownJoint]: ['DESTROYED', 'the constraint has been destroyed'],
  [RESULT.unknownPart]: ['DESTROYED', 'the part has been destroyed'],
  [RESULT.notSavedData]: ['NOT_SAVED_DATA', 'the bytes are not the kind of data that this call takes'],
  [RESULT.dataCutShort]: ['DATA_CUT_SHORT', 'the data is cut short'],
  [RESULT.dataCorrupt]: ['DATA_CORRUPT', 'the data is corrupt'],
  [RESULT.dataTooNew]: ['DATA_TOO_NEW', 'the data needs a newer cairn-physics'],
  [RESULT.dataOverLimit]: ['DATA_OVER_LIMIT', 'the data passes a limit'],
  [RESULT.missingShape]: ['MISSING_SHAPE', 'the state needs a shape that this world lacks'],
  [RESULT.notExact]: ['NOT_EXACT', 'the data cannot go on bit for bit'],
};

/** The engine's texts are ASCII. */
function textAt(start: Pointer): string {
  const text = new Uint8Array(native.memory.buffer, start >>> 0);
  return String.fromCharCode(...text.subarray(0, text.indexOf(0)));
}

/** The argument that the engine has just refused and why, with its names as JavaScript has them. */
function argumentFault(): string {
  const start = native.exports.cn_last_error() >>> 0;
  const error = new DataView(native.memory.buffer, start);
  const numberAt = (at: number): number => shortestDecimal(error.getFloat64(at, true));
  const [value, min, max] = [numberAt(ERROR.value), numberAt(ERROR.min), numberAt(ERROR.max)];
  const reason =
    value === 0 && min === 0 && max === 0
      ? textAt(error.getUint32(ERROR.reason, true))
      : `must be a number ${formatRange(min, max)}, not ${formatNumber(value)}`;
  const field = textAt(start + ERROR.field).replace(/^options\./, '') || 'the arguments together';
  return `${field} ${reason}`.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function explain(result: Result, reason: string): string {
  if (result === RESULT.invalidArgument) return argumentFault();
  const ofData = result >= RESULT.notSavedData && result <= RESULT.notExact;
  return ofData ? `${reason}: ${textAt(native.exports.cn_data_fault())}` : reason;
}

/** A call's own words for results that only the engine can find. A lone string is for an invalid argument. */
export type Reasons = string | Readonly<Record<Result, string>>;

export function failure(call: string, result: Result, reasons?: Reasons): PhysicsError {
  const [code, reason] = FAILURES[result] as (typeof FAILURES)[Result];
  const own: Exclude<Reasons, string> | undefined =
    typeof reasons === 'string' ? { [RESULT.invalidArgument]: reasons } : reasons;
  return new PhysicsError(code, `${call}: ${own?.[result] ?? explain(result, reason)}`);
}

/** Throws unless the engine accepted a call. */
export function succeed(call: string, result: Result, reasons?: Reasons): void {
  if (result !== RESULT.ok) throw failure(call, result, reasons);
}
