// A host's own threads and memory give the bits that the engine's do.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "support/busy_world.h"
#include "support/harness.h"
#include "support/scene.h"

#define RAYS 500

// A wall that is one large island, and many small ones, beside some of everything.
static uint64_t play(cn_Solver solver, const cn_JobSystem* jobs) {
    Random random = {.state = 1};
    cn_Shape* shapes[SET_SIZE];
    shape_set_make(&random, shapes);
    cn_World* world = busy_world(&random, shapes, solver);
    cn_Shape* cube = NULL;
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &cube) == CN_OK);
    for (int32_t i = 0; i < 1100; i++) {
        int32_t row = i / 70;
        cn_BodyDef def = row < 10 ? scene_body_at(world, 20 + i % 70 + 0.5 * (row % 2), 0.5 + row, 0)
                                  : scene_body_at(world, 20 + 2 * (i % 70), 0.6, 2.0 * row);
        REQUIRE(cn_body_create(world, cube, &def, &(cn_BodyId){0}) == CN_OK);
    }
    REQUIRE(cn_world_set_job_system(world, jobs) == CN_OK);
    cn_Buffer state = {0};
    for (int32_t tick = 0; tick < 4; tick++) {
        busy_step(world);
        if (tick == 1)
            REQUIRE(cn_world_save(world, &state) == CN_OK && cn_world_restore(world, state.data, state.size) == CN_OK);
    }
    static cn_Ray rays[RAYS];
    static cn_Hit hits[RAYS];
    for (int32_t i = 0; i < RAYS; i++) rays[i] = (cn_Ray){{20 + 0.1 * i, 20, 0}, {0, -30, 0}};
    memset(hits, 0, sizeof hits);
    REQUIRE(cn_world_cast_rays(world, rays, RAYS, NULL, hits) == CN_OK);
    uint64_t hash = scene_hash(world);
    for (int32_t i = 0; i < RAYS; i++) hash = hash_number(hash, hits[i].fraction);

    cn_buffer_free(&state);
    cn_world_destroy(world);
    cn_shape_release(cube);
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(shapes[i]);
    return hash;
}

static void run_backward(void* runs, cn_Job* job, void* data, uint32_t count) {
    ++*(int32_t*)runs;
    while (count > 0) job(data, --count);
}

typedef struct Batch {
    cn_Job* job;
    void* data;
    uint32_t count;
    atomic_uint next;
} Batch;

static void* take_jobs(void* context) {
    Batch* batch = context;
    for (uint32_t i; (i = atomic_fetch_add(&batch->next, 1)) < batch->count;) batch->job(batch->data, i);
    return NULL;
}

// The calling thread takes no job, which the engine's own workers never ask of it.
static void run_on_three_threads(void* runs, cn_Job* job, void* data, uint32_t count) {
    ++*(int32_t*)runs;
    Batch batch = {job, data, count, 0};
    pthread_t threads[3];
    for (int32_t i = 0; i < 3; i++) REQUIRE(pthread_create(&threads[i], NULL, take_jobs, &batch) == 0);
    for (int32_t i = 0; i < 3; i++) REQUIRE(pthread_join(threads[i], NULL) == 0);
}

TEST(a_lent_job_system_gives_the_same_bits_and_starts_no_worker) {
    for (uint64_t turn = 0; turn < 3; turn++) {
        uint64_t expected = play(scene_solver(turn), NULL);
        int32_t runs[2] = {0, 0};
        CHECK(play(scene_solver(turn), &(cn_JobSystem){run_backward, &runs[0], CN_MAX_THREADS}) == expected);
        CHECK(play(scene_solver(turn), &(cn_JobSystem){run_on_three_threads, &runs[1], 3}) == expected);
        CHECK(runs[0] > 10 && runs[1] > 10);
    }
    CHECK_EQUAL(cn_workers_started(), 0);
}

TEST(an_impossible_job_system_is_refused) {
    cn_World* world = scene_world(1);
    const cn_JobSystem bad[] = {{NULL, NULL, 2}, {run_backward, NULL, 0}, {run_backward, NULL, CN_MAX_THREADS + 1}};
    for (int32_t i = 0; i < COUNT_OF(bad); i++)
        CHECK_EQUAL(cn_world_set_job_system(world, &bad[i]), CN_INVALID_ARGUMENT);
    cn_world_destroy(world);
}

typedef struct Heap {
    int64_t made, live;
    bool full;
    pthread_t owner;
} Heap;

// Its blocks are not those of the C library, so that one which goes back to the wrong place is seen.
static void* heap_allocate(void* context, size_t bytes, size_t alignment) {
    Heap* heap = context;
    CHECK(pthread_equal(heap->owner, pthread_self()) && bytes % alignment == 0 && alignment == CACHE_LINE);
    if (heap->full) return NULL;
    heap->made++;
    heap->live++;
    char* block = aligned_alloc(alignment, alignment + bytes);
    REQUIRE(block != NULL);
    return memset(block + alignment, 0xcd, bytes);
}

static void heap_release(void* context, void* block) {
    ((Heap*)context)->live--;
    free((char*)block - CACHE_LINE);
}

TEST(a_lent_allocator_gives_the_same_bits_and_gets_every_block_back) {
    uint64_t expected = play(CN_SOLVER_AUTO, NULL);
    Heap heap = {.owner = pthread_self()};
    REQUIRE(cn_set_allocator(&(cn_Allocator){heap_allocate, heap_release, &heap}) == CN_OK);
    // The C library's would now fail.
    fail_allocation_after(0);
    CHECK(play(CN_SOLVER_AUTO, &(cn_JobSystem){run_on_three_threads, &(int32_t){0}, 3}) == expected);
    CHECK(!stop_failing_allocations());

    cn_Shape* shape = NULL;
    heap.full = true;
    CHECK_EQUAL(cn_shape_sphere(1, &shape), CN_OUT_OF_MEMORY);
    heap.full = false;
    REQUIRE(cn_shape_sphere(1, &shape) == CN_OK);
    CHECK_EQUAL(cn_set_allocator(NULL), CN_INVALID_ARGUMENT);
    cn_shape_release(shape);
    CHECK_EQUAL(cn_set_allocator(&(cn_Allocator){.allocate = heap_allocate}), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_set_allocator(NULL), CN_OK);
    CHECK(heap.made > 100 && heap.live == 0);
}
