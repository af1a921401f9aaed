// How a vehicle's options become a cn_VehicleDef and its wheels.
import { isRecord } from '../arguments/check.js';
import {
  engineFields,
  gearboxFields,
  tireFields,
  vehicleOptionsFields,
  wheelDefFields,
} from '../arguments/fields.generated.js';
import {
  readable,
  readOptions,
  recordField,
  type Table,
  tableOf,
  writeOptions,
  writeRecord,
} from '../arguments/fields.js';
import { getF32 } from '../module/heap.js';
import { VEHICLE_DEF, VEHICLE_OPTIONS, WHEEL_DEF } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { partFields } from './part-fields.js';
import type {
  GearboxOptions,
  PlacedWheelOptions,
  TireOptions,
  VehicleChanges,
  VehicleEngineOptions,
  VehicleWheelOptions,
} from './vehicle-options.js';

/** Of the way from the last wheel to the first: those ahead of it are the front ones, as for cn_vehicle_defaults. */
const MIDDLE = 0.55;

const TIRE = tireFields(VEHICLE_OPTIONS.tire);
const { curveCount, ...ENGINE } = engineFields(VEHICLE_OPTIONS.engine);
const { ratioCount, ...GEARBOX } = gearboxFields(VEHICLE_OPTIONS.gearbox);
const { position, ...WHEEL } = wheelDefFields(0);

export const WHEEL_POSITION = position;

/** The options that the other defaults follow from. */
export const { type: TYPE, up: UP, forward: FORWARD } = vehicleOptionsFields(VEHICLE_DEF.options);

const WHEEL_FIELDS = tableOf<VehicleWheelOptions>()(WHEEL);
const PLACED_FIELDS = tableOf<PlacedWheelOptions>()({ position, ...WHEEL });

const wholeTire = recordField(tableOf<TireOptions>()(TIRE));

/** `writeWheels` reads these, since their order matters. */
const forWheels = (): void => undefined;

export const CHANGE_FIELDS = tableOf<VehicleChanges>()({
  wheels: forWheels,
  wheel: forWheels,
  front: forWheels,
  rear: forWheels,
  tire: readable(
    (options, value, name) => (isRecord(value) ? wholeTire : TIRE.model)(options, value, name),
    wholeTire.read,
  ),
  engine: recordField(tableOf<VehicleEngineOptions>()(ENGINE)),
  gearbox: recordField(tableOf<GearboxOptions>()(GEARBOX)),
  ...vehicleOptionsFields(0),
});

export const OPTION_FIELDS: Table = new Map([...CHANGE_FIELDS, ...Object.entries(partFields())]);

/** The size of a def with this many wheels, which is also where the wheel of this index starts. */
export const defSize = (wheels: number): number => VEHICLE_DEF.size + wheels * WHEEL_DEF.size;

export function writeWheels(def: Pointer, count: number, { wheels, wheel, front, rear }: VehicleChanges): void {
  const forward = def + VEHICLE_DEF.options + VEHICLE_OPTIONS.forward;
  const places = Array.from({ length: count }, (_, i) =>
    [0, 4, 8].reduce((sum, at) => sum + getF32(def + defSize(i) + WHEEL_DEF.position + at) * getF32(forward + at), 0),
  );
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

export function writeVehicle(call: string, def: Pointer, count: number, fields: Table, options: VehicleChanges): void {
  writeOptions(call, def + VEHICLE_DEF.options, fields, options);
  writeWheels(def, count, options);
}

export function readVehicle(def: Pointer, count: number): VehicleChanges {
  const wheels = Array.from({ length: count }, (_, i) =>
    readOptions<PlacedWheelOptions>(def + defSize(i), PLACED_FIELDS),
  );
  return { wheels, ...readOptions<VehicleChanges>(def + VEHICLE_DEF.options, CHANGE_FIELDS) };
}
