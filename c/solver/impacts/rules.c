#include "solver/impacts/rules.h"

#include "math/vector_double.h"
#include "world/tolerances.h"

// Metres a second: a slower approach is the noise of the solvers.
#define LEAST_IMPACT_SPEED 1e-3F

// An impact goes deep in an island of at most this many bodies, or of this many times the mass of the striker. More
// take it up before the springs overshoot.
#define DEEP_BODIES 16

// Masses are added up in these shares of the striker's. Whole numbers add up alike in any order.
#define MASS_SHARES 256

// A load presses a contact shut if it is over this share of the weight of its lighter body.
#define PRESSING_SHARE 0.25F

INLINE float side_inverse_mass(const Path* path) {
    return f4_greatest(path->inverse_mass);
}

// The speed at which the load that a contact bore would close it in a step.
static float pressed_speed(const World* world, const Contact* contact, const Closure* closure) {
    return f4_sum(contact->normal_impulse) * (float)world->settings.sub_steps *
           (side_inverse_mass(closure->sides[0]) + side_inverse_mass(closure->sides[1]));
}

// The same for gravity and forces too.
static float closing_speed(const World* world, const Contact* contact, const Closure* closure) {
    F4 normal = row_from_vec3(contact->normal);
    const Path* a = closure->sides[0];
    const Path* b = closure->sides[1];
    float acceleration =
        max_f(f4_sum(normal * (a->acceleration - b->acceleration)), f4_sum(normal * (a->pull - b->pull)));
    return max_f(0, acceleration) * world->dt + pressed_speed(world, contact, closure);
}

// By default, a rebound must be fast enough to keep the contact open through the next step.
bool contact_bounces(const World* world, const Contact* contact, const Closure* closure, float speed) {
    if (!(contact->restitution > 0 && speed > LEAST_IMPACT_SPEED * world->settings.length_unit)) return false;
    float given = world->settings.min_restitution_speed;
    return given < 0 ? contact->restitution * speed > closing_speed(world, contact, closure) : speed > given;
}

INLINE const Island* island_of(const World* world, const Contact* contact) {
    return &world->islands.records
                .data[world->islands.of_body.data[contact_is_ground(contact, 0) ? contact->body_b : contact->body_a]];
}

bool contact_may_thud(const World* world, const Contact* contact) {
    bool is_soft = world->settings.solver != CN_SOLVER_COUPLED && !(contact->flags & CONTACT_EXACT);
    return is_soft && island_of(world, contact)->body_count > 1 &&
           (world->bodies.records.data[contact->body_a].joint_colors |
            world->bodies.records.data[contact->body_b].joint_colors) == 0 &&
           impact_goes_deep(world, contact);
}

bool contact_thuds(const World* world, const Contact* contact, const Closure* closure, float speed) {
    return speed > max_f(STRIKING_SLOPS * contact->slop / world->dt, 2 * closing_speed(world, contact, closure)) &&
           contact_may_thud(world, contact);
}

bool impact_goes_deep(const World* world, const Contact* contact) {
    const Island* island = island_of(world, contact);
    if (island->body_count <= DEEP_BODIES || island->body_count > MOST_IMPACT_BODIES)
        return island->body_count <= DEEP_BODIES;
    const Body* bodies = world->bodies.records.data;
    double striker = max_d(contact_is_ground(contact, 0) ? 0 : bodies[contact->body_a].mass,
                           contact_is_ground(contact, 1) ? 0 : bodies[contact->body_b].mass);
    int32_t left = DEEP_BODIES * MASS_SHARES;
    for (int32_t slot = island->first_body; slot != NONE && left >= 0; slot = bodies[slot].next_in_island)
        left -= (int32_t)(min_d(bodies[slot].mass / striker, 2 * DEEP_BODIES) * MASS_SHARES);
    return left >= 0;
}

bool contact_supports(const World* world, const Contact* contact, const Closure* closure) {
    return contact->restitution == 0 ||
           pressed_speed(world, contact, closure) > PRESSING_SHARE * USUAL_GRAVITY * speed_unit(world) * world->dt;
}
