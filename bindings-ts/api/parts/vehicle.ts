import { checkFinite, checkInteger, checkOptions, invalid } from '../arguments/check.js';
import { nameOf } from '../arguments/fields.js';
import { Staging } from '../arguments/staging.js';
import type { Body } from '../bodies/body.js';
import { getF64, getU32, RETURNED, setF32, setU32, wasm } from '../module/heap.js';
import {
  GEARBOX,
  LIMITS,
  RESULT,
  SPACING,
  VEHICLE,
  VEHICLE_COMMAND,
  VEHICLE_DEF,
  VEHICLE_INPUTS,
  VEHICLE_OPTIONS,
  WEATHER,
  WHEEL,
  WHEEL_DEF,
} from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { succeed } from '../module/result.js';
import type { WorldHandle } from '../world/world-handle.js';
import { ARGUMENTS, type PartHandle } from './part-handle.js';
import { ThingPart } from './thing-part.js';
import {
  CHANGE_FIELDS,
  defSize,
  FORWARD,
  OPTION_FIELDS,
  readVehicle,
  TYPE,
  UP,
  WHEEL_POSITION,
  writeVehicle,
  writeWheels,
} from './vehicle-fields.js';
import type { VehicleChanges, VehicleOptions, Weather } from './vehicle-options.js';
import { VehicleWheel } from './vehicle-wheel.js';

const REASONS = { [RESULT.wrongMotion]: 'the chassis must be dynamic' };
const CAST_REASONS = { [RESULT.wrongShape]: 'the chassis must be convex, or a compound of convex shapes' };

function countWheels(wheels: unknown, min: number, max: number): number {
  if (Array.isArray(wheels) && wheels.length >= min && wheels.length <= max) return wheels.length;
  throw invalid('wheels', `an array of ${min === max ? min : `${min} to ${max}`} wheels`, wheels);
}

/** @internal */
export function makeVehicle(owner: WorldHandle, chassis: Body, options: VehicleOptions): Vehicle {
  checkOptions('vehicle', options as unknown, OPTION_FIELDS);
  const { wheels, type, up, forward } = options;
  const given = wheels === undefined ? 0 : countWheels(wheels, 1, LIMITS.maxWheels);
  return Staging.during('vehicle', (staging) => {
    const def = staging.structs(defSize(given || LIMITS.trackWheels));
    const own = def + VEHICLE_DEF.options;
    setU32(def + VEHICLE_DEF.chassis, owner.bodyId('vehicle: chassis', chassis));
    setU32(def + VEHICLE_DEF.wheelCount, given);
    for (let i = 0; i < given; i++) WHEEL_POSITION(def + defSize(i), wheels?.[i]?.position, `wheels[${i}].position`);
    if (type !== undefined) TYPE(def, type, 'type');
    if (up !== undefined) UP(def, up, 'up');
    if (forward !== undefined) FORWARD(def, forward, 'forward');
    const axes = [up ? own + VEHICLE_OPTIONS.up : 0, forward ? own + VEHICLE_OPTIONS.forward : 0] as const;
    const fillDefaults = (): void =>
      succeed(
        'vehicle',
        wasm.cn_vehicle_defaults_for(owner.pointer(), getU32(own + VEHICLE_OPTIONS.type), ...axes, def),
        REASONS,
      );
    fillDefaults();
    const count = getU32(def + VEHICLE_DEF.wheelCount);
    // The other defaults follow from the radii.
    writeWheels(def, count, options);
    fillDefaults();
    writeVehicle('vehicle', def, count, OPTION_FIELDS, options);
    return owner.parts.create('vehicle', def, defSize(count), options, REASONS) as Vehicle;
  });
}

/**
 * Wheels, an engine and brakes on a dynamic body, made by `world.vehicle`. Inputs are kept until they are changed,
 * and pedals and steering are clamped to their ranges.
 */
export class Vehicle extends ThingPart {
  /** In the order given. The default four are front left, front right, rear left and rear right. */
  readonly wheels: readonly VehicleWheel[];

  readonly #handle: PartHandle;

  /** @internal */
  constructor(handle: PartHandle) {
    super(handle);
    this.#handle = handle;
    const length = handle.word(VEHICLE_DEF.wheelCount);
    this.wheels = Object.freeze(Array.from({ length }, (_, i) => new VehicleWheel(handle, i)));
  }

  /** The body that it carries. Destroying that destroys the vehicle. */
  get chassis(): Body {
    return this.#handle.body(this.#handle.hostIds[0] as number);
  }

  /** From 0 to 1. To go backward, set `gear` to -1. */
  get throttle(): number {
    return this.#handle.float(VEHICLE.inputs + VEHICLE_INPUTS.throttle);
  }

  set throttle(value: number) {
    this.#setInput('throttle', VEHICLE_INPUTS.throttle, value, 0);
  }

  /** From 0 to 1. */
  get brake(): number {
    return this.#handle.float(VEHICLE.inputs + VEHICLE_INPUTS.brake);
  }

  set brake(value: number) {
    this.#setInput('brake', VEHICLE_INPUTS.brake, value, 0);
  }

  /** From 0 to 1. ABS does not ease it. */
  get handbrake(): number {
    return this.#handle.float(VEHICLE.inputs + VEHICLE_INPUTS.handbrake);
  }

  set handbrake(value: number) {
    this.#setInput('handbrake', VEHICLE_INPUTS.handbrake, value, 0);
  }

