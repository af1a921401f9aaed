import { grabDefFields } from '../arguments/fields.generated.js';
import { readOptions, tableOf, writeOptions } from '../arguments/fields.js';
import { stagePosition, stageRotation } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import type { Vector } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { getU32, RETURNED, setF32, setU32, wasm, withBlock } from '../module/heap.js';
import {
  GRAB,
  GRAB_COMMAND,
  GRAB_DEF,
  JOINT_OPTIONS,
  PART_KIND,
  PULL,
  RESULT,
  SPRING,
  SPRING_MODE,
} from '../module/layout.generated.js';
import type { WorldHandle } from '../world/world-handle.js';
import { Part, type PartOptions } from './part.js';
import { partFields } from './part-fields.js';
import type { PartHandle } from './part-handle.js';

/** The options of `world.grab`. Where null is allowed, it stands for the default. */
export interface GrabOptions extends PartOptions {
  /** The most force that it pulls with. Default: 25 times the Earth weight of the body and all that is jointed to it. */
  maxForce?: number | null | undefined;
  /** The most torque that it turns the body with. Default: `maxForce` times the body's radius. */
  maxTorque?: number | null | undefined;
  /** The speed at which it goes to a new target, as a crane would. Default: as fast as it can. */
  maxSpeed?: number | null | undefined;
  /** How stiffly it follows, in hertz. It is critically damped. Default 8. */
  frequency?: number | undefined;
  /** Whether the body keeps its rotation, rather than hang from the point. Default false. */
  holdRotation?: boolean | undefined;
  /** How fast a hanging body's spin dies away, per second. Default 8. */
  angularDamping?: number | undefined;
  /** A body, such as a character's, that bears the reaction and carries the target along. Default null: the world. */
  holder?: Body | null | undefined;
}

const { point: POINT, body: _, holder: __, ...OWN } = grabDefFields(0);

const FIELDS = tableOf<GrabOptions>()({ ...OWN, holder: () => undefined, ...partFields() });

const REASONS = { [RESULT.wrongMotion]: 'the body must be dynamic' };

/** @internal */
export function makeGrab(owner: WorldHandle, body: Body, point: Vector, options: GrabOptions): Grab {
  return withBlock('grab', GRAB_DEF.size, (def) => {
    wasm.cn_part_defaults(owner.pointer(), PART_KIND.grab, def);
    POINT(def, point, 'grab: point');
    writeOptions('grab', def, FIELDS, options);
    setU32(def + GRAB_DEF.body, owner.bodyId('grab: body', body));
    const { holder = null } = options;
    if (holder === body) throw new PhysicsError('INVALID_ARGUMENT', 'grab: holder must not be the body that is held');
    if (holder !== null) setU32(def + GRAB_DEF.holder, owner.bodyId('grab: holder', holder, 'a Body or null'));
    return owner.parts.create('grab', def, GRAB_DEF.size, options, REASONS) as Grab;
  });
}

/** A hold of bounded force on a point of a body, made by `world.grab`: a mouse drag, a throwing hand or a crane. */
export class Grab extends Part {
  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
  }

  /** The body that it holds. Destroying that destroys the grab. */
  get body(): Body {
    return this.#handle.body(this.#handle.hostIds[0] as number);
  }

  /** The body that bears the reaction, or null. Destroying that destroys the grab. */
  get holder(): Body | null {
    const id = this.#handle.hostIds[1] as number;
    return id === 0 ? null : this.#handle.body(id);
  }

  /** The size of the force that it pulled with in the last step. */
  get tension(): number {
    return this.#handle.float(GRAB.tension);
  }

  /** A new object of the options of `world.grab`, with the force and torque that it came to. */
  override get(): GrabOptions {
    const handle = this.#handle;
    return withBlock('get', GRAB_DEF.size, (def) => {
      wasm.cn_part_defaults(handle.world(), PART_KIND.grab, def);
      setU32(def + GRAB_DEF.maxSpeed, handle.word(GRAB.maxSpeed));
      setU32(def + GRAB_DEF.frequency, handle.word(GRAB.frequency));
      // The rest are those of its drive, unless that has been destroyed.
      if (wasm.cn_joint_options(handle.world(), handle.jointIds[0] ?? 0, RETURNED) === RESULT.ok) {
        const angular = RETURNED + JOINT_OPTIONS.angular;
        setU32(def + GRAB_DEF.maxForce, getU32(RETURNED + JOINT_OPTIONS.linear + PULL.maxForce));
        setU32(def + GRAB_DEF.maxTorque, getU32(angular + PULL.maxForce));
        if (getU32(angular + PULL.spring + SPRING.mode) === SPRING_MODE.force) setU32(def + GRAB_DEF.holdRotation, 1);
        else setU32(def + GRAB_DEF.angularDamping, getU32(angular + PULL.spring + SPRING.damping));
      } else if (handle.jointIds.length === 0) {
        setF32(def + GRAB_DEF.maxForce, handle.float(GRAB.acceleration) * handle.float(GRAB.inertia));
      }
      return { ...readOptions<GrabOptions>(def, FIELDS), holder: this.holder, ...super.get() };
    });
  }

  /** Sets where the held point is to go, in the world. A holder then carries that place along. */
  moveTo(x: number, y: number, z: number): void {
    this.#handle.command('moveTo', GRAB_COMMAND.moveTo, stagePosition('moveTo: ', x, y, z), 24);
  }

  /** Sets the rotation that the body is to have, and holds it there from now on. */
  turnTo(qx: number, qy: number, qz: number, qw: number): void {
    this.#handle.command('turnTo', GRAB_COMMAND.turnTo, stageRotation('turnTo: q', qx, qy, qz, qw), 16);
  }

  /** Lets go, as `destroy()` does. The body keeps its velocity, so this is also a throw. */
  release(): void {
    this.destroy();
  }
}
