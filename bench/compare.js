// Reduces one scene's measurements to medians and ratios.

/** @import { Measurement } from './measure.js' */

/**
 * One engine at one thread count: its median round, and how that compares. Ratios below 1 are faster.
 * @typedef {Measurement & {
 *   rounds: number[], toRapier?: number, toJolt?: number, toBestPeer?: number, speedUp?: number }} Row
 */

/**
 * @typedef {object} Comparison
 * @property {Row[]} rows
 * @property {string} [bestPeer] The fastest peer whose scene did not collapse.
 */

/** @param {number[]} values */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {Measurement[]} rounds
 * @returns {Row}
 */
function summarise(rounds) {
  const times = rounds.map((round) => round.ms);
  const { stages, toAlone } = rounds[0];
  const worst = rounds.reduce((a, b) => (b.quality.value > a.quality.value ? b : a));
  /** @param {string} stage */
  const medianOf = (stage) => median(rounds.map((round) => round.stages?.[stage] ?? NaN));
  return {
    ...worst,
    ms: median(times),
    rounds: times,
    toAlone: toAlone && median(rounds.map((round) => round.toAlone ?? NaN)),
    stages: stages && Object.fromEntries(Object.keys(stages).map((stage) => [stage, medianOf(stage)])),
  };
}

/**
 * @param {Measurement[][]} contestants The rounds of each engine and thread count.
 * @returns {Comparison}
 */
export function compare(contestants) {
  const rows = contestants.map(summarise);
  const rapier = rows.find((row) => row.engine === 'rapier');
  const jolt = rows.find((row) => row.engine === 'jolt');
  const oneThread = rows.find((row) => row.engine === 'cairn' && row.threads === 1);
  const best = rows
    .filter((row) => row.engine !== 'cairn' && !row.quality.collapsed)
    .sort((a, b) => a.ms - b.ms)
    .at(0);
  return {
    bestPeer: best?.engine,
    rows: rows.map((row) => ({
      ...row,
      toRapier: rapier && row.ms / rapier.ms,
      toJolt: jolt && row.ms / jolt.ms,
      toBestPeer: best && row.ms / best.ms,
      speedUp: oneThread && row.threads > 1 ? oneThread.ms / row.ms : undefined,
    })),
  };
}
