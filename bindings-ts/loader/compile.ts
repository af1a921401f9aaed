// Compiles the embedded module synchronously, so that importing the package is all the set-up there is.

const EMPTY_MODULE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

// Browsers word a refusal by content policy differently, but only a refusal stops even an empty module.
function mayCompile(): boolean {
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
    return true;
  } catch {
    return false;
  }
}

function explainFailure(): string {
  if (typeof WebAssembly === 'undefined') return 'WebAssembly is missing or turned off here';
  if (!mayCompile()) return "the Content-Security-Policy forbids WebAssembly; add 'wasm-unsafe-eval' to its script-src";
  return 'its WebAssembly did not compile; it needs SIMD128, and the threads entry needs atomics too';
}

export function compile(bytes: BufferSource): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    throw new Error(`cairn-physics cannot start: ${explainFailure()}.`, { cause });
  }
}
