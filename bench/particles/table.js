// The results of liquids and grains, as text and in the manual.
import { readFileSync, writeFileSync } from 'node:fs';
import { roundMs } from '../publish/contests.js';
import { table } from '../publish/manual.js';
import { formatTable } from '../report.js';

/** @import { Run } from './measure.js' */

/**
 * @typedef {object} Results
 * @property {number} pileMs Rapier's step.
 * @property {Record<string, { single: Run, double: Run, large: Run }>} scenes On one thread, on two, and at ten times
 *   the size.
 */

const SECTION = /(?<=<!-- particles -->\n)[\s\S]*(?=<!-- end of particles -->)/;

/** @param {number} share */
const percent = (share) => (100 * share).toFixed(2);

/** @type {[string, string, (runs: Results['scenes'][string], pileMs: number) => string][]} */
const FIGURES = [
  ['Particles', '', ({ single }) => single.count.toLocaleString('en-US')],
  ['ms a step, on one thread', '', ({ single }) => roundMs(single.ms)],
  ["ms a step of Rapier's pile", '', (_, pileMs) => roundMs(pileMs)],
  ['The first over the second', 'At most 0.25', ({ single }, pileMs) => (single.ms / pileMs).toFixed(2)],
  [
    'Compression, %: peak / mean',
    'At most 1, for the liquid',
    ({ single: { compression } }) => `${percent(compression.peak)} / ${percent(compression.mean)}`,
  ],
  ['Speed-up on two threads', 'At least 1.7', ({ single, double }) => (single.ms / double.ms).toFixed(2)],
  [
    'Cost of ten times the particles',
    'At most 12',
    ({ single, large }) => ((10 * (large.ms / large.count)) / (single.ms / single.count)).toFixed(1),
  ],
  [
    'Bytes a particle',
    'Under 400',
    ({ single, large }) => ((large.bytes - single.bytes) / (large.count - single.count)).toFixed(0),
  ],
];

/** @param {Results} results */
const cellsOf = ({ scenes, pileMs }) => [
  ['Figure', ...Object.keys(scenes), 'Target'],
  ...FIGURES.map(([name, target, of]) => [name, ...Object.values(scenes).map((runs) => of(runs, pileMs)), target]),
];

/** @param {Results} results */
export const formatResults = (results) =>
  formatTable(cellsOf(results), [0, 1 + Object.keys(results.scenes).length]).join('\n');

/**
 * Replaces the marked section of a page.
 * @param {Results} results
 * @param {string} caption
 * @param {string} path
 */
export function publishResults(results, caption, path) {
  const page = readFileSync(path, 'utf8');
  if (!SECTION.test(page)) throw new Error(`${path} has lost the comments that mark its particles`);
  const [heading, ...rows] = cellsOf(results);
  const text = table(caption, heading, rows).join('\n\n');
  writeFileSync(
    path,
    page.replace(SECTION, () => `\n${text}\n\n`),
  );
}
