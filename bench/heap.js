// `npm start`: the heap scene in Cairn.
import { measure } from './measure.js';
import { formatMs } from './report.js';
import { DEFAULT_SEED } from './scenes/index.js';

const job = { scene: 'heap', engine: 'cairn', threads: 1, seed: DEFAULT_SEED, profile: false };
const { work, ms, details } = await measure(job);

console.log(`heap: ${work} on one thread`);
console.log(`time per step: ${formatMs(ms)} ms`);
console.log(`final hash: ${details?.hash}`);
