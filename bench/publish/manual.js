// The results as Markdown, in the manual.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENGINES } from '../engines/index.js';
import { replicationFigures } from '../replication/figures.js';
import { formatOverlap, formatQuality, formatSerialShare, formatSettling } from '../report.js';
import { isInNode } from '../results.js';
import { SCENES } from '../scenes/index.js';
import { drawChart } from './chart.js';
import { capitalise, contests, roundMs } from './contests.js';

/** @import { Row } from '../compare.js' */
/** @import { Results, SceneResult } from '../results.js' */

const PAGE = 'performance.md';
const CHART = 'performance.svg';
const SECTION = /(?<=<!-- results -->\n)[\s\S]*(?=<!-- end of results -->)/;

/**
 * A table under its caption, without its empty columns, or nothing if it has no rows.
 * @param {string} caption
 * @param {string[]} heading
 * @param {(string | undefined)[][]} rows
 */
export function table(caption, heading, rows) {
  if (rows.length === 0) return [];
  /** @param {(string | undefined)[]} cells */
  const used = (cells) => heading.flatMap((_, i) => (rows.some((row) => row[i]) ? (cells[i] ?? '') : []));
  /** @param {(string | undefined)[]} cells */
  const line = (cells) => `| ${used(cells).join(' | ')} |`;
  return [caption, [line(heading), `|${'---|'.repeat(used(heading).length)}`, ...rows.map(line)].join('\n')];
}

/** @param {Results} results */
function describeRuns({ machine, scenes }) {
  /** @param {(result: SceneResult) => string} pick */
  const list = (pick) => new Intl.ListFormat('en-GB').format(new Set(scenes.map(pick)));
  const tiered = scenes.some((result) => result.tiered) ? ' Some or all runs used `--tiered`.' : '';
  return `Measured on ${list((result) => result.date)}. Hardware: ${machine}. Software: ${list((result) => result.runtime)}.${tiered}`;
}

/** @param {Results} results */
function peerTables(results) {
  const engines = Object.keys(ENGINES);
  /** @type {(rows: Row[], show: (row: Row) => string) => string[]} */
  const byEngine = (rows, show) =>
    engines.map((engine) =>
      rows
        .filter((row) => row.engine === engine)
        .map(show)
        .join(),
    );
  /** @param {Row} row */
  const time = (row) => `${roundMs(row.ms)}${row.quality.collapsed ? ', collapsed' : ''}`;
  const all = contests(results);
  return [
    ...table(
      "Milliseconds on one thread, and Cairn's time over that of the best peer:",
      ['Scene', 'Work', 'Time', ...engines.map(capitalise), '× best peer'],
      all.map(({ title, cairn, rows, bestPeer }) => [
        title,
        cairn.work,
        cairn.unit,
        ...byEngine(rows, time),
        bestPeer && `**${cairn.toBestPeer?.toFixed(2)}** (${capitalise(bestPeer)})`,
      ]),
    ),
    ...table(
      'Quality, in the same runs:',
      ['Scene', ...engines.map(capitalise)],
      all
        .filter(({ cairn }) => cairn.scene !== 'start')
        .map(({ title, rows }) => [title, ...byEngine(rows, (row) => formatQuality(row.quality))]),
    ),
  ];
}

/** @param {SceneResult[]} scenes */
function packingTable(scenes) {
  /** @type {Record<string, string>} */
  const names = { cairn: 'Cairn', coupled: '**Cairn, coupled**' };
  const heading = [
    'Scene',
    'Engine',
    'ms a step',
    '× Rapier',
    'Slowest step, ms',
    'Seeds settled',
    'Median s to settle',
  ];
  return table(
    'Packing, over all seeds:',
    [...heading, 'Escapes', 'Deepest overlap, mm', 'Seeds that end coupled'],
    scenes
      .flatMap(({ rows }) => rows)
      .flatMap((row) => {
        const { scene, engine, ms, toRapier, settling, quality } = row;
        if (!settling) return [];
        const { settled, seconds, held } = formatSettling(row);
        const cost = [roundMs(ms), toRapier?.toFixed(2), roundMs(settling.slowestMs)];
        const outcome = [settled, seconds, `${quality.escapes}`, formatOverlap(quality.value), held];
        return [[scene, names[engine] ?? capitalise(engine), ...cost, ...outcome]];
      }),
  );
}

/** @param {SceneResult[]} scenes */
function threadTable(scenes) {
  const stepped = scenes.filter(
    ({ scene, rows }) => SCENES[scene].task === 'steps' && rows.some((row) => row.threads > 1),
  );
  const counts = [...new Set(stepped.flatMap(({ rows }) => rows.map((row) => row.threads)))].sort((a, b) => a - b);
  return table(
    'Cairn on more threads, in milliseconds a step:',
    [
      'Scene',
      ...counts.map((count) => (count > 1 ? `${count} threads` : '1 thread')),
      'Speed-up on 2',
      'Time on 8 over 2',
      'Serial share',
    ],
    stepped.map(({ scene, rows, profile }) => {
      /** @param {number} count */
      const on = (count) => rows.find((row) => row.engine === 'cairn' && row.threads === count);
      const times = counts.map(on).map((row) => row && roundMs(row.ms));
      return [scene, ...times, on(2)?.speedUp?.toFixed(2), on(8)?.toTwoThreads?.toFixed(2), formatSerialShare(profile)];
    }),
  );
}

