/** Why a call was refused. Codes are stable; messages may be reworded. */
export type PhysicsErrorCode =
  | 'INVALID_ARGUMENT'
  | 'UNKNOWN_OPTION'
  | 'DESTROYED'
  | 'WRONG_WORLD'
  | 'WRONG_MOTION'
  | 'WRONG_SHAPE'
  | 'WRONG_CONSTRAINT'
  | 'WORLD_LOCKED'
  | 'DEGENERATE_SHAPE'
  | 'OUT_OF_MEMORY'
  | 'WORLD_FAILED'
  | 'IDS_EXHAUSTED'
  | 'NOT_SAVED_DATA'
  | 'DATA_CUT_SHORT'
  | 'DATA_CORRUPT'
  | 'DATA_TOO_NEW'
  | 'DATA_OVER_LIMIT'
  | 'MISSING_SHAPE'
  | 'NOT_EXACT';

/** Thrown by a call that cannot be done. The call has changed nothing, unless it was a step that ran out of memory. */
export class PhysicsError extends Error {
  /** Always `'PhysicsError'`. */
  override readonly name = 'PhysicsError';

  /** The kind of fault, for programs to test. */
  readonly code: PhysicsErrorCode;

  /** Makes an error whose `message` names the argument at fault and what would be right. */
  constructor(code: PhysicsErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
