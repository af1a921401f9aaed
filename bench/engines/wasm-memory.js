/**
 * Watches the memory that a threaded module makes as it loads, which no public export gives away.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {Promise<{ loaded: T, initialBytes: number, bytes: () => number }>}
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
  return { loaded, initialBytes: bytes(), bytes };
}
