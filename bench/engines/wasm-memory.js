/**
 * Watches the memory that a threaded module makes as it loads, which no public export gives away.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {Promise<{ loaded: T, initialBytes: number, bytes: () => number, highWater: () => number }>}
 */
export async function watchMemory(load) {
  const { Memory } = WebAssembly;
  /** @type {WebAssembly.Memory[]} */
  const memories = [];
  WebAssembly.Memory = new Proxy(Memory, {
    construct(_, [descriptor]) {
      const memory = new Memory(descriptor);
      memories.push(memory);
      return memory;
    },
  });
  const loaded = await load().finally(() => {
    WebAssembly.Memory = Memory;
  });
  if (memories.length === 0) throw new Error('The module made no WebAssembly.Memory while it loaded');

  const bytes = () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
  const highWater = () => memories.reduce((sum, memory) => sum + writtenBytes(memory), 0);
  return { loaded, initialBytes: bytes(), bytes, highWater };
}

/**
 * Memory grows in large steps and starts as zeros, so the last word that is not zero shows how far the heap has reached.
 * @param {WebAssembly.Memory} memory
 */
function writtenBytes(memory) {
  const words = new Int32Array(memory.buffer);
  let end = words.length;
  while (end > 0 && words[end - 1] === 0) end--;
  return end * words.BYTES_PER_ELEMENT;
}
