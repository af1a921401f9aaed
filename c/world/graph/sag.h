// When springs give too far, so that a contact or a joint asks for the coupled solver. The limit is the slop, which is
// 1% of the thinner body.
#pragma once

#include "math/vector_double.h"
#include "world/tolerances.h"

// Contacts are heavily damped springs, which push overlap out without bouncing. Against a body that cannot give way
// they have twice the frequency. Stacks ring for longer as the frequency nears a quarter
// of the sub-step rate, and then never settle.
#define MAX_HERTZ_PER_SUB_STEP_RATE 0.167F
#define HERTZ_PER_SUB_STEP 9.0F // By default, so that more sub-steps make contacts stiffer.
#define FIXED_STIFFENING 2.0F

// A contact sees only the mass of its own bodies, so its impulse lags behind a greater one that joints put there. With
// two passes that lag feeds a bounce unless (h ω)² < 2. So a body is not stiffened if it is *outweighed*: joints
// connect it to one of this many times its mass.
#define OUTWEIGHING_RATIO 5.0F

// One that sags asks for as long as it sinks by this many slops in a step. After that it asks only once in so many
// steps, since it has been refused.
#define SINKING_SLOPS 0.25F
#define ASKING_INTERVAL 16

INLINE float contact_hertz(const World* world) {
    float sub_steps = (float)world->settings.sub_steps;
    float wanted = world->settings.contact_hertz < 0 ? HERTZ_PER_SUB_STEP * sub_steps : world->settings.contact_hertz;
    return min_f(wanted, MAX_HERTZ_PER_SUB_STEP_RATE / (world->dt / sub_steps));
}

// A stiffness that is given asks for springs.
INLINE bool world_heeds_sag(const World* world) {
    return world->settings.solver == CN_SOLVER_AUTO && world->settings.contact_hertz < 0;
}

INLINE bool asking_is_due(const World* world) {
    return ((int64_t)world->tick + 1) % ASKING_INTERVAL == 0;
}

// A spring of frequency ω gives by the acceleration of its load over ω². This is that for a unit of force, in an
// island whose heaviest body has `greatest_mass`.
INLINE double contact_compliance(const World* world, const Contact* contact, double greatest_mass) {
    double inverse_mass =
        (contact->flags & CONTACT_A_DYNAMIC ? 1 / world->bodies.records.data[contact->body_a].mass : 0) +
        (contact->flags & CONTACT_B_DYNAMIC ? 1 / world->bodies.records.data[contact->body_b].mass : 0);
    const Body* held =
        &world->bodies.records.data[contact->flags & CONTACT_A_DYNAMIC ? contact->body_a : contact->body_b];
    bool gentle =
        contact_links_islands(contact) || (held->joint_colors != 0 && greatest_mass > OUTWEIGHING_RATIO * held->mass);
    double rate = 2 * PI * contact_hertz(world) * (gentle ? 1 : FIXED_STIFFENING);
    return inverse_mass / (rate * rate);
}
