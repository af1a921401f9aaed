export { ContactKind, Motion, Motor, Solver } from './base/enums.js';
export { PhysicsError, type PhysicsErrorCode } from './base/error.js';
export type { Axes, Bounds, Output, Quaternion, Vector } from './base/types.js';
export type { Batch } from './bodies/batch.js';
export { Body } from './bodies/body.js';
export type { BodyOptions } from './bodies/body-options.js';
export type { Fracture, FractureOptions } from './bodies/fracture-options.js';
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
export type { ConstraintBatch } from './constraints/constraint-batch.js';
export type * from './constraints/constraint-options.js';
export type { GearOptions, PathOptions, PulleyOptions } from './constraints/transmission-options.js';
export { Contact, type ContactPoint, type TouchingContact } from './contacts/contact.js';
export type { PreSolveContact, PreSolveFunction } from './contacts/pre-solve-contact.js';
export { type EulerOrder, type Exact, exact } from './exact.js';
export type { LoadLimits, LoadOptions } from './files/load-options.js';
export type { Combine, Material } from './materials/material.js';
export { densities, type MaterialName, materials } from './materials/presets.js';
export * from './parts/part-kinds.js';
export type {
  BodyPoint,
  ClosestPoint,
  DebugLines,
  DebugOptions,
  Hit,
  QueryFilter,
  QueryOptions,
} from './queries/query-types.js';
export type { RayFan } from './queries/ray-fan.js';
export { Shape, type ShapeKind, type Split, type Triangles } from './shapes/shape.js';
export type {
  ChildChanges,
  CompoundChild,
  DecomposeOptions,
  HeightFieldOptions,
  MeshOptions,
  SdfFunctionOptions,
  SdfOptions,
  ShapeLoadOptions,
} from './shapes/shape-options.js';
export type { Difference } from './state/diff.js';
export type { Recording, RecordOptions } from './state/recording.js';
export type { Thing, ThingStateOptions } from './state/thing-options.js';
export { SIMULATION_ID, version } from './version.js';
export type { Engine } from './world/engine.js';
export { Replay } from './world/replay.js';
export { Runner, type RunnerOptions, type RunnerState } from './world/runner.js';
export type { Stats } from './world/stats.js';
export { World } from './world/world.js';
export type { WorldOptions } from './world/world-options.js';
