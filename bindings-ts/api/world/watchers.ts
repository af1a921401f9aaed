// What the package's other entries need of a world beyond its public members.

import { type Body, findBodyHandle } from '../bodies/body.js';
import type { BodyHandle } from '../bodies/body-handle.js';
import { floats, RETURNED, setU32, wasm, words } from '../module/heap.js';
import { BODY_OPTIONS, SHOWN_WHEEL, VEHICLE_COMMAND } from '../module/layout.generated.js';
import { DeformableCopies } from '../parts/deformable-copies.js';
import type { Part } from '../parts/part.js';
import { ARGUMENTS } from '../parts/part-handle.js';
import type { Vehicle } from '../parts/vehicle.js';
import { type Shape, shapeHandle, wrapShape } from '../shapes/shape.js';
import { ShapeHandle } from '../shapes/shape-handle.js';
import type { WorldHandle } from './world-handle.js';

/** Hears of changes as they are made, perhaps in the middle of a call. Only `stepped` may use the world. */
export interface Watcher {
  /** A call may have moved the body. */
  placed(id: number): void;
  /** A call may have made or destroyed the body, or changed anything about it or its part. */
  edited(id: number): void;
  /** Anything may have changed. */
  restored(): void;
  stepped(dt: number): void;
}

/** Tells watchers what changes in a world, so that they need never search it. */
export class Watchers {
  readonly all = new Set<Watcher>();
  /** Of the step that is under way, or else of the last. */
  stepLength = 1 / 60;
  collisionSteps = 1;
  readonly deformables: DeformableCopies;
  readonly #owner: WorldHandle;

  constructor(owner: WorldHandle) {
    this.#owner = owner;
    this.deformables = new DeformableCopies(owner);
  }

  placed(id: number): void {
    if (this.all.size > 0) for (const watcher of this.all) watcher.placed(id);
  }

  edited(id: number): void {
    if (this.all.size > 0) for (const watcher of this.all) watcher.edited(id);
  }

  restored(): void {
    if (this.all.size > 0) for (const watcher of this.all) watcher.restored();
  }

  willStep(dt: number, collisionSteps: number): void {
    this.stepLength = dt;
    this.collisionSteps = collisionSteps;
  }

  stepped(): void {
    if (this.all.size > 0) for (const watcher of this.all) watcher.stepped(this.stepLength);
  }

  /** A 53-bit hash of a body's options, which is far cheaper to compare than the results of `get`. */
  fingerprint(body: Body): number {
    const handle = findBodyHandle(body) as BodyHandle;
    wasm.cn_body_options(handle.world(), handle.id, RETURNED);
    const memory = words(RETURNED + BODY_OPTIONS.size);
    let [high, low] = [1, 2];
    for (let at = RETURNED >>> 2; at < (RETURNED + BODY_OPTIONS.size) >>> 2; at++) {
      high = Math.imul(high ^ (high >>> 15) ^ (memory[at] as number), 0x85ebca6b);
      low = Math.imul(low ^ (low >>> 13) ^ (memory[at] as number), 0xc2b2ae35);
    }
    return (high >>> 11) * 2 ** 32 + (low >>> 0);
  }

  /** The same text for shapes of the same content. */
  contentOf(shape: Shape): string {
    return shapeHandle('shape', shape).content() as string;
  }

  /** Another object for a body's shape, which lasts though the game releases its own. */
  keep(shape: Shape): Shape {
    const pointer = shapeHandle('shape', shape).forReading();
    wasm.cn_shape_retain(pointer);
    return wrapShape(new ShapeHandle(pointer));
  }

  /** The character or vehicle whose body this is. */
  partOn(body: Body): Part | null {
    for (const { kind, part } of this.#owner.parts.hostedBy(body.id)) {
      if (kind === 'character' || kind === 'vehicle') return part;
    }
    return null;
  }

  /** What a body is pinned to, or holds by a pin. Null is the world. */
  pinnedTo(body: Body): (Body | null)[] {
    const pins = [...this.#owner.parts.hostedBy(body.id)].filter(({ kind, part }) => kind === 'pin' && part.enabled);
    return pins.map((pin) => {
      const other = pin.hostIds.find((id) => id !== body.id);
      return other ? pin.body(other) : null;
    });
  }

  /** Poses a wheel of a vehicle that is simulated elsewhere. */
  showWheel(vehicle: Vehicle, index: number, angle: number, spin: number, steer: number, compression: number): void {
    const memory = floats(ARGUMENTS + SHOWN_WHEEL.size);
    setU32(ARGUMENTS + SHOWN_WHEEL.wheel, index);
    memory[(ARGUMENTS + SHOWN_WHEEL.spin) >>> 2] = spin;
    memory[(ARGUMENTS + SHOWN_WHEEL.angle) >>> 2] = angle;
    memory[(ARGUMENTS + SHOWN_WHEEL.steerAngle) >>> 2] = steer;
    memory[(ARGUMENTS + SHOWN_WHEEL.compression) >>> 2] = compression;
    const handle = this.#owner.parts.registry.named(vehicle.id);
    handle.command('showWheel', VEHICLE_COMMAND.showWheel, ARGUMENTS, SHOWN_WHEEL.size);
  }
}
