import { checkFinite, checkFlag } from '../arguments/check.js';
import { LiveList } from '../base/live-list.js';
import { NONE, Registry } from '../base/registry.js';
import { Tombstones } from '../base/tombstones.js';
import type { BodyHandle } from '../bodies/body-handle.js';
import type { JointHandle } from '../constraints/joint-handle.js';
import { getF64, getU32, RETURNED, wasm } from '../module/heap.js';
import { PART_INFO, PART_KIND } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { type Reasons, succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { Part, PartOptions } from './part.js';
import { PartHandle, partInfo } from './part-handle.js';
import type { PartKind } from './part-kinds.js';
import * as exported from './part-kinds.js';
import { Participants, type Participation } from './participants.js';

type PartClass = new (handle: PartHandle) => Part;

/** The class of a kind has its name, with a capital. */
function partClass(kind: PartKind): PartClass {
  const classes: Record<Capitalize<PartKind>, PartClass> = exported;
  return classes[(kind.charAt(0).toUpperCase() + kind.slice(1)) as Capitalize<PartKind>];
}

const isParticles = (kind: PartKind): boolean => kind === 'liquid' || kind === 'grains';

/** Keeps a world's Part objects in step with its parts. */
export class Parts {
  readonly registry = new Registry<PartHandle>();
  readonly list = new LiveList(this.registry, (handle) => handle.part);
  readonly participants = new Participants();
  /** Whether there has been a part whose data a step can resize, which moves that of the rest. */
  resizable = false;
  readonly #owner: WorldHandle;
  readonly #tombstones = new Tombstones<PartHandle>();
  /** The live parts that each body is a host of, by its id. */
  readonly #hosted = new Map<number, Set<PartHandle>>();

  constructor(owner: WorldHandle) {
    this.#owner = owner;
  }

  /** Makes a part from a def that has been written. */
  create(
    kind: PartKind,
    def: Pointer,
    size: number,
    options: PartOptions,
    reasons?: Reasons,
    call: string = kind,
  ): Part {
    const { tag = 0, enabled = true, userData } = options;
    checkFinite('tag', tag);
    checkFlag('enabled', enabled);
    const result = wasm.cn_part_create(this.#owner.pointer(), PART_KIND[kind], def, size, RETURNED);
    const id = getU32(RETURNED);
    this.#owner.followStates();
    succeed(call, result, reasons);
    const { part } = this.follow(id);
    part.userData = userData;
    if (tag !== 0) part.tag = tag;
    if (!enabled) part.setEnabled(false);
    return part;
  }

  /** Gives objects to a part that the engine has just made and to what that made, or tells its bodies of new shapes. */
  follow(id: number): PartHandle {
    const { reconciler, bodies } = this.#owner;
    const known = this.registry.find(id);
    const handle = known ?? new PartHandle(this.#owner, id);
    for (const body of handle.bodyIds) if (!known || bodies.find(body)) reconciler.matchBody(body);
    if (known) return known;
    for (const joint of handle.jointIds) reconciler.admitJoint(joint);
    return this.#add(handle);
  }

  /** Gives an object to a part that a restore has brought, once its bodies have theirs. */
  admit(id: number): void {
    const known = this.#tombstones.find(getF64(partInfo(this.#owner.pointer(), id) + PART_INFO.token));
    const fresh = new PartHandle(this.#owner, id);
    // A forged state may give one part the token of another.
    const same = known?.destroyed && known.id === id && known.kind === fresh.kind;
    this.#add(same && (isParticles(fresh.kind) || known.data().length === fresh.data().length) ? known : fresh);
  }

  /**
   * A restore keeps a part of the same id, kind and size, but another world's participant may be another by its name.
   * `before` has the participants that the world had.
   */
  followParticipants(before: readonly Participation[]): void {
    const order = this.participants.inOrder();
    for (let i = 0; i < order.length; i++) {
      const known = order[i] as Participation;
      if (!known.describes(known.handle)) this.#replace(known.handle);
    }
    this.participants.handOver(before);
    this.participants.pull();
  }

  /** The two share a token, so the one that is replaced is found again if its own state comes back. */
  #replace(stale: PartHandle): void {
    const former = this.#tombstones.find(stale.lastValues().token);
    const fresh = new PartHandle(this.#owner, stale.id);
    this.retire([stale]);
    const same = former?.destroyed && former.id === fresh.id && former.kind === fresh.kind;
    this.#add(same && this.participants.of(former).describes(fresh) ? former : fresh);
  }

  hostsAny(body: BodyHandle): boolean {
    return this.#hosted.has(body.id);
  }

  hostedBy(id: number): Iterable<PartHandle> {
    return this.#hosted.get(id) ?? NONE;
  }

  destroy(handle: PartHandle): void {
    if (!handle.destroyed)
      this.destroyAll([handle], NONE, () => succeed('destroy', wasm.cn_part_destroy(handle.world(), handle.id)));
  }

  /** Lets `remove` take parts and bodies out of the engine, and cuts the ties to them and to all that goes with them. */
  destroyAll(firstParts: readonly PartHandle[], firstBodies: readonly BodyHandle[], remove: () => void): void {
    const owner = this.#owner;
    const parts = new Set(firstParts);
    const bodies = new Set(firstBodies);
    const joints = new Set<JointHandle>();
    const addHosted = (id: number): void => {
      for (const part of this.#hosted.get(id) ?? NONE) parts.add(part);
    };
    for (const { id } of firstBodies) addHosted(id);
    for (const { bodyIds, jointIds } of parts) {
      for (const joint of jointIds.flatMap((id) => owner.joints.registry.find(id) ?? [])) joints.add(joint);
      for (const body of bodyIds.flatMap((id) => owner.bodies.find(id) ?? [])) {
        bodies.add(body);
        addHosted(body.id);
      }
    }
    for (const body of bodies) for (const joint of owner.joints.of(body)) joints.add(joint);

    const lasts = [...bodies].map((body) => [body, body.lastValues()] as const);
    this.retire([...parts], () => owner.joints.retire([...joints], remove));
    for (const [body, last] of lasts) owner.retireBody(body, last);
    owner.followStates();
  }

  /** Copies the last values, lets `remove` take the parts out of the engine, and cuts the ties unless that throws. */
  retire(handles: readonly PartHandle[], remove?: () => void): void {
    const lasts = handles.map((handle) => [handle, handle.lastValues()] as const);
    remove?.();
    for (const [handle, last] of lasts) {
      handle.retire(last);
      this.registry.noteDestroyed(handle);
      if (handle.kind === 'participant') this.participants.noteLive(handle, false);
      if (this.#owner.reconciler.saves > 0) this.#tombstones.add(last.token, new WeakRef(handle));
      for (const id of handle.hostIds) {
        const hosted = this.#hosted.get(id);
        if (hosted?.delete(handle) && hosted.size === 0) this.#hosted.delete(id);
      }
    }
  }

  clear(): void {
    this.retire(this.registry.live());
    this.registry.clear();
  }

  #add(handle: PartHandle): PartHandle {
    handle.tie();
    handle.part ??= new (partClass(handle.kind))(handle);
    this.registry.add(handle);
    this.resizable ||= isParticles(handle.kind);
    if (handle.kind === 'participant') this.participants.noteLive(handle, true);
    for (const id of handle.hostIds)
      if (id !== 0) this.#hosted.set(id, (this.#hosted.get(id) ?? new Set()).add(handle));
    return handle;
  }
}
