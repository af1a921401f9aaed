// Replays the scenes in a process of its own, whose workers and memory are therefore new, and prints the outcome.
import { replayAll } from './runs.js';

const { bundle, threads = 1, wait = true, crowded = false, ballastGib = 0 } = JSON.parse(process.argv[2]);

// The API hides the module's memory and its count of workers, so they are caught as it loads.
let memory;
let wasm;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    super(module, imports);
    memory = imports.env.memory;
    wasm = this.exports;
  }
};

const engine = await import(`../../dist/${bundle}`);

function take(bytes) {
  const block = wasm.malloc(bytes) >>> 0;
  if (block === 0) throw new Error('no memory for ballast');
  return block;
}

// Leaves so little room that the next large allocation has to grow the memory.
function useUpMemory() {
  const size = memory.buffer.byteLength;
  if (size < 2 ** 29) while (take(4096) + 80_000 < size);
}

for (let i = 0; i < ballastGib; i++) take(2 ** 30);
const world = new engine.World({ threads });
if (wait) await world.ready;
const joined = wasm.cn_workers_joined();

let stepsThatGrewMemory = 0;
function aroundStep(step) {
  if (crowded) useUpMemory();
  const size = memory.buffer.byteLength;
  step();
  if (memory.buffer.byteLength > size) stepsThatGrewMemory++;
}

const runs = replayAll(engine, { threads, aroundStep });
console.log(JSON.stringify({ runs, threads: world.threads, joined, stepsThatGrewMemory }));
