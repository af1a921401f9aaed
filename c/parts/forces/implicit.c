#include "parts/forces/implicit.h"

#include "world/bodies/ballast.h"
#include "world/bodies/loads.h"
#include "world/graph/pairs.h"
#include "world/joints/joints.h"

void implicit_add_force(World* world, int32_t slot, Vec3d force, Vec3d lever) {
    body_add_load(world, slot, vec3d_round_within(force, CN_MAX_LOAD), vec3d_round_within(lever, CN_MAX_COORDINATE),
                  vec3(0, 0, 0));
}

static bool responds(const World* world, int32_t slot) {
    return slot != NONE && body_is_dynamic(world, slot) && body_is_awake(world, slot);
}

static Vec3d over_mass(const World* world, int32_t slot, Vec3d v) {
    Vec3 inverse = world->bodies.dynamics.data[slot].inverse_mass;
    return vec3d(inverse.x * v.x, inverse.y * v.y, inverse.z * v.z);
}

static Vec3d gravity_on(const World* world, int32_t slot) {
    return vec3d_scale(vec3_widen(world->settings.gravity), world->bodies.dynamics.data[slot].gravity_factor);
}

// What the collision step will add to the velocity of a body's centre.
static Vec3d predicted_gain(const World* world, int32_t slot) {
    Vec3d force = vec3d_add_scaled(vec3_widen(world->bodies.loads.data[slot].force), gravity_on(world, slot),
                                   world->bodies.records.data[slot].mass);
    return vec3d_scale(over_mass(world, slot, force), world->dt);
}

double implicit_burden(const World* world, int32_t slot) {
    const Body* bodies = world->bodies.records.data;
    double most = 0;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (joint_edge_moves_other(world, edge)) most = max_d(most, bodies[joint_edge_other(world, edge)].mass);
    }
    for (int32_t edge = bodies[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t other = edge_other(world, edge);
        if (world->graph.pairs.data[pair_of_edge(edge)].contact != NONE && body_is_dynamic(world, other))
            most = max_d(most, bodies[other].mass);
    }
    return most;
}

Vec3d implicit_velocity(const World* world, int32_t slot) {
    return vec3d_add(vec3_widen(world->bodies.states.data[slot].velocity), predicted_gain(world, slot));
}

double implicit_damping(double stiffness, double inverse_mass, double dt) {
    return min_d(1, stiffness * inverse_mass * dt * dt) * stiffness * dt;
}

void implicit_add_row(World* world, const SpringRow* row, Vec3d direction, double error) {
    double speed = vec3d_dot(direction, row->velocity);
    double inverse_mass = 0;
    double predicted_inverse_mass = 0;
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = row->slots[side];
        if (!responds(world, slot)) continue;
        Vec3d moment = vec3d_cross(row->levers[side], direction);
        Vec3d spin = body_spin_from(world, slot, moment);
        double own = vec3d_dot(direction, over_mass(world, slot, direction)) + max_d(vec3d_dot(moment, spin), 0);
        inverse_mass += own;
        if (row->ballasted[side]) continue;
        predicted_inverse_mass += own;
        speed += (1 - 2 * side) * (vec3d_dot(direction, predicted_gain(world, slot)) +
                                   world->dt * vec3d_dot(spin, vec3_widen(world->bodies.loads.data[slot].torque)));
    }
    double damping = row->damping + implicit_damping(row->stiffness, inverse_mass, world->dt);
    double force = -(row->stiffness * error + damping * speed) / (1 + damping * predicted_inverse_mass * world->dt);
    for (int32_t side = 0; side < 2 && row->slots[side] != NONE; side++) {
        int32_t slot = row->slots[side];
        implicit_add_force(world, slot, vec3d_scale(direction, (1 - 2 * side) * force), row->levers[side]);
        // Two ends that both give take out the speed twice over.
        if (row->ballasted[side] && responds(world, slot))
            ballast_add_damper(world, slot, direction, vec3d_cross(row->levers[side], direction),
                               responds(world, row->slots[1 - side]) ? 2 * damping : damping);
    }
}

double implicit_share_left(double speed, double linear, double quadratic, double inverse_mass, double dt) {
    double b = 1 + linear * inverse_mass * dt;
    return 2 / (b + sqrt(b * b + 4 * quadratic * speed * inverse_mass * dt));
}
