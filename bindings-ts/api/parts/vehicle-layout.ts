// What c/include/cairn/vehicle.h fixes for wasm32.

export const VEHICLE_LIMITS = { maxWheels: 1024, maxGears: 16, maxCurvePoints: 16 } as const;

export const TIRE_MODEL = { brush: 0, magicFormula: 1 } as const;
export const DIFFERENTIAL = { open: 0, locked: 1 } as const;
export const WEATHER = { dry: 0, wet: 1, snow: 2, ice: 3, flooded: 4 } as const;
export const VEHICLE_COMMAND = { inputs: 0, gear: 1, set: 2 } as const;

export const TIRE = {
  size: 32,
  model: 0,
  grip: 4,
  peak: 8,
  peakSlip: 12,
  peakAngle: 16,
  curvature: 20,
  rollingResistance: 24,
  aquaplaningSpeed: 28,
} as const;

export const ENGINE = { size: 84, torque: 0, idleRpm: 4, maxRpm: 8, braking: 12, curveCount: 16, curve: 20 } as const;

export const GEARBOX = {
  size: 84,
  finalDrive: 0,
  reverse: 4,
  ratioCount: 8,
  ratios: 12,
  shiftTime: 76,
  automatic: 80,
} as const;

export const VEHICLE_OPTIONS = {
  size: 232,
  tire: 0,
  engine: 32,
  gearbox: 116,
  differential: 200,
  weather: 204,
  drag: 208,
  lift: 212,
  abs: 216,
  tractionControl: 220,
  steeringAssist: 224,
  antiTip: 228,
} as const;

export const WHEEL_DEF = {
  size: 60,
  position: 0,
  radius: 12,
  travel: 16,
  width: 20,
  inertia: 24,
  frequency: 28,
  damping: 32,
  antiRoll: 36,
  drive: 40,
  maxSteer: 44,
  sideGrip: 48,
  brakeTorque: 52,
  handbrakeTorque: 56,
} as const;

export const VEHICLE_DEF = { size: 240, chassis: 0, wheelCount: 4, options: 8 } as const;

export const VEHICLE_INPUTS = { size: 16, throttle: 0, brake: 4, handbrake: 8, steer: 12 } as const;

export const WHEEL_STATE = {
  size: 104,
  point: 0,
  normal: 24,
  ground: 36,
  material: 40,
  load: 44,
  traction: 48,
  sideForce: 52,
  slipRatio: 56,
  slipAngle: 60,
  slip: 64,
  spin: 80,
  steerAngle: 88,
  compression: 92,
} as const;

export const WHEEL = { size: 168, def: 104 } as const;

export const VEHICLE = { size: 288, inputs: 240, gear: 256, rpm: 260, groundSpeed: 264 } as const;

declare module '../module/native.js' {
  interface CairnExports {
    cn_vehicle_defaults(world: Pointer, def: Pointer): Result;
    cn_vehicle_wheel_pose(world: Pointer, id: number, wheel: number, alpha: number, pose: Pointer): Result;
  }
}
