// recorded.json holds the simulation id and, for each scene, a digest of its hashes at every step.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import * as engine from 'cairn-physics';
import { replayAll } from './runs.js';

const FILE = new URL('recorded.json', import.meta.url);

export const readLedger = () => JSON.parse(readFileSync(FILE, 'utf8'));

export const writeLedger = (ledger) => writeFileSync(FILE, `${JSON.stringify(ledger, null, 2)}\n`);

export function presentLedger() {
  const digest = (lines) => createHash('sha256').update(lines.join('\n')).digest('hex').slice(0, 16);
  const scenes = Object.entries(replayAll(engine)).map(([name, lines]) => [name, digest(lines)]);
  return { simulationId: engine.SIMULATION_ID, scenes: Object.fromEntries(scenes) };
}

/** Why `present` must not replace `recorded`, or undefined. Scenes may come and go under one id, but not change. */
export function objection(recorded, present) {
  if (present.simulationId > recorded.simulationId) return undefined;
  if (present.simulationId < recorded.simulationId) return `The simulation id is below ${recorded.simulationId}.`;
  const changed = Object.keys(present.scenes).filter(
    (name) => name in recorded.scenes && recorded.scenes[name] !== present.scenes[name],
  );
  if (changed.length === 0) return undefined;
  return (
    `The hashes of ${changed.join(', ')} have changed, and the simulation id is still ${present.simulationId}. ` +
    'If that is intended, raise CN_SIMULATION_ID in cairn/base.h, and run `npm run golden`. ' +
    'If no release has had this id, run `npm run golden -- --unreleased`.'
  );
}
