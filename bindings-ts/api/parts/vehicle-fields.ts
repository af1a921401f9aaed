// How a vehicle's options become a cn_VehicleDef and its wheels.
import { checkNumber, checkZeroOrNumber, invalid, isList, isRecord } from '../arguments/check.js';
import {
  choiceField,
  type Field,
  type Fields,
  flagField,
  floatField,
  vectorField,
  writeOptions,
  writeRecord,
} from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { getF32, getU32, setF32, setU32 } from '../module/heap.js';
import { LIMITS } from '../module/layout.js';
import type { Pointer } from '../module/native.js';
import { partFields } from './part-fields.js';
import {
  DIFFERENTIAL,
  ENGINE,
  GEARBOX,
  TIRE,
  TIRE_MODEL,
  VEHICLE_DEF,
  VEHICLE_LIMITS,
  VEHICLE_OPTIONS,
  WEATHER,
  WHEEL_DEF,
} from './vehicle-layout.js';
import type {
  GearboxOptions,
  TireOptions,
  VehicleChanges,
  VehicleEngineOptions,
  VehicleWheelOptions,
} from './vehicle-options.js';

const { minSize, maxSize, minMass, maxMass, maxRate, maxLoad } = LIMITS;
const LEAST_RATIO = 0.001;
const MOST_RATIO = 1000;
/** Of the way from the last wheel to the first: those ahead of it are the front ones, as for cn_vehicle_defaults. */
const MIDDLE = 0.55;

const table = <Options>(fields: Fields<Options>): ReadonlyMap<string, Field> => new Map(Object.entries(fields));

/** A count, then room for `room` floats. */
function listField(offset: number, room: number, min: number, max: number): Field {
  return (struct, value, name) => {
    const count = isList(value) ? value.length : 0;
    if (!isList(value) || count < 1 || count > room) throw invalid(name, `an array of 1 to ${room} numbers`, value);
    setU32(struct + offset, count);
    for (let i = 0; i < room; i++) {
      setF32(struct + offset + 4 + 4 * i, i < count ? checkNumber(`${name}[${i}]`, value[i], min, max) : 0);
    }
  };
}

const MODEL = choiceField(TIRE.model, TIRE_MODEL);

const TIRE_FIELDS = table<TireOptions>({
  model: MODEL,
  grip: floatField(TIRE.grip, 0, 100),
  peak: floatField(TIRE.peak, 1, 2),
  peakSlip: floatField(TIRE.peakSlip, 0.01, 0.5),
  peakAngle: floatField(TIRE.peakAngle, 0.01, 0.5),
  curvature: floatField(TIRE.curvature, -10, 0.95),
  rollingResistance: floatField(TIRE.rollingResistance, 0, 1),
  aquaplaningSpeed: floatField(TIRE.aquaplaningSpeed, minSize, maxRate),
});

const ENGINE_FIELDS = table<VehicleEngineOptions>({
  torque: floatField(ENGINE.torque, 0, maxLoad),
  curve: listField(ENGINE.curveCount, VEHICLE_LIMITS.maxCurvePoints, 0, 1),
  idleRpm: floatField(ENGINE.idleRpm, 0, maxRate),
  maxRpm: floatField(ENGINE.maxRpm, 1, maxRate),
  braking: floatField(ENGINE.braking, 0, 1),
});

const GEARBOX_FIELDS = table<GearboxOptions>({
  automatic: flagField(GEARBOX.automatic),
  ratios: listField(GEARBOX.ratioCount, VEHICLE_LIMITS.maxGears, LEAST_RATIO, MOST_RATIO),
  reverse: floatField(GEARBOX.reverse, LEAST_RATIO, MOST_RATIO),
  finalDrive: floatField(GEARBOX.finalDrive, LEAST_RATIO, MOST_RATIO),
  shiftTime: floatField(GEARBOX.shiftTime, 0, maxRate),
});

