import type { Vector } from '../types.js';
import type { PartOptions } from './part.js';

/** Grip is multiplied by 1, 0.7, 0.3 and 0.1. `'flooded'` is wet, and tyres aquaplane on it as they gain speed. */
export type Weather = 'dry' | 'wet' | 'snow' | 'ice' | 'flooded';

/** The curve from a tyre's slip to its force. */
export type TireModel = 'brush' | 'magicFormula';

/** The tyres of a vehicle. A sliding one has the ground's `friction` times `grip` and the weather's factor. */
export interface TireOptions {
  /** Default `'brush'`. */
  readonly model?: TireModel | undefined;
  /** Multiplies the ground's friction. Default 1. */
  readonly grip?: number | undefined;
  /** A rolling tyre's best grip over a standing one's, from 1 to 2. Default 1.25. */
  readonly peak?: number | undefined;
  /** The slip ratio that grips best. Default 0.12. */
  readonly peakSlip?: number | undefined;
  /** The slip angle that grips best. Default 0.14. */
  readonly peakAngle?: number | undefined;
  /** E of the Magic Formula, from -10 to 0.95: a greater one gives a broader peak. Default 0. */
  readonly curvature?: number | undefined;
  /** The force that resists rolling, over the load. The ground's counts if it is larger. Default 0.015. */
  readonly rollingResistance?: number | undefined;
  /** The speed at which it floats on a flooded road. Default 25 m/s. */
  readonly aquaplaningSpeed?: number | undefined;
}

/** The engine of a vehicle. */
export interface EngineOptions {
  /** Its greatest torque. Default: what pulls with 0.75 of the chassis's weight in the default first gear. */
  readonly torque?: number | undefined;
  /** Up to 16 shares of `torque`, at even steps from 0 to `maxRpm`. */
  readonly curve?: ArrayLike<number> | undefined;
  /** Default 900. */
  readonly idleRpm?: number | undefined;
  /** Where the limiter holds it. Default 6500. */
  readonly maxRpm?: number | undefined;
  /** The share of `torque` that resists at `maxRpm` with no throttle. Default 0.25. */
  readonly braking?: number | undefined;
}

/** The gearbox of a vehicle. */
export interface GearboxOptions {
  /** Whether it chooses among the forward gears itself. Default true. */
  readonly automatic?: boolean | undefined;
  /** Of up to 16 forward gears, each below the one before. Default [3.6, 2.2, 1.5, 1.13, 0.9]. */
  readonly ratios?: ArrayLike<number> | undefined;
  /** The ratio of reverse, which is positive. Default 3.4. */
  readonly reverse?: number | undefined;
  /** Multiplies every ratio. Default: what gives a car 55 m/s, and a smaller vehicle less. */
  readonly finalDrive?: number | undefined;
  /** Seconds for which a change of gear cuts the drive. Default 0.15. */
  readonly shiftTime?: number | undefined;
}

/** What can be set for one wheel of a vehicle, or for several. */
export interface VehicleWheelOptions {
  /** Default: fitted to the chassis. */
  readonly radius?: number | undefined;
  /** With 0, the default, it feels for the ground with a ray. With more, its whole shape rolls over kerbs and gaps. */
  readonly width?: number | undefined;
  /** The suspension's whole travel, half of it each way from `position`. Default 0.8 radii. */
  readonly travel?: number | undefined;
  /** Of its spring, in hertz, under its share of the chassis. Default: what suits its radius; 1.5 for a car. */
  readonly frequency?: number | undefined;
  /** Of its damper, as a ratio: 1 is critical. Default 0.5. */
  readonly damping?: number | undefined;
  /** The stiffness of the bar to the wheel opposite, over that of its spring. Default 0.5. */
  readonly antiRoll?: number | undefined;
  /** Its share of the engine's torque is this over the sum for all wheels. Default 1. */
  readonly drive?: number | undefined;
  /** Its angle at full lock; a negative one steers the other way. Default 0.6 at the front, and 0 at the rear. */
  readonly maxSteer?: number | undefined;
  /** Grip across the tyre over grip along it. Default 1 at the front, and 1.15 at the rear. */
  readonly sideGrip?: number | undefined;
  /** At full `brake`. Default: enough to lock it. */
  readonly brakeTorque?: number | undefined;
  /** At full `handbrake`. Default: 0 at the front, and enough to lock it at the rear. */
  readonly handbrakeTorque?: number | undefined;
  /** About its axle. Default: that of a disc with a twentieth of the mass that it carries. */
  readonly inertia?: number | undefined;
}

/** One of a list of wheels. */
export interface PlacedWheelOptions extends VehicleWheelOptions {
  /** Of its centre, local to the chassis, as the vehicle stands at rest. It must be given when the vehicle is made. */
  readonly position?: Vector | undefined;
}

/** What `vehicle.set` can change. */
export interface VehicleChanges {
  /** Default: four, under the corners of the chassis. `set` cannot change how many there are. */
  readonly wheels?: readonly PlacedWheelOptions[] | undefined;
  /** For every wheel, unless `front`, `rear` or `wheels` says otherwise. */
  readonly wheel?: VehicleWheelOptions | undefined;
  /** For the wheels that are ahead of the middle. */
  readonly front?: VehicleWheelOptions | undefined;
  /** For the others. */
  readonly rear?: VehicleWheelOptions | undefined;
  /** The tyres, or only their model. */
  readonly tire?: TireModel | TireOptions | undefined;
  /** The engine. */
  readonly engine?: EngineOptions | undefined;
  /** The gearbox. */
  readonly gearbox?: GearboxOptions | undefined;
  /** With `'locked'`, all driven wheels turn as one. Default `'open'`. */
  readonly differential?: 'open' | 'locked' | undefined;
  /** Default `'dry'`. */
  readonly weather?: Weather | undefined;
  /** Force over speed², in place of the chassis's `linearDamping`. Default: 0.13 of its weight at top speed. */
  readonly drag?: number | undefined;
  /** The same along the chassis's y, by its forward speed. Negative for downforce. Default 0. */
  readonly lift?: number | undefined;
  /** Whether brakes ease before a wheel locks. Default true. */
  readonly abs?: boolean | undefined;
  /** Whether the drive eases before a wheel spins. Default true. */
  readonly tractionControl?: boolean | undefined;
  /** Whether steering moves gradually, no farther than the tyres can follow, and into a slide. Default true. */
  readonly steeringAssist?: boolean | undefined;
  /** Whether tyres slide before their grip would tip the vehicle over. Default true. */
  readonly antiTip?: boolean | undefined;
}

/** The options of `world.vehicle`. */
export interface VehicleOptions extends VehicleChanges, PartOptions {}
