// The order of one step.
#include "step/step.h"

#include "base/clock.h"
#include "parts/stepping.h"
#include "solver/joints/joint_solver.h"
#include "solver/solver.h"
#include "world/broad_phase.h"
#include "world/clumps.h"
#include "world/events.h"
#include "world/impulses.h"
#include "world/loads.h"
#include "world/narrow_phase.h"
#include "world/proxies.h"
#include "world/review.h"
#include "world/seams.h"
#include "world/sensors.h"
#include "world/sleep.h"
#include "world/validate.h"

static bool collide(World* world, double* clock) {
    if (!parts_run(world, PARTS_BEFORE_COLLISION)) return false;
    sleep_stir_around_kinematic_bodies(world);
    if (!broad_phase_find_pairs(world)) return false;
    clumps_scatter(world);
    world_lap(world, clock, &world->stats.pairs_ms);

    if (!narrow_phase_collide(world) || !review_contacts(world)) return false;
    proxies_clear_shifted(world);
    world_lap(world, clock, &world->stats.collide_ms);
    return true;
}

static bool solve(World* world, double* clock) {
    review_apply_pre_solve(world);
    if (!parts_run(world, PARTS_BEFORE_SOLVE)) return false;
    seams_find_ghosts(world);
    SolverReport report;
    if (!solver_run(world, clock, &report)) return false;
    if (!parts_run(world, PARTS_AFTER_SOLVE) || !sensors_update(world)) return false;
    if (report.has_events && !events_note_contacts(world)) return false;
    if (report.overloaded && !joints_break_overloaded(world)) return false;
    world_lap(world, clock, &world->stats.finalize_ms);
    return true;
}

cn_Result step_resume(World* world) {
    double clock = world->settings.profile ? clock_milliseconds() : 0;
    for (; world->collision_steps_left > 0; world->collision_steps_left--) {
        if (!world->paused && !collide(world, &clock)) return CN_OUT_OF_MEMORY;
        world->paused = !world->paused && world->pre_solve_contacts.count > 0;
        if (world->paused) return CN_PRE_SOLVE;
        if (!solve(world, &clock)) return CN_OUT_OF_MEMORY;
        world->step_shrank = false;
    }
    loads_clear(world);
    if (!events_publish(world) || !sleep_quiet_islands(world)) return CN_OUT_OF_MEMORY;
    world_lap(world, &clock, &world->stats.sleep_ms);
    spare_return(&world->allocator, &world->scratch.data, &world->scratch.capacity, sizeof(Contact));
    validate_step(world);
    return CN_OK;
}

cn_Result step_begin(World* world, float dt, uint32_t collision_steps) {
    impulses_follow_time_step(world, dt / (float)collision_steps);
    spare_borrow(&world->allocator, &world->scratch.data, &world->scratch.capacity, sizeof(Contact));
    world->stats = (cn_Stats){0};
    world->broken.count = 0;
    world->tick++;
    world->collision_steps_left = collision_steps;
    proxies_set_time_step(world, dt / (float)collision_steps);
    return step_resume(world);
}
