// The stiffness of contact springs, and when they *sag*: give so far that a contact or a joint asks for the coupled
// solver. The limit is the slop, which is 1% of the thinner body's thickness.
#pragma once

#include "math/vector_double.h"
#include "world/tolerances.h"

// Contacts are heavily damped springs, which push overlap out without bouncing. Their frequency is at most this share
// of the sub-step rate. Stacks ring for longer as it grows, and at a half they never settle.
// Test: physics/scales "too stiff for its steps".
#define MAX_HERTZ_PER_SUB_STEP_RATE 0.167F

// In hertz for each sub-step: the default frequency, so that more sub-steps make stacks sag less.
// Test: physics/stacks "a column sags as its contact springs should".
#define HERTZ_PER_SUB_STEP 9.0F

// Contacts with the ground have this many times the frequency, so that a load does not press a body into it.
// Test: physics/stacks "a column sags as its contact springs should".
#define FIXED_STIFFENING 2.0F

// A ratio of masses. A contact sees only the mass of its own bodies, so its impulse lags behind a greater mass that
// joints put there. With two passes that lag feeds a bounce unless (h ω)² < 2. So a body's contacts with the ground are
// not stiffened if it is *outweighed*: joints connect it to a body of this many times its mass.
// Test: physics/contraptions "kg on four feet of 1 kg".
#define OUTWEIGHING_RATIO 5.0F

// A ratio of masses. Past this, the solver's ordinary passes are too few, and a heavy body squeezes a light one out.
// Test: physics/stacks "100 kg dropped %d m off the centre of 1 kg".
#define LOPSIDED_RATIO 12

// A contact that sags asks for the coupled solver in each step in which it sinks by this many slops. Once it has
// stopped sinking it must have been refused, so it asks only once in ASKING_INTERVAL steps. Otherwise a large pile
// would be examined in every step. In a prompt island each contact counts those steps, and others go by the tick.
// Benchmark: pile.
#define SINKING_SLOPS 0.25F
#define ASKING_INTERVAL 16

INLINE float contact_hertz(const World* world) {
    float sub_steps = (float)world->settings.sub_steps;
    float wanted = world->settings.contact_hertz < 0 ? HERTZ_PER_SUB_STEP * sub_steps : world->settings.contact_hertz;
    return min_f(wanted, MAX_HERTZ_PER_SUB_STEP_RATE / (world->dt / sub_steps));
}

// A caller who sets the contact frequency wants springs, so their sag is then ignored.
INLINE bool world_heeds_sag(const World* world) {
    return world->settings.solver == CN_SOLVER_AUTO && world->settings.contact_hertz < 0;
}

INLINE bool asking_is_due(const World* world) {
    return ((int64_t)world->tick + 1) % ASKING_INTERVAL == 0;
}

// A spring of frequency ω gives by the acceleration of its load over ω². Returns how far a contact gives under a unit
// of force, in an island whose heaviest body has `greatest_mass`.
INLINE double contact_compliance(const World* world, const Contact* contact, double greatest_mass) {
    double inverse_mass =
        (contact->flags & CONTACT_A_DYNAMIC ? 1 / world->bodies.records.data[contact->body_a].mass : 0) +
        (contact->flags & CONTACT_B_DYNAMIC ? 1 / world->bodies.records.data[contact->body_b].mass : 0);
    const Body* dynamic =
        &world->bodies.records.data[contact->flags & CONTACT_A_DYNAMIC ? contact->body_a : contact->body_b];
    bool gentle = contact_links_islands(contact) ||
                  (dynamic->joint_colors != 0 && greatest_mass > OUTWEIGHING_RATIO * dynamic->mass);
    double rate = 2 * PI * contact_hertz(world) * (gentle ? 1 : FIXED_STIFFENING);
    return inverse_mass / (rate * rate);
}
