#include "solver/impacts/paths.h"

#include "solver/solver_bodies.h"
#include "world/bodies/mass.h"
#include "world/graph/colliders.h"
#include "world/graph/pairs.h"
#include "world/tolerances.h"

static void set_response(const World* world, Path* path) {
    const Dynamics* dynamics = &world->bodies.dynamics.data[path->slot];
    Quat principal = quat_mul(world->bodies.states.data[path->slot].rotation, dynamics->inertia_rotation);
    WideSym3 m =
        world_inverse_inertia(wide_quat(principal), wide3(dynamics->inverse_inertia), i4((int32_t)dynamics->flags));
    path->inverse_inertia[0] = (F4){m.xx[0], m.xy[0], m.xz[0], 0};
    path->inverse_inertia[1] = (F4){m.xy[0], m.yy[0], m.yz[0], 0};
    path->inverse_inertia[2] = (F4){m.xz[0], m.yz[0], m.zz[0], 0};
    path->inverse_mass = row_from_vec3(dynamics->inverse_mass);
    F4 free_acceleration = row_from_vec3(world->settings.gravity) * dynamics->gravity_factor +
                           path->inverse_mass * row_from_vec3(world->bodies.loads.data[path->slot].force);
    path->free_acceleration = f4_keep(path->inverse_mass > f4(0), f4_finite(free_acceleration));
    if (!body_is_held(world, path->slot)) path->acceleration = path->free_acceleration;
}

Path* path_of(Paths* paths, int32_t slot) {
    World* world = paths->world;
    if (slot == NONE || !body_is_awake(world, slot)) return paths->items;
    Path* path = path_find(paths, slot);
    if (path != NULL) return path;
    world->work.solver_indices.data[slot] = paths->count;
    path = &paths->items[paths->count++];
    *path = (Path){.velocity = row_from_vec3(world->bodies.states.data[slot].velocity),
                   .spin = row_from_vec3(world->bodies.states.data[slot].angular_velocity),
                   .slot = slot,
                   .dynamic = body_is_dynamic(world, slot)};
    if (path->dynamic) set_response(world, path);
    return path;
}

// Extreme loads and step lengths can overflow, so results are clamped.
INLINE F4 bounded(F4 row, float limit) {
    return f4_clamp(f4_finite(row), f4(-limit), f4(limit));
}

void path_deflect(const Paths* paths, Path* path, float time) {
    const Dynamics* dynamics = &paths->world->bodies.dynamics.data[path->slot];
    F4 change = capped_row(path->impact_velocity, dynamics->max_speed) - path_velocity(paths, path, time);
    F4 spin = bounded(capped_row(path->impact_spin, dynamics->max_angular_speed), CN_MAX_RATE);
    path->velocity = bounded(path->velocity + change, CN_MAX_RATE);
    path->start_shift = bounded(path->start_shift - time * change, CN_MAX_SIZE);
    path->start_turn = bounded(path->start_turn - time * (spin - path->spin), CN_MAX_SIZE);
    path->spin = spin;
    path->struck = true;
}

F4 contact_opening(const Contact* contact, F4 linear_a, F4 angular_a, F4 linear_b, F4 angular_b) {
    Vec3 n = contact->normal;
    F4 turning = angular_b - angular_a;
    float along = f4_sum(row_from_vec3(n) * (linear_b - linear_a) +
                         (row_from_vec3(vec3_cross(contact->anchor_b, n)) * angular_b -
                          row_from_vec3(vec3_cross(contact->anchor_a, n)) * angular_a));
    return along + contact->lever1 * f4_sum(turning * row_from_vec3(contact->tangent)) +
           contact->lever2 * f4_sum(turning * row_from_vec3(vec3_cross(n, contact->tangent)));
}

ContactSample sample_contact(Paths* paths, const Contact* contact, float time) {
    Path* a = path_of(paths, contact->body_a);
    Path* b = path_of(paths, contact->body_b);
    F4 opened = contact_opening(contact, path_shift(paths, a, time), a->start_turn + time * a->spin,
                                path_shift(paths, b, time), b->start_turn + time * b->spin);
    Mask used = (I4){0, 1, 2, 3} < i4(contact->point_count);
    const World* world = paths->world;
    float radius = min_f(collider_shape(world, contact->body_a, contact->leaf_a)->inner_radius,
                         collider_shape(world, contact->body_b, contact->leaf_b)->inner_radius);
    return (ContactSample){{a, b},
                           max_f(contact->slop, min_f(SLOP_PER_RADIUS * radius, MAX_SLOP * speed_unit(world))),
                           f4_select(used, contact->separation + opened, f4(UNUSED_SEPARATION)),
                           f4_keep(used, contact_opening(contact, path_velocity(paths, a, time), a->spin,
                                                         path_velocity(paths, b, time), b->spin))};
}

// A gap s that opens at the speed u, with the acceleration a, closes at the speed w = sqrt(u² - 2 a s), after the time
// 2 s / (w - u).
bool sample_predict_impact(const Paths* paths, const Contact* contact, const ContactSample* sample, float now,
                           float* time, float* speed) {
    float dt = paths->world->dt;
    float a =
        f4_sum(row_from_vec3(contact->normal) * (sample->sides[1]->acceleration - sample->sides[0]->acceleration));
    F4 s = sample->gaps;
    F4 u = sample->speeds;
    Mask apart = s > f4(0);
    F4 w = f4_select(apart, f4_sqrt(f4_max(f4(0), u * u - 2 * a * s)), -u);
    F4 delay = f4_keep(apart, 2 * s / (w - u));

    // A solver slows a point that its next sub-step would close, and a body falls further in a whole step than in
    // sub-steps. Either would take speed from the bounce, so a point that nearly closes is struck as the step ends.
    float left = dt - now;
    F4 last_speed = -(u + a * left);
    F4 early = f4_min(f4(contact->slop), last_speed * paths->h) + max_f(0, -0.5F * a * dt * dt);
    Mask in_time = (w > f4(0)) & (w > u) & (delay <= f4(left));
    Mask nearly = (last_speed > f4(0)) & (s + left * (u + 0.5F * a * left) < early);
    delay = f4_select(in_time, delay, f4_select(nearly, f4(left), f4(INFINITY)));
    float least = f4_least(delay);
    *time = min_f(dt, now + least);
    *speed = f4_greatest(f4_keep(delay == f4(least), f4_select(in_time, w, last_speed)));
    return least <= left;
}
