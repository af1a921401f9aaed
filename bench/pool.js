// Several runs of a scene, as one timing.
import { mean } from './statistics.js';

/** @import { Timing } from './measure.js' */

/**
 * @typedef {object} Settling
 * @property {number[]} seconds For each run, the time that it took to settle, or Infinity.
 * @property {number} slowestMs The longest step.
 * @property {number} coupledRuns Those that ended with no island under Cairn's soft solver.
 */

/**
 * Times are means, quality is the worst, and Cairn's details are those of the last run.
 * @param {Timing[]} runs
 * @returns {Timing}
 */
export function pool(runs) {
  const last = runs[runs.length - 1];
  if (runs.length === 1) return last;
  /** @param {'stages' | 'parts'} group */
  const meansOf = (group) =>
    last[group] &&
    Object.fromEntries(
      Object.keys(last[group]).map((name) => [name, mean(runs.map((run) => run[group]?.[name] ?? 0))]),
    );
  /** @type {(values: number[]) => number} */
  const sum = (values) => values.reduce((a, b) => a + b);
  const qualities = runs.map((run) => run.quality);
  const settlings = runs.flatMap((run) => run.settling ?? []);
  return {
    ...last,
    work: `${last.work}, ${runs.length} runs`,
    ms: mean(runs.map((run) => run.ms)),
    stages: meansOf('stages'),
    parts: meansOf('parts'),
    quality: {
      ...qualities.reduce((a, b) => (b.value > a.value ? b : a)),
      escapes: last.quality.escapes === undefined ? undefined : sum(qualities.map(({ escapes = 0 }) => escapes)),
      collapsed: qualities.some((quality) => quality.collapsed),
    },
    settling: last.settling && {
      seconds: settlings.flatMap((settling) => settling.seconds),
      slowestMs: Math.max(...settlings.map((settling) => settling.slowestMs)),
      coupledRuns: sum(settlings.map((settling) => settling.coupledRuns)),
    },
  };
}
