// How WorldOptions become a cn_WorldDef.

import { checkInteger, checkNumber, checkOptions } from '../arguments/check.js';
import {
  type Field,
  type Fields,
  flagField,
  floatField,
  integerField,
  vectorField,
  writeOptions,
} from '../arguments/fields.js';
import { Solver } from '../base/enums.js';
import { wasm } from '../module/heap.js';
import { LIMITS, WORLD_DEF } from '../module/layout.js';
import type { Pointer } from '../module/native.js';
import { settleThreads } from '../module/threads.js';
import type { WorldOptions } from './world-options.js';

const { minSize, maxSize, maxRate, maxReserve, maxThreads } = LIMITS;

const ignoredCount: Field = (_def, value, name) => {
  checkInteger(name, value, 0, maxRate);
};

const FIELDS: Fields<WorldOptions> = {
  gravity: vectorField(WORLD_DEF.gravity, maxRate),
  lengthUnit: floatField(WORLD_DEF.lengthUnit, minSize, maxSize),
  sleeping: flagField(WORLD_DEF.sleeping),
  sleepSpeed: floatField(WORLD_DEF.sleepSpeed, 0, maxRate),
  sleepTime: floatField(WORLD_DEF.sleepTime, 0, maxRate),
  minRestitutionSpeed: floatField(WORLD_DEF.minRestitutionSpeed, 0, maxRate),
  penetrationSlop: floatField(WORLD_DEF.penetrationSlop, 0, maxSize),
  speculativeDistance: floatField(WORLD_DEF.speculativeDistance, 0, maxSize),
  solver: integerField(WORLD_DEF.solver, Solver.Soft, Solver.Auto),
  subSteps: integerField(WORLD_DEF.subSteps, 1, LIMITS.maxSubSteps),
  contactHertz: floatField(WORLD_DEF.contactHertz, 1 / maxRate, maxRate),
  jointHertz: floatField(WORLD_DEF.jointHertz, 1 / maxRate, maxRate),
  threads: integerField(WORLD_DEF.threads, 0, maxThreads),
  profile: flagField(WORLD_DEF.profile),
  maxBodies: integerField(WORLD_DEF.reserveBodies, 0, maxReserve),
  maxBodyPairs: integerField(WORLD_DEF.reservePairs, 0, maxReserve),
  maxContacts: integerField(WORLD_DEF.reserveContacts, 0, maxReserve),
  velocitySteps: ignoredCount,
  positionSteps: ignoredCount,
};

const FIELDS_BY_KEY: ReadonlyMap<string, Field> = new Map(Object.entries(FIELDS));

export function writeWorldDef(def: Pointer, options: WorldOptions): void {
  checkOptions('new World', options, FIELDS_BY_KEY);
  const { lengthUnit = 1 } = options;
  wasm.cn_world_defaults(checkNumber('lengthUnit', lengthUnit, minSize, maxSize), def);
  writeOptions('new World', def, FIELDS_BY_KEY, options);
  settleThreads(def + WORLD_DEF.threads);
}
