#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/scheduler.h"
#include "include/cairn/world.h"
#include "support/harness.h"
#include "support/random.h"

#define WORKERS 7

typedef struct Tally {
    int32_t* visits; // Plain memory, so that the thread sanitizer checks the scheduler's ordering.
    int32_t least_block;
    _Atomic int32_t short_blocks;
} Tally;

static void start_workers(void) {
    scheduler_start_workers(WORKERS);
    REQUIRE(cn_workers_started() == WORKERS);
    while (cn_workers_joined() < WORKERS) sched_yield();
}

static void visit(void* context, int32_t begin, int32_t end) {
    Tally* tally = context;
    if (end - begin < tally->least_block) tally->short_blocks++;
    for (int32_t i = begin; i < end; i++) tally->visits[i]++;
}

// Counts the items not visited exactly once, and the blocks under their grain.
static int32_t count_faults(Random* random, uint32_t threads, int32_t stages) {
    int32_t faults = 0;
    for (int32_t stage = 0; stage < stages; stage++) {
        int32_t count = (int32_t)random_scale(random, 0.5, 20000);
        int32_t grain = (int32_t)random_scale(random, 1, 200);
        Tally tally = {test_allocate(count, sizeof(int32_t)), grain < count ? grain : count, 0};
        scheduler_run(threads, visit, &tally, count, grain);
        for (int32_t i = 0; i < count; i++) faults += tally.visits[i] != 1;
        faults += tally.short_blocks;
        free(tally.visits);
    }
    return faults;
}

TEST(every_item_is_visited_once_at_any_thread_count) {
    const uint32_t threads[] = {1, 2, 3, WORKERS + 1, CN_MAX_THREADS};
    Random random = {.state = 1};
    start_workers();
    for (int32_t i = 0; i < COUNT_OF(threads); i++) {
        describe_case("%u threads", threads[i]);
        CHECK_EQUAL(count_faults(&random, threads[i], 300), 0);
    }
}

static void* run_stages(void* faults) {
    *(int32_t*)faults = count_faults(&(Random){.state = 2}, 3, 300);
    return NULL;
}

TEST(two_callers_can_use_the_pool_at_once) {
    start_workers();
    int32_t faults[2] = {0};
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, run_stages, &faults[0]) == 0);
    run_stages(&faults[1]);
    pthread_join(other, NULL);
    CHECK_EQUAL(faults[0] + faults[1], 0);
}

typedef struct Audit {
    pthread_t caller;
    _Atomic int32_t blocks_by_workers;
} Audit;

static void note_thread(void* context, int32_t begin, int32_t end) {
    Audit* audit = context;
    if (!pthread_equal(pthread_self(), audit->caller)) audit->blocks_by_workers += end - begin;
    sched_yield();
}

TEST(workers_take_a_share_unless_one_thread_is_asked_for) {
    start_workers();
    Audit audit = {.caller = pthread_self()};
    for (int32_t stage = 0; stage < 100; stage++) scheduler_run(1, note_thread, &audit, 64, 1);
    CHECK_EQUAL(audit.blocks_by_workers, 0);
    for (int32_t stage = 0; stage < 1000000 && audit.blocks_by_workers == 0; stage++) {
        scheduler_run(3, note_thread, &audit, 64, 1);
    }
    CHECK(audit.blocks_by_workers > 0);
}