const WHEEL_FIELDS = table<VehicleWheelOptions>({
  radius: floatField(WHEEL_DEF.radius, minSize, maxSize),
  width: (struct, value, name) => setF32(struct + WHEEL_DEF.width, checkZeroOrNumber(name, value, minSize, maxSize)),
  travel: floatField(WHEEL_DEF.travel, minSize, maxSize),
  frequency: floatField(WHEEL_DEF.frequency, 0, maxRate),
  damping: floatField(WHEEL_DEF.damping, 0, maxRate),
  antiRoll: floatField(WHEEL_DEF.antiRoll, 0, maxRate),
  drive: floatField(WHEEL_DEF.drive, 0, maxRate),
  maxSteer: floatField(WHEEL_DEF.maxSteer, -1.5, 1.5),
  sideGrip: floatField(WHEEL_DEF.sideGrip, 0.01, 100),
  brakeTorque: floatField(WHEEL_DEF.brakeTorque, 0, maxLoad),
  handbrakeTorque: floatField(WHEEL_DEF.handbrakeTorque, 0, maxLoad),
  inertia: floatField(WHEEL_DEF.inertia, minMass, maxMass),
});

export const WHEEL_POSITION: Field = vectorField(WHEEL_DEF.position, maxSize);

const PLACED_FIELDS = new Map([['position', WHEEL_POSITION], ...WHEEL_FIELDS]);

const writeEngine: Field = (options, value, name) => {
  const engine = options + VEHICLE_OPTIONS.engine;
  writeRecord(name, engine, ENGINE_FIELDS, value);
  if (getF32(engine + ENGINE.idleRpm) < getF32(engine + ENGINE.maxRpm)) return;
  throw new PhysicsError('INVALID_ARGUMENT', `${name}.idleRpm must be below ${name}.maxRpm`);
};

const writeGearbox: Field = (options, value, name) => {
  const gearbox = options + VEHICLE_OPTIONS.gearbox;
  writeRecord(name, gearbox, GEARBOX_FIELDS, value);
  for (let i = 1, at = gearbox + GEARBOX.ratios; i < getU32(gearbox + GEARBOX.ratioCount); i++, at += 4) {
    if (getF32(at + 4) >= getF32(at)) throw invalid(`${name}.ratios[${i}]`, 'below the one before', getF32(at + 4));
  }
};

/** `writeWheels` reads these, since their order matters. */
const forWheels = (): void => undefined;

export const CHANGE_FIELDS: ReadonlyMap<string, Field> = table<VehicleChanges>({
  wheels: forWheels,
  wheel: forWheels,
  front: forWheels,
  rear: forWheels,
  tire: (options, value, name) =>
    isRecord(value) ? writeRecord(name, options, TIRE_FIELDS, value) : MODEL(options, value, name),
  engine: writeEngine,
  gearbox: writeGearbox,
  differential: choiceField(VEHICLE_OPTIONS.differential, DIFFERENTIAL),
  weather: choiceField(VEHICLE_OPTIONS.weather, WEATHER),
  drag: floatField(VEHICLE_OPTIONS.drag, 0, maxLoad),
  lift: floatField(VEHICLE_OPTIONS.lift, -maxLoad, maxLoad),
  abs: flagField(VEHICLE_OPTIONS.abs),
  tractionControl: flagField(VEHICLE_OPTIONS.tractionControl),
  steeringAssist: flagField(VEHICLE_OPTIONS.steeringAssist),
  antiTip: flagField(VEHICLE_OPTIONS.antiTip),
});

export const OPTION_FIELDS: ReadonlyMap<string, Field> = new Map([...CHANGE_FIELDS, ...Object.entries(partFields())]);

/** The size of a def with this many wheels, which is also where the wheel of this index starts. */
export const defSize = (wheels: number): number => VEHICLE_DEF.size + wheels * WHEEL_DEF.size;

export function writeWheels(def: Pointer, count: number, { wheels, wheel, front, rear }: VehicleChanges): void {
  const places = Array.from({ length: count }, (_, i) => getF32(def + defSize(i) + WHEEL_DEF.position + 8));
  const last = Math.min(...places);
  const middle = last + MIDDLE * (Math.max(...places) - last);
  for (const [i, z] of places.entries()) {
    const at = def + defSize(i);
    const [end, ofEnd] = z > middle ? ['front', front] : ['rear', rear];
    if (wheel !== undefined) writeRecord('wheel', at, WHEEL_FIELDS, wheel);
    if (ofEnd !== undefined) writeRecord(end, at, WHEEL_FIELDS, ofEnd);
    if (wheels !== undefined) writeRecord(`wheels[${i}]`, at, PLACED_FIELDS, wheels[i]);
  }
}

export function writeVehicle(
  call: string,
  def: Pointer,
  count: number,
  fields: ReadonlyMap<string, Field>,
  options: VehicleChanges,
): void {
  writeOptions(call, def + VEHICLE_DEF.options, fields, options);
  writeWheels(def, count, options);
}
