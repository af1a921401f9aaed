// The results of the deformables, as text and in the manual.
import { readFileSync, writeFileSync } from 'node:fs';
import { roundMs } from '../publish/contests.js';
import { table } from '../publish/manual.js';
import { formatTable } from '../report.js';

/** @import { Row } from './measure.js' */

const SECTION = /(?<=<!-- deformables -->\n)[\s\S]*(?=<!-- end of deformables -->)/;

const HEADING = [
  'Scene',
  'Engine',
  'Steps',
  'ms a step',
  "Cairn's over it",
  'Stretch, %: peak / settled',
  'Height regained, %',
  'Volume lost, %: peak / settled',
  'Crossings',
];

/** @param {number} share */
const percent = (share) => (100 * share).toFixed(share < 0.1 ? 2 : share < 1 ? 1 : 0);

/** @param {{ peak: number, settled: number }} [shares] */
const both = (shares) => (shares ? `${percent(shares.peak)} / ${percent(shares.settled)}` : '');

/** @param {Row[]} rows */
const cellsOf = (rows) =>
  rows.map(({ scene, engine, steps, ms, quality }) => {
    const cairn = rows.find((row) => row.scene === scene && row.engine === 'cairn');
    return [
      scene,
      engine,
      `${steps}${quality.explodedAt ? ', exploded' : ''}`,
      roundMs(ms),
      cairn && engine !== 'cairn' ? (cairn.ms / ms).toPrecision(2) : '',
      both(quality.stretch),
      quality.regained === undefined ? '' : percent(quality.regained),
      both(quality.volumeLost),
      `${quality.crossings ?? ''}`,
    ];
  });

/** @param {Row[]} rows */
export const formatRows = (rows) => formatTable([HEADING, ...cellsOf(rows)], [0, 1]).join('\n');

/**
 * Replaces the marked section of a page.
 * @param {Row[]} rows
 * @param {string} caption
 * @param {string} path
 */
export function publishRows(rows, caption, path) {
  const page = readFileSync(path, 'utf8');
  if (!SECTION.test(page)) throw new Error(`${path} has lost the comments that mark its deformables`);
  const text = table(caption, HEADING, cellsOf(rows)).join('\n\n');
  writeFileSync(
    path,
    page.replace(SECTION, () => `\n${text}\n\n`),
  );
}
