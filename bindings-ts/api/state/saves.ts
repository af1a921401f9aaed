import { invalid, typedArrayName } from '../arguments/check.js';
import { blankFrom } from '../base/registry.js';
import type { BodyHandle } from '../bodies/body-handle.js';
import { checkBytes, copyOutput, OUTPUT, outputSize, takeFile, trimOutput, withData } from '../files/saved-data.js';
import { reserve, wasm } from '../module/heap.js';
import { RESTORE_PLAN, RESULT } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import { shapeHandle } from '../shapes/shape.js';
import type { WorldHandle } from '../world/world-handle.js';
import { dropHold, type Hold, ShapeHolds } from './shape-holds.js';

// Where the header of saved data has its words. docs/formats.md describes it.
const HEADER = { size: 32, checksum: 8, kind: 20, length: 28 } as const;
const STATE_KIND = 1;

const PLAN: Pointer = reserve('import', RESTORE_PLAN.size);

/** Half of a 32-bit word of the header. A whole one would be boxed. */
function half(data: Uint8Array, at: number): number {
  return (data[at] as number) | ((data[at + 1] as number) << 8);
}

/** Enough of the checksum to tell that an array has been overwritten. */
function markOf(state: Uint8Array): number {
  return half(state, HEADER.checksum) ^ (half(state, HEADER.checksum + 2) << 14);
}

function withoutSpareRoom(data: Uint8Array): Uint8Array {
  if (data.length < HEADER.size || half(data, HEADER.kind) !== STATE_KIND) return data;
  const length = half(data, HEADER.length) + 65536 * half(data, HEADER.length + 2);
  return length >= HEADER.size && length < data.length ? data.subarray(0, length) : data;
}

/** The objects of one state. They live as long as its array does, so that a restore finds their `userData`. */
class Cast {
  mark = 0;
  /** The registries' count of changes when the lists were filled. */
  changes = -1;
  readonly bodies: (BodyHandle | undefined)[] = [];
  readonly joints: unknown[] = [];
  readonly parts: unknown[] = [];
  /** Destroyed bodies that its pending events may name. */
  readonly departed: (BodyHandle | undefined)[] = [];
}

/** What an array holds. All worlds share this, since any may write over it. */
const HOLDS = new WeakMap<Uint8Array, Hold>();

/** Saves and restores one world. */
export class Saves {
  readonly holds: ShapeHolds;
  readonly #owner: WorldHandle;
  #casts = new WeakMap<Uint8Array, Cast>();
  #identified = false;

  constructor(owner: WorldHandle) {
    this.#owner = owner;
    this.holds = new ShapeHolds(owner);
  }

  save(into: Uint8Array | undefined): Uint8Array {
    if (into !== undefined && typedArrayName(into) !== 'Uint8Array') {
      throw invalid('saveState: into', 'a Uint8Array', into);
    }
    const size = this.#write();
    this.#owner.roster.saves++;
    let state = into ?? new Uint8Array(size);
    // One that has been outgrown is likely to be so again.
    if (state.length < size) state = new Uint8Array(size + (size >>> 2));
    copyOutput(state);
    this.#keepCast(state);
    return state;
  }

  /** A state that is only to be read, and so holds nothing. */
  peek(): Uint8Array {
    const state = new Uint8Array(this.#write());
    copyOutput(state);
    return state;
  }

  restore(given: unknown): void {
    this.#owner.pointer();
    const state = checkBytes('restoreState: state', given);
    const known = this.#casts.get(state);
    const cast = known?.mark === markOf(state) ? known : undefined;
    withData('restoreState', withoutSpareRoom(state), (start, size) =>
      this.restoreFrom('restoreState', start, size, cast && HOLDS.get(state)),
    );
    if (cast === undefined) return;
    const { bodies } = this.#owner;
    for (const handle of cast.departed) {
      if (handle !== undefined && bodies.get(handle.id) !== handle && !bodies.find(handle.id))
        bodies.addDestroyed(handle);
    }
  }

  /** Restores a state that lies in the module's memory. */
  restoreFrom(call: string, start: Pointer, size: number, hold?: Hold): void {
    const world = this.#world(call);
    try {
      let planned = wasm.cn_world_plan_restore(world, start, size, PLAN);
      this.#owner.followStates();
      if (planned === RESULT.missingShape) {
        this.#lendShapes(call, hold);
        planned = wasm.cn_world_plan_restore(world, start, size, PLAN);
        this.#owner.followStates();
      }
      succeed(call, planned);
      succeed(
        call,
        this.#owner.roster.follow(PLAN, () => wasm.cn_world_finish_restore(world, start, size)),
      );
    } finally {
      wasm.cn_world_forget_saves(world);
    }
  }

  serialize(): Uint8Array<ArrayBuffer> {
    const file = takeFile('serialize', wasm.cn_world_serialize(this.#world('serialize'), OUTPUT));
    this.#owner.roster.saves++;
    return file;
  }

  forget(): void {
    this.#casts = new WeakMap();
    this.holds.clear();
    this.#owner.roster.formerShapes.clear();
    trimOutput();
  }

  /** Gives the size of the state that it leaves in the output. The engine would keep its shapes for ever. */
  #write(): number {
    const world = this.#world('saveState');
    const result = wasm.cn_world_save(world, OUTPUT);
    wasm.cn_world_forget_saves(world);
    succeed('saveState', result);
    return outputSize();
  }

  /** A copy of a state has no hold, so it is offered all that other states or the caller still have. */
  #lendShapes(call: string, hold: Hold | undefined): void {
    for (const shape of hold?.list.shapes ?? [...this.holds.all(), ...this.#owner.roster.formerShapes.all()]) {
      const { pointer } = shapeHandle('shape', shape);
      if (pointer !== 0) succeed(call, wasm.cn_world_keep_shape(this.#owner.pointer(), pointer));
    }
  }

  /** The cn_World, which by now can tell its own states from those of any other, in any process. */
  #world(call: string): Pointer {
    const world = this.#owner.unlocked(call);
    if (!this.#identified) {
      const [high = 0, low = 0] = crypto.getRandomValues(new Uint32Array(2));
      wasm.cn_world_set_identity(world, high, low || 1);
      this.#identified = true;
    }
    return world;
  }

  #keepCast(state: Uint8Array): void {
    const { bodies, joints, parts, roster } = this.#owner;
    let cast = this.#casts.get(state);
    if (cast === undefined) {
      cast = new Cast();
      this.#casts.set(state, cast);
    }
    cast.mark = markOf(state);

    const changes = bodies.changes + joints.registry.changes + parts.registry.changes;
    if (cast.changes !== changes) {
      cast.changes = changes;
      bodies.copyTo(cast.bodies);
      joints.registry.copyTo(cast.joints);
      parts.registry.copyTo(cast.parts);
    }
    const former = HOLDS.get(state);
    HOLDS.set(state, this.holds.take(cast.bodies));
    if (former !== undefined) dropHold(former);
    const departed = bodies.departed();
    for (let i = 0; i < departed.length; i++) {
      const handle = departed[i] as BodyHandle;
      cast.departed[i] = handle;
      // For a copy of the state, which has no cast.
      if (!handle.buried) roster.buryBody(handle, 0);
    }
    blankFrom(cast.departed, departed.length);
  }
}
