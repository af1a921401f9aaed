// The results of a run: saved, loaded and merged.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname } from 'node:path';
import { UsageError } from './flags.js';
import { SCENES } from './scenes/index.js';

/**
 * @typedef {import('./compare.js').Comparison & SceneRun} SceneResult
 * @typedef {object} SceneRun
 * @property {string} scene
 * @property {string} runtime Node or a browser, with its version.
 * @property {string} date
 * @property {number} seed
 * @property {boolean} tiered
 * @property {Record<string, number>} [profile] Cairn's mean milliseconds by stage, on one thread.
 */

/**
 * @typedef {object} Results
 * @property {string} machine
 * @property {number} gzippedBytes Of the default browser entry.
 * @property {SceneResult[]} scenes
 */

/**
 * JSON writes infinity as null.
 * @param {string} text
 */
export function parseJson(text) {
  return JSON.parse(text, (_, value) => value ?? Infinity);
}

/** @type {(path: string, results: Results) => void} */
export function saveResults(path, results) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(results, null, 2));
}

/** @type {(path: string) => Results} */
export function loadResults(path) {
  try {
    const results = parseJson(readFileSync(path, 'utf8'));
    if (!Array.isArray(results.scenes) || !results.gzippedBytes) throw new Error('the benchmark did not write it');
    return results;
  } catch (error) {
    throw new UsageError(`--from cannot use ${path}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {SceneResult} result */
export function isInNode({ runtime }) {
  return runtime.startsWith('Node');
}

/**
 * A later run replaces a whole scene, so that every ratio still comes from one run.
 * @param {Results[]} runs
 * @returns {Results}
 */
export function mergeResults(runs) {
  const machines = new Set(runs.map((run) => run.machine));
  if (machines.size > 1)
    throw new UsageError(`--from takes runs of one machine, not of ${[...machines].join(' and ')}`);
  /** @param {SceneResult} result */
  const keyOf = ({ scene, runtime }) => `${scene} ${runtime.split(' ')[0]}`;
  const latest = new Map(runs.flatMap((run) => run.scenes).map((result) => [keyOf(result), result]));
  const order = Object.keys(SCENES);
  const scenes = [...latest.values()].sort(
    (a, b) => Number(isInNode(b)) - Number(isInNode(a)) || order.indexOf(a.scene) - order.indexOf(b.scene),
  );
  return { ...runs[runs.length - 1], scenes };
}

export const describeMachine = () => `${cpus()[0]?.model ?? process.arch}, ${availableParallelism()} cores`;