/** @param {SceneResult[]} scenes */
function scalingTable(scenes) {
  return table(
    'Cairn with ten times the bodies:',
    ['Scene', 'Work', 'ms a step', '× time', 'MB', '× memory'],
    scenes
      .filter(({ scene }) => SCENES[scene].ladder)
      .flatMap(({ scene, rows }) =>
        rows.map(({ work, ms, details, growth }) => [
          scene,
          work,
          roundMs(ms),
          growth?.time.toFixed(1),
          details && (details.worldBytes / 1e6).toFixed(1),
          growth?.memory.toFixed(1),
        ]),
      ),
  );
}

/** @param {SceneResult[]} scenes */
function rollbackTable(scenes) {
  return table(
    'Saving and restoring the settled heap:',
    ['Engine', 'ms to save', '× Jolt', 'ms to restore', '× Jolt', 'MB of state', 'Bytes of garbage a save'],
    (scenes.find(({ scene }) => scene === 'rollback')?.rows ?? []).map((row) => [
      capitalise(row.engine),
      row.parts && roundMs(row.parts.save),
      row.saveToJolt?.toFixed(2),
      row.parts && roundMs(row.parts.restore),
      row.restoreToJolt?.toFixed(2),
      ((row.stateBytes ?? 0) / 1e6).toFixed(2),
      row.garbageBytes?.toFixed(1),
    ]),
  );
}

/** @param {SceneResult[]} scenes */
function replicationTable(scenes) {
  const row = scenes.find(({ scene }) => scene === 'replication')?.rows[0];
  return row
    ? table(`[Replication](multiplayer.md) of ${row.work}:`, ['Figure', 'Value'], replicationFigures(row))
    : [];
}

/** @type {(scenes: SceneResult[], gzippedBytes: number) => string[]} */
function figureTable(scenes, gzippedBytes) {
  /** @param {string} name */
  const cairnOn = (name) => scenes.find(({ scene }) => scene === name)?.rows.find((row) => row.engine === 'cairn');
  const [stirred, garbage, sleepers] = ['stirred', 'garbage', 'sleepers'].map(cairnOn);
  const decomposed = cairnOn('decompose');
  const { median, p99 } = stirred?.parts ?? {};
  const coupled = scenes.flatMap(({ rows }) => rows).filter((row) => row.toDefault && !row.settling);
  const figures = [
    ...coupled.map(({ scene, ms, toDefault, details }) => [
      `A step of \`${scene}\` in a coupled world, and over one at the defaults`,
      `${roundMs(ms)} ms: ${toDefault?.toFixed(2)} ×, ending with ${details?.islands.coupled} islands coupled and ${details?.islands.soft} soft`,
    ]),
    [
      'Median and 99th-percentile step of `stirred`',
      median && `${roundMs(median)} and ${roundMs(p99)} ms: ${(p99 / median).toFixed(2)} ×`,
    ],
    ['JavaScript garbage', garbage && `${garbage.garbageBytes?.toFixed(1)} bytes a step`],
    ['A step of `sleepers` over one of its heap alone', sleepers && `${sleepers.toAlone?.toFixed(2)} ×`],
    ['`Shape.decompose`', decomposed && `${roundMs(decomposed.ms)} ms for ${decomposed.work}`],
    ['The default browser entry with its wasm, gzipped', `${(gzippedBytes / 1000).toFixed(0)} kB`],
  ];
  return table(
    'Other figures for Cairn:',
    ['Figure', 'Value'],
    figures.flatMap(([name, value]) => (value ? [[`${name}`, `${value}`]] : [])),
  );
}

/**
 * Replaces the marked section of the performance page, and its chart.
 * @param {Results} results
 * @param {string} folder
 */
export function publish(results, folder) {
  const path = join(folder, PAGE);
  const page = readFileSync(path, 'utf8');
  if (!SECTION.test(page)) throw new Error(`${path} has lost the comments that mark its results`);
  const inNode = results.scenes.filter(isInNode);
  const blocks = [
    describeRuns(results),
    `![The time of each engine on each scene](${CHART})`,
    ...peerTables(results),
    ...packingTable(inNode),
    ...rollbackTable(inNode),
    ...replicationTable(inNode),
    ...threadTable(inNode),
    ...scalingTable(inNode),
    ...figureTable(inNode, results.gzippedBytes),
  ];
  writeFileSync(join(folder, CHART), drawChart(results));
  writeFileSync(
    path,
    page.replace(SECTION, () => `\n${blocks.join('\n\n')}\n\n`),
  );
}
