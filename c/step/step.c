// The order of one step.
#include "step/step.h"

#include "base/clock.h"
#include "solver/soft/soft_step.h"
#include "world/broad_phase.h"
#include "world/events.h"
#include "world/loads.h"
#include "world/narrow_phase.h"
#include "world/proxies.h"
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

static bool collide_and_solve(World* world, double* clock) {
    cn_Stats* stats = &world->stats;
    sleep_stir_around_kinematic_bodies(world);
    if (!broad_phase_find_pairs(world)) return false;
    lap(world, clock, &stats->pairs_ms);

    if (!narrow_phase_collide(world)) return false;
    proxies_clear_shifted(world);
    lap(world, clock, &stats->collide_ms);

    SoftStep solver;
    if (!soft_step_prepare(world, &solver)) return false;
    stats->colors = (uint32_t)solver.color_count + (solver.overflow.count > 0);
    lap(world, clock, &stats->prepare_ms);

    soft_step_solve(&solver);
    lap(world, clock, &stats->solve_ms);

    soft_step_finalize(&solver);
    if ((solver.contact_flags & CONTACT_EVENTS) && !events_note_contacts(world)) return false;
    lap(world, clock, &stats->finalize_ms);
    return true;
}

bool step_world(World* world, float dt, uint32_t collision_steps) {
    double clock = world->settings.profile ? clock_milliseconds() : 0;
    world->stats = (cn_Stats){0};
    world->tick++;
    proxies_set_time_step(world, dt / (float)collision_steps);
    for (uint32_t i = 0; i < collision_steps; i++) {
        if (!collide_and_solve(world, &clock)) return false;
    }
    loads_clear(world);
    if (!events_publish(world) || !sleep_quiet_islands(world)) return false;
    lap(world, &clock, &world->stats.sleep_ms);
    validate_world(world);
    return true;
}
