// The script of a worker thread in Node.
import { workerData } from 'node:worker_threads';
import { runThread } from '../loader/pthread.ts';

runThread(workerData);
