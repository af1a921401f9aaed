// Keeps a world's objects right when the engine's bodies, joints and parts change without them, as they do in a restore.

import { NONE } from '../base/registry.js';
import { Tombstones } from '../base/tombstones.js';
import { BodyHandle } from '../bodies/body-handle.js';
import type { JointHandle } from '../constraints/joint-handle.js';
import { describeJoint } from '../constraints/joint-makers.js';
import { getU32, wasm, withBlock, words } from '../module/heap.js';
import { ID_LIST, RESTORE_PLAN } from '../module/layout.generated.js';
import type { Pointer, Result } from '../module/native.js';
import { type Shape, shapeHandle } from '../shapes/shape.js';
import type { WorldHandle } from '../world/world-handle.js';
import { ShapeFinder } from './shape-finder.js';

function readIds(start: Pointer, count: number): readonly number[] {
  return count === 0 ? NONE : [...words(start + 4 * count).subarray(start / 4, start / 4 + count)];
}

function planned(list: Pointer): readonly number[] {
  return readIds(getU32(list + ID_LIST.ids), getU32(list + ID_LIST.count));
}

function allIds(world: Pointer, list: typeof wasm.cn_world_bodies): readonly number[] {
  const count = list(world, 0, 0);
  return withBlock('listing bodies', 4 * count, (ids) => readIds(ids, list(world, ids, count)));
}

/** An id is rewound by a restore and a token is not, so a token tells which object an arriving body or joint had. */
export class Reconciler {
  /** How many times the world has been saved. What was made since the last time is in no state. */
  saves = 0;
  /** How many times it has been restored. */
  restores = 0;
  /** Shapes that states may name and bodies may no longer have, by content, for as long as anything else holds them. */
  readonly formerShapes = new Tombstones<Shape, string>();
  readonly #owner: WorldHandle;
  readonly #bodiesByToken = new Tombstones<BodyHandle>();
  readonly #bodiesById = new Tombstones<BodyHandle>();
  readonly #jointsByToken = new Tombstones<JointHandle>();

  constructor(owner: WorldHandle) {
    this.#owner = owner;
  }

  /** Remembers a destroyed body that a state may hold, or name in a pending event. */
  rememberBody(handle: BodyHandle, token: number): void {
    const tombstone = new WeakRef(handle);
    if (token !== 0) this.#bodiesByToken.add(token, tombstone);
    this.#bodiesById.add(handle.id, tombstone);
    handle.remembered = true;
  }

  rememberJoint(handle: JointHandle, token: number): void {
    this.#jointsByToken.add(token, new WeakRef(handle));
  }

  keepShape(shape: Shape): void {
    const content = shapeHandle('shape', shape).content() as string;
    const known = this.formerShapes.find(content);
    // One that has been freed could not be lent to a restore.
    if (known === undefined || shapeHandle('shape', known).pointer === 0)
      this.formerShapes.add(content, new WeakRef(shape));
  }

