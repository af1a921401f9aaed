import { availableParallelism } from 'node:os';

/** Waits for every promise, so that no work outlives the call, and then throws the first failure. */
export async function settle(promises) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** Maps `items` through an async function, as many at a time as there are cores. It stops at the first failure. */
export async function mapOnCores(items, work) {
  const results = [];
  let next = 0;
  async function takeItems() {
    try {
      while (next < items.length) {
        const index = next++;
        results[index] = await work(items[index]);
      }
    } finally {
      next = items.length;
    }
  }
  await settle(Array.from({ length: availableParallelism() }, takeItems));
  return results;
}
