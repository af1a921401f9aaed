// Contestants share a machine in short turns, so that its changes of speed touch them all alike.

/**
 * What a contestant says when it stops for the others.
 * @typedef {object} Pause
 * @property {number} count The units of work that it has in all: steps, rays or cycles.
 * @property {number} ms The length of its last turn.
 */

/**
 * Each call lets the contestant run, until it pauses or has ended.
 * @typedef {object} Contestant
 * @property {() => Promise<Pause | undefined>} start
 * @property {(until: number) => Promise<Pause | undefined>} resume
 */

/** For the fastest contestant: short beside a machine's changes of speed, and long beside the refilling of a cache. */
export const TURN_MS = 25;
/** A scene's first steps say little about its later ones. */
const MOST_GROWTH = 4;

/**
 * A contestant's side: does `count` units of work, and pauses before and after each turn. Alone, it takes one turn.
 * @param {Pick<import('./measure.js').Job, 'pause'>} job
 * @param {number} count
 * @param {(from: number, until: number) => unknown} work
 */
export async function inTurns({ pause = async () => count }, count, work) {
  let until = await pause({ count, ms: 0 });
  for (let done = 0; done < count; ) {
    const start = performance.now();
    await work(done, until);
    done = until;
    until = await pause({ count, ms: performance.now() - start });
  }
}

/**
 * Runs the contestants to their ends, one at a time. In each pass, all do the same share of their work.
 * @param {Contestant[]} contestants
 */
export async function conduct(contestants) {
  /** @type {Map<Contestant, Pause>} */
  const paused = new Map();
  /** @type {(contestant: Contestant, pause?: Pause) => unknown} */
  const note = (contestant, pause) => (pause ? paused.set(contestant, pause) : paused.delete(contestant));
  /** @param {keyof Pause} figure */
  const least = (figure) => Math.min(...[...paused.values()].map((pause) => pause[figure]));

  for (const contestant of contestants) note(contestant, await contestant.start());
  const units = least('count');
  for (let done = 0, stride = 1; done < units && paused.size > 0; ) {
    done = Math.min(done + stride, units);
    for (const [contestant, { count }] of paused) {
      note(contestant, await contestant.resume(Math.round((count * done) / units)));
    }
    stride = Math.max(1, Math.round(stride * Math.min(TURN_MS / least('ms'), MOST_GROWTH)));
  }
  for (const [contestant, { count }] of paused) await contestant.resume(count);
}
