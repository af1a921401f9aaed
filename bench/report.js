// Measurements as text.

/** @import { Measurement } from './measure.js' */

/** @param {number} ms */
export function formatMs(ms) {
  return ms < 1000 ? ms.toPrecision(4) : ms.toFixed(0);
}

/** @param {{ engine: string, threads: number }} contestant */
export function formatEngine({ engine, threads }) {
  return threads > 1 ? `${engine}, ${threads} threads` : engine;
}

/** @param {import('./score.js').Quality} quality */
function formatQuality({ kind, value, sway, share, collapsed }) {
  const figure = {
    drift: `${value.toFixed(4)} m`,
    sink: `${(value * 1000).toFixed(3)} mm`,
    gap: `${(value * 1000).toFixed(2)} mm`,
    escapes: value,
    fallen: value,
    hits: `${(100 * (share ?? 0)).toFixed(1)}%, at ${value.toFixed(3)} m`,
  }[kind];
  const swayed = sway === undefined ? '' : `, sway ${sway.toFixed(3)} m`;
  return `${kind} ${figure}${swayed}${collapsed ? ', collapsed' : ''}`;
}

/** @param {Measurement} measurement */
function formatTitle({ scene, work }) {
  return `${scene}: ${work}`;
}

/** @param {Measurement} measurement */
function formatDetails({ details, triangleBytes }) {
  if (triangleBytes) {
    const { kept, peak } = triangleBytes;
    return [`cairn memory ${kept.toFixed(1)} bytes a triangle kept, ${peak.toFixed(1)} at peak`];
  }
  if (!details) return [];
  /** @param {number} bytes */
  const perBody = (bytes) => `${(bytes / details.bodies / 1000).toFixed(2)} kB a body`;
  const { before, after } = details.wasmBytes;
  const [from, to] = [before, after].map((bytes) => (bytes / 1e6).toFixed(1));
  const growth = after > before ? `grew from ${from} to ${to} MB, by ${perBody(after - before)}` : `stayed at ${to} MB`;
  return [
    `cairn hash ${details.hash}, ${details.contacts} contacts`,
    `cairn memory ${perBody(details.worldBytes)}; wasm memory ${growth}`,
  ];
}

/** @param {Measurement[]} measurements */
function formatStages(measurements) {
  const profiled = measurements.filter((measurement) => measurement.stages);
  if (profiled.length === 0) return [];
  const stages = Object.keys(profiled[0].stages ?? {});
  const rows = profiled.map((row) => [
    formatEngine(row),
    ...Object.values(row.stages ?? {}).map((ms) => ms.toFixed(4)),
  ]);
  return formatTable([['ms by stage', ...stages], ...rows], [0]);
}

/**
 * Columns that have a heading and nothing else are left out.
 * @param {string[][]} table
 * @param {number[]} textColumns These are set flush left.
 */
function formatTable(table, textColumns) {
  const columns = table[0].map((_, column) => table.map((row) => row[column]));
  const padded = columns.flatMap((cells, column) => {
    if (cells.slice(1).every((cell) => cell === '')) return [];
    const width = Math.max(...cells.map((cell) => cell.length));
    return [cells.map((cell) => (textColumns.includes(column) ? cell.padEnd(width) : cell.padStart(width)))];
  });
  return table.map((_, row) =>
    padded
      .map((cells) => cells[row])
      .join('   ')
      .trimEnd(),
  );
}

/** @param {Measurement} measurement */
export function formatMeasurement(measurement) {
  const { ms, unit, toAlone, quality } = measurement;
  const crowded = toAlone ? `, ${toAlone.toFixed(2)} × alone` : '';
  return [
    formatTitle(measurement),
    `${formatEngine(measurement)}: ${formatMs(ms)} ms ${unit}${crowded}, ${formatQuality(quality)}`,
    ...formatDetails(measurement),
    ...formatStages([measurement]),
  ].join('\n  ');
}

/** @param {import('./compare.js').Comparison} comparison */
export function formatComparison({ rows, bestPeer }) {
  const ratios = ['× rapier', '× jolt', `× best peer (${bestPeer})`, '× alone', 'speed-up'];
  const heading = ['engine', `ms ${rows[0].unit}`, 'spread', ...ratios, 'quality'];
  const cells = rows.map((row) => [
    formatEngine(row),
    formatMs(row.ms),
    row.rounds.length > 1
      ? `${((100 * (Math.max(...row.rounds) - Math.min(...row.rounds))) / row.ms).toFixed(0)}%`
      : '',
    ...[row.toRapier, row.toJolt, row.toBestPeer, row.toAlone, row.speedUp].map((ratio) => ratio?.toFixed(2) ?? ''),
    formatQuality(row.quality),
  ]);
  return [
    formatTitle(rows[0]),
    ...formatTable([heading, ...cells], [0, heading.length - 1]),
    ...formatDetails(rows.find((row) => row.engine === 'cairn') ?? rows[0]),
    ...formatStages(rows),
  ].join('\n  ');
}
