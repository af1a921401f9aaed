#include "solver/solver.h"

#include "solver/coupled/choice.h"
#include "solver/coupled/coupled_step.h"
#include "solver/guard.h"
#include "solver/impacts/impacts.h"
#include "solver/scratch.h"
#include "solver/soft/soft_step.h"

// The small batches. The world's scratch is cut into a room for each thread, which then serves batch after batch.
typedef struct Crew {
    World* world;
    Batch* batches;
    int32_t count;
    int32_t room_count;
    bool coupled;                 // Whether the batches are single islands, for the coupled solver to try.
    _Atomic uint32_t rooms_taken; // A bit for each.
    _Atomic int64_t lines_wanted; // By a batch that did not fit.
    _Atomic uint32_t colors;      // Bit n is set if a batch had n + 1.
    _Atomic bool has_events, overloaded;
} Crew;

static void note_solved(Crew* crew, const SoftStep* step) {
    int32_t colors = step->color_count + (step->overflow.count > 0);
    if (colors > 0) crew->colors |= 1U << (colors - 1);
    if (step->contact_flags & CONTACT_EVENTS) crew->has_events = true;
    if (step->joints.overloaded) crew->overloaded = true;
}

static void solve_softly(Crew* crew, const Batch* batch, Room* room) {
    SoftStep step;
    if (!soft_step_prepare(crew->world, batch, false, room, &step)) return;
    soft_step_solve(&step);
    soft_step_finalize(&step);
    note_solved(crew, &step);
}

static void try_coupled(Crew* crew, const Batch* batch, Room* room) {
    World* world = crew->world;
    SolverReport report = {0};
    if (!coupled_step_run(world, batch, room, &report)) return;
    world->islands.data[world->body_islands.data[world->awake.data[batch->bodies.places[0]]]].coupled = true;
    if (report.has_events) crew->has_events = true;
    if (report.overloaded) crew->overloaded = true;
}

static void solve_in_own_room(void* context, int32_t begin, int32_t end) {
    Crew* crew = context;
    // A thread mostly takes the same share of the batches, and so the room that is in its cache.
    int32_t own = (int32_t)((int64_t)begin * crew->room_count / crew->count);
    while (atomic_fetch_or(&crew->rooms_taken, 1U << own) >> own & 1) own = (own + 1) % crew->room_count;
    for (Batch* batch = crew->batches + begin; batch < crew->batches + end; batch++) {
        if (batch->solved) continue;
        Room room = scratch_room(crew->world, own, crew->room_count);
        (crew->coupled ? try_coupled : solve_softly)(crew, batch, &room);
        batch->solved = room_sufficed(&room);
        for (int64_t wanted = crew->lines_wanted; !batch->solved && wanted < room.used;) {
            if (atomic_compare_exchange_weak(&crew->lines_wanted, &wanted, room.used)) break;
        }
    }
    atomic_fetch_and(&crew->rooms_taken, ~(1U << own));
}

// All but batch 0.
static bool solve_small_batches(Crew* crew, Batch* batches, int32_t count, double* clock) {
    World* world = crew->world;
    int32_t threads = (int32_t)world->settings.threads;
    crew->batches = batches + 1;
    crew->count = count - 1;
    crew->room_count = threads < count ? threads : count;
    for (bool done = crew->count == 0; !done;) {
        crew->lines_wanted = 0;
        world_run(world, solve_in_own_room, crew, crew->count, 1);
        done = crew->lines_wanted == 0;
        if (!done && !scratch_grow(world, crew->lines_wanted * crew->room_count)) return false;
        world_lap(world, clock, &world->stats.solve_ms);
    }
    return true;
}

static bool solve_shared_batch(Crew* crew, const Batch* batch, double* clock) {
    World* world = crew->world;
    SoftStep step;
    for (;;) {
        Room room = scratch_room(world, 0, 1);
        if (soft_step_prepare(world, batch, true, &room, &step)) break;
        if (!scratch_grow(world, room.used)) return false;
    }
    world_lap(world, clock, &world->stats.prepare_ms);
    soft_step_solve(&step);
    world_lap(world, clock, &world->stats.solve_ms);
    soft_step_finalize(&step);
    note_solved(crew, &step);
    world_lap(world, clock, &world->stats.finalize_ms);
    return true;
}

// Marks the islands that it takes, and counts them.
static bool run_coupled(Crew* crew, double* clock) {
    World* world = crew->world;
    if (!islands_mark_candidates(world)) return true;
    Batch* batches;
    int32_t count = batches_deal_singly(world, &batches);
    world_lap(world, clock, &world->stats.prepare_ms);
    crew->coupled = true;
    if (count == 0 || !solve_small_batches(crew, batches, count, clock)) return false;
    crew->coupled = false;
    for (int32_t i = 0; i < world->awake_islands.count; i++)
        world->stats.coupled_islands += world->islands.data[world->awake_islands.data[i]].coupled;
    return true;
}

static bool run_soft(Crew* crew, double* clock) {
    World* world = crew->world;
    world->stats.soft_islands = (uint32_t)world->awake_islands.count - world->stats.coupled_islands;
    Batch* batches;
    int32_t count = batches_deal(world, world->stats.coupled_islands > 0, &batches);
    world_lap(world, clock, &world->stats.prepare_ms);
    return count > 0 && (batches->bodies.count == 0 || solve_shared_batch(crew, batches, clock)) &&
           solve_small_batches(crew, batches, count, clock);
}

bool solver_run(World* world, double* clock, SolverReport* report) {
    if (!array_renew(&world->allocator, world->moved, world->awake.count) ||
        !array_renew(&world->allocator, world->strides, world->awake.count) ||
        !array_renew(&world->allocator, world->notes, world->awake.count) || !impacts_resolve(world))
        return false;
    Crew crew = {.world = world};
    world->stats.coupled_islands = 0;
    bool solved = run_coupled(&crew, clock) && run_soft(&crew, clock);
    scratch_release(world);
    if (!solved) {
        impacts_abandon(world);
        return false;
    }
    world->stats.colors = crew.colors == 0 ? 0 : 32 - (uint32_t)__builtin_clz(crew.colors);
    *report = (SolverReport){crew.has_events, crew.overloaded};
    impacts_report(world, report);
    if (!guard_fast_bodies(world)) return false;
    bodies_commit(world);
    return true;
}
