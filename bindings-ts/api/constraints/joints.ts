import { LiveList } from '../base/live-list.js';
import { NONE, Registry } from '../base/registry.js';
import type { Body } from '../bodies/body.js';
import type { BodyHandle } from '../bodies/body-handle.js';
import { getU32, wasm, withBlock } from '../module/heap.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import type { Constraint } from './constraint.js';
import { JointHandle } from './joint-handle.js';
import type { JointKind } from './joint-kind.js';

/** Keeps a world's Constraint objects in step with its joints. */
export class Joints {
  readonly registry = new Registry<JointHandle>();
  readonly list = new LiveList(this.registry, (handle) => handle.constraint);
  readonly #owner: WorldHandle;

  constructor(owner: WorldHandle) {
    this.#owner = owner;
  }

  add(id: number, kind: JointKind<unknown>, a: Body, b: Body | null): Constraint {
    const handle = new JointHandle(this.#owner, id, kind, a, b).tie(this.#owner.reconciler.saves);
    this.registry.add(handle);
    return handle.constraint;
  }

  /** Oldest first. */
  of(body: BodyHandle): readonly JointHandle[] {
    const count = body.destroyed ? 0 : wasm.cn_body_joints(body.world(), body.id, 0, 0);
    if (count === 0) return NONE;
    return withBlock('constraints', 4 * count, (ids) => {
      wasm.cn_body_joints(body.world(), body.id, ids, count);
      return Array.from({ length: count }, (_, i) => this.registry.named(getU32(ids + 4 * (count - 1 - i))));
    });
  }

  /** Copies the last values, lets `remove` take the joints out of the engine, and cuts the ties unless that throws. */
  retire(handles: readonly JointHandle[], remove?: () => void): void {
    const lasts = handles.map((handle) => ({ handle, last: handle.lastValues() }));
    remove?.();
    for (const { handle, last } of lasts) {
      handle.retire(last);
      this.registry.noteDestroyed(handle);
      if (last.token !== 0) this.#owner.reconciler.rememberJoint(handle, last.token);
    }
  }

  destroy(handle: JointHandle): void {
    if (!handle.destroyed)
      this.retire([handle], () => succeed('destroy', wasm.cn_joint_destroy(handle.world(), handle.id)));
  }

  clear(): void {
    this.retire(this.registry.live());
    this.registry.clear();
  }
}
