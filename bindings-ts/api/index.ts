export type {
  AxisName,
  AxisOptions,
  AxisSetting,
  FrequencySpring,
  MotorOptions,
  Spring,
  StiffnessSpring,
} from './axis-options.js';
export type { Batch } from './batch.js';
export { Body } from './body.js';
export type { BodyOptions, Combine, Material } from './body-options.js';
export { Constraint, type ConstraintKind } from './constraint.js';
export type { ConstraintAxis } from './constraint-axis.js';
export type {
  BallOptions,
  ConstraintChanges,
  ConstraintOptions,
  DistanceOptions,
  DriveOptions,
  FixedOptions,
  Frame,
  HingeOptions,
  Pull,
  SixDofOptions,
  SliderOptions,
  WheelOptions,
} from './constraint-options.js';
export { Contact, type ContactPoint, type TouchingContact } from './contact.js';
export type { Difference } from './diff.js';
export { ContactKind, Motion, Motor, Solver } from './enums.js';
export { PhysicsError, type PhysicsErrorCode } from './error.js';
export { type EulerOrder, type Exact, exact } from './exact.js';
export type { Limits, LoadOptions } from './load-options.js';
export { densities, type MaterialName, materials } from './materials.js';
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
  EngineOptions,
  GearboxOptions,
  PlacedWheelOptions,
  TireModel,
  TireOptions,
  VehicleChanges,
  VehicleOptions,
  VehicleWheelOptions,
  Weather,
} from './parts/vehicle-options.js';
export type { VehicleWheel } from './parts/vehicle-wheel.js';
export type { PreSolveContact, PreSolveFunction } from './pre-solve-contact.js';
export type {
  BodyPoint,
  ClosestPoint,
  DebugLines,
  DebugOptions,
  Hit,
  QueryFilter,
  QueryOptions,
} from './query-types.js';
export type { Recording, RecordOptions } from './recording.js';
export { Replay } from './replay.js';
export { Runner, type RunnerOptions, type RunnerState } from './runner.js';
export { Shape, type Triangles } from './shape.js';
export type {
  CompoundChild,
  DecomposeOptions,
  HeightFieldOptions,
  MeshOptions,
  ShapeLoadOptions,
} from './shape-options.js';
export type { Stats } from './stats.js';
export type { Axes, Bounds, Output, Quaternion, Vector } from './types.js';
export { SIMULATION_ID, version } from './version.js';
export { type Engine, World } from './world.js';
export type { WorldOptions } from './world-options.js';
