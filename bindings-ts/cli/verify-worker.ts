// A worker of `cairn verify`: it is sent file names, and answers each with an Outcome.
import { parentPort, workerData } from 'node:worker_threads';
import { Replay } from 'cairn-physics';
import type { Command } from './arguments.ts';
import { readWithin } from './files.ts';
import { type Outcome, refusal } from './outcome.ts';

function verifyFile(file: string, limits: Command['limits']): Outcome {
  let replay: Replay | undefined;
  try {
    replay = new Replay(readWithin(file, limits.bytes), { limits, exact: true });
    const tick = replay.verify();
    return tick < 0 ? { status: 'ok', ticks: replay.length } : { status: 'mismatch', ticks: replay.length, tick };
  } catch (error) {
    return refusal(error);
  } finally {
    replay?.destroy();
  }
}

export function serve(): void {
  parentPort?.on('message', (file: string) => parentPort?.postMessage(verifyFile(file, workerData)));
}
