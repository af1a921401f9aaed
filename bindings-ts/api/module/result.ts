import { native } from '#native';
import { PhysicsError, type PhysicsErrorCode } from '../base/error.js';
import { RESULT } from './layout.js';
import type { Result } from './native.js';

const FAILURES: Record<Result, readonly [PhysicsErrorCode, string]> = {
  [RESULT.invalidArgument]: ['INVALID_ARGUMENT', 'the arguments together pass a limit of the engine'],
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
    'a mesh or height field cannot be dynamic: use Shape.convexHull, a Shape.compound of convex shapes, or a ' +
      'kinematic or static body. A plane must be static',
  ],
  [RESULT.worldLocked]: ['WORLD_LOCKED', 'the world can only be read inside onPreSolve; change it after the step'],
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

/** The engine's own words for why it has just refused saved data. They are ASCII. */
function dataFault(): string {
  const text = new Uint8Array(native.memory.buffer, native.exports.cn_data_fault() >>> 0);
  return String.fromCharCode(...text.subarray(0, text.indexOf(0)));
}

/** A call's own words for results that only the engine can find. A lone string is for an invalid argument. */
export type Reasons = string | Readonly<Record<Result, string>>;

export function failure(call: string, result: Result, reasons?: Reasons): PhysicsError {
  const [code, reason] = FAILURES[result] as (typeof FAILURES)[Result];
  const own: Exclude<Reasons, string> | undefined =
    typeof reasons === 'string' ? { [RESULT.invalidArgument]: reasons } : reasons;
  const ofData = result >= RESULT.notSavedData && result <= RESULT.notExact;
  return new PhysicsError(code, `${call}: ${own?.[result] ?? (ofData ? `${reason}: ${dataFault()}` : reason)}`);
}

/** Throws unless the engine accepted a call. */
export function succeed(call: string, result: Result, reasons?: Reasons): void {
  if (result !== RESULT.ok) throw failure(call, result, reasons);
}
