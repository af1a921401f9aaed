// The script of a web worker.
import { runThread, type ThreadStart } from '../loader/pthread.ts';

self.onmessage = ({ data }: MessageEvent<ThreadStart>) => runThread(data);
self.onmessageerror = () => {
  throw new Error('the worker could not receive the shared memory');
};
