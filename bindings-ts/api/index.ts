export { ContactKind, Motion, Motor, Solver } from './base/enums.js';
export { PhysicsError, type PhysicsErrorCode } from './base/error.js';
export type { Axes, Bounds, Output, Quaternion, Vector } from './base/types.js';
export type { Batch } from './bodies/batch.js';
export { Body } from './bodies/body.js';
export type { BodyOptions } from './bodies/body-options.js';
export type {
  AxisName,
  AxisOptions,
  AxisSetting,
  FrequencySpring,
  MotorOptions,
  Spring,
  StiffnessSpring,
} from './constraints/axis-options.js';
export { Constraint } from './constraints/constraint.js';
export type { ConstraintAxis } from './constraints/constraint-axis.js';
export type * from './constraints/constraint-options.js';
export { Contact, type ContactPoint, type TouchingContact } from './contacts/contact.js';
export type { PreSolveContact, PreSolveFunction } from './contacts/pre-solve-contact.js';
export { type EulerOrder, type Exact, exact } from './exact.js';
export type { LoadLimits, LoadOptions } from './files/load-options.js';
export type { Combine, Material } from './materials/material.js';
export { densities, type MaterialName, materials } from './materials/presets.js';
export { Character, GroundState } from './parts/character.js';
export type { CharacterChanges, CharacterOptions } from './parts/character-options.js';
export { Force } from './parts/force.js';
export type * from './parts/force-options.js';
export { Grab, type GrabOptions } from './parts/grab.js';
export { Part, type PartKind, type PartOptions } from './parts/part.js';
export { Ragdoll } from './parts/ragdoll.js';
export type { Bone, RagdollOptions } from './parts/ragdoll-options.js';
export { Vehicle } from './parts/vehicle.js';
export type {
  GearboxOptions,
  PlacedWheelOptions,
  TireModel,
  TireOptions,
  VehicleChanges,
  VehicleEngineOptions,
  VehicleOptions,
  VehicleWheelOptions,
  Weather,
} from './parts/vehicle-options.js';
export type { VehicleWheel } from './parts/vehicle-wheel.js';
export type {
  BodyPoint,
  ClosestPoint,
  DebugLines,
  DebugOptions,
  Hit,
  QueryFilter,
  QueryOptions,
} from './queries/query-types.js';
export { Shape, type ShapeKind, type Triangles } from './shapes/shape.js';
export type {
  CompoundChild,
  DecomposeOptions,
  HeightFieldOptions,
  MeshOptions,
  ShapeLoadOptions,
} from './shapes/shape-options.js';
export type { Difference } from './state/diff.js';
export type { Recording, RecordOptions } from './state/recording.js';
export { SIMULATION_ID, version } from './version.js';
export type { Engine } from './world/engine.js';
export { Replay } from './world/replay.js';
export { Runner, type RunnerOptions, type RunnerState } from './world/runner.js';
export type { Stats } from './world/stats.js';
export { World } from './world/world.js';
export type { WorldOptions } from './world/world-options.js';
