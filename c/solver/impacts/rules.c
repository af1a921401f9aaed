#include "solver/impacts/rules.h"

#include "math/vector_double.h"
#include "world/tolerances.h"

// In metres a second. A slower approach is the noise of the solvers, and does not bounce. With a much higher bound, a
// slow blow would not pass along a row of balls.
// Test: physics/blows "passes on as many balls as strike it".
#define LEAST_IMPACT_SPEED 1e-3F

// In bodies, or in masses of the striker. An impact spans an island that is no larger by either count, or the springs
// would throw the striker back. A larger island absorbs the impact before they overshoot.
// Test: physics/blows "nothing hops without restitution".
#define SPANNED_BODIES 16

// A guard against rounding. Masses are summed as whole numbers, with the striker's as this many, so that the sum does
// not depend on their order. The sum of MOST_IMPACT_BODIES is then short by under a quarter of the striker's.
#define MASS_SHARES 256

// Roughly a share of the weight of a contact's lighter body. A greater load presses the contact shut, so that it
// supports an impact and does not bounce in turn. Otherwise a stack would swallow the bounce of a ball. At zero, balls
// that barely touch would take a blow as one body.
// Test: physics/pressing "a ball rebounds from a stack", physics/blows "Newton's cradle".
#define PRESSING_SHARE 0.25F

INLINE float side_inverse_mass(const Path* path) {
    return f4_greatest(path->inverse_mass);
}

// The closing speed that the contact's last load would build up in one step.
static float pressed_speed(const World* world, const Contact* contact, const ContactSample* sample) {
    return f4_sum(contact->normal_impulse) * (float)world->settings.sub_steps *
           (side_inverse_mass(sample->sides[0]) + side_inverse_mass(sample->sides[1]));
}

// The closing speed that gravity, forces and the contact's last load would build up in one step.
static float closing_speed(const World* world, const Contact* contact, const ContactSample* sample) {
    F4 normal = row_from_vec3(contact->normal);
    const Path* a = sample->sides[0];
    const Path* b = sample->sides[1];
    float acceleration = max_f(f4_sum(normal * (a->acceleration - b->acceleration)),
                               f4_sum(normal * (a->free_acceleration - b->free_acceleration)));
    return max_f(0, acceleration) * world->dt + pressed_speed(world, contact, sample);
}

// By default, a rebound must be fast enough to keep the contact open through the next step.
bool contact_bounces(const World* world, const Contact* contact, const ContactSample* sample, float speed) {
    if (!(contact->restitution > 0 && speed > LEAST_IMPACT_SPEED * world->settings.length_unit)) return false;
    float given = world->settings.min_restitution_speed;
    return given < 0 ? contact->restitution * speed > closing_speed(world, contact, sample) : speed > given;
}

INLINE const Island* island_of(const World* world, const Contact* contact) {
    return &world->islands.records
                .data[world->islands.of_body.data[contact_is_ground(contact, 0) ? contact->body_b : contact->body_a]];
}

// A body's joints may hold it still, and its contact's spring, which suits its own mass, would then throw a striker
// back. That holds under every solver, since any may leave a mechanism to the soft one. Two jointed bodies, or one and
// the ground, are left to their mechanisms. By default a blow may send even a coupled island to the soft solver.
bool contact_may_hit_hard(const World* world, const Contact* contact) {
    bool jointed_a = world->bodies.records.data[contact->body_a].joint_colors != 0;
    bool jointed_b = world->bodies.records.data[contact->body_b].joint_colors != 0;
    if (jointed_a || jointed_b)
        return jointed_a != jointed_b && contact_links_islands(contact) && impact_spans_island(world, contact);
    return world->settings.solver != CN_SOLVER_COUPLED && island_of(world, contact)->body_count > 1 &&
           impact_spans_island(world, contact);
}

bool contact_hits_hard(const World* world, const Contact* contact, const ContactSample* sample, float speed) {
    return speed > max_f(STRIKING_SLOPS * contact->slop / world->dt, 2 * closing_speed(world, contact, sample)) &&
           contact_may_hit_hard(world, contact);
}

bool impact_spans_island(const World* world, const Contact* contact) {
    const Island* island = island_of(world, contact);
    if (island->body_count <= SPANNED_BODIES || island->body_count > MOST_IMPACT_BODIES)
        return island->body_count <= SPANNED_BODIES;
    const Body* bodies = world->bodies.records.data;
    double striker = max_d(contact_is_ground(contact, 0) ? 0 : bodies[contact->body_a].mass,
                           contact_is_ground(contact, 1) ? 0 : bodies[contact->body_b].mass);
    int32_t left = SPANNED_BODIES * MASS_SHARES;
    for (int32_t slot = island->first_body; slot != NONE && left >= 0; slot = bodies[slot].next_in_island)
        left -= (int32_t)(min_d(bodies[slot].mass / striker, 2 * SPANNED_BODIES) * MASS_SHARES);
    return left >= 0;
}

bool contact_supports(const World* world, const Contact* contact, const ContactSample* sample) {
    return contact->restitution == 0 ||
           pressed_speed(world, contact, sample) > PRESSING_SHARE * USUAL_GRAVITY * speed_unit(world) * world->dt;
}
