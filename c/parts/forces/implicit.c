#include "parts/forces/implicit.h"

#include "world/bodies/loads.h"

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

Vec3d implicit_velocity(const World* world, int32_t slot) {
    return vec3d_add(vec3_widen(world->bodies.states.data[slot].velocity), predicted_gain(world, slot));
}

double implicit_damping(double stiffness, double inverse_mass, double dt) {
    return min_d(1, stiffness * inverse_mass * dt * dt) * stiffness * dt;
}

void implicit_add_row(World* world, const SpringRow* row, Vec3d direction, double error) {
    double speed = vec3d_dot(direction, row->velocity);
    double inverse_mass = 0;
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = row->slots[side];
        if (!responds(world, slot)) continue;
        Vec3d moment = vec3d_cross(row->levers[side], direction);
        Vec3d spin = body_spin_from(world, slot, moment);
        inverse_mass += vec3d_dot(direction, over_mass(world, slot, direction)) + max_d(vec3d_dot(moment, spin), 0);
        speed += (1 - 2 * side) * (vec3d_dot(direction, predicted_gain(world, slot)) +
                                   world->dt * vec3d_dot(spin, vec3_widen(world->bodies.loads.data[slot].torque)));
    }
    double damping = row->damping + implicit_damping(row->stiffness, inverse_mass, world->dt);
    double force = -(row->stiffness * error + damping * speed) / (1 + damping * inverse_mass * world->dt);
    for (int32_t side = 0; side < 2 && row->slots[side] != NONE; side++)
        implicit_add_force(world, row->slots[side], vec3d_scale(direction, (1 - 2 * side) * force), row->levers[side]);
}

double implicit_share_left(double speed, double linear, double quadratic, double inverse_mass, double dt) {
    double b = 1 + linear * inverse_mass * dt;
    return 2 / (b + sqrt(b * b + 4 * quadratic * speed * inverse_mass * dt));
}
