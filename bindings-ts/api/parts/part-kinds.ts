// The one list of the kinds of part. All that it exports is public, and its values are members of `world.engine` too.
import type { Accelerometer } from './accelerometer.js';
import type { Breakable } from './breakable.js';
import type { Character, GroundState } from './character.js';
import type { Cloth } from './cloth.js';
import type { Deformable } from './deformable.js';
import type { Force } from './force.js';
import type { Grab } from './grab.js';
import type { Part } from './part.js';
import type { Participant } from './participant.js';
import type { Drain, Emitter } from './particle-flows.js';
import type { Grains, Liquid } from './particle-kinds.js';
import type { Particles } from './particles.js';
import type { Pin } from './pin.js';
import type { Ragdoll } from './ragdoll.js';
import type { Rope } from './rope.js';
import type { Rotor } from './rotor.js';
import type { SoftBody } from './soft-body.js';
import type { Vehicle } from './vehicle.js';
import type { Wing } from './wing.js';

export { Accelerometer, type AccelerometerOptions } from './accelerometer.js';
export { Breakable, type BreakableOptions } from './breakable.js';
export { Character, GroundState } from './character.js';
export type { CharacterChanges, CharacterOptions } from './character-options.js';
export { Cloth } from './cloth.js';
export { Deformable } from './deformable.js';
export type * from './deformable-options.js';
export type * from './flight-options.js';
export { Force } from './force.js';
export type * from './force-options.js';
export { Grab, type GrabOptions } from './grab.js';
export { Part, type PartOptions } from './part.js';
export { Participant } from './participant.js';
export type * from './participant-options.js';
export { Drain, Emitter } from './particle-flows.js';
export { Grains, Liquid } from './particle-kinds.js';
export type * from './particle-options.js';
export { Particles } from './particles.js';
export { Pin } from './pin.js';
export { Ragdoll } from './ragdoll.js';
export type { Bone, RagdollOptions } from './ragdoll-options.js';
export { Rope } from './rope.js';
export { Rotor } from './rotor.js';
export { SoftBody } from './soft-body.js';
export type { ThingPart } from './thing-part.js';
export { Vehicle } from './vehicle.js';
export type {
  GearboxOptions,
  PlacedWheelOptions,
  TireModel,
  TireOptions,
  VehicleChanges,
  VehicleEngineOptions,
  VehicleOptions,
  VehicleType,
  VehicleWheelOptions,
  Weather,
} from './vehicle-options.js';
export type { VehicleWheel } from './vehicle-wheel.js';
export { Wing } from './wing.js';

/** The name of the method of `World` that made a part. */
export type PartKind =
  | 'character'
  | 'vehicle'
  | 'ragdoll'
  | 'force'
  | 'grab'
  | 'participant'
  | 'accelerometer'
  | 'breakable'
  | 'wing'
  | 'rotor'
  | 'rope'
  | 'cloth'
  | 'softBody'
  | 'pin'
  | 'liquid'
  | 'grains'
  | 'emitter'
  | 'drain';

/** The classes and enums of one build's parts. */
export interface PartClasses {
  /** This build's `Part`. */
  readonly Part: typeof Part;
  /** This build's `Force`. */
  readonly Force: typeof Force;
  /** This build's `Character`. */
  readonly Character: typeof Character;
  /** This build's `Grab`. */
  readonly Grab: typeof Grab;
  /** This build's `Ragdoll`. */
  readonly Ragdoll: typeof Ragdoll;
  /** This build's `Vehicle`. */
  readonly Vehicle: typeof Vehicle;
  /** This build's `Participant`. */
  readonly Participant: typeof Participant;
  /** This build's `Accelerometer`. */
  readonly Accelerometer: typeof Accelerometer;
  /** This build's `Breakable`. */
  readonly Breakable: typeof Breakable;
  /** This build's `Wing`. */
  readonly Wing: typeof Wing;
  /** This build's `Rotor`. */
  readonly Rotor: typeof Rotor;
  /** This build's `Deformable`. */
  readonly Deformable: typeof Deformable;
  /** This build's `Rope`. */
  readonly Rope: typeof Rope;
  /** This build's `Cloth`. */
  readonly Cloth: typeof Cloth;
  /** This build's `SoftBody`. */
  readonly SoftBody: typeof SoftBody;
  /** This build's `Pin`. */
  readonly Pin: typeof Pin;
  /** This build's `Particles`. */
  readonly Particles: typeof Particles;
  /** This build's `Liquid`. */
  readonly Liquid: typeof Liquid;
  /** This build's `Grains`. */
  readonly Grains: typeof Grains;
  /** This build's `Emitter`. */
  readonly Emitter: typeof Emitter;
  /** This build's `Drain`. */
  readonly Drain: typeof Drain;
  /** The `GroundState` enum. */
  readonly GroundState: typeof GroundState;
}
