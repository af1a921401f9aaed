import type { WorldHandle } from '../world/world-handle.js';
import type { Value, Values } from './state-records.js';
import { readStateFields } from './state-values.js';

/** One way in which two worlds differ, from `world.diff`. */
export interface Difference {
  /** What it belongs to. */
  readonly subject: 'world' | 'body' | 'constraint' | 'part';
  /** Of the body, constraint or part, and 0 for the world. */
  readonly id: number;
  /**
   * The name of a field or an option, such as `'vy'` or `'friction'`. `'exists'` is for what only one world has, and
   * `'hidden'` says that only the solver's own data differs, with the hashes as its values.
   */
  readonly field: string;
  /** In this world, or null if there is no such field, or for a number that is left to the engine. */
  readonly value: number | boolean | string | readonly number[] | null;
  /** In the other world. */
  readonly otherValue: Difference['value'];
}

function alike(first: Value, second: Value): boolean {
  if (!Array.isArray(first) || !Array.isArray(second)) return first === second;
  return first.length === second.length && first.every((part, i) => part === second[i]);
}

function compare(subject: Difference['subject'], id: number, mine?: Values, theirs?: Values): Difference[] {
  if (!mine || !theirs) return [{ subject, id, field: 'exists', value: !theirs, otherValue: !mine }];
  const differences: Difference[] = [];
  for (const field of new Set([...mine.keys(), ...theirs.keys()])) {
    const value = mine.get(field) ?? null;
    const otherValue = theirs.get(field) ?? null;
    if (!alike(value, otherValue)) differences.push({ subject, id, field, value, otherValue });
  }
  return differences;
}

function compareAll(
  subject: Difference['subject'],
  mine: Map<number, Values>,
  theirs: Map<number, Values>,
): Difference[] {
  return [...new Set([...mine.keys(), ...theirs.keys()])]
    .sort((first, second) => first - second)
    .flatMap((id) => compare(subject, id, mine.get(id), theirs.get(id)));
}

/** @internal */
export function diffWorlds(owner: WorldHandle, other: WorldHandle): Difference[] {
  const mine = readStateFields(owner.saves.peek('diff'));
  const theirs = readStateFields(other.saves.peek('diff'));
  const differences = [
    ...compare('world', 0, mine.world, theirs.world),
    ...compareAll('body', mine.bodies, theirs.bodies),
    ...compareAll('constraint', mine.constraints, theirs.constraints),
    ...compareAll('part', mine.parts, theirs.parts),
  ];
  const [value, otherValue] = [owner.world.hash(), other.world.hash()];
  if (differences.length > 0 || value === otherValue) return differences;
  return [{ subject: 'world', id: 0, field: 'hidden', value, otherValue }];
}
