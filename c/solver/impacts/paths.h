// Where bodies go within a step, and when that closes a contact.
#pragma once

#include "world/world.h"

// In sub-steps of h, a body that starts with v and gains a is at t (v + a (t + h) / 2), with a speed of v + a (t + h /
// 2). An impact that adds Δ at time t adds Δ to v, and -Δ t to the lead. Path 0 stands for everything that is at rest.
typedef struct Path {
    F4 velocity, spin;
    F4 lead, turn_lead;
    F4 acceleration; // Zero while something holds it up,
    F4 pull;         // and what it would be otherwise.
    F4 inverse_mass, inverse_inertia[3];
    F4 impact_velocity, impact_spin; // While an impact is solved.
    uint64_t struck_at;              // The moment of its last impact.
    int32_t slot;
    int32_t impact; // The last that it had a part in,
    int32_t spread; // and the last that it passed on.
    int32_t effort; // That has been spent on it.
    bool dynamic, struck;
} Path;

typedef struct Paths {
    World* world;
    Path* items;
    int32_t count;
    float h;
} Paths;

// Starts one if the body has none. The slot may be NONE.
Path* path_of(Paths* paths, int32_t slot);

// Null if it has none.
INLINE Path* path_find(const Paths* paths, int32_t slot) {
    int32_t index = paths->world->work.solver_indices.data[slot];
    return index > 0 && index < paths->count && paths->items[index].slot == slot ? &paths->items[index] : NULL;
}

INLINE F4 path_velocity(const Paths* paths, const Path* path, float time) {
    return path->velocity + path->acceleration * (time + 0.5F * paths->h);
}

INLINE F4 path_shift(const Paths* paths, const Path* path, float time) {
    return path->lead + time * (path->velocity + path->acceleration * (0.5F * (time + paths->h)));
}

INLINE F4 path_spin_from(const Path* path, Vec3 moment) {
    return path->inverse_inertia[0] * moment.x + path->inverse_inertia[1] * moment.y +
           path->inverse_inertia[2] * moment.z;
}

// Gives a path the velocities that an impact has left it with.
void path_deflect(const Paths* paths, Path* path, float time);

// A contact's points at one time.
typedef struct Closure {
    Path* sides[2];
    float touching; // A smaller gap is none to an impact, since real bodies flatten by as much.
    F4 gaps, speeds;
} Closure;

Closure closure_at(Paths* paths, const Contact* contact, float time);

// When, from `now` on, the next point closes, and how fast. False if none does within the step.
bool closure_foresee(const Paths* paths, const Contact* contact, const Closure* closure, float now, float* time,
                     float* speed);

// How motions of its two bodies open each point of a contact.
F4 contact_opening(const Contact* contact, F4 linear_a, F4 angular_a, F4 linear_b, F4 angular_b);
