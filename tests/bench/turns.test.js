import { expect, onTestFinished, test, vi } from 'vitest';
import { measure } from '../../bench/measure.js';
import { measureInTurns } from '../../bench/rounds.js';
import { conduct, inTurns, TURN_MS } from '../../bench/turns.js';

const JOB = { scene: 'heap', engine: 'cairn', threads: 1, seed: 1, profile: false, size: 12, steps: 40 };

/** Conducts contestants that only claim to take time, and gives each one's turns, and the order of all. */
async function play(claims) {
  const order = [];
  const turns = claims.map(() => []);
  const ended = [];
  let running = false;
  async function alone(result) {
    expect(running).toBe(false);
    running = true;
    await new Promise(setImmediate);
    running = false;
    return result;
  }
  const contestants = claims.map(({ count, unitMs, diesAt = Infinity }, i) => {
    let done = 0;
    return {
      start: () => alone(count && { count, ms: 0 }),
      resume(until) {
        if (done === count || until >= diesAt) return alone(void ended.push(i));
        const ms = (until - done) * unitMs;
        done = until;
        order.push(i);
        turns[i].push(until);
        return alone({ count, ms });
      },
    };
  });
  await conduct(contestants);
  return { order, turns, ended };
}

test('contestants do the same steps one at a time, in turns that are sized by the fastest', async () => {
  const { order, turns, ended } = await play([10, 1, 3].map((cost) => ({ count: 100, unitMs: (cost * TURN_MS) / 20 })));
  expect(turns).toEqual(Array(3).fill([1, 5, 21, 41, 61, 81, 100]));
  expect(order).toEqual(order.map((_, i) => i % 3));
  expect(ended).toEqual([0, 1, 2]);
});

test('a contestant with more work does the same share of it, and a slow step is a turn', async () => {
  const { turns } = await play([300, 3].map((count) => ({ count, unitMs: (30 * TURN_MS) / count })));
  expect(turns[0]).toEqual([100, 200, 300]);
  expect(turns[1]).toEqual([1, 2, 3]);
});

test('one that runs whole or dies does not hold up the others', async () => {
  const steady = { count: 4, unitMs: TURN_MS };
  const { turns, ended } = await play([{}, { ...steady, diesAt: 3 }, steady]);
  expect(turns).toEqual([[], [1, 2], [1, 2, 3, 4]]);
  expect(ended).toEqual([1, 2]);
});

test('work is done once, between pauses, or all at once when alone', async () => {
  const log = [];
  const grants = [2, 5, 5];
  const work = (...range) => log.push(range);
  await inTurns({ pause: async () => log.push('pause') && grants.shift() }, 5, work);
  await inTurns({}, 5, work);
  expect(log).toEqual(['pause', [0, 2], 'pause', [2, 5], 'pause', [0, 5]]);
});

test.each([
  ['rays', 400_000],
  ['rollback', 200],
  ['churn', 15],
])('%s is divided into turns', async (scene, count) => {
  const pause = vi.fn(async (report) => Math.min(report.count, Math.ceil((pause.mock.calls.length * count) / 3)));
  await measure({ ...JOB, scene, size: 2, steps: 1, pause });
  expect(pause.mock.calls.map(([report]) => report.count)).toEqual(Array(4).fill(count));
});

test('processes that take turns end as a run alone does, and one that fails is reported', async () => {
  const errors = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => {
    errors.mockRestore();
    process.exitCode = undefined;
  });
  const job = { ...JOB, runs: 2 };
  const results = await measureInTurns([job, { ...job, engine: 'unheard-of' }, { ...job, threads: 2 }], 1);
  const { hash } = (await measure({ ...JOB, seed: 2 })).details;
  expect(results.flat().map(({ work, details }) => [work, details.hash])).toEqual(
    Array(2).fill(['12 bodies, 40 steps, 2 runs', hash]),
  );
  expect(errors).toHaveBeenCalledWith('unheard-of failed on heap: its process ended with status 1');
  expect(process.exitCode).toBe(1);
});
