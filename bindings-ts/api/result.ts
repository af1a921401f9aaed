import { PhysicsError, type PhysicsErrorCode } from './error.js';
import { RESULT } from './layout.js';
import type { Result } from './native.js';

const FAILURES: Record<Result, readonly [PhysicsErrorCode, string]> = {
  [RESULT.invalidArgument]: ['INVALID_ARGUMENT', 'the arguments together pass a limit of the engine'],
  [RESULT.outOfMemory]: ['OUT_OF_MEMORY', 'out of memory; destroy worlds that are no longer needed, or reserve less'],
  [RESULT.unknownBody]: ['DESTROYED', 'the body has been destroyed'],
  [RESULT.degenerateShape]: ['DEGENERATE_SHAPE', 'the points lie on one line; they must span at least a triangle'],
  [RESULT.worldFailed]: ['WORLD_FAILED', 'an earlier step ran out of memory; the world can only be read or destroyed'],
  [RESULT.wrongMotion]: ['WRONG_MOTION', 'the body is static; give it Motion.Kinematic first'],
  [RESULT.idsExhausted]: ['IDS_EXHAUSTED', 'the world has used all of its body ids; make a new world'],
};

export function failure(call: string, result: Result, whyInvalid?: string): PhysicsError {
  const [code, reason] = FAILURES[result] as (typeof FAILURES)[Result];
  return new PhysicsError(code, `${call}: ${(result === RESULT.invalidArgument && whyInvalid) || reason}`);
}

/** Throws unless the engine accepted a call. `whyInvalid` names the limit that only the engine can check. */
export function succeed(call: string, result: Result, whyInvalid?: string): void {
  if (result !== RESULT.ok) throw failure(call, result, whyInvalid);
}
