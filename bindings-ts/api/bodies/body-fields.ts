// How BodyOptions become a cn_BodyDef, and are read from one. Only those that JavaScript writes differently from C
// are named here.

import { checkFlag, invalid } from '../arguments/check.js';
import { bodyDefFields, bodyOptionsFields } from '../arguments/fields.generated.js';
import { type Field, readable, readOptions, tableOf, writeOptions } from '../arguments/fields.js';
import { unpack } from '../arguments/vectors.js';
import { Motion } from '../base/enums.js';
import { PhysicsError } from '../base/error.js';
import { materialOptionFields } from '../materials/material-fields.js';
import { getU8, setU8 } from '../module/heap.js';
import { BODY_DEF, BODY_OPTIONS } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import type { BodyOptions } from './body-options.js';

/** Null clears the flag that tells the engine to use the field. */
function flaggedField(flag: Field, given: Field): Field {
  return readable(
    (struct, value, name) => {
      if (value !== null) given(struct, value, name, 'null, ');
      flag(struct, value !== null, name);
    },
    (struct) => (flag.read?.(struct) ? given.read?.(struct) : null),
  );
}

function axisBit(name: string, value: unknown): number {
  // A typed array cannot hold booleans.
  if (typeof value === 'boolean' || value === 0 || value === 1) return Number(value);
  throw invalid(name, 'true or false', value);
}

function axesField(offset: number): Field {
  return readable(
    (struct, value, name) =>
      unpack(
        struct + offset,
        name,
        value,
        3,
        (at, x, y, z) =>
          setU8(at, axisBit(`${name}.x`, x) | (axisBit(`${name}.y`, y) << 1) | (axisBit(`${name}.z`, z) << 2)),
        'booleans, as ',
      ),
    (struct) => [1, 2, 4].map((bit) => (getU8(struct + offset) & bit) !== 0),
  );
}

const { hasCenterOfMass, hasInertia, ...OWN } = bodyOptionsFields(BODY_DEF.options);

const motion: Field = (def, value, name) => {
  if (value !== Motion.Static && value !== Motion.Kinematic && value !== Motion.Dynamic) {
    throw invalid(name, 'Motion.Static, Motion.Kinematic or Motion.Dynamic', value);
  }
  setU8(def + BODY_DEF.options + BODY_OPTIONS.motion, value);
};

export const BODY_FIELDS = {
  ...bodyDefFields(0),
  ...materialOptionFields(BODY_DEF.options + BODY_OPTIONS.material),
  ...OWN,
  motion: readable(motion, OWN.motion.read),
  centerOfMass: flaggedField(hasCenterOfMass, OWN.centerOfMass),
  inertia: flaggedField(hasInertia, OWN.inertia),
  lockPosition: axesField(BODY_DEF.options + BODY_OPTIONS.lockPosition),
  lockRotation: axesField(BODY_DEF.options + BODY_OPTIONS.lockRotation),
  smoothEdges: (_def: Pointer, value: unknown, name: string) => {
    checkFlag(name, value);
  },
  userData: () => {
    // It stays on the Body.
  },
};

const FIELDS_BY_KEY = tableOf<BodyOptions>()(BODY_FIELDS);

export function writeBodyDef(call: string, def: Pointer, options: BodyOptions): void {
  writeOptions(call, def, FIELDS_BY_KEY, options);
  // Beside a null inertia, as `get` gives it, the rotation is kept for the next one.
  if (options.inertiaRotation !== undefined && options.inertia !== null && !hasInertia.read?.(def)) {
    throw new PhysicsError('INVALID_ARGUMENT', 'inertiaRotation turns the axes of inertia, so give inertia too');
  }
}

export function readBodyDef(def: Pointer): BodyOptions {
  return readOptions(def, FIELDS_BY_KEY);
}
