import type { Vector } from '../base/types.js';
import type { PartOptions } from './part.js';

/** Grip is multiplied by 1, 0.7, 0.3 and 0.1. `'flooded'` is wet, and tyres aquaplane on it as they gain speed. */
export type Weather = 'dry' | 'wet' | 'snow' | 'ice' | 'flooded';

/** A `'motorbike'` has a rider who keeps it up and leans it. A `'tracked'` one steers by the speeds of its two sides. */
export type VehicleType = 'car' | 'motorbike' | 'tracked';

/** The curve from a tyre's slip to its force. */
export type TireModel = 'brush' | 'magicFormula';

/** The tyres of a vehicle. A sliding one has the ground's `friction` times `grip` and the weather's factor. */
export interface TireOptions {
  /** Default `'brush'`. */
  model?: TireModel | undefined;
  /** Multiplies the ground's friction. Default 1. */
  grip?: number | undefined;
  /** A rolling tyre's best grip over a standing one's, from 1 to 2. Default 1.25. */
  peak?: number | undefined;
  /** The slip ratio that grips best. Default 0.12. */
  peakSlip?: number | undefined;
  /** The slip angle that grips best. Default 0.14. */
  peakAngle?: number | undefined;
  /** E of the Magic Formula, from -10 to 0.95: a greater one gives a broader peak. Default 0. */
  curvature?: number | undefined;
  /** The force that resists rolling, over the load. The ground's counts if it is larger. Default 0.015. */
  rollingResistance?: number | undefined;
  /** The speed at which it floats on a flooded road. Default 25 m/s. */
  aquaplaningSpeed?: number | undefined;
}

/** The engine of a vehicle. */
export interface VehicleEngineOptions {
  /** Its greatest torque. Default: what pulls with 0.75 of the chassis's weight in the default first gear. */
  torque?: number | undefined;
  /** Up to 16 shares of `torque`, at even steps from 0 to `maxRpm`. */
  curve?: ArrayLike<number> | undefined;
  /** Default 900. */
  idleRpm?: number | undefined;
  /** Where the limiter holds it. Default 6500. */
  maxRpm?: number | undefined;
  /** The share of `torque` that resists at `maxRpm` with no throttle. Default 0.25. */
  braking?: number | undefined;
}

/** The gearbox of a vehicle. */
export interface GearboxOptions {
  /** Whether it chooses among the forward gears itself. Default true. */
  automatic?: boolean | undefined;
  /** Of up to 16 forward gears, each below the one before. Default [3.6, 2.2, 1.5, 1.13, 0.9]. */
  ratios?: ArrayLike<number> | undefined;
  /** The ratio of reverse, which is positive. Default 3.4. */
  reverse?: number | undefined;
  /** Multiplies every ratio. Default: what gives a car 55 m/s, and a smaller vehicle less. */
  finalDrive?: number | undefined;
  /** Seconds for which a change of gear cuts the drive. Default 0.15. */
  shiftTime?: number | undefined;
}

/** What can be set for one wheel of a vehicle, or for several. */
export interface VehicleWheelOptions {
  /** Default: fitted to the chassis. */
  radius?: number | undefined;
  /** With 0, the default, it feels for the ground with a ray. With more, its whole shape rolls over kerbs and gaps. */
  width?: number | undefined;
  /** The suspension's whole travel, half of it each way from `position`. Default 0.8 radii. */
  travel?: number | undefined;
  /** Of its spring, in hertz, under its share of the chassis. Default: what suits its radius; 1.5 for a car. */
  frequency?: number | undefined;
  /** Of its damper, as a ratio: 1 is critical. Default 0.5. */
  damping?: number | undefined;
  /** The stiffness of the bar to the wheel opposite, over that of its spring. Default 0.5. */
  antiRoll?: number | undefined;
  /** Its share of the engine's torque is this over the sum for all wheels. Default 1. */
  drive?: number | undefined;
  /** Its angle at full lock; a negative one steers the other way. Default 0.6 at the front, and 0 at the rear. */
  maxSteer?: number | undefined;
  /** Grip across the tyre over grip along it. Default 1 at the front, and 1.15 at the rear. */
  sideGrip?: number | undefined;
  /** At full `brake`. Default: enough to lock it. */
  brakeTorque?: number | undefined;
  /** At full `handbrake`. Default: 0 at the front, and enough to lock it at the rear. */
  handbrakeTorque?: number | undefined;
  /** About its axle. Default: that of a disc with a twentieth of the mass that it carries. */
  inertia?: number | undefined;
}

/** One of a list of wheels. */
export interface PlacedWheelOptions extends VehicleWheelOptions {
  /** Of its centre, local to the chassis, as the vehicle stands at rest. It must be given when the vehicle is made. */
  position?: Vector | undefined;
}

/** What `vehicle.set` can change. */
export interface VehicleChanges {
  /** Default `'car'`. The other defaults are fitted to it when the vehicle is made. */
  type?: VehicleType | undefined;
  /** Local to the chassis. Default [0, 1, 0], or in a world whose up is not y, its axis most nearly against gravity. */
  up?: Vector | undefined;
  /** At right angles to `up`. Default [0, 0, 1] where `up` is along y, and otherwise the chassis's longer level axis. */
  forward?: Vector | undefined;
  /** Default: four under the corners of the chassis, two for a motorbike, and ten in tracks. `set` cannot change how many there are. */
  wheels?: readonly PlacedWheelOptions[] | undefined;
  /** For every wheel, unless `front`, `rear` or `wheels` says otherwise. */
  wheel?: VehicleWheelOptions | undefined;
  /** For the wheels that are ahead of the middle. */
  front?: VehicleWheelOptions | undefined;
  /** For the others. */
  rear?: VehicleWheelOptions | undefined;
  /** The tyres, or only their model. */
  tire?: TireModel | TireOptions | undefined;
  /** The engine. */
  engine?: VehicleEngineOptions | undefined;
  /** The gearbox. */
  gearbox?: GearboxOptions | undefined;
  /** With `'locked'`, all driven wheels turn as one. Default `'open'`. */
  differential?: 'open' | 'locked' | undefined;
  /** Default `'dry'`. */
  weather?: Weather | undefined;
  /** Force over speed², in place of the chassis's `linearDamping`. Default: 0.13 of its weight at top speed. */
  drag?: number | undefined;
  /** The same along `up`, by its forward speed. Negative for downforce. Default 0. */
  lift?: number | undefined;
  /** Whether brakes ease before a wheel locks. Default true. */
  abs?: boolean | undefined;
  /** Whether the drive eases before a wheel spins. Default true. */
  tractionControl?: boolean | undefined;
  /** Whether steering moves gradually, no farther than the tyres can follow, and into a slide. Default true. */
  steeringAssist?: boolean | undefined;
  /** Whether tyres slide before their grip would tip the vehicle over. Default true. */
  antiTip?: boolean | undefined;
  /** Whether a motorbike's rider keeps it up. Turn it off for a crash. Default true. */
  balance?: boolean | undefined;
  /** The most that a motorbike leans from the ground's normal, up to 1.2. Default 0.8. */
  maxLean?: number | undefined;
  /** About how fast a tracked vehicle turns on the spot, in radians a second. Default: fitted; 1 for a tank. */
  turnRate?: number | undefined;
}

/** The options of `world.vehicle`. */
export interface VehicleOptions extends VehicleChanges, PartOptions {}
