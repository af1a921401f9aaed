#include "solver/solver.h"

#include "contacts/squeezes.h"
#include "solver/coupled/choice.h"
#include "solver/coupled/coupled_step.h"
#include "solver/guard.h"
#include "solver/hollows.h"
#include "solver/impacts/impacts.h"
#include "solver/soft/soft_step.h"

// Hands the small batches to threads. The world's scratch is cut into an arena for each thread, which serves batch
// after batch.
typedef struct Dispatch {
    World* world;
    Batch* batches;
    int32_t count;
    int32_t arena_count;
    bool coupled;                  // Whether the batches are single islands, for the coupled solver to try.
    _Atomic uint32_t arenas_taken; // A bit for each.
    _Atomic int64_t lines_wanted;  // The most cache lines wanted by a batch that did not fit.
    _Atomic uint32_t colors;       // Bit n is set if a batch had n + 1 colours.
    _Atomic bool has_events, overloaded;
} Dispatch;

static void record_solved(Dispatch* dispatch, const SoftStep* step) {
    int32_t colors = step->color_count + (step->overflow.count > 0);
    if (colors > 0) dispatch->colors |= 1U << (colors - 1);
    if (step->contact_flags & CONTACT_EVENTS) dispatch->has_events = true;
    if (step->joints.overloaded) dispatch->overloaded = true;
}

static void solve_softly(Dispatch* dispatch, const Batch* batch, Arena* arena) {
    SoftStep step;
    if (!soft_step_prepare(dispatch->world, batch, false, arena, &step)) return;
    soft_step_solve(&step);
    soft_step_finalize(&step);
    record_solved(dispatch, &step);
}

static void try_coupled(Dispatch* dispatch, const Batch* batch, Arena* arena) {
    World* world = dispatch->world;
    SolverReport report = {0};
    if (!coupled_step_run(world, batch, arena, &report)) return;
    world->islands.records.data[world->islands.of_body.data[world->awake.bodies.data[batch->bodies.places[0]]]]
        .coupled = true;
    if (report.has_events) dispatch->has_events = true;
    if (report.overloaded) dispatch->overloaded = true;
}

static void solve_in_own_arena(void* context, int32_t begin, int32_t end) {
    Dispatch* dispatch = context;
    // A thread mostly takes the same share of the batches, and so the arena that is in its cache.
    int32_t own = (int32_t)((int64_t)begin * dispatch->arena_count / dispatch->count);
    while (atomic_fetch_or(&dispatch->arenas_taken, 1U << own) >> own & 1) own = (own + 1) % dispatch->arena_count;
    for (Batch* batch = dispatch->batches + begin; batch < dispatch->batches + end; batch++) {
        if (batch->solved) continue;
        Arena arena = scratch_arena(&dispatch->world->scratch, own, dispatch->arena_count);
        (dispatch->coupled ? try_coupled : solve_softly)(dispatch, batch, &arena);
        batch->solved = arena_sufficed(&arena);
        for (int64_t wanted = dispatch->lines_wanted; !batch->solved && wanted < arena.used;) {
            if (atomic_compare_exchange_weak(&dispatch->lines_wanted, &wanted, arena.used)) break;
        }
    }
    atomic_fetch_and(&dispatch->arenas_taken, ~(1U << own));
}

// Solves every batch but batch 0, growing the scratch until each has fitted.
static bool solve_small_batches(Dispatch* dispatch, Batch* batches, int32_t count, double* clock) {
    World* world = dispatch->world;
    int32_t threads = (int32_t)world->settings.threads;
    dispatch->batches = batches + 1;
    dispatch->count = count - 1;
    dispatch->arena_count = threads < count ? threads : count;
    for (bool done = dispatch->count == 0; !done;) {
        dispatch->lines_wanted = 0;
        world_run(world, solve_in_own_arena, dispatch, dispatch->count, 1);
        done = dispatch->lines_wanted == 0;
        if (!done && !scratch_grow(&world->allocator, &world->scratch, dispatch->lines_wanted * dispatch->arena_count))
            return false;
        world_lap(world, clock, &world->stats.solve_ms);
    }
    return true;
}

static bool solve_shared_batch(Dispatch* dispatch, const Batch* batch, double* clock) {
    World* world = dispatch->world;
    SoftStep step;
    for (;;) {
        Arena arena = scratch_arena(&world->scratch, 0, 1);
        if (soft_step_prepare(world, batch, true, &arena, &step)) break;
        if (!scratch_grow(&world->allocator, &world->scratch, arena.used)) return false;
    }
    world_lap(world, clock, &world->stats.prepare_ms);
    soft_step_solve(&step);
    world_lap(world, clock, &world->stats.solve_ms);
    soft_step_finalize(&step);
    record_solved(dispatch, &step);
    world_lap(world, clock, &world->stats.finalize_ms);
    return true;
}

// Runs the coupled solver, and marks and counts the islands that it solved.
static bool run_coupled(Dispatch* dispatch, double* clock) {
    World* world = dispatch->world;
    if (!islands_mark_candidates(world)) return true;
    Batch* batches;
    int32_t count = batches_deal_singly(world, &batches);
    world_lap(world, clock, &world->stats.prepare_ms);
    dispatch->coupled = true;
    if (count == 0 || !solve_small_batches(dispatch, batches, count, clock)) return false;
    dispatch->coupled = false;
    for (int32_t i = 0; i < world->awake.islands.count; i++)
        world->stats.coupled_islands += world->islands.records.data[world->awake.islands.data[i]].coupled;
    return true;
}

static bool run_soft(Dispatch* dispatch, double* clock) {
    World* world = dispatch->world;
    world->stats.soft_islands = (uint32_t)world->awake.islands.count - world->stats.coupled_islands;
    Batch* batches;
    int32_t count = batches_deal(world, world->stats.coupled_islands > 0, &batches);
    world_lap(world, clock, &world->stats.prepare_ms);
    return count > 0 && (batches->bodies.count == 0 || solve_shared_batch(dispatch, batches, clock)) &&
           solve_small_batches(dispatch, batches, count, clock);
}

bool solver_run(World* world, double* clock, SolverReport* report) {
    if (!array_renew(&world->allocator, world->events.moved, world->awake.bodies.count) ||
        !array_renew(&world->allocator, world->work.displacements, world->awake.bodies.count) ||
        !array_renew(&world->allocator, world->work.solve_flags, world->awake.bodies.count) || !impacts_resolve(world))
        return false;
    Dispatch dispatch = {.world = world};
    world->stats.coupled_islands = 0;
    bool solved = run_coupled(&dispatch, clock) && run_soft(&dispatch, clock);
    if (!solved) {
        impacts_abandon(world);
        return false;
    }
    world->stats.colors = dispatch.colors == 0 ? 0 : 32 - (uint32_t)__builtin_clz(dispatch.colors);
    *report = (SolverReport){dispatch.has_events, dispatch.overloaded};
    impacts_report(world, report);
    // This shortens paths, so the guard must come after it. A wall that moves may sweep over the shorter path.
    squeezes_limit_speeds(world);
    if (!hollows_hold_contents(world) || !guard_fast_bodies(world)) return false;
    bodies_commit(world);
    return true;
}
