// Reduces one scene's measurements to medians and ratios.
import { isPeer } from './engines/index.js';
import { median } from './statistics.js';

/** @import { Measurement } from './measure.js' */

/**
 * One engine at one thread count: its median round, and how that compares. Ratios below 1 are faster.
 * @typedef {Measurement & {
 *   rounds: number[], toRapier?: number, toJolt?: number, toBestPeer?: number, speedUp?: number,
 *   toTwoThreads?: number, toDefault?: number, saveToJolt?: number, restoreToJolt?: number,
 *   growth?: { time: number, memory: number } }} Row
 */

/**
 * @typedef {object} Comparison
 * @property {Row[]} rows
 * @property {string} [bestPeer] The fastest peer whose scene did not collapse.
 */

/** A peer this many times slower than another will not turn out to be the best. */
const OUT_OF_REACH = 1.5;

/**
 * @param {Measurement[]} rounds
 * @returns {Row}
 */
function summarise(rounds) {
  const times = rounds.map((round) => round.ms);
  const worst = rounds.reduce((a, b) => (b.quality.value > a.quality.value ? b : a));
  /** @param {'toAlone' | 'garbageBytes'} figure */
  const medianOf = (figure) => worst[figure] && median(rounds.map((round) => round[figure] ?? NaN));
  /** @param {'stages' | 'parts'} group */
  const mediansOf = (group) =>
    worst[group] &&
    Object.fromEntries(
      Object.keys(worst[group]).map((name) => [name, median(rounds.map((round) => round[group]?.[name] ?? NaN))]),
    );
  return {
    ...worst,
    ms: median(times),
    rounds: times,
    toAlone: medianOf('toAlone'),
    garbageBytes: medianOf('garbageBytes'),
    stages: mediansOf('stages'),
    parts: mediansOf('parts'),
  };
}

/** @param {Row[]} rows */
function findBestPeer(rows) {
  return rows
    .filter((row) => isPeer(row.engine) && !row.quality.collapsed)
    .sort((a, b) => a.ms - b.ms)
    .at(0);
}

/**
 * Whether these are the rounds so far of a peer that cannot be the best, so that more of them would only take time.
 * @param {Measurement[]} rounds
 * @param {Measurement[][]} contestants
 */
export function isOutOfReach(rounds, contestants) {
  if (rounds.length === 0 || !isPeer(rounds[0].engine)) return false;
  const { ms, quality } = summarise(rounds);
  const best = findBestPeer(contestants.filter((others) => others.length > 0).map(summarise));
  return quality.collapsed || (best !== undefined && ms > OUT_OF_REACH * best.ms);
}

/**
 * The cost of ten times the bodies. Scenes round their sizes, so the ratios are scaled to exactly ten.
 * @param {Row} from
 * @param {Row} to
 */
function measureGrowth({ ms, details: small }, { ms: largeMs, details: large }) {
  if (!small || !large) return undefined;
  const scale = (10 * small.bodies) / large.bodies;
  return { time: (scale * largeMs) / ms, memory: (scale * large.worldBytes) / small.worldBytes };
}

/**
 * @param {Measurement[][]} contestants The rounds of each engine and thread count.
 * @param {boolean} [ladder] Whether they are instead one engine at rising sizes.
 * @returns {Comparison}
 */
export function compare(contestants, ladder) {
  const rows = contestants.map(summarise);
  const rapier = rows.find((row) => row.engine === 'rapier');
  const jolt = rows.find((row) => row.engine === 'jolt');
  const oneThread = rows.find((row) => row.engine === 'cairn' && row.threads === 1);
  const twoThreads = rows.find((row) => row.threads === 2);
  const best = findBestPeer(rows);
  /** @type {(row: Row, part: string) => number | undefined} */
  const partToJolt = ({ parts }, part) => jolt?.parts?.[part] && parts && parts[part] / jolt.parts[part];
  return {
    bestPeer: best?.engine,
    rows: rows.map((row, i) => ({
      ...row,
      toRapier: rapier && row.ms / rapier.ms,
      toJolt: jolt && row.ms / jolt.ms,
      saveToJolt: partToJolt(row, 'save'),
      restoreToJolt: partToJolt(row, 'restore'),
      toBestPeer: best && row.ms / best.ms,
      toDefault: oneThread && row.engine === 'coupled' ? row.ms / oneThread.ms : undefined,
      speedUp: oneThread && row.threads > 1 ? oneThread.ms / row.ms : undefined,
      toTwoThreads: twoThreads && row.threads > 2 ? row.ms / twoThreads.ms : undefined,
      growth: ladder && i > 0 ? measureGrowth(rows[i - 1], row) : undefined,
    })),
  };
}
