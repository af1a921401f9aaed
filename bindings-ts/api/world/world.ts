/// <reference lib="esnext.disposable" preserve="true" />
import { native } from '#native';
import {
  checkFinite,
  checkFlag,
  checkInteger,
  checkLayer,
  checkXyz,
  checkZeroOrNumber,
  invalid,
} from '../arguments/check.js';
import { disposeByDestroying } from '../base/dispose.js';
import type { Output, Quaternion, Vector } from '../base/types.js';
import type { Batch } from '../bodies/batch.js';
import type { Body } from '../bodies/body.js';
import type { BodyOptions } from '../bodies/body-options.js';
import type { Fracture } from '../bodies/fracture-options.js';
import type { Constraint } from '../constraints/constraint.js';
import type { ConstraintAxis } from '../constraints/constraint-axis.js';
import type { ConstraintBatch } from '../constraints/constraint-batch.js';
import type {
  BallOptions,
  DistanceOptions,
  DriveOptions,
  FixedOptions,
  Frame,
  HingeOptions,
  SixDofOptions,
  SliderOptions,
  WheelOptions,
} from '../constraints/constraint-options.js';
import { makeJoint } from '../constraints/joint-makers.js';
import { makeGear, makePath, makePulley } from '../constraints/transmission-makers.js';
import type { GearOptions, PathOptions, PulleyOptions } from '../constraints/transmission-options.js';
import type { Contact } from '../contacts/contact.js';
import type { PreSolveFunction } from '../contacts/pre-solve-contact.js';
import { withFile } from '../files/load-fields.js';
import type { LoadOptions } from '../files/load-options.js';
import { getHash, getU32, RETURNED, wasm } from '../module/heap.js';
import { LIMITS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { type Accelerometer, type AccelerometerOptions, makeAccelerometer } from '../parts/accelerometer.js';
import { type Breakable, type BreakableOptions, makeBreakable } from '../parts/breakable.js';
import { type Character, makeCharacter } from '../parts/character.js';
import type { CharacterOptions } from '../parts/character-options.js';
import type { Cloth } from '../parts/cloth.js';
import { makeCloth, makeRope, makeSoftBody } from '../parts/deformable-fields.js';
import type { ClothOptions, RopeOptions, SoftBodyOptions } from '../parts/deformable-options.js';
import { explode } from '../parts/explosion.js';
import type { RotorOptions, WingOptions } from '../parts/flight-options.js';
import { type Force, makeForce } from '../parts/force.js';
import type { ExplosionOptions, ForceOptions, ForceType } from '../parts/force-options.js';
import { type Grab, type GrabOptions, makeGrab } from '../parts/grab.js';
import { gravityAt } from '../parts/gravity.js';
import type { Part } from '../parts/part.js';
import type { Participant } from '../parts/participant.js';
import { makeParticipant } from '../parts/participant-maker.js';
import type { ParticipantOptions } from '../parts/participant-options.js';
import { type Grains, type Liquid, makeParticles } from '../parts/particle-kinds.js';
import type { GrainsOptions, LiquidOptions } from '../parts/particle-options.js';
import { makeRagdoll, type Ragdoll } from '../parts/ragdoll.js';
import type { RagdollOptions } from '../parts/ragdoll-options.js';
import type { Rope } from '../parts/rope.js';
import { makeRotor, type Rotor } from '../parts/rotor.js';
import type { SoftBody } from '../parts/soft-body.js';
import { makeVehicle, type Vehicle } from '../parts/vehicle.js';
import type { VehicleOptions } from '../parts/vehicle-options.js';
import { makeWing, type Wing } from '../parts/wing.js';
import { debugLines } from '../queries/debug-lines.js';
import { castAll, castFirst, closestPoint, overlap, overlapBounds } from '../queries/queries.js';
import { PlacedShape, stagePath } from '../queries/query-arguments.js';
import { stageFilter } from '../queries/query-filter.js';
import type { ClosestPoint, DebugLines, DebugOptions, Hit, QueryFilter } from '../queries/query-types.js';
import { castRays } from '../queries/ray-batch.js';
import type { Shape } from '../shapes/shape.js';
import { type Difference, diffWorlds } from '../state/diff.js';
import { type Recording, type RecordOptions, startRecording } from '../state/recording.js';
import type { Thing } from '../state/thing-options.js';
import { makeBatch } from './batches.js';
import { type Engine, thisEngine } from './engine.js';
import { readStats, type Stats } from './stats.js';
import type { Watchers } from './watchers.js';
import { readWorldDef } from './world-fields.js';
import { createWorld, NewWorld, WorldHandle, worldHandle } from './world-handle.js';
import type { WorldOptions } from './world-options.js';

/**
 * A simulation: bodies, and the contacts and constraints between them. The same calls give the same bits on any machine
 * and any number of threads. No array that it hands out is changed afterwards, so it is safe to destroy bodies while
 * looping over one. A constraint's points and axes are in the world, as its bodies stand; a null `b` is the world.
 */
export class World {
  readonly #handle: WorldHandle;
  #ready: Promise<void> | null = null;

  /** The same as `destroy()`, for `using`. */
  declare [Symbol.dispose]: () => void;

  static {
    disposeByDestroying(World.prototype);
  }

  /** Makes an empty world, ready to step. It holds memory until `destroy()`. */
  constructor(options: WorldOptions = {}) {
    this.#handle = new WorldHandle(this, options instanceof NewWorld ? options : createWorld(options));
  }

  /**
   * Opens what `serialize` wrote, in any process and any later release. The bytes need not be trusted, if `limits`
   * bound what they may ask for. Bodies have their ids and tags, and no `userData`.
   */
  static deserialize(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): World {
    const pointer = withFile('World.deserialize', bytes, options, (start, size, staged) => {
      succeed('World.deserialize', wasm.cn_world_deserialize(start, size, staged, RETURNED));
      return getU32(RETURNED);
    });
    return adoptWorld(pointer);
  }

  /** How many steps have been taken. */
  get tick(): number {
    return this.#handle.tick();
  }

  /** The live bodies, oldest first. */
  get bodies(): readonly Body[] {
    return this.#handle.bodyList.read();
  }

  /** The live constraints, broken and disabled ones included, oldest first. */
  get constraints(): readonly Constraint[] {
    return this.#handle.joints.list.read();
  }

  /** The live characters, vehicles, ragdolls, forces and other parts, oldest first. */
  get parts(): readonly Part[] {
    return this.#handle.parts.list.read();
  }

  /** The last step's events, for pairs in which either body has `events`, ordered by `a`, then `b`, then time. */
  get contacts(): readonly Contact[] {
    return this.#handle.reports.contacts();
  }

  /** The bodies whose pose changed in the last step, oldest first. */
  get moved(): readonly Body[] {
    return this.#handle.reports.moved();
  }

  /** The bodies that fell asleep in the last step, oldest first. */
  get slept(): readonly Body[] {
    return this.#handle.reports.slept();
  }

  /** The constraints that broke in the last step. */
  get broken(): readonly Constraint[] {
    return this.#handle.reports.broken();
  }

  /** The `breakable` bodies that broke at the end of the last step, with their new pieces. */
  get fractures(): readonly Fracture[] {
    return this.#handle.reports.fractures;
  }

  /**
   * A function that `step` calls on this thread, between collision and solving, for each contact of a body with
   * `preSolve`, ordered by `a`, then `b`. It may change the contact, and read the world but not change it. If it throws,
   * the step finishes without it and then throws the same. Null at first.
   */
  get onPreSolve(): PreSolveFunction | null {
    return this.#handle.onPreSolve;
  }

  set onPreSolve(visit: PreSolveFunction | null | undefined) {
    if (visit !== null && visit !== undefined && typeof visit !== 'function') {
      throw invalid('onPreSolve', 'a function or null', visit);
    }
    this.#handle.onPreSolve = visit ?? null;
  }

  /** How many threads it steps on, the caller's included. 1 where threads are not available, whatever was asked. */
  get threads(): number {
    return this.#handle.threads;
  }

  /** Resolves when its workers have joined. Stepping before then works and gives the same bits, only more slowly. */
  get ready(): Promise<void> {
    this.#ready ??= this.threads > 1 ? native.workersReady() : Promise.resolve();
    return this.#ready;
  }

  /** The classes of the build that made it. */
  get engine(): Engine {
    return thisEngine();
  }

  /** @internal For the glTF entry, which is bundled apart, and plays animations in the world's steps. */
  get [Symbol.for('cairn-physics.drivers')](): Set<(dt: number) => void> {
    return this.#handle.drivers;
  }

  /** @internal For the net entry: lets a restore find a shape that no body can be made with, while the caller holds it. */
  get [Symbol.for('cairn-physics.offerShape')](): (shape: Shape) => void {
    return (shape) => this.#handle.reconciler.keepShape(shape);
  }

  /** @internal For the other entries, which are bundled apart too, and follow what changes. */
  get [Symbol.for('cairn-physics.watchers')](): Watchers {
    return this.#handle.watchers;
  }

  /** True after `destroy()`. */
  get destroyed(): boolean {
    return this.#handle.destroyed;
  }

  /**
   * Advances by `dt` seconds, in `collisionSteps` equal parts that each collide and solve. A `dt` of 0 changes nothing,
   * not even `tick` or `contacts`.
   */
  step(dt: number, collisionSteps = 1): void {
    checkZeroOrNumber('step: dt', dt, LIMITS.minTimeStep, LIMITS.maxTimeStep);
    checkInteger('step: collisionSteps', collisionSteps, 1, LIMITS.maxSubSteps);
    this.#handle.step(dt, collisionSteps);
  }

  /**
   * Advances only these things, at a cost that does not depend on the rest. That stands still and cannot be pushed.
   * Standing forces and `onPreSolve` act, and participants do not. `tick` and the events stay as they were.
   */
  stepOnly(things: readonly Thing[], dt: number, collisionSteps = 1): void {
    this.#handle.pointer();
    if (!Array.isArray(things)) throw invalid('stepOnly: things', 'an array', things);
    checkZeroOrNumber('stepOnly: dt', dt, LIMITS.minTimeStep, LIMITS.maxTimeStep);
    checkInteger('stepOnly: collisionSteps', collisionSteps, 1, LIMITS.maxSubSteps);
    this.#handle.stepOnly(things, dt, collisionSteps);
  }

  /** Adds a body, dynamic unless `options` say otherwise. */
  body(shape: Shape, options: BodyOptions = {}): Body {
    return this.#live().createBody(shape, options);
  }

  /** The live body with this id, or null. */
  bodyById(id: number): Body | null {
    return this.#live().bodies.find(checkFinite('bodyById: id', id))?.body ?? null;
  }

  /** Lets `a` only turn about an axis through a point. Its angle starts at 0, and counts whole turns. */
  hinge(a: Body, b: Body | null, point: Vector, axis: Vector, options: HingeOptions = {}): Constraint {
    return makeJoint(this.#live(), 'hinge', a, b, options, point, axis);
  }

  /** Lets `a` only move along an axis through a point. Its travel starts at 0. */
  slider(a: Body, b: Body | null, point: Vector, axis: Vector, options: SliderOptions = {}): Constraint {
    return makeJoint(this.#live(), 'slider', a, b, options, point, axis);
  }

  /** Holds `a` as it stands against `b`, rigidly or on springs. */
  fixed(a: Body, b: Body | null, options: FixedOptions = {}): Constraint {
    return makeJoint(this.#live(), 'fixed', a, b, options);
  }

  /** Lets `a` only turn about a point. */
  ball(a: Body, b: Body | null, point: Vector, options: BallOptions = {}): Constraint {
    return makeJoint(this.#live(), 'ball', a, b, options, point);
  }

  /** Joins a point of `a` to a point of `b` with a rod, a rope or a spring. */
  distance(a: Body, b: Body | null, pointA: Vector, pointB: Vector, options: DistanceOptions = {}): Constraint {
    return makeJoint(this.#live(), 'distance', a, b, options, pointA, pointB);
  }

  /** Mounts the wheel `a` on the chassis `b`. It rides along and steers about `suspensionAxis`, which points up. */
  wheel(
    a: Body,
    b: Body | null,
    point: Vector,
    suspensionAxis: Vector,
    spinAxis: Vector,
    options: WheelOptions = {},
  ): Constraint {
    return makeJoint(this.#live(), 'wheel', a, b, options, point, suspensionAxis, spinAxis);
  }

  /** Joins two frames, each local to its body, on whichever axes `options` lock, limit or drive. */
  sixDof(a: Body, b: Body | null, frameA: Frame, frameB: Frame, options: SixDofOptions = {}): Constraint {
    return makeJoint(this.#live(), 'sixDof', a, b, options, frameA, frameB);
  }

  /** Pulls `a` toward a pose or a velocity that is local to `b`: by default, the pose that it has. */
  drive(a: Body, b: Body | null, options: DriveOptions = {}): Constraint {
    return makeJoint(this.#live(), 'drive', a, b, options);
  }

  /**
   * Ties two constraints, or axes of them: the first's value changes by `ratio` times the second's. Two hinges make a
   * gear, and a slider and a hinge a rack or a screw. A rope and a hinge make a winch, which only pulls.
   */
  gear(
    first: Constraint | ConstraintAxis,
    second: Constraint | ConstraintAxis,
    ratio: number,
    options: GearOptions = {},
  ): Constraint {
    return makeGear(this.#live(), first, second, ratio, options);
  }

  /** A rope from `pointA` on `a` over the fixed points `overA` and `overB` to `pointB` on `b`, all in the world. */
  pulley(
    a: Body,
    b: Body | null,
    pointA: Vector,
    pointB: Vector,
    overA: Vector,
    overB: Vector,
    options: PulleyOptions = {},
  ): Constraint {
    return makePulley(this.#live(), a, b, { pointA, pointB, overA, overB }, options);
  }

  /** Lets `a` run along a smooth curve through flat x, y, z `points`, which are in the world now and fixed to `b`. */
  path(a: Body, b: Body | null, points: ArrayLike<number>, options: PathOptions = {}): Constraint {
    return makePath(this.#live(), a, b, points, options);
  }

  /** The live constraint with this id, or null. */
  constraintById(id: number): Constraint | null {
    return this.#live().joints.registry.find(checkFinite('constraintById: id', id))?.constraint ?? null;
  }

  /** Adds a standing force on dynamic bodies: on all, or on those of a list, some layers or a region. */
  force<Type extends ForceType>(options: ForceOptions<Type> & { readonly type: Type }): Force<Type> {
    return makeForce(this.#live(), options as ForceOptions) as Force<Type>;
  }

  /** Gives each dynamic body within `radius` an outward impulse, once. */
  explode(options: ExplosionOptions): void {
    explode(this.#live(), options);
  }

  /**
   * Puts wheels under a dynamic body, whose +z is forward. With no options it is a four-wheel car that is fitted to the
   * body's size and mass. Its grip is the ground's `friction`, or that of a dry road if none was given.
   */
  vehicle(chassis: Body, options: VehicleOptions = {}): Vehicle {
    return makeVehicle(this.#live(), chassis, options);
  }

  /** A limp human of twelve capsules, or a figure of your own bones, which can also be driven toward a pose. */
  ragdoll(options: RagdollOptions = {}): Ragdoll {
    return makeRagdoll(this.#live(), options);
  }

  /** A capsule that walks: a player, or one of a crowd. */
  character(options: CharacterOptions = {}): Character {
    return makeCharacter(this.#live(), options);
  }

  /** Takes hold of a dynamic body at a point in the world, with bounded force, to drag, throw or hoist it. */
  grab(body: Body, point: Vector, options: GrabOptions = {}): Grab {
    return makeGrab(this.#live(), body, point, options);
  }

  /** A surface on a body that lifts, drags and stalls: a wing, a tail, a fin or a sail. */
  wing(body: Body, options: WingOptions = {}): Wing {
    return makeWing(this.#live(), body, options);
  }

  /** A rotor or a propeller on a body. */
  rotor(body: Body, options: RotorOptions = {}): Rotor {
    return makeRotor(this.#live(), body, options);
  }

  /** A rope, a chain, a cable or a rod, which keeps its length and holds bodies of any mass. */
  rope(options: RopeOptions): Rope {
    return makeRope(this.#live(), options) as Rope;
  }

  /** A cloth, from any mesh of triangles. */
  cloth(options: ClothOptions): Cloth {
    return makeCloth(this.#live(), options) as Cloth;
  }

  /** An elastic solid, from a shape or a mesh. */
  softBody(options: SoftBodyOptions): SoftBody {
    return makeSoftBody(this.#live(), options) as SoftBody;
  }

  /** A liquid of particles, which is empty until its `fill` or an emitter adds some. */
  liquid(options: LiquidOptions = {}): Liquid {
    return makeParticles(this.#live(), 'liquid', options) as Liquid;
  }

  /** Sand, gravel or corn, which is empty until its `fill` or an emitter adds some. */
  grains(options: GrainsOptions = {}): Grains {
    return makeParticles(this.#live(), 'grains', options) as Grains;
  }

  /** An accelerometer and a gyroscope, which ride on a body. */
  accelerometer(body: Body, options: AccelerometerOptions = {}): Accelerometer {
    return makeAccelerometer(this.#live(), body, options);
  }

  /** Makes a body break when it is hit with more than an impulse: all at once, or if it is `bonded`, where it is hit. */
  breakable(body: Body, options: BreakableOptions): Breakable {
    return makeBreakable(this.#live(), body, options);
  }

  /**
   * Runs your own physics inside the step, with a state that is saved, hashed and recorded. If the world came from saved
   * data that has a participant of this name, this gives that one its function again.
   */
  participant(options: ParticipantOptions): Participant {
    return makeParticipant(this.#live(), options);
  }

  /** The live part with this id, or null. */
  partById(id: number): Part | null {
    return this.#live().parts.registry.find(checkFinite('partById: id', id))?.part ?? null;
  }

  /** Fixes a list of this world's bodies, to read all their poses in one call. */
  batch(bodies: Iterable<Body>): Batch;
  /** Fixes a list of this world's constraints, or of their axes, to read and drive them all in one call. */
  batch(constraints: Iterable<Constraint | ConstraintAxis>): ConstraintBatch;
  batch(items: Iterable<Body | Constraint | ConstraintAxis>): Batch | ConstraintBatch {
    return makeBatch(this.#live(), items);
  }

  /** Changes gravity, and wakes every body if it differs. */
  setGravity(x: number, y: number, z: number): void {
    checkXyz('setGravity: ', x, y, z, LIMITS.maxRate);
    succeed('setGravity', wasm.cn_world_set_gravity(this.#handle.pointer(), x, y, z));
  }

  /** The acceleration of free fall at a point: the world's gravity, plus the pull of its forces of the type `'gravity'`. */
  gravityAt(x: number, y: number, z: number): [number, number, number];
  /** The same, written into `out`. */
  gravityAt<Out extends Output>(x: number, y: number, z: number, out: Out): Out;
  gravityAt(x: number, y: number, z: number, out: Output = [0, 0, 0]): Output {
    return gravityAt(this.#handle.pointer(), x, y, z, out);
  }

  /** Sets whether bodies of layers `a` and `b`, each from 0 to 31, collide. All do at first. */
  setLayersCollide(a: number, b: number, collide: boolean): void {
    checkLayer('setLayersCollide: a', a);
    checkLayer('setLayersCollide: b', b);
    const flag = checkFlag('setLayersCollide: collide', collide);
    succeed('setLayersCollide', wasm.cn_world_set_layers_collide(this.#handle.pointer(), a, b, flag));
  }

  /** Sets whether two bodies collide, provided that their layers do. All do at first. */
  setBodiesCollide(a: Body, b: Body, collide: boolean): void {
    const handle = this.#handle;
    const first = handle.bodyId('setBodiesCollide: a', a);
    const second = handle.bodyId('setBodiesCollide: b', b);
    const flag = checkFlag('setBodiesCollide: collide', collide);
    const result = wasm.cn_world_set_bodies_collide(handle.pointer(), first, second, flag);
    succeed('setBodiesCollide', result);
  }

  /** The nearest hit of the ray from o to o + d, or null. Sensors are passed over unless `filter` asks for them. */
  rayCast(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, filter?: QueryFilter): Hit | null {
    const staged = stageFilter(this.#handle, 'rayCast', filter);
    stagePath('rayCast', 'o', ox, oy, oz, dx, dy, dz);
    return castFirst(this.#handle, 'rayCast', null, staged);
  }

  /** The first hit on each body along the ray from o to o + d, nearest first. */
  rayCastAll(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, filter?: QueryFilter): Hit[] {
    const staged = stageFilter(this.#handle, 'rayCastAll', filter);
    stagePath('rayCastAll', 'o', ox, oy, oz, dx, dy, dz);
    return castAll(this.#handle, 'rayCastAll', null, staged);
  }

  /**
   * Casts many rays on the world's threads, and returns how many hit. `rays` has ox, oy, oz, dx, dy, dz for each. `out`
   * gets 11 numbers for each: the body's id, fraction, x, y, z, nx, ny, nz, child, triangle and material. A miss has id
   * 0, fraction 1 and the end of the ray.
   */
  rayCastMany(rays: ArrayLike<number>, out: Output, filter?: QueryFilter): number {
    return castRays(this.#handle, rays, out, filter);
  }

  /** The first hit of a shape that moves by d without turning, or null. It is convex, or a compound of such. */
  shapeCast(
    shape: Shape,
    position: Vector,
    rotation: Quaternion,
    dx: number,
    dy: number,
    dz: number,
    filter?: QueryFilter,
  ): Hit | null {
    const placed = new PlacedShape('shapeCast', shape, position, rotation);
    const staged = stageFilter(this.#handle, 'shapeCast', filter);
    placed.stagePath(dx, dy, dz);
    return castFirst(this.#handle, 'shapeCast', placed, staged);
  }

  /** The first hit on each body that a moving shape meets, nearest first. */
  shapeCastAll(
    shape: Shape,
    position: Vector,
    rotation: Quaternion,
    dx: number,
    dy: number,
    dz: number,
    filter?: QueryFilter,
  ): Hit[] {
    const placed = new PlacedShape('shapeCastAll', shape, position, rotation);
    const staged = stageFilter(this.#handle, 'shapeCastAll', filter);
    placed.stagePath(dx, dy, dz);
    return castAll(this.#handle, 'shapeCastAll', placed, staged);
  }

  /** The bodies that overlap a shape, oldest first. It is convex, or a compound of such. */
  overlapShape(shape: Shape, position: Vector, rotation: Quaternion, filter?: QueryFilter): Body[] {
    const placed = new PlacedShape('overlapShape', shape, position, rotation);
    const staged = stageFilter(this.#handle, 'overlapShape', filter);
    placed.stagePath(0, 0, 0);
    return overlap(this.#handle, 'overlapShape', placed, staged);
  }

  /** The bodies whose `bounds()` overlap the box from `min` to `max`, oldest first. */
  overlapBounds(min: Vector, max: Vector, filter?: QueryFilter): Body[] {
    return overlapBounds(this.#handle, min, max, filter);
  }

  /** The bodies that contain a point, oldest first. A mesh or height field has no inside. */
  overlapPoint(x: number, y: number, z: number, filter?: QueryFilter): Body[] {
    const staged = stageFilter(this.#handle, 'overlapPoint', filter);
    stagePath('overlapPoint', '', x, y, z, 0, 0, 0);
    return overlap(this.#handle, 'overlapPoint', null, staged);
  }

  /** The nearest point of any body within `maxDistance` of a point, or null. */
  closestPoint(
    x: number,
    y: number,
    z: number,
    maxDistance: number = Number.POSITIVE_INFINITY,
    filter?: QueryFilter,
  ): ClosestPoint | null {
    return closestPoint(this.#handle, x, y, z, maxDistance, filter);
  }

  /** Lines that draw the bodies, coloured by motion, sleep and `sensor`, and whatever else `options` ask for. */
  debugLines(options: DebugOptions = {}): DebugLines {
    return debugLines(this.#live(), options);
  }

  /** Rebuilds the bounding trees, which can speed up steps after many bodies were added. It never changes results. */
  optimize(): void {
    wasm.cn_world_optimize(this.#handle.unlocked('optimize'));
  }

  /** How many bodies are awake. */
  activeCount(): number {
    return wasm.cn_world_active_count(this.#handle.pointer());
  }

  /** 16 hex digits over the simulated state, to tell whether two runs agree. */
  hash(): string {
    this.#handle.hash(RETURNED);
    return getHash(RETURNED);
  }

  /**
   * 16 hex digits over what peers must share to simulate alike: `SIMULATION_ID`, the settings, the layers, and the forces
   * and participants' names that are enabled. No body has a part in it, nor has a force that names any.
   */
  rulesId(): string {
    wasm.cn_world_rules_id(this.#handle.pointer(), RETURNED);
    return getHash(RETURNED);
  }

  /**
   * All that changes in the world, without the geometry of its shapes. `into` is reused, with no garbage, if it is
   * large enough, and the result may then have spare room at its end. Always keep the result.
   */
  saveState(into?: Uint8Array): Uint8Array {
    return this.#handle.saves.save(into);
  }

  /**
   * Goes back, or forward, to a state of any world with the same shapes. Objects that lived at the save work again, and
   * others become `destroyed`. `contacts` is then empty, and `moved` lists the bodies put elsewhere or brought back.
   */
  restoreState(state: Uint8Array | ArrayBuffer): void {
    this.#handle.saves.restore(state);
  }

  /** Lets go of the shapes that only earlier states need. Restoring such a state then throws. */
  forgetSaves(): void {
    this.#handle.unlocked('forgetSaves');
    this.#handle.saves.forget();
  }

  /** The state together with its shapes: a file for `World.deserialize`. */
  serialize(): Uint8Array<ArrayBuffer> {
    return this.#handle.saves.serialize();
  }

  /** How it differs from another world: in its settings, then its bodies, constraints and parts. Empty if it does not. */
  diff(other: World): Difference[] {
    this.#handle.pointer();
    const theirs = worldHandle('diff: other', other);
    theirs.unlocked('diff');
    this.#handle.unlocked('diff');
    return diffWorlds(this.#handle, theirs);
  }

  /** Starts to record every call that changes the world, and its hash after each step, for a `Replay`. */
  record(options: RecordOptions = {}): Recording {
    return startRecording(this.#live(), options);
  }

  /** A new object of all its options as they are now, as `new World` takes them. */
  get(): WorldOptions {
    wasm.cn_world_settings(this.#handle.pointer(), RETURNED);
    return readWorldDef(RETURNED);
  }

  /** Counts, memory and, with the `profile` option, the time of each stage of the last step. */
  stats(): Stats {
    const world = this.#handle.pointer();
    const shapes = this.#handle.saves.holds.count();
    wasm.cn_world_stats(world, RETURNED);
    return readStats(RETURNED, shapes);
  }

  /** Frees the world and all that is in it. Its fields can still be read, and methods throw. Twice is harmless. */
  destroy(): void {
    this.#handle.destroy();
  }

  /** For a maker, which says that the world is destroyed before it looks at its arguments. */
  #live(): WorldHandle {
    this.#handle.pointer();
    return this.#handle;
  }
}

/** @internal A World, with objects for all that is in it, around a cn_World that the engine has made. */
export function adoptWorld(pointer: Pointer, free?: (world: Pointer) => void): World {
  const world = new World(new NewWorld(pointer, free) as WorldOptions);
  try {
    worldHandle('world', world).reconciler.admitAll();
    return world;
  } catch (error) {
    world.destroy();
    throw error;
  }
}
