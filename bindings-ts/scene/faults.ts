// Errors for the entries that have no engine of their own, and throw the class of the world that they are given.
import type { Engine, World } from '../api/index.js';

/** A refusal from code that has no world at hand. `renamed` turns it into a PhysicsError. */
export class Fault extends Error {
  readonly code: ConstructorParameters<Engine['PhysicsError']>[0];

  constructor(message: string, code: Fault['code'] = 'INVALID_ARGUMENT') {
    super(message);
    this.code = code;
  }
}

/** A refusal with `subject` before its message. Any other error stays as it is. */
export function renamed(engine: Engine, subject: string, error: unknown): unknown {
  if (!(error instanceof Fault || error instanceof engine.PhysicsError)) return error;
  return new engine.PhysicsError(error.code, `${subject}: ${error.message}`);
}

/** Runs `work`, and renames what it throws. */
export function naming<T>(engine: Engine, subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw renamed(engine, subject, error);
  }
}

/** Without a world there is no PhysicsError to throw. */
export function engineOf(call: string, world: World): Engine {
  const engine = world?.engine;
  if (!engine?.PhysicsError) throw new TypeError(`${call}: world must be a World`);
  if (world.destroyed) throw new engine.PhysicsError('DESTROYED', `${call}: the world has been destroyed`);
  return engine;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
