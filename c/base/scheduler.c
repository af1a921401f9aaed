#include "base/scheduler.h"

#include "base/memory.h"

// In blocks. With one block for each thread, the slowest thread would hold up the whole stage.
// Benchmark: pile, on several threads.
#define BLOCKS_PER_THREAD 4

typedef struct HostStage {
    Task* task;
    void* context;
    int64_t count, blocks;
} HostStage;

static void run_host_block(void* data, uint32_t block) {
    const HostStage* stage = data;
    stage->task(stage->context, (int32_t)(stage->count * block / stage->blocks),
                (int32_t)(stage->count * (block + 1) / stage->blocks));
}

void scheduler_run_lent(const cn_JobSystem* jobs, Task* task, void* context, int32_t count, int32_t grain) {
    if (count <= 0) return;
    uint32_t blocks = (uint32_t)(count / grain);
    if (blocks <= 1 || jobs->threads == 1) {
        task(context, 0, count);
        return;
    }
    if (blocks > jobs->threads * BLOCKS_PER_THREAD) blocks = jobs->threads * BLOCKS_PER_THREAD;
    jobs->run(jobs->context, run_host_block, &(HostStage){task, context, count, blocks}, blocks);
}

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)

void scheduler_start_workers(uint32_t count) {
    (void)count;
}

void scheduler_run(uint32_t threads, Task* task, void* context, int32_t count, int32_t grain) {
    (void)threads;
    (void)grain;
    if (count > 0) task(context, 0, count);
}

void cn_workers_set_cores(uint32_t cores) {
    (void)cores;
}

uint32_t cn_workers_started(void) {
    return 0;
}

uint32_t cn_workers_joined(void) {
    return 0;
}

#else

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "base/parking.h"

#define MAX_BLOCKS (BLOCKS_PER_THREAD * CN_MAX_THREADS)

// In polls of the stage word, which take about 0.2 ms in all. With fewer, workers would park during the serial parts of
// a step and be slow to wake. With more, they would keep their cores busy between frames.
// Benchmark: pile, on several threads.
#define SPINS_BEFORE_PARKING 400000

// A stage is one word, so that a late worker never sees half of one: serial << 16 | threads << 8 | blocks.
typedef uint64_t Stage;

typedef struct Job {
    Task* task;
    void* context;
    int32_t count;
    uint32_t memory_pages;
} Job;

static struct {
    alignas(CACHE_LINE) _Atomic Stage stage;
    Job job; // Read only while holding a block, which keeps the caller from moving on.
    alignas(CACHE_LINE) _Atomic uint32_t finished_blocks;
    alignas(CACHE_LINE) _Atomic uint32_t parked; // A bit for each thread.
    _Atomic uint32_t started, joined, cores;
    alignas(CACHE_LINE) _Atomic bool in_use;
    _Atomic bool starting;
    struct {
        alignas(CACHE_LINE) _Atomic Stage claimed_by; // The last stage in which this block was taken.
    } blocks[MAX_BLOCKS];
    Parking parking[CN_MAX_THREADS];
} pool;

static uint32_t stage_blocks(Stage stage) {
    return stage & 0xff;
}

static uint32_t stage_threads(Stage stage) {
    return (stage >> 8) & 0xff;
}

static uint32_t memory_pages(void) {
#ifdef __EMSCRIPTEN__
    return __builtin_wasm_memory_size(0);
#else
    return 0;
#endif
}

// A spinning worker is not told that memory grew, and would trap on the new pages. Growing by nothing tells it.
static void catch_up_with_memory(void) {
#ifdef __EMSCRIPTEN__
    if (memory_pages() < pool.job.memory_pages) __builtin_wasm_memory_grow(0, 0);
#endif
}

static bool try_block(Stage stage, uint32_t block) {
    Stage last = atomic_load_explicit(&pool.blocks[block].claimed_by, memory_order_relaxed);
    if (last >= stage || !atomic_compare_exchange_strong(&pool.blocks[block].claimed_by, &last, stage)) return false;
    catch_up_with_memory();
    int64_t count = pool.job.count;
    int64_t blocks = stage_blocks(stage);
    pool.job.task(pool.job.context, (int32_t)(count * block / blocks), (int32_t)(count * (block + 1) / blocks));
    return true;
}

