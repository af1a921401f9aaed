// What the tables and the chart both show: Cairn on one thread beside the peers.
import { isInNode } from '../results.js';

/** @import { Row } from '../compare.js' */

/**
 * @typedef {object} Contest
 * @property {string} title
 * @property {Row} cairn
 * @property {Row[]} rows One for each engine.
 * @property {string} [bestPeer]
 */

/** @param {string} word */
export function capitalise(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/**
 * Three significant digits, without an exponent.
 * @param {number} ms
 */
export function roundMs(ms) {
  return ms < 99.95 ? ms.toPrecision(3) : Math.round(ms).toLocaleString('en');
}

/**
 * @param {import('../results.js').Results} results
 * @returns {Contest[]}
 */
export function contests({ scenes }) {
  return scenes.flatMap((result) => {
    const rows = result.rows.filter((row) => row.threads === 1 && row.engine !== 'coupled');
    const cairn = rows.find((row) => row.engine === 'cairn');
    if (!cairn || rows.every((row) => row.engine === 'cairn')) return [];
    const title = isInNode(result) ? result.scene : `${result.scene}, ${result.runtime}`;
    return { title, cairn, rows, bestPeer: result.bestPeer };
  });
}
