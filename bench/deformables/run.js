// `npm run bench -- --deformables`: ropes, cloth and soft bodies in Cairn, Jolt and Rapier.
import { join } from 'node:path';
import { ROOT } from '../../scripts/lib/system.js';
import { integer, keyOf, listOf, runCommand, UsageError } from '../flags.js';
import { describeMachine } from '../results.js';
import { inProcess } from '../rounds.js';
import { conduct } from '../turns.js';
import { CONTESTANTS } from './measure.js';
import { SCENES } from './scenes.js';
import { formatRows, publishRows } from './table.js';

/** @import { Row } from './measure.js' */

const FLAGS = {
  deformables: { help: 'Measure ropes, cloth and soft bodies' },
  scenes: { help: 'Scenes, with commas', parse: listOf(keyOf(SCENES)), fallback: Object.keys(SCENES).join() },
  engines: {
    help: 'Engines, with commas',
    parse: listOf(keyOf(Object.fromEntries(CONTESTANTS.map((name) => [name, name])))),
    fallback: CONTESTANTS.join(),
  },
  size: { help: "Points along a cloth's side, or ropes or cubes, instead of the scene's own", parse: integer(2, 256) },
  steps: { help: "Steps, instead of each engine's own number", parse: integer(1, 300) },
  report: { help: 'Write the results into docs/performance.md' },
};

/** @param {{ scenes: string[], engines: string[], size?: number, steps?: number, report: boolean, json: boolean }} options */
async function main({ scenes, engines, size, steps, report, json }) {
  if (report && (size || steps || scenes.length < Object.keys(SCENES).length || engines.length < CONTESTANTS.length))
    throw new UsageError('--report needs a whole run');
  /** @type {Row[]} */
  const rows = [];
  for (const [i, scene] of scenes.entries()) {
    console.error(`[${i + 1}/${scenes.length}] ${scene}`);
    const entered = engines.filter((engine) => engine === 'cairn' || engine in SCENES[scene].entries);
    /** @type {Record<string, Row>} */
    const kept = {};
    /** @param {Row} row */
    const keep = (row) => Object.assign(kept, { [row.engine]: row });
    await conduct(
      entered.map((engine) => inProcess({ deformables: true, scene, engine, threads: 1, size, steps }, keep)),
    );
    rows.push(...entered.flatMap((engine) => kept[engine] ?? []));
  }
  if (rows.length === 0 && !process.exitCode) throw new UsageError(`${engines} cannot run ${scenes}`);
  console.log(json ? JSON.stringify(rows, null, 2) : formatRows(rows));
  if (!report || process.exitCode) return;
  const date = new Date().toISOString().slice(0, 10);
  const caption = `Measured on ${date}. Hardware: ${describeMachine()}. Software: Node ${process.versions.node}.`;
  publishRows(rows, caption, join(ROOT, 'docs/performance.md'));
}

export const runDeformables = () => runCommand(FLAGS, main, ['json', 'help']);
