// Measurements as text.
import { replicationFigures } from './replication/figures.js';
import { median } from './statistics.js';

/** @import { Row } from './compare.js' */
/** @import { Measurement } from './measure.js' */

/** @param {number} ms */
export function formatMs(ms) {
  return ms < 1000 ? ms.toPrecision(4) : ms.toFixed(0);
}

/** @param {{ engine: string, threads: number }} contestant */
export function formatEngine({ engine, threads }) {
  return threads > 1 ? `${engine}, ${threads} threads` : engine;
}

/**
 * In millimetres.
 * @param {number} metres
 */
export function formatOverlap(metres) {
  return (metres * 1000).toFixed(metres < 1e-3 ? 4 : 1);
}

/**
 * How many runs settled, the median of their seconds, and how many Cairn's coupled solver held at the end.
 * @param {Measurement} measurement
 */
export function formatSettling({ engine, settling }) {
  if (!settling) return {};
  const { seconds, coupledRuns } = settling;
  const settled = seconds.filter(Number.isFinite);
  return {
    settled: `${settled.length} of ${seconds.length}`,
    seconds: settled.length > 0 ? median(settled).toFixed(2) : '',
    held: engine === 'coupled' ? `${coupledRuns} of ${seconds.length}` : '',
  };
}

/** @param {import('./score.js').Quality} quality */
export function formatQuality({ kind, value, sway, overshoot, escapes, share, collapsed }) {
  const figure = {
    drift: `${value.toFixed(4)} m`,
    sink: `${(value * 1000).toFixed(3)} mm`,
    gap: `${(value * 1000).toFixed(2)} mm`,
    overlap: `${formatOverlap(value)} mm, escapes ${escapes}`,
    escapes: value,
    fallen: value,
    stranded: value,
    hits: `${(100 * (share ?? 0)).toFixed(1)}%, at ${value.toFixed(3)} m`,
  }[kind];
  const swayed = sway === undefined ? '' : `, sway ${sway.toFixed(3)} m`;
  const past = overshoot === undefined ? '' : `, ${((overshoot * 180) / Math.PI).toFixed(2)}° past a limit`;
  return `${kind} ${figure}${swayed}${past}${collapsed ? ', collapsed' : ''}`;
}

/** @param {Record<string, number>} [stages] */
export function formatSerialShare(stages) {
  return stages?.serial === undefined ? '' : `${((100 * stages.serial) / stages.step).toFixed(1)}%`;
}

/**
 * The figures that only some scenes have, by name.
 * @param {Measurement & Partial<Row>} row
 */
function formatExtras(row) {
  const { parts = {}, toAlone, toDefault, garbageBytes, growth, stateBytes, saveToJolt, restoreToJolt, settling } = row;
  const { settled = '', seconds = '', held = '' } = formatSettling(row);
  return {
    ...Object.fromEntries(Object.entries(parts).map(([name, ms]) => [`ms ${name}`, formatMs(ms)])),
    'p99 / median': parts.p99 ? (parts.p99 / parts.median).toFixed(2) : '',
    '× default': toDefault?.toFixed(2) ?? '',
    'ms slowest': settling ? formatMs(settling.slowestMs) : '',
    settled,
    's to settle': seconds,
    'end coupled': held,
    '× alone': toAlone?.toFixed(2) ?? '',
    '× jolt to save': saveToJolt?.toFixed(2) ?? '',
    '× jolt to restore': restoreToJolt?.toFixed(2) ?? '',
    'MB of state': stateBytes ? (stateBytes / 1e6).toFixed(2) : '',
    [`bytes of garbage a ${stateBytes ? 'save' : 'step'}`]: garbageBytes?.toFixed(1) ?? '',
    '× time': growth?.time.toFixed(1) ?? '',
    '× memory': growth?.memory.toFixed(1) ?? '',
  };
}

/** @param {Measurement} measurement */
function formatTitle({ scene, work }) {
  return `${scene}: ${work}`;
}

/** @param {Measurement} measurement */
function formatDetails(measurement) {
  const { details, triangleBytes, replication } = measurement;
  if (replication) return replicationFigures(measurement).map(([name, value]) => `${name}: ${value}`);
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

/** @param {Pick<Measurement, 'engine' | 'threads' | 'stages'>[]} measurements */
function formatStages(measurements) {
  const profiled = measurements.filter((measurement) => measurement.stages);
  if (profiled.length === 0) return [];
  const stages = Object.keys(profiled[0].stages ?? {});
  const rows = profiled.map((row) => [
    formatEngine(row),
    ...Object.values(row.stages ?? {}).map((ms) => ms.toFixed(4)),
    formatSerialShare(row.stages),
  ]);
  return formatTable([['ms by stage', ...stages, 'serial share'], ...rows], [0]);
}

/**
 * Columns that have a heading and nothing else are left out.
 * @param {string[][]} table
 * @param {number[]} textColumns These are set flush left.
 */
export function formatTable(table, textColumns) {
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
  const { ms, unit, quality } = measurement;
  const extras = Object.entries(formatExtras(measurement)).map(([name, value]) => value && `, ${value} ${name}`);
  return [
    formatTitle(measurement),
    `${formatEngine(measurement)}: ${formatMs(ms)} ms ${unit}${extras.join('')}, ${formatQuality(quality)}`,
    ...formatDetails(measurement),
    ...formatStages([measurement]),
  ].join('\n  ');
}

/** @param {import('./results.js').SceneResult} result */
function formatScene({ rows, bestPeer, profile, runtime, seed }) {
  const ratios = ['× rapier', '× jolt', `× best peer (${bestPeer})`, 'speed-up', '× 2 threads'];
  const extras = Object.keys(formatExtras(rows[0]));
  const heading = ['engine', 'bodies', `ms ${rows[0].unit}`, 'spread', ...ratios, ...extras, 'quality'];
  const ladder = rows.some((row) => row.growth);
  const cells = rows.map((row) => [
    formatEngine(row),
    ladder ? String(row.details?.bodies) : '',
    formatMs(row.ms),
    row.rounds.length > 1
      ? `${((100 * (Math.max(...row.rounds) - Math.min(...row.rounds))) / row.ms).toFixed(0)}%`
      : '',
    ...[row.toRapier, row.toJolt, row.toBestPeer, row.speedUp, row.toTwoThreads].map(
      (ratio) => ratio?.toFixed(2) ?? '',
    ),
    ...Object.values(formatExtras(row)),
    formatQuality(row.quality),
  ]);
  const main = ladder ? rows[rows.length - 1] : (rows.find((row) => row.engine === 'cairn') ?? rows[0]);
  return [
    `${formatTitle(main)}; seed ${seed}, ${runtime}`,
    ...formatTable([heading, ...cells], [0, heading.length - 1]),
    ...formatDetails(main),
    ...formatStages(rows.some((row) => row.stages) ? rows : [{ engine: 'cairn', threads: 1, stages: profile }]),
  ].join('\n  ');
}

/** @param {import('./results.js').Results} results */
export function formatResults({ machine, gzippedBytes, scenes }) {
  const size = `cairn's default browser entry: ${(gzippedBytes / 1000).toFixed(1)} kB gzipped`;
  return [`\n${machine}`, ...scenes.map(formatScene), size].join('\n\n');
}
