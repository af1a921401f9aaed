#include "contacts/squeezes.h"

#include "contacts/sweeps.h"
#include "math/vector_double.h"
#include "world/bodies/bodies.h"
#include "world/bodies/loads.h"
#include "world/bodies/mass.h"
#include "world/graph/order.h"
#include "world/tolerances.h"

// In rounds, and only a bound on the cost. A body whose speed is limited may have passed some on, so its neighbours are
// checked in the next round. The rounds end as soon as one limits nothing.
#define MOST_ROUNDS 8

// A summary of the contacts that bore on a body in this step. None of it depends on their order.
typedef struct Pressure {
    float speed;  // The most speed that an impact from any of the other bodies gives one at rest.
    float spin;   // The greatest spin among the other bodies that do not give way.
    float bounce; // The greatest restitution.
    double mass;  // Of the heaviest of the other bodies.
    Vec3 normal;  // Of the hardest contact with a body that does not give way, toward that body.
    bool driven;  // That body moves.
    float impulse;
    int32_t contact;
    bool deep;
    bool grounded; // One of the others is static or kinematic, or touches one that is.
} Pressure;

static InitialVelocities* initial_velocities_of(const World* world, int32_t slot) {
    return &world->work.initial_velocities.data[world->awake.indices.data[slot]];
}

static double mass_of(const World* world, int32_t slot) {
    return body_is_dynamic(world, slot) ? world->bodies.records.data[slot].mass : INFINITY;
}

// Whether `other` does not give way to the body: it is heavier, or has joints, which may bring any mass or motor to
// bear.
static bool overbears(const World* world, int32_t other, int32_t slot) {
    return mass_of(world, other) > mass_of(world, slot) || world->bodies.records.data[other].joint_count > 0;
}

// The speed of a driving body at the contact, or at the centre of the body that it drives, whichever is greater.
static float driving_speed(Velocities driver, Vec3 anchor, Vec3 driven_anchor) {
    Vec3 surface = vec3_add(driver.linear, vec3_cross(driver.angular, anchor));
    return max_f(vec3_length(surface), vec3_length(vec3_sub(surface, vec3_cross(driver.angular, driven_anchor))));
}

static void add_contact(const World* world, int32_t slot, int32_t index, Pressure* pressure) {
    const Contact* contact = &world->graph.contacts.data[index];
    bool is_a = contact->body_a == slot;
    int32_t other = is_a ? contact->body_b : contact->body_a;
    Velocities start = {0};
    if (body_is_awake(world, other)) start = initial_velocities_of(world, other)->velocities;
    float speed = vec3_length(start.linear);
    if (overbears(world, other, slot)) {
        Velocities end = {world->bodies.states.data[other].velocity, world->bodies.states.data[other].angular_velocity};
        Vec3 anchor = is_a ? contact->anchor_b : contact->anchor_a;
        Vec3 own_anchor = is_a ? contact->anchor_a : contact->anchor_b;
        speed = max_f(driving_speed(start, anchor, own_anchor), driving_speed(end, anchor, own_anchor));
        pressure->spin = max_f(pressure->spin, vec3_length(end.angular));
        if (contact->total_impulse > pressure->impulse ||
            (contact->total_impulse == pressure->impulse && contact_precedes(world, index, pressure->contact))) {
            pressure->normal = is_a ? contact->normal : vec3_neg(contact->normal);
            pressure->driven = speed > 0;
            pressure->impulse = contact->total_impulse;
            pressure->contact = index;
        }
    }
    // A row that is set moving within the step goes as one. Only a body behind counts, so two cannot excuse each other.
    float pushing = vec3_dot(world->bodies.states.data[other].velocity, contact->normal);
    pressure->speed = max_f(pressure->speed, is_a ? -pushing : pushing);
    if (contact->flags & CONTACT_CONVEYS) speed += vec3_length(contact->surface_velocity);
    pressure->speed = max_f(pressure->speed, (1 + contact->restitution) * speed);
    pressure->bounce = max_f(pressure->bounce, contact->restitution);
    pressure->deep |= f4_least(contact->recorded_separation) < -CRUSHED_SLOPS * contact->slop ||
                      f4_least(contact->separation) < -CRUSHED_SLOPS * contact->slop;
    pressure->grounded |= !body_is_dynamic(world, other) || world->graph.ground_counts.data[other] > 0;
    pressure->mass = max_d(pressure->mass, mass_of(world, other));
}

static Pressure pressure_on(const World* world, int32_t slot) {
    Pressure pressure = {0};
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            if (contact_bears(&world->graph.contacts.data[i])) add_contact(world, slot, i, &pressure);
        }
    }
    return pressure;
}

// A body that is driven into its equal is squeezed too, since that may be held from behind in turn. One that only lies
// against a wall is not: an impact may reach it through a row of bodies that were at rest.
static bool is_opposed(const World* world, int32_t slot, const Pressure* pressure) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (!pressure->driven && !overbears(world, edge_other(world, edge), slot)) continue;
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            const Contact* contact = &world->graph.contacts.data[i];
            float cosine = vec3_dot(contact->normal, pressure->normal) * (side_of_edge(edge) == 0 ? 1.0F : -1.0F);
            if (contact_bears(contact) && cosine < OPPOSING_COSINE) return true;
        }
    }
    return false;
}