  /** From -1, to the left, to 1, to the right. Facing +z with +y up, right is -x. */
  get steer(): number {
    return this.#handle.float(VEHICLE.inputs + VEHICLE_INPUTS.steer);
  }

  set steer(value: number) {
    this.#setInput('steer', VEHICLE_INPUTS.steer, value, -1);
  }

  /** -1 is reverse, 0 neutral and 1 first. An automatic gearbox takes any forward gear to mean forward. */
  get gear(): number {
    return this.#handle.word(VEHICLE.gear) | 0;
  }

  set gear(value: number) {
    const top = this.#handle.word(VEHICLE_DEF.options + VEHICLE_OPTIONS.gearbox + GEARBOX.ratioCount);
    setU32(ARGUMENTS, checkInteger('gear', value, -1, top));
    this.#handle.command('gear', VEHICLE_COMMAND.gear, ARGUMENTS, 4);
  }

  /** The state of the road under it. */
  get weather(): Weather {
    return nameOf(this.#handle.word(VEHICLE_DEF.options + VEHICLE_OPTIONS.weather), WEATHER);
  }

  set weather(weather: Weather) {
    if (weather === undefined) throw invalid('weather', 'the name of a weather', weather);
    this.set({ weather });
  }

  /** Along `forward`, over whatever it stands on. Negative backward. */
  get speed(): number {
    const { qx, qy, qz, qw, vx, vy, vz } = this.chassis;
    const handle = this.#handle;
    const at = VEHICLE_DEF.options + VEHICLE_OPTIONS.forward;
    const x = 2 * (vy * (qx * qy + qw * qz) + vz * (qx * qz - qw * qy) - vx * (qy * qy + qz * qz)) + vx;
    const y = 2 * (vz * (qy * qz + qw * qx) + vx * (qx * qy - qw * qz) - vy * (qx * qx + qz * qz)) + vy;
    const z = 2 * (vx * (qx * qz + qw * qy) + vy * (qy * qz - qw * qx) - vz * (qx * qx + qy * qy)) + vz;
    const ahead = x * handle.float(at) + y * handle.float(at + 4) + z * handle.float(at + 8);
    return ahead - handle.float(VEHICLE.groundSpeed);
  }

  /** A motorbike's angle from the ground's normal, when it last touched: positive to the right. */
  get lean(): number {
    return this.#handle.float(VEHICLE.lean);
  }

  /** How far its chassis can go straight on, or back while it reverses, before it touches `other`. Infinity if it would miss. */
  gapTo(other: Vehicle | Body): number {
    return this.#spacing('gapTo', other, SPACING.gap);
  }

  /** The seconds that it would take to close that gap, if `other` stood still. Infinity if it never would. */
  headway(other: Vehicle | Body): number {
    return this.#spacing('headway', other, SPACING.headway);
  }

  /** The seconds until the two touch, if both keep their velocities and neither turns. Infinity if they never do. */
  timeToCollision(other: Vehicle | Body): number {
    return this.#spacing('timeToCollision', other, SPACING.timeToCollision);
  }

  /** The engine's revolutions a minute. */
  get rpm(): number {
    return this.#handle.float(VEHICLE.rpm);
  }

  /** A new object of all the options that `set` takes, with each wheel's in `wheels`. */
  override get(): VehicleChanges {
    return Staging.during('get', (staging) => readVehicle(this.#draft(staging), this.wheels.length));
  }

  /** Changes the options that are given, and keeps the rest. */
  set(changes: VehicleChanges): void {
    const count = this.wheels.length;
    checkOptions('set', changes as unknown, CHANGE_FIELDS);
    if (changes.wheels !== undefined) countWheels(changes.wheels, count, count);
    Staging.during('set', (staging) => {
      const def = this.#draft(staging);
      writeVehicle('set', def, count, CHANGE_FIELDS, changes);
      this.#handle.command('set', VEHICLE_COMMAND.set, def, defSize(count));
    });
    this.#handle.noteEdit();
  }

  #spacing(call: string, other: Vehicle | Body, offset: number): number {
    const handle = this.#handle;
    const world = handle.world();
    const body = other instanceof Vehicle ? other.chassis : other;
    const id = handle.owner.bodyId(`${call}: other`, body, 'a Vehicle or a Body');
    succeed(call, wasm.cn_vehicle_spacing(world, handle.id, id, RETURNED), CAST_REASONS);
    return getF64(RETURNED + offset);
  }

  /** Its present def and wheels. */
  #draft(staging: Staging): Pointer {
    const def = this.#handle.copyData(0, VEHICLE_DEF.size, staging.structs(defSize(this.wheels.length)));
    for (const i of this.wheels.keys())
      this.#handle.copyData(VEHICLE.size + i * WHEEL.size + WHEEL.def, WHEEL_DEF.size, def + defSize(i));
    return def;
  }

  #setInput(name: string, offset: number, value: number, least: number): void {
    // Sticks and triggers overshoot, and a frame loop must not throw for that.
    const clamped = Math.min(Math.max(checkFinite(name, value), least), 1);
    const handle = this.#handle;
    for (let at = 0; at < VEHICLE_INPUTS.size; at += 4) setU32(ARGUMENTS + at, handle.word(VEHICLE.inputs + at));
    setF32(ARGUMENTS + offset, clamped + 0);
    handle.command(name, VEHICLE_COMMAND.inputs, ARGUMENTS, VEHICLE_INPUTS.size);
  }
}
