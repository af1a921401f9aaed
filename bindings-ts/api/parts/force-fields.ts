// Which options each type of force has, and those of explosions.
import { invalid, isMask } from '../arguments/check.js';
import { explosionDefFields, forceDefFields } from '../arguments/fields.generated.js';
import {
  type Field,
  type Fields,
  getDecimals,
  readable,
  readOptions,
  tableOf,
  writeRecord,
} from '../arguments/fields.js';
import { PhysicsError } from '../base/error.js';
import { floats } from '../module/heap.js';
import { FORCE_DEF } from '../module/layout.generated.js';
import type { ForceSettings, ForceType, Region } from './force-options.js';

/** JavaScript's bit operators give signed results, so it takes those too. */
function maskField(unsigned: Field): Field {
  return readable((def, value, name) => {
    if (!isMask(value)) throw invalid(name, 'a 32-bit integer', value);
    unsigned(def, value >>> 0, name);
  }, unsigned.read);
}

const OWN = forceDefFields(0);
const { position, rotation, per, falloff, radius, strength, direction, velocity, damping } = OWN;

const REGION_FIELDS = tableOf<Region>()({ halfExtents: OWN.halfExtents, radius: OWN.regionRadius });

/** The half extents, and then the radius. */
const regionSizes = (def: number): number[] => getDecimals(def + FORCE_DEF.halfExtents, 4);

const region = readable(
  (def, value, name) => {
    const start = def + FORCE_DEF.halfExtents;
    floats(start + 16).fill(0, start >>> 2, (start + 16) >>> 2);
    if (value === null) return;
    writeRecord(name, def, REGION_FIELDS, value, 'null or an object');
    const sizes = regionSizes(def);
    if (Math.min(...sizes.slice(0, 3)) + (sizes[3] as number) > 0) return;
    throw new PhysicsError('INVALID_ARGUMENT', `${name} must have a radius or three halfExtents above 0`);
  },
  (def) => (regionSizes(def).some(Boolean) ? readOptions(def, REGION_FIELDS) : null),
);

const place = { position, region, rotation, mask: maskField(OWN.mask) };
const field = { ...place, per, falloff, radius };
const drag = { ...field, linear: OWN.linear, quadratic: OWN.quadratic };
const { waveHeight, waveLength, waveTime, choppiness } = OWN;
const waves = { waveHeight, waveLength, waveDirection: direction, waveTime, choppiness };

export const FORCE_FIELDS: { readonly [Type in ForceType]: Fields<ForceSettings[Type]> } = {
  directional: { ...field, strength, direction },
  gravity: { ...field, strength },
  vortex: { ...field, strength, axis: direction, pull: OWN.pull, lift: OWN.lift },
  spring: { ...place, per, damping, point: OWN.point, length: OWN.length, stiffness: OWN.stiffness },
  drag,
  wind: { ...drag, velocity },
  water: {
    ...place,
    ...waves,
    velocity,
    damping,
    density: OWN.density,
    drag: OWN.drag,
    angularDamping: OWN.angularDamping,
  },
};

const EXPLOSION = explosionDefFields(0);

export const EXPLOSION_FIELDS = { ...EXPLOSION, mask: maskField(EXPLOSION.mask) };
