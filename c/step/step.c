// The order of one step. docs/architecture.md describes each stage.
#include "step/step.h"

#include "base/clock.h"
#include "contacts/broad_phase.h"
#include "contacts/clumps.h"
#include "contacts/contact_rules.h"
#include "contacts/deformable_pairs.h"
#include "contacts/grips.h"
#include "contacts/narrow_phase.h"
#include "contacts/riders.h"
#include "contacts/seams.h"
#include "contacts/sensors.h"
#include "contacts/shoves.h"
#include "contacts/squeezes.h"
#include "parts/fracture/fracture.h"
#include "parts/particles/particle_kinds.h"
#include "parts/stepping.h"
#include "solver/joints/joint_solver.h"
#include "solver/solver.h"
#include "world/bodies/ballast.h"
#include "world/bodies/loads.h"
#include "world/broad_phase/proxies.h"
#include "world/events/events.h"
#include "world/graph/warm_starts.h"
#include "world/islands/islands.h"
#include "world/islands/sleep.h"
#include "world/validate.h"

static bool collide(World* world, double* clock) {
    if (!parts_run(world, PARTS_BEFORE_COLLISION)) return false;
    sleep_wake_around_kinematic_bodies(world);
    clumps_depenetrate(world);
    if (!broad_phase_find_pairs(world)) return false;
    world_lap(world, clock, &world->stats.pairs_ms);

    if (!narrow_phase_collide(world, (ListPlaces){0}) || !events_report_sleepers(world)) return false;
    broad_phase_finish(world);
    if (!shoves_collide(world) || !deformable_pairs_link(world) || !contact_rules_apply(world)) return false;
    islands_split_awake(world, PROMPT_BODIES);
    world_lap(world, clock, &world->stats.collide_ms);
    return true;
}

static bool solve(World* world, double* clock) {
    contact_rules_take_pre_solve(world);
    SolverReport report;
    bool solved = parts_run(world, PARTS_BEFORE_SOLVE) && seams_find_ghosts(world) && grips_find(world) &&
                  squeezes_reserve(world) && solver_run(world, clock, &report);
    ballast_drop(world);
    if (!solved) return false;
    grips_undo_creep(world);
    riders_keep_momentum(world);
    if (!deformable_pairs_report(world) || !parts_run(world, PARTS_AFTER_SOLVE) || !sensors_update(world)) return false;
    if (report.has_events && !events_report_contacts(world)) return false;
    if (report.overloaded && !joints_break_overloaded(world)) return false;
    world_lap(world, clock, &world->stats.finalize_ms);
    return true;
}

// Takes a collision step as far as its solve, from wherever it paused.
static cn_Result reach_solve(World* world, double* clock) {
    Pause from = world->pause;
    world->pause = PAUSE_NONE;
    if (from == PAUSE_NONE && world->parts.list.count > 0) {
        if (!parts_begin(world)) return CN_OUT_OF_MEMORY;
        if (parts_of_kind(world, CN_PART_PARTICIPANT).count > 0) {
            world->pause = PAUSE_PARTICIPANTS;
            return CN_PARTICIPATE;
        }
    }
    if (from == PAUSE_PRE_SOLVE) return CN_OK;
    if (!collide(world, clock)) return CN_OUT_OF_MEMORY;
    if (world->work.pre_solve_contacts.count == 0) return CN_OK;
    world->pause = PAUSE_PRE_SOLVE;
    return CN_PRE_SOLVE;
}

cn_Result step_resume(World* world) {
    double clock = world->settings.profile ? clock_milliseconds() : 0;
    for (; world->collision_steps_left > 0; world->collision_steps_left--) {
        cn_Result result = reach_solve(world, &clock);
        if (result != CN_OK) return result;
        bool solved = solve(world, &clock);
        scratch_clear(&world->scratch);
        if (!solved) return CN_OUT_OF_MEMORY;
        world->step_shrank = false;
    }
    loads_clear(world);
    if (!events_publish(world) || !sleep_quiet_islands(world)) return CN_OUT_OF_MEMORY;
    world_lap(world, &clock, &world->stats.sleep_ms);
    scratch_return(&world->allocator, &world->scratch);
    validate_step(world);
    return breakables_break(world) && particles_turn_over(world) ? CN_OK : CN_OUT_OF_MEMORY;
}

cn_Result step_begin(World* world, float dt, uint32_t collision_steps) {
    warm_starts_follow_time_step(world, dt / (float)collision_steps);
    scratch_borrow(&world->allocator, &world->scratch);
    world->stats = (cn_Stats){0};
    world->events.broken.count = world->events.fractures.count = 0;
    world->tick++;
    world->collision_steps = world->collision_steps_left = collision_steps;
    proxies_set_time_step(world, dt / (float)collision_steps);
    return step_resume(world);
}
