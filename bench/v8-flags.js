// V8 starts WebAssembly as baseline code and optimises only what it finds hot. A warm-up does not finish that job:
// Rapier's small scene stays two to three times slower. So every function is optimised as the module loads.
export const OPTIMISE_AT_LOAD = '--no-liftoff --no-wasm-tier-up --no-wasm-dynamic-tiering --no-wasm-lazy-compilation';
