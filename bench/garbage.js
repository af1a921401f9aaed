/**
 * The bytes that a function allocates on the JavaScript heap, whether or not they are collected meanwhile. Node only.
 * @param {() => void} work
 */
export async function countGarbage(work) {
  const { GCProfiler, getHeapStatistics } = await import('node:v8');
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  const after = getHeapStatistics().used_heap_size;
  const freed = profiler
    .stop()
    .statistics.map(
      ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
    );
  return freed.reduce((sum, bytes) => sum + bytes, after - before);
}
