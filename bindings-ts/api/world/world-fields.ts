// How WorldOptions become a cn_WorldDef, and are read from one.

import { checkInteger, checkOptions, invalid } from '../arguments/check.js';
import { worldDefFields } from '../arguments/fields.generated.js';
import { type Field, integerField, readable, readOptions, tableOf, writeOptions } from '../arguments/fields.js';
import { Solver } from '../base/enums.js';
import { getF32, wasm } from '../module/heap.js';
import { LIMITS, WORLD_DEF } from '../module/layout.generated.js';
import type { Pointer } from '../module/native.js';
import { settleThreads } from '../module/threads.js';
import type { WorldOptions } from './world-options.js';

const ignoredCount: Field = (_def, value, name) => {
  checkInteger(name, value, 0, LIMITS.maxRate);
};

const { reserveBodies, reservePairs, reserveContacts, ...OWN } = worldDefFields(0);

const solver: Field = (def, value, name) => {
  if (value !== Solver.Soft && value !== Solver.Coupled && value !== Solver.Auto) {
    throw invalid(name, 'Solver.Soft, Solver.Coupled or Solver.Auto', value);
  }
  OWN.solver(def, value, name);
};

const FIELDS = tableOf<WorldOptions>()({
  ...OWN,
  solver: readable(solver, OWN.solver.read),
  // Zero, for one on each core, never reaches the engine.
  threads: integerField(WORLD_DEF.threads, 0, LIMITS.maxThreads),
  maxBodies: reserveBodies,
  maxBodyPairs: reservePairs,
  maxContacts: reserveContacts,
  velocitySteps: ignoredCount,
  positionSteps: ignoredCount,
});

export function writeWorldDef(def: Pointer, options: WorldOptions): void {
  checkOptions('new World', options, FIELDS);
  const { lengthUnit = 1 } = options;
  OWN.lengthUnit(def, lengthUnit, 'lengthUnit');
  wasm.cn_world_defaults(getF32(def + WORLD_DEF.lengthUnit), def);
  writeOptions('new World', def, FIELDS, options);
  settleThreads(def + WORLD_DEF.threads);
}

export function readWorldDef(def: Pointer): WorldOptions {
  return readOptions(def, FIELDS);
}