  /** The object for a destroyed body that a restored event names. One that this world never had gets a blank one. */
  departedBody(id: number): BodyHandle {
    const known = this.#bodiesById.find(id);
    const handle = known?.destroyed ? known : BodyHandle.unknown(this.#owner, id);
    this.#owner.bodies.addDestroyed(handle);
    return handle;
  }

  /** Cuts the ties to what a cn_RestorePlan takes away, lets `finish` restore the world, and ties what arrives. */
  follow(plan: Pointer, finish: () => Result): Result {
    const { bodies, joints, parts } = this.#owner;
    const leaving = planned(plan + RESTORE_PLAN.leavingBodies).map((id) => bodies.named(id));
    const arriving = planned(plan + RESTORE_PLAN.arrivingBodies);
    const reshaped = planned(plan + RESTORE_PLAN.reshapedBodies);
    const arrivingJoints = planned(plan + RESTORE_PLAN.arrivingJoints);
    const arrivingParts = planned(plan + RESTORE_PLAN.arrivingParts);
    const shapes = new ShapeFinder(this.formerShapes, () => [...leaving, ...bodies.live()]);
    const participants = parts.participants.inOrder();

    parts.retire(planned(plan + RESTORE_PLAN.leavingParts).map((id) => parts.registry.named(id)));
    joints.retire(planned(plan + RESTORE_PLAN.leavingJoints).map((id) => joints.registry.named(id)));
    for (const handle of leaving) this.#owner.retireBody(handle, handle.lastValues());
    // It can only fail in rebuilding contacts, when every body and joint is already in place.
    const result = finish();
    this.#owner.followStates();
    this.#owner.reports.forget();
    this.restores++;
    this.#owner.watchers.restored();
    for (const id of reshaped) this.#reshape(bodies.named(id), shapes);
    for (const id of arriving) this.#admitBody(id, shapes);
    for (const id of arrivingJoints) this.admitJoint(id);
    for (const id of arrivingParts) parts.admit(id);
    parts.followParticipants(participants);
    this.#noteRestore();
    return result;
  }

  #noteRestore(): void {
    const { bodies, joints, parts } = this.#owner;
    bodies.noteRestore();
    parts.registry.noteRestore();
    joints.registry.noteRestore();
  }

  /** Gives an object to every body, joint and part of a world that has none yet. */
  admitAll(): void {
    const world = this.#owner.pointer();
    const shapes = new ShapeFinder(this.formerShapes, () => NONE);
    this.#owner.followStates();
    for (const id of allIds(world, wasm.cn_world_bodies)) this.#admitBody(id, shapes);
    for (const id of allIds(world, wasm.cn_world_joints)) this.admitJoint(id);
    for (const id of allIds(world, wasm.cn_world_parts)) this.#owner.parts.admit(id);
    this.#noteRestore();
  }

  /** Gives an object to a body that the engine has just made, or tells one of its new shape. */
  matchBody(id: number): void {
    const shapes = new ShapeFinder(this.formerShapes, () => NONE);
    const handle = this.#owner.bodies.find(id);
    if (handle === undefined) this.#admitBody(id, shapes);
    else this.#reshape(handle, shapes);
  }

  /** Gives objects to the bodies that a fracture has just made. They are in no state yet. */
  admitPieces(first: number, count: number): BodyHandle[] {
    const owner = this.#owner;
    const shapes = new ShapeFinder(this.formerShapes, () => NONE);
    return Array.from({ length: count }, (_, i) => {
      const shape = shapes.find(wasm.cn_body_shape(owner.pointer(), first + i) >>> 0);
      const handle = new BodyHandle(owner, first + i, shape).tie(shape, this.saves);
      owner.bodies.add(handle);
      return handle;
    });
  }

  /** The same in a replay, whose later bodies may share the shape. */
  followBody(id: number): void {
    this.matchBody(id);
    this.keepShape(this.#owner.bodies.named(id).shape);
  }

  /** What arrives counts as older than the last save, if there was one, since it may have come from that. */
  #arrivedAt(): number {
    return Math.max(0, this.saves - 1);
  }

  #reshape(handle: BodyHandle, shapes: ShapeFinder): void {
    const shape = shapes.find(wasm.cn_body_shape(handle.world(), handle.id) >>> 0, handle.shape);
    if (shape !== handle.shape) handle.noteShape(shape, this.#arrivedAt());
  }

  #admitBody(id: number, shapes: ShapeFinder): void {
    const owner = this.#owner;
    const known = this.#bodiesByToken.find(wasm.cn_body_token(owner.pointer(), id));
    const shape = shapes.find(wasm.cn_body_shape(owner.pointer(), id) >>> 0, known?.shape);
    const handle = (known ?? new BodyHandle(owner, id, shape)).tie(shape, this.#arrivedAt());
    owner.bodies.add(handle);
  }

  admitJoint(id: number): void {
    const owner = this.#owner;
    const known = this.#jointsByToken.find(wasm.cn_joint_token(owner.pointer(), id));
    owner.joints.registry.add((known ?? describeJoint(owner, id)).tie(this.#arrivedAt()));
  }
}
