import { Body } from './body.js';
import { invalid } from './check.js';
import { PhysicsError } from './error.js';
import type { WorldHandle } from './world-handle.js';

/** The id of an argument that must be a live body of this world. */
export function bodyId(owner: WorldHandle, name: string, body: unknown, expected = 'a Body'): number {
  if (!(body instanceof Body)) throw invalid(name, expected, body);
  if (body.world !== owner.world) throw new PhysicsError('WRONG_WORLD', `${name} belongs to another world`);
  if (body.destroyed) throw new PhysicsError('DESTROYED', `${name} has been destroyed`);
  return body.id;
}
