// Errors for the entries that have no engine of their own, and throw the class of the world that they are given.
import type { Engine, World } from '../api/index.js';

/** A refusal from code that has no world at hand. `naming` turns it into a PhysicsError. */
export class Fault extends Error {
  readonly code: ConstructorParameters<Engine['PhysicsError']>[0];

  constructor(message: string, code: Fault['code'] = 'INVALID_ARGUMENT') {
    super(message);
    this.code = code;
  }
}

/** Runs `work`, and puts `subject` before the message of any refusal. */
export function naming<T>(engine: Engine, subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Fault || error instanceof engine.PhysicsError)) throw error;
    throw new engine.PhysicsError(error.code, `${subject}: ${error.message}`);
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
