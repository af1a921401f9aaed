// Makes and grows the module's memory.

const PAGE = 65536;

export const GIB = 2 ** 30;

// One page short of 4 GiB, since libc keeps the size in 32 bits.
const MOST_PAGES = 65535;

/** Halves the maximum until it is granted: it is reserved up front, and iOS refuses a large one. */
export function createMemory(maximumBytes: number, shared: boolean): WebAssembly.Memory {
  const initial = BUILD_INITIAL_MEMORY / PAGE;
  for (let maximum = Math.min(maximumBytes / PAGE, MOST_PAGES); ; maximum >>= 1) {
    try {
      return new WebAssembly.Memory({ initial, maximum, shared });
    } catch (cause) {
      if (maximum >> 1 < initial) throw new Error('cairn-physics cannot start: it was refused memory.', { cause });
    }
  }
}

function tryGrow(memory: WebAssembly.Memory, pages: number): boolean {
  try {
    memory.grow(pages);
    return true;
  } catch {
    return false;
  }
}

/** Grows to at least `bytes`, and by a quarter if there is room, since each growth is slow. False if it cannot. */
export function growMemory(memory: WebAssembly.Memory, bytes: number): boolean {
  const pages = memory.buffer.byteLength / PAGE;
  const lacking = Math.ceil(bytes / PAGE) - pages;
  return (pages >> 2 > lacking && tryGrow(memory, pages >> 2)) || tryGrow(memory, lacking);
}
