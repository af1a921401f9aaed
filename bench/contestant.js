// The process of one contestant, which rounds.js starts with a job and then gives turns.
import { once } from 'node:events';
import { setTimeout as rest } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { measure as measureDeformables } from './deformables/measure.js';
import { measure, v8FlagsFor } from './measure.js';
import { OPTIMISE_AT_LOAD } from './v8-flags.js';

/** Workers spin for about a millisecond after a step before they park. The next contestant must not meet them. */
const REST_MS = 5;

/** @type {NonNullable<import('./measure.js').Job['pause']>} */
async function pause(report) {
  await rest(REST_MS);
  process.send?.({ pause: report });
  const [until] = await once(process, 'message');
  return until;
}

process.on('disconnect', () => process.exit());
const job = JSON.parse(process.argv[2]);
setFlagsFromString(job.deformables || job.particles ? OPTIMISE_AT_LOAD : v8FlagsFor(job));
// That module loads the engine, so it must come after the flags.
const own = job.particles ? (await import('./particles/measure.js')).measure : measure;
process.send?.({ measurement: await (job.deformables ? measureDeformables : own)({ ...job, pause }) });
