// `cairn verify`: shares the files among workers, and reports on them.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Command } from './arguments.ts';
import { EXIT, type Outcome, refusal } from './outcome.ts';

type Result = { readonly file: string } & Outcome;

async function ask(worker: Worker, file: string, seconds: number): Promise<Outcome> {
  const signal = AbortSignal.timeout(1000 * seconds);
  worker.postMessage(file);
  try {
    return (await once(worker, 'message', { signal }))[0];
  } catch (error) {
    return refusal(
      signal.aborted ? { code: 'TIMEOUT', message: `it takes longer than --timeout, ${seconds} s` } : error,
    );
  }
}

function describe(result: Result): string {
  if (result.status === 'ok') return `${result.file}: ok, ${result.ticks} ticks`;
  if (result.status === 'mismatch') return `${result.file}: differs at tick ${result.tick} of ${result.ticks}`;
  return `${result.file}: ${result.message}`;
}

export async function verify({ files, jobs, timeout, limits, json, quiet }: Command, script: URL): Promise<number> {
  const results: Result[] = [];
  const waiting = files.entries();
  let done = 0;

  async function work(): Promise<void> {
    let worker: Worker | undefined;
    for (const [place, file] of waiting) {
      worker ??= new Worker(script, { workerData: limits });
      const outcome = await ask(worker, file, timeout);
      results[place] = { file, ...outcome };
      if (!quiet) console.error(`[${++done}/${files.length}] ${file}`);
      // One that is still busy, or whose engine may be harmed, must not judge the next file.
      if (outcome.status === 'unreadable') {
        await worker.terminate();
        worker = undefined;
      }
    }
    await worker?.terminate();
  }

  await Promise.all(Array.from({ length: jobs }, work));
  console.log(json ? JSON.stringify(results, null, 2) : results.map(describe).join('\n'));
  const worst = (['mismatch', 'unreadable', 'otherSimulation'] as const).find((status) =>
    results.some((result) => result.status === status),
  );
  return EXIT[worst ?? 'ok'];
}
