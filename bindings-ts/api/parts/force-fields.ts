// Checks the options of forces and explosions, and writes them into their defs.
import { invalid, isMask } from '../arguments/check.js';
import {
  choiceField,
  type Field,
  type Fields,
  floatField,
  positionField,
  rotationField,
  vectorField,
  writeRecord,
} from '../arguments/fields.js';
import { unpack, writeDirection } from '../arguments/vectors.js';
import { PhysicsError } from '../base/error.js';
import { floats, getF32, setU32 } from '../module/heap.js';
import { LIMITS } from '../module/layout.js';
import { EXPLOSION_DEF, FALLOFF, FORCE_DEF, PER } from './force-layout.js';
import type { ExplosionOptions, ForceSettings, ForceType, Region } from './force-options.js';

const { minSize, maxSize, maxLoad, maxRate } = LIMITS;

function maskField(offset: number): Field {
  return (def, value, name) => {
    if (!isMask(value)) throw invalid(name, 'a 32-bit integer', value);
    setU32(def + offset, value);
  };
}

function partsAt(at: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => getF32(at + 4 * i));
}

const direction: Field = (def, value, name) => {
  unpack(def + FORCE_DEF.direction, name, value, 3, (at, x, y, z) => writeDirection(at, `${name}.`, x, y, z));
  if (!partsAt(def + FORCE_DEF.direction, 3).some(Boolean)) {
    throw new PhysicsError('INVALID_ARGUMENT', `${name} must not be 0, 0, 0`);
  }
};

const REGION_FIELDS: ReadonlyMap<string, Field> = new Map(
  Object.entries({
    halfExtents: vectorField(FORCE_DEF.halfExtents, maxSize),
    radius: floatField(FORCE_DEF.regionRadius, 0, maxSize),
  } satisfies Fields<Region>),
);

const region: Field = (def, value, name) => {
  const start = def + FORCE_DEF.halfExtents;
  floats(start + 16).fill(0, start >>> 2, (start + 16) >>> 2);
  if (value === null) return;
  writeRecord(name, def, REGION_FIELDS, value);
  const sizes = partsAt(start, 4);
  const thinnest = Math.min(...sizes.slice(0, 3));
  if (thinnest < 0 || thinnest + (sizes[3] as number) === 0) {
    throw new PhysicsError(
      'INVALID_ARGUMENT',
      `${name} must have a radius or three halfExtents above 0, and none below`,
    );
  }
};

const signed = (offset: number): Field => floatField(offset, -maxLoad, maxLoad);
const unsigned = (offset: number): Field => floatField(offset, 0, maxLoad);

const per = choiceField(FORCE_DEF.per, PER);
const velocity = vectorField(FORCE_DEF.velocity, maxRate);
const damping = unsigned(FORCE_DEF.damping);
const place = {
  position: positionField(FORCE_DEF.position),
  region,
  rotation: rotationField(FORCE_DEF.rotation),
  mask: maskField(FORCE_DEF.mask),
};
const field = {
  ...place,
  per,
  falloff: choiceField(FORCE_DEF.falloff, FALLOFF),
  radius: floatField(FORCE_DEF.radius, minSize, maxSize),
};
const gravity = { ...field, strength: signed(FORCE_DEF.strength) };
const drag = { ...field, linear: unsigned(FORCE_DEF.linear), quadratic: unsigned(FORCE_DEF.quadratic) };

export const FORCE_FIELDS: { readonly [Type in ForceType]: Fields<ForceSettings[Type]> } = {
  directional: { ...gravity, direction },
  gravity,
  vortex: { ...gravity, axis: direction, pull: signed(FORCE_DEF.pull), lift: signed(FORCE_DEF.lift) },
  spring: {
    ...place,
    per,
    damping,
    point: vectorField(FORCE_DEF.point, maxSize),
    length: floatField(FORCE_DEF.length, 0, maxSize),
    stiffness: unsigned(FORCE_DEF.stiffness),
  },
  drag,
  wind: { ...drag, velocity },
  water: {
    ...place,
    velocity,
    damping,
    density: unsigned(FORCE_DEF.density),
    drag: unsigned(FORCE_DEF.drag),
    angularDamping: unsigned(FORCE_DEF.angularDamping),
  },
};

export const EXPLOSION_FIELDS: Fields<ExplosionOptions> = {
  position: positionField(EXPLOSION_DEF.position),
  radius: floatField(EXPLOSION_DEF.radius, minSize, maxSize),
  impulse: signed(EXPLOSION_DEF.impulse),
  falloff: choiceField(EXPLOSION_DEF.falloff, { none: FALLOFF.none, linear: FALLOFF.linear }),
  per: choiceField(EXPLOSION_DEF.per, PER),
  mask: maskField(EXPLOSION_DEF.mask),
};
