// Detects change, and says nothing of whether results are right.
import { expect, test } from 'vitest';
import { objection, presentLedger, readLedger } from './ledger.js';

test('the scenes give the hashes that were recorded for this simulation id', () => {
  const [recorded, present] = [readLedger(), presentLedger()];
  expect(present, objection(recorded, present) ?? 'run `npm run golden`').toEqual(recorded);
});

test('changed hashes may be recorded only under a higher id', () => {
  const against = (simulationId, scenes) =>
    objection({ simulationId: 2, scenes: { a: '1', b: '2' } }, { simulationId, scenes });
  expect(against(2, { a: '1', b: '3' })).toMatch(/hashes of b have changed.*raise CN_SIMULATION_ID/);
  expect(against(1, { a: '1', b: '2' })).toMatch(/below 2/);
  expect(against(3, { a: '1', b: '3' })).toBeUndefined();
  expect(against(2, { a: '1', c: '3' })).toBeUndefined();
});
