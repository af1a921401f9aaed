import { Character } from './character.js';
import { Force } from './force.js';
import { Grab } from './grab.js';
import type { Part, PartKind } from './part.js';
import type { PartHandle } from './part-handle.js';
import { Ragdoll } from './ragdoll.js';
import { Vehicle } from './vehicle.js';

type PartClass = new (handle: PartHandle) => Part;

/** A function, since the classes and the world's handle import each other. */
export function partClass(kind: PartKind): PartClass {
  const classes: Partial<Record<PartKind, PartClass>> = {
    force: Force,
    grab: Grab,
    character: Character,
    ragdoll: Ragdoll,
    vehicle: Vehicle,
  };
  return classes[kind] as PartClass;
}
