#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/choice.h"

#include "solver/coupled/need.h"
#include "solver/coupled/pinch.h"
#include "world/deformables/deformable.h"
#include "world/graph/sag.h"
#include "world/islands/islands.h"
#include "world/joints/transmissions.h"

// In bodies. A larger island stays with the soft solver, since one thread would take too long over it.
// Test: physics/coupled-islands "an island that is too large".
#define MOST_COUPLED_BODIES 1024

// In block products: the budget of one step, which keeps an island that is hard to solve from stalling the step.
// Benchmark: packing-256.
#define WORK_PER_ISLAND 20000
#define WORK_PER_BODY 3000

// In slops a step. A contact is *fast* if its surfaces move further than this relative to each other. A lower bound
// would send islands that are merely settling to the soft solver. A higher one would solve a tumbling heap exactly, at
// great cost.
// Test: physics/coupled-islands "a tumbling heap goes to the soft solver".
#define FAST_CONTACT_SLOPS 2.0F

// In contacts, and in bodies. An island goes to the soft solver if it has more fast contacts than the first number,
// plus one for so many of its bodies. An exact solve would take many Newton steps, and would look no better.
// Test: physics/coupled-islands "a tumbling heap goes to the soft solver".
#define FEW_FAST_CONTACTS 8
#define BODIES_PER_FAST_CONTACT 8

// In contacts, and in slops a step. To come back from the soft solver, an island may have only this many contacts that
// move this far. The stricter bound keeps it from changing solvers back and forth.
// Test: physics/coupled-islands "comes back as it calms".
#define CALM_FAST_CONTACTS 6
#define CALM_SLOPS 1.0F
#define AUTO_CALM_FAST_CONTACTS 2 // The count under CN_SOLVER_AUTO.

// In bodies. Under CN_SOLVER_COUPLED, an island that fell back to the soft solver and is not prompt is tried again at
// an interval, which doubles until it has a step for every so many bodies. Failed attempts then cost little on average.
// Benchmark: packing-1000.
#define BODIES_PER_INTERVAL 16

// A sagging island that is twice as large as a prompt one waits four times as long to be tried.
static bool mark(World* world, int32_t slot, bool is_exact) {
    Island* island = &world->islands.records.data[world->islands.of_body.data[slot]];
    if (island->kinematic || island->body_count > MOST_COUPLED_BODIES) return false;
    int64_t interval = 1;
    for (int32_t bodies = PROMPT_BODIES; !is_exact && bodies < island->body_count; bodies *= 2) interval *= 4;
    island->coupled |= ((int64_t)world->tick & (interval - 1)) == 0;
    return island->coupled;
}

bool islands_mark_candidates(World* world) {
    bool any = false;
    for (int32_t i = 0; i < world->awake.islands.count && world->settings.solver == CN_SOLVER_COUPLED; i++)
        any |= mark(world, world->islands.records.data[world->awake.islands.data[i]].first_body, true);
    if (!world_heeds_sag(world)) return any;
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++) {
        const ActiveContact* active = &world->graph.active_contacts.data[i];
        if (active->flags & (CONTACT_SAGS | CONTACT_EXACT))
            any |= mark(world, active->body, active->flags & CONTACT_EXACT);
    }
    for (int32_t i = 0; i < world->joints.active.count; i++) {
        const ActiveJoint* active = &world->joints.active.data[i];
        if (active->flags & JOINT_SAGS) any |= mark(world, active->body, active->flags & JOINT_EXACT);
    }
    return any;
}

int64_t island_work_allowed(const Batch* island) {
    return WORK_PER_ISLAND + (int64_t)WORK_PER_BODY * island->bodies.count;
}

// Whether the coupled solver last solved at least half of the island's contacts and joints, not counting new ones.
static bool was_coupled(const World* world, const Batch* island) {
    int32_t majority = 0;
    for (int32_t i = 0; i < island->contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[selected(island->contacts, i)];
        majority += active.flags & CONTACT_EXACT ? 1 : world->graph.contacts.data[active.contact].muted ? 0 : -1;
    }
    for (int32_t i = 0; i < island->joints.count; i++) {
        const Joint* joint = &world->joints.records.data[world->joints.active.data[selected(island->joints, i)].joint];
        majority += joint->flags & JOINT_EXACT ? 1 : vec3_is_zero(joint->force) && vec3_is_zero(joint->torque) ? 0 : -1;
    }
    return majority >= 0;
}

// Whether more than `most` loaded or new contacts move by over `slops` in a step. Contacts with a great ratio of masses
// do not count, since the soft solver handles them badly at any speed.
static bool is_too_fast(const World* world, const Batch* island, int32_t most, float slops) {
    for (int32_t i = 0; most >= 0 && most < island->contacts.count - i; i++) {
        const Contact* contact = batch_contact(world, island, i);
        if ((contact->flags & CONTACT_LOPSIDED) || (contact->total_impulse == 0 && !contact->muted)) continue;
        Vec3 relative_velocity = vec3_sub(body_velocity_at(world, contact->body_b, contact->anchor_b),
                                          body_velocity_at(world, contact->body_a, contact->anchor_a));
        most -= vec3_length(relative_velocity) * world->dt > slops * contact->slop;
    }
    return most < 0;
}

static bool needs_coupled(const World* world, const Batch* island, int32_t few) {
    switch (island_need(world, island)) {
    case NEED_URGENT:
        return true;
    case NEED_WHEN_CALM:
        if (!was_coupled(world, island)) return !is_too_fast(world, island, AUTO_CALM_FAST_CONTACTS, CALM_SLOPS);
        return !is_too_fast(world, island, few, FAST_CONTACT_SLOPS);
    case NEED_TO_KEEP:
        return was_coupled(world, island) && !is_too_fast(world, island, few, FAST_CONTACT_SLOPS);
    default:
        return false;
    }
}

// The soft solver is exact for a mechanism that touches nothing, so a change of solvers could only set it ringing.
static bool is_lone_mechanism(const World* world, const Batch* island) {
    for (int32_t i = 0; i < island->joints.count && island->contacts.count == 0; i++) {
        const Joint* joint = &world->joints.records.data[world->joints.active.data[selected(island->joints, i)].joint];
        if (!(joint->flags & JOINT_IN_MECHANISM)) return false;
    }
    return island->contacts.count == 0;
}

static bool wants_coupled(const World* world, const Batch* island) {
    int32_t few = FEW_FAST_CONTACTS + island->bodies.count / BODIES_PER_FAST_CONTACT;
    if (world->settings.solver == CN_SOLVER_AUTO) return needs_coupled(world, island, few);
    if (was_coupled(world, island)) return !is_too_fast(world, island, few, FAST_CONTACT_SLOPS);
    int32_t interval = 1;
    while (island->bodies.count > PROMPT_BODIES && interval * BODIES_PER_INTERVAL < island->bodies.count) interval *= 2;
    return (int64_t)world->tick % interval == 0 && !is_lone_mechanism(world, island) &&
           !is_too_fast(world, island, CALM_FAST_CONTACTS, CALM_SLOPS);
}

bool island_suits_coupled(const World* world, const Batch* island) {
    for (int32_t i = 0; i < island->bodies.count && world->work.deformables.active.count > 0; i++) {
        if (body_is_deformable(world, world->awake.bodies.data[selected(island->bodies, i)])) return false;
    }
    for (int32_t i = 0; i < island->joints.count; i++) {
        if (kind_transmits(world->joints.active.data[selected(island->joints, i)].plan.group)) return false;
    }
    return island->contacts.count + island->joints.count > 0 && wants_coupled(world, island) &&
           !island_is_pinched(world, island);
}
