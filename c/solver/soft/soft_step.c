#include "solver/soft/soft_step.h"

#include "solver/soft/constraint_set.h"

// In groups of four bodies, and in bodies: the least work that is worth a block of its own, a microsecond or two.
// Benchmark: pyramid.
#define BODY_GROUP_GRAIN 16
#define INTEGRATION_GRAIN 256

// Mechanisms come last, so that a joint wins over a contact or a rope that contradicts it.
static const ConstraintSet* const CONSTRAINT_SETS[] = {&JOINT_SET, &CONTACT_SET, &DEFORMABLE_SET, &MECHANISM_SET};

#define SET_COUNT (sizeof CONSTRAINT_SETS / sizeof(const ConstraintSet*))

static void run_sets(SoftStep* step, SolveStage stage) {
    for (size_t i = 0; i < SET_COUNT; i++) {
        if (CONSTRAINT_SETS[i]->stages[stage] != NULL) CONSTRAINT_SETS[i]->stages[stage](step);
    }
}

static void run_groups(SolverBodies* bodies, Task* task, int32_t grain) {
    batch_run(bodies, task, bodies, body_group_count(bodies), grain);
}

// The records of a small batch are scattered, and will stay in the cache while it is solved.
static void fetch_batch(const World* world, const Batch* batch) {
    for (int32_t i = 0; i < batch->bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[batch->bodies.places[i]];
        memory_fetch(&world->bodies.states.data[slot], sizeof(BodyState));
        memory_fetch(&world->bodies.dynamics.data[slot], sizeof(Dynamics));
        memory_fetch(&world->bodies.placements.data[slot], sizeof(Placement));
        memory_fetch(&world->bodies.fits.data[slot], sizeof *world->bodies.fits.data);
        memory_fetch(&world->broad_phase.proxies.data[slot], sizeof *world->broad_phase.proxies.data);
    }
    for (int32_t i = 0; i < batch->joints.count; i++)
        memory_fetch(&world->joints.active.data[batch->joints.places[i]], sizeof(ActiveJoint));
}

static void lay_out(World* world, const Batch* batch, bool shared, Arena* arena, SoftStep* step) {
    step->bodies = (SolverBodies){.world = world,
                                  .awake = batch->bodies,
                                  .count = batch->bodies.count,
                                  .has_joints = batch->joints.count > 0,
                                  .shared = shared,
                                  .dt = world->dt,
                                  .h = world->dt / (float)world->settings.sub_steps};
    bodies_lay_out(&step->bodies, 0, arena);
    for (size_t i = 0; i < SET_COUNT; i++) CONSTRAINT_SETS[i]->lay_out(step, batch, arena);
}

bool soft_step_prepare(World* world, const Batch* batch, bool shared, Arena* arena, SoftStep* step) {
    if (!shared) fetch_batch(world, batch);
#ifdef CN_VALIDATE
    // The size of the arena must never show in results. The golden runs compare this build with those that lay out
    // once.
    Arena rehearsal = *arena;
    lay_out(world, batch, shared, &rehearsal, step);
#endif
    lay_out(world, batch, shared, arena, step);
    if (!arena_sufficed(arena) || arena->lines == NULL) return false;

    run_groups(&step->bodies, bodies_prepare, BODY_GROUP_GRAIN);
    run_sets(step, STAGE_PREPARE);
    return true;
}

void soft_step_solve(SoftStep* step) {
    SolverBodies* bodies = &step->bodies;
    for (uint32_t i = 0; i < bodies->world->settings.sub_steps; i++) {
        if (step->mechanisms.count > 0) run_groups(bodies, bodies_precess, BODY_GROUP_GRAIN);
        batch_run(bodies, bodies_integrate_velocities, bodies, bodies->count, INTEGRATION_GRAIN);
        if (i == 0) run_sets(step, STAGE_WARM_START);
        run_sets(step, STAGE_PUSH);
        batch_run(bodies, bodies_integrate_positions, bodies, bodies->count, INTEGRATION_GRAIN);
        if (bodies->has_joints) run_groups(bodies, bodies_integrate_rotations, INTEGRATION_GRAIN / LANES);
        run_sets(step, STAGE_RELAX);
    }
    run_sets(step, STAGE_FINISH);
    run_sets(step, STAGE_STORE);
}

void soft_step_finalize(SoftStep* step) {
    run_groups(&step->bodies, bodies_finalize, BODY_GROUP_GRAIN);
}