// The speed and spin that a body would have had without its contacts.
static void free_speeds(const World* world, int32_t slot, float* speed, float* spin) {
    Velocities start = initial_velocities_of(world, slot)->velocities;
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    Vec3d velocity = vec3d_add_scaled(vec3_widen(start.linear), vec3_widen(world->settings.gravity),
                                      (double)dynamics->gravity_factor * world->dt);
    Vec3d angular = vec3_widen(start.angular);
    if (dynamics->flags & DYNAMICS_LOADED) {
        const Load* load = &world->bodies.loads.data[slot];
        velocity =
            vec3d_add_scaled(velocity, vec3_widen(load->force), world->dt / world->bodies.records.data[slot].mass);
        angular = vec3d_add_scaled(angular, body_spin_from(world, slot, vec3_widen(load->torque)), world->dt);
    }
    *speed = (float)min_d(vec3d_length(velocity), FLT_MAX);
    *spin = (float)min_d(vec3d_length(angular), FLT_MAX);
}

// A body that strikes with a corner turns its own spin into speed.
static float speed_with_spent_spin(const World* world, int32_t slot, float speed) {
    const BodyState* state = &world->bodies.states.data[slot];
    Displacement displacement = body_displacement(world, slot);
    Quat before = quat_mul(displacement_undo_turn(&displacement, 1), state->rotation);
    double spent = body_spin_energy(world, slot, before, initial_velocities_of(world, slot)->velocities.angular) -
                   body_spin_energy(world, slot, state->rotation, state->angular_velocity);
    return spent > 0
               ? (float)min_d(sqrt((double)speed * speed + 2 * spent / world->bodies.records.data[slot].mass), FLT_MAX)
               : speed;
}

static void add_velocity(World* world, int32_t slot, Vec3 change) {
    const BodyState* state = &world->bodies.states.data[slot];
    body_set_velocities(world, slot, vec3_add(state->velocity, change), state->angular_velocity);
}

// Shares the momentum that a limited body loses among it and all that bears on it, as if they had stuck together.
// Masses are summed as whole numbers, so that the order of pairs cannot change the sum.
static void share_out(World* world, int32_t slot, Vec3 excess, double greatest_mass) {
    double scale = 0x1p32 / greatest_mass;
    int64_t total = (int64_t)(mass_of(world, slot) * scale);
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (edge_bears(world, edge)) total += (int64_t)(mass_of(world, edge_other(world, edge)) * scale);
    }
    Vec3 change = vec3_scale(excess, (float)(mass_of(world, slot) * scale / (double)total));
    add_velocity(world, slot, change);
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (edge_bears(world, edge)) add_velocity(world, edge_other(world, edge), change);
    }
}

static void suspect_neighbors(World* world, int32_t slot) {
    initial_velocities_of(world, slot)->unchecked = true;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (!edge_bears(world, edge) || !body_is_dynamic(world, edge_other(world, edge))) continue;
        InitialVelocities* initial = initial_velocities_of(world, edge_other(world, edge));
        initial->unchecked = initial->beside_limited = true;
    }
}

// Limits the speed and spin of a body that is squeezed. False if it is not, or was within the limits.
NOT_INLINED static bool limit_speed(World* world, int32_t slot, float least) {
    Pressure pressure = pressure_on(world, slot);
    if (!pressure.deep && !initial_velocities_of(world, slot)->beside_limited && !is_opposed(world, slot, &pressure))
        return false;
    float speed;
    float spin;
    free_speeds(world, slot, &speed, &spin);
    float impact = max_f(least, pressure.speed + pressure.bounce * speed * (pressure.speed > 0));
    speed = max_f(speed, impact);
    spin = max_f(max_f(spin, pressure.spin), speed / world->bodies.shapes.data[slot]->inner_radius);
    speed = speed_with_spent_spin(world, slot, speed);

    BodyState* state = &world->bodies.states.data[slot];
    Vec3 velocity = vec3d_round_within(vec3_widen(state->velocity), speed);
    Vec3 excess = vec3_sub(state->velocity, velocity);
    Vec3 angular = vec3d_round_within(vec3_widen(state->angular_velocity), spin);
    if (vec3_is_zero(excess) && vec3_is_zero(vec3_sub(state->angular_velocity, angular))) return false;
    Displacement* displacement = &world->work.displacements.data[world->awake.indices.data[slot]];
    // At no more than the speed of what drives it, a body would never get out of that.
    double reach = ((double)speed + min_f(least, pressure.speed)) * world->dt;
    Vec3 back = vec3_sub(vec3d_round_within(vec3_widen(displacement->shift), reach), displacement->shift);
    displacement->shift = vec3_add(displacement->shift, back);
    state->position = position_add(state->position, back);
    world->bodies.placements.data[slot].center = position_add(world->bodies.placements.data[slot].center, back);
    body_set_velocities(world, slot, velocity, angular);
    if (!pressure.grounded) share_out(world, slot, excess, max_d(pressure.mass, mass_of(world, slot)));
    suspect_neighbors(world, slot);
    return true;
}

static void list_suspects(World* world, float least) {
    SortArray* order = &world->work.keys;
    order->count = 0;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        InitialVelocities* initial = &world->work.initial_velocities.data[i];
        if (!initial->unchecked) continue;
        initial->unchecked = false;
        int32_t slot = world->awake.bodies.data[i];
        if (vec3_length_squared(world->bodies.states.data[slot].velocity) <= least * least) continue;
        const Body* body = &world->bodies.records.data[slot];
        if (body->pair_count > 0 && body->joint_count == 0 && body_is_dynamic(world, slot))
            array_push(*order, (SortEntry){body->id, slot, 0});
    }
    sort_entries(order->data, order->count);
}

void squeezes_limit_speeds(World* world) {
    float least = PUSH_OUT_SPEED * speed_unit(world);
    bool limited = true;
    for (int32_t round = 0; round < MOST_ROUNDS && limited; round++) {
        list_suspects(world, least);
        limited = false;
        for (int32_t i = 0; i < world->work.keys.count; i++)
            limited |= limit_speed(world, world->work.keys.data[i].value, least);
    }
}
