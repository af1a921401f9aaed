// How BodyOptions become a cn_BodyDef.

import { checkFinite, checkFlag, checkLayer, checkZeroOrNumber, invalid } from '../arguments/check.js';
import {
  derivableField,
  type Field,
  type Fields,
  flagField,
  floatField,
  positionField,
  rotationField,
  vectorField,
  writeOptions,
} from '../arguments/fields.js';
import { unpack, writeDirection } from '../arguments/vectors.js';
import { Motion } from '../base/enums.js';
import { PhysicsError } from '../base/error.js';
import { materialFields } from '../materials/material-fields.js';
import { getU8, setF32, setF64, setU8 } from '../module/heap.js';
import { BODY_DEF, BODY_OPTIONS, LIMITS } from '../module/layout.js';
import type { Pointer } from '../module/native.js';
import type { BodyOptions } from './body-options.js';

const { maxRate, maxSize, minMass, maxMass } = LIMITS;

/** Null clears the flag that tells the engine to use the field. */
function flaggedField(flagOffset: number, given: Field): Field {
  return (struct, value, name) => {
    if (value !== null) given(struct, value, name);
    setU8(struct + flagOffset, value === null ? 0 : 1);
  };
}

function axisBit(name: string, value: unknown): number {
  // A typed array cannot hold booleans.
  if (typeof value === 'boolean' || value === 0 || value === 1) return Number(value);
  throw invalid(name, 'true or false', value);
}

function axesField(offset: number): Field {
  return (struct, value, name) =>
    unpack(struct + offset, name, value, 3, (at, x, y, z) =>
      setU8(at, axisBit(`${name}.x`, x) | (axisBit(`${name}.y`, y) << 1) | (axisBit(`${name}.z`, z) << 2)),
    );
}

function momentsField(offset: number): Field {
  return (struct, value, name) =>
    unpack(struct + offset, name, value, 3, (at, x, y, z) => {
      setF32(at, checkZeroOrNumber(`${name}.x`, x, minMass, maxMass));
      setF32(at + 4, checkZeroOrNumber(`${name}.y`, y, minMass, maxMass));
      setF32(at + 8, checkZeroOrNumber(`${name}.z`, z, minMass, maxMass));
    });
}

/** Null stores zero, which stands for no direction. */
function directionField(offset: number): Field {
  return (struct, value, name) =>
    unpack(struct + offset, name, value ?? [0, 0, 0], 3, (at, x, y, z) => writeDirection(at, `${name}.`, x, y, z));
}

function motionField(offset: number): Field {
  return (struct, value, name) => {
    if (value !== Motion.Static && value !== Motion.Kinematic && value !== Motion.Dynamic) {
      throw invalid(name, 'Motion.Static, Motion.Kinematic or Motion.Dynamic', value);
    }
    setU8(struct + offset, value);
  };
}

function inDef(key: keyof typeof BODY_OPTIONS): number {
  return BODY_DEF.options + BODY_OPTIONS[key];
}

export const BODY_FIELDS: Fields<BodyOptions> = {
  motion: motionField(inDef('motion')),
  position: positionField(BODY_DEF.position),
  rotation: rotationField(BODY_DEF.rotation),
  velocity: vectorField(BODY_DEF.velocity, maxRate),
  angularVelocity: vectorField(BODY_DEF.angularVelocity, maxRate),
  layer: (def, value, name) => setU8(def + inDef('layer'), checkLayer(name, value)),
  ...materialFields(inDef('material')),
  linearDamping: floatField(inDef('linearDamping'), 0, maxRate),
  angularDamping: floatField(inDef('angularDamping'), 0, maxRate),
  gravityFactor: floatField(inDef('gravityFactor'), -maxRate, maxRate),
  maxSpeed: floatField(inDef('maxSpeed'), 0, maxRate),
  maxAngularSpeed: floatField(inDef('maxAngularSpeed'), 0, maxRate),
  density: floatField(inDef('density'), minMass, maxMass),
  mass: derivableField(inDef('mass'), minMass, maxMass, 0),
  centerOfMass: flaggedField(inDef('hasCenterOfMass'), vectorField(inDef('centerOfMass'), maxSize)),
  inertia: flaggedField(inDef('hasInertia'), momentsField(inDef('inertia'))),
  inertiaRotation: rotationField(inDef('inertiaRotation')),
  lockPosition: axesField(inDef('lockPosition')),
  lockRotation: axesField(inDef('lockRotation')),
  enabled: flagField(inDef('enabled')),
  sleeping: flagField(inDef('sleeping')),
  events: flagField(inDef('events')),
  persistedEvents: flagField(inDef('persistedEvents')),
  sensor: flagField(inDef('sensor')),
  continuous: flagField(inDef('continuous')),
  smoothEdges: (_def, value, name) => {
    checkFlag(name, value);
  },
  oneWay: directionField(inDef('oneWay')),
  preSolve: flagField(inDef('preSolve')),
  tag: (def, value, name) => setF64(def + inDef('tag'), checkFinite(name, value)),
  userData: () => {
    // It stays on the Body.
  },
};

const FIELDS_BY_KEY: ReadonlyMap<string, Field> = new Map(Object.entries(BODY_FIELDS));

export function writeBodyDef(call: string, def: Pointer, options: BodyOptions): void {
  writeOptions(call, def, FIELDS_BY_KEY, options);
  if (options.inertiaRotation !== undefined && getU8(def + inDef('hasInertia')) === 0) {
    throw new PhysicsError('INVALID_ARGUMENT', 'inertiaRotation turns the axes of inertia, so give inertia too');
  }
}