// A thread starts at the same share of every stage, whose data is still in its cache, and goes forward until it finds a
// block taken. It then searches backward for blocks that other threads have left.
// Not inlined, since a JavaScript engine never replaces the code of a call that is still running.
__attribute__((noinline)) static void work(Stage stage, uint32_t thread) {
    uint32_t blocks = stage_blocks(stage);
    uint32_t home = blocks * thread / stage_threads(stage);
    uint32_t ahead = 0;
    while (ahead < blocks && try_block(stage, (home + ahead) % blocks)) ahead++;
    uint32_t done = ahead;
    for (uint32_t back = 1; ahead + back < blocks; back++) done += try_block(stage, (home + blocks - back) % blocks);
    if (done > 0) atomic_fetch_add(&pool.finished_blocks, done);
}

// Returns the first stage after `seen` that this thread has a part in, or `seen` if none comes soon.
__attribute__((noinline)) static Stage spin_for_stage(Stage seen, uint32_t thread) {
    for (int32_t i = 0; i < SPINS_BEFORE_PARKING; i++) {
        Stage stage = atomic_load_explicit(&pool.stage, memory_order_acquire);
        if (stage != seen) return thread < stage_threads(stage) ? stage : seen;
    }
    return seen;
}

static void* worker_main(void* unused) {
    (void)unused;
    uint32_t thread = atomic_fetch_add(&pool.joined, 1) + 1;
    for (Stage seen = 0;;) {
        Stage stage = spin_for_stage(seen, thread);
        if (stage != seen) {
            work(stage, thread);
            seen = stage;
        } else {
            // A stage that is published at this moment is missed. That is harmless: the caller finishes it alone, and
            // wakes this thread for the next stage.
            atomic_fetch_or(&pool.parked, 1U << thread);
            parking_wait(&pool.parking[thread]);
        }
    }
    return NULL;
}

static void unpark(uint32_t threads) {
    uint32_t wanted = atomic_load(&pool.parked) & (uint32_t)((1ULL << threads) - 1);
    if (wanted == 0) return;
    atomic_fetch_and(&pool.parked, ~wanted);
    for (; wanted != 0; wanted &= wanted - 1) parking_signal(&pool.parking[__builtin_ctz(wanted)]);
}

void scheduler_start_workers(uint32_t count) {
    while (atomic_exchange(&pool.starting, true)) continue;
    while (pool.started < count) {
        pthread_t worker;
        parking_init(&pool.parking[pool.started + 1]);
        if (pthread_create(&worker, NULL, worker_main, NULL) != 0) break;
        pthread_detach(worker);
        pool.started++;
    }
    atomic_store(&pool.starting, false);
}

void scheduler_run(uint32_t threads, Task* task, void* context, int32_t count, int32_t grain) {
    if (count <= 0) return;
    uint32_t blocks = threads > 1 ? (uint32_t)(count / grain) : 1;
    if (blocks > 1 && threads > pool.joined + 1) threads = pool.joined + 1;
    if (blocks > 1 && pool.cores != 0 && threads > pool.cores) threads = pool.cores;
    // The pool runs one stage at a time. A world that another thread steps meanwhile runs its stage on that thread
    // alone.
    if (blocks <= 1 || threads <= 1 || atomic_exchange(&pool.in_use, true)) {
        task(context, 0, count);
        return;
    }
    if (threads > blocks) threads = blocks;
    blocks = blocks >= threads * BLOCKS_PER_THREAD ? threads * BLOCKS_PER_THREAD : blocks - blocks % threads;

    pool.job = (Job){task, context, count, memory_pages()};
    uint32_t finished = atomic_load(&pool.finished_blocks) + blocks;
    Stage stage = ((atomic_load(&pool.stage) >> 16) + 1) << 16 | threads << 8 | blocks;
    atomic_store(&pool.stage, stage);
    unpark(threads);
    work(stage, 0);
    while (atomic_load(&pool.finished_blocks) != finished) continue;
    atomic_store(&pool.in_use, false);
}

void cn_workers_set_cores(uint32_t cores) {
    pool.cores = cores;
}

uint32_t cn_workers_started(void) {
    return pool.started;
}

uint32_t cn_workers_joined(void) {
    return pool.joined;
}

#endif
