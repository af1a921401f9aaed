import { Motion, Shape, World } from 'cairn-physics';
import { dropPile } from '../../pile.mjs';

const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
worker.onerror = (event) => console.error(`the worker failed: ${event.message}`);
worker.onmessage = ({ data }) => {
  globalThis.outcome = { inPage: dropPile({ Motion, Shape }, new World()), inWorker: data };
};
