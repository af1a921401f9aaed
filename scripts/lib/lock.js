// A lock between processes. It names its holder, so one that was killed does not keep others waiting.
import { mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from './system.js';

// A symbolic link is made together with its content, so nobody can see it empty.
function tryLock(path) {
  try {
    symlinkSync(String(process.pid), path);
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    return false;
  }
}

function isAbandoned(path) {
  try {
    process.kill(Number(readlinkSync(path)), 0);
    return false;
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

export async function withLock(path, work) {
  mkdirSync(dirname(path), { recursive: true });
  for (let tries = 1; !tryLock(path); tries++) {
    if (tries === 20) say(`waiting for the process that holds ${path}`);
    // Breaking a lock is locked too, or a second waiter could remove the lock that the first has just taken.
    if (isAbandoned(path)) await withLock(`${path}.break`, () => isAbandoned(path) && rmSync(path));
    else await sleep(100);
  }
  try {
    return await work();
  } finally {
    rmSync(path);
  }
}
