import { checkNumber, checkOutput } from '../arguments/check.js';
import type { Output } from '../base/types.js';
import type { Body } from '../bodies/body.js';
import { doubles, RETURNED, wasm } from '../module/heap.js';
import { VEHICLE, WHEEL, WHEEL_DEF, WHEEL_STATE } from '../module/layout.generated.js';
import type { PartHandle } from './part-handle.js';

/** One wheel of a vehicle, as the last step left it. In the air, all that concerns the ground is 0. */
export class VehicleWheel {
  readonly #handle: PartHandle;
  readonly #index: number;
  readonly #at: number;

  /** @internal */
  constructor(handle: PartHandle, index: number) {
    this.#handle = handle;
    this.#index = index;
    this.#at = VEHICLE.size + index * WHEEL.size;
  }

  /** Its radius. */
  get radius(): number {
    return this.#handle.float(this.#at + WHEEL.def + WHEEL_DEF.radius);
  }

  /** What it stands on, or null. */
  get ground(): Body | null {
    return this.#handle.owner.bodies.find(this.#handle.word(this.#at + WHEEL_STATE.ground))?.body ?? null;
  }

  /** The id of the ground's material. */
  get groundMaterial(): number {
    return this.#handle.word(this.#at + WHEEL_STATE.material);
  }

  /** Where it touches the ground. */
  get groundX(): number {
    return this.#handle.double(this.#at + WHEEL_STATE.point);
  }

  /** Where it touches the ground. */
  get groundY(): number {
    return this.#handle.double(this.#at + WHEEL_STATE.point + 8);
  }

  /** Where it touches the ground. */
  get groundZ(): number {
    return this.#handle.double(this.#at + WHEEL_STATE.point + 16);
  }

  /** The ground's normal. */
  get nx(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.normal);
  }

  /** The ground's normal. */
  get ny(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.normal + 4);
  }

  /** The ground's normal. */
  get nz(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.normal + 8);
  }

  /** The force with which it presses on the ground. */
  get load(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.load);
  }

  /** The force on it along the tyre: positive forward. */
  get traction(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.traction);
  }

  /** The force on it across the tyre: positive to the right. */
  get sideForce(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.sideForce);
  }

  /** How much it slides in any direction, for skid marks and sound: 0 rolling, about 0.13 at its best grip, 1 locked. */
  get slip(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.slip);
  }

  /** The speed of its rim less that of the ground, over the greater. Going forward, it is -1 if the wheel is locked. */
  get slipRatio(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.slipRatio);
  }

  /** The angle between where it points and where it goes: positive when it slides to the right. */
  get slipAngle(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.slipAngle);
  }

  /** In radians a second: positive forward. */
  get spin(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.spin);
  }

  /** How far it is steered: positive to the right. */
  get steerAngle(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.steerAngle);
  }

  /** How far it is above its `position`, or below if negative. */
  get compression(): number {
    return this.#handle.float(this.#at + WHEEL_STATE.compression);
  }

  /** Writes the position of its centre and its rotation, in the world, as `body.readPose` does. Its axle is local x. */
  readPose<Out extends Output>(out: Out, alpha = 1): Out {
    checkOutput('readPose: out', out, 7);
    checkNumber('readPose: alpha', alpha, 0, 1);
    wasm.cn_vehicle_wheel_pose(this.#handle.world(), this.#handle.id, this.#index, alpha, RETURNED);
    const memory = doubles(RETURNED + 56);
    const from = RETURNED >>> 3;
    // One store that had seen both plain and typed arrays would box every number.
    if (Array.isArray(out)) for (let i = 0; i < 7; i++) out[i] = memory[from + i] as number;
    else for (let i = 0; i < 7; i++) out[i] = memory[from + i] as number;
    return out;
  }
}
