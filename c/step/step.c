// The order of one step.
#include "step/step.h"

#include "base/clock.h"
#include "solver/soft/soft_step.h"
#include "world/broad_phase.h"
#include "world/events.h"
#include "world/loads.h"
#include "world/narrow_phase.h"
#include "world/proxies.h"
#include "world/review.h"
#include "world/seams.h"
#include "world/sensors.h"
#include "world/sleep.h"
#include "world/validate.h"

// Adds the time since the last lap to a stage's, and to the step's.
static void lap(World* world, double* last, double* stage) {
    if (!world->settings.profile) return;
    double now = clock_milliseconds();
    *stage += now - *last;
    world->stats.step_ms += now - *last;
    *last = now;
}

static bool collide(World* world, double* clock) {
    sleep_stir_around_kinematic_bodies(world);
    if (!broad_phase_find_pairs(world)) return false;
    lap(world, clock, &world->stats.pairs_ms);

    if (!narrow_phase_collide(world) || !review_contacts(world)) return false;
    proxies_clear_shifted(world);
    lap(world, clock, &world->stats.collide_ms);
    return true;
}

static bool solve(World* world, double* clock) {
    cn_Stats* stats = &world->stats;
    review_apply_pre_solve(world);
    seams_find_ghosts(world);
    SoftStep solver;
    if (!soft_step_prepare(world, &solver)) return false;
    stats->colors = (uint32_t)solver.color_count + (solver.overflow.count > 0);
    lap(world, clock, &stats->prepare_ms);

    soft_step_solve(&solver);
    lap(world, clock, &stats->solve_ms);

    if (!soft_step_finalize(&solver) || !sensors_update(world)) return false;
    if ((solver.contact_flags & CONTACT_EVENTS) && !events_note_contacts(world)) return false;
    if (!joints_break_overloaded(&solver.joints)) return false;
    lap(world, clock, &stats->finalize_ms);
    return true;
}

cn_Result step_resume(World* world) {
    double clock = world->settings.profile ? clock_milliseconds() : 0;
    for (; world->collision_steps_left > 0; world->collision_steps_left--) {
        if (!world->paused && !collide(world, &clock)) return CN_OUT_OF_MEMORY;
        world->paused = !world->paused && world->pre_solve_contacts.count > 0;
        if (world->paused) return CN_PRE_SOLVE;
        if (!solve(world, &clock)) return CN_OUT_OF_MEMORY;
    }
    loads_clear(world);
    if (!events_publish(world) || !sleep_quiet_islands(world)) return CN_OUT_OF_MEMORY;
    lap(world, &clock, &world->stats.sleep_ms);
    validate_world(world);
    return CN_OK;
}

cn_Result step_begin(World* world, float dt, uint32_t collision_steps) {
    world->stats = (cn_Stats){0};
    world->broken.count = 0;
    world->tick++;
    world->collision_steps_left = collision_steps;
    proxies_set_time_step(world, dt / (float)collision_steps);
    return step_resume(world);
}
