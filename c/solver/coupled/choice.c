#define CN_OPTIMIZE_FOR_SIZE

#include "solver/coupled/choice.h"

#include "solver/coupled/need.h"
#include "solver/coupled/pinch.h"
#include "world/graph/sag.h"

#define MOST_COUPLED_BODIES 1024

#define WORK_PER_ISLAND 20000
#define WORK_PER_BODY 3000

// A contact is stirred if its surfaces travel this many slops against each other in a step.
#define STIRRED_SLOPS 2.0F

// An island is violent with more stirred contacts than this, plus one for so many of its bodies: exactness could not be
// seen, and would take many steps of Newton's method.
#define FEW_STIRRED 8
#define BODIES_PER_STIRRED 8

// To come back from the soft solver, it may have only this many that travel this far.
#define CALM_STIRRED 6
#define CALM_SLOPS 1.0F
#define ASKING_STIRRED 2 // If the coupled solver was not chosen by name.

// An island that the soft solver carries is tried again once in this many steps, or once for so many of its bodies.
#define LEAST_INTERVAL 4
#define BODIES_PER_INTERVAL 16

// One that sags is tried at once if it has at most this many bodies. Twice as many wait four times as long.
#define PROMPT_BODIES 128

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

// Whether the coupled solver had most of what is not new.
static bool was_coupled(const World* world, const Batch* island) {
    int32_t lead = 0;
    for (int32_t i = 0; i < island->contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[selected(island->contacts, i)];
        lead += active.flags & CONTACT_EXACT ? 1 : world->graph.contacts.data[active.contact].muted ? 0 : -1;
    }
    for (int32_t i = 0; i < island->joints.count; i++) {
        const Joint* joint = &world->joints.records.data[world->joints.active.data[selected(island->joints, i)].joint];
        lead += joint->flags & JOINT_EXACT ? 1 : vec3_is_zero(joint->force) && vec3_is_zero(joint->torque) ? 0 : -1;
    }
    return lead >= 0;
}

// The soft solver would do badly by a great ratio of masses, however it moves.
static bool is_violent(const World* world, const Batch* island, int32_t most, float slops) {
    for (int32_t i = 0; most >= 0 && most < island->contacts.count - i; i++) {
        const Contact* contact = batch_contact(world, island, i);
        if ((contact->flags & CONTACT_LOPSIDED) || (contact->total_impulse == 0 && !contact->muted)) continue;
        Vec3 motion = vec3_sub(body_velocity_at(world, contact->body_b, contact->anchor_b),
                               body_velocity_at(world, contact->body_a, contact->anchor_a));
        most -= vec3_length(motion) * world->dt > slops * contact->slop;
    }
    return most < 0;
}

static bool needs_coupled(const World* world, const Batch* island, int32_t few) {
    switch (island_need(world, island)) {
    case NEED_URGENT:
        return true;
    case NEED_WHEN_CALM:
        if (!was_coupled(world, island)) return !is_violent(world, island, ASKING_STIRRED, CALM_SLOPS);
        return !is_violent(world, island, few, STIRRED_SLOPS);
    case NEED_TO_KEEP:
        return was_coupled(world, island) && !is_violent(world, island, few, STIRRED_SLOPS);
    default:
        return false;
    }
}

// The soft solver is exact for a mechanism that touches nothing, so handing one back could only set it ringing.
static bool is_lone_mechanism(const World* world, const Batch* island) {
    for (int32_t i = 0; i < island->joints.count && island->contacts.count == 0; i++) {
        const Joint* joint = &world->joints.records.data[world->joints.active.data[selected(island->joints, i)].joint];
        if (!(joint->flags & JOINT_IN_MECHANISM)) return false;
    }
    return island->contacts.count == 0;
}

static bool wants_coupled(const World* world, const Batch* island) {
    int32_t few = FEW_STIRRED + island->bodies.count / BODIES_PER_STIRRED;
    if (world->settings.solver == CN_SOLVER_AUTO) return needs_coupled(world, island, few);
    if (was_coupled(world, island)) return !is_violent(world, island, few, STIRRED_SLOPS);
    int32_t interval = LEAST_INTERVAL;
    while (interval * BODIES_PER_INTERVAL < island->bodies.count) interval *= 2;
    return (int64_t)world->tick % interval == 0 && !is_lone_mechanism(world, island) &&
           !is_violent(world, island, CALM_STIRRED, CALM_SLOPS);
}

bool island_suits_coupled(const World* world, const Batch* island) {
    return island->contacts.count + island->joints.count > 0 && wants_coupled(world, island) &&
           !island_is_pinched(world, island);
}
