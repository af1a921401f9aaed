// Predicts where bodies go within a step, and when their contacts close.
#pragma once

#include "world/world.h"

// A body's motion through the step. In sub-steps of h, a body with the velocity v and the acceleration a has moved by
// t (v + a (t + h) / 2) at time t, and has the velocity v + a (t + h / 2). An impact that adds Δ at time t adds Δ to v
// and -Δ t to start_shift, so that the position at t stays the same. Path 0 stands for every body that is not awake.
typedef struct Path {
    F4 velocity, spin;
    F4 start_shift, start_turn;
    F4 acceleration;      // Zero while a contact or joint holds the body up.
    F4 free_acceleration; // From gravity and loads alone.
    F4 inverse_mass, inverse_inertia[3];
    F4 impact_velocity, impact_spin; // While an impact is solved.
    uint64_t struck_at;              // The instant of its last impact.
    int32_t slot;
    int32_t impact; // The serial of the last impact that included it.
    int32_t spread; // The serial of the last impact that gathered its contacts and joints.
    int32_t effort; // Spent so far in this step: see MOST_EFFORT.
    bool dynamic, struck;
} Path;

typedef struct Paths {
    World* world;
    Path* items;
    int32_t count;
    float h;
} Paths;

// A body's path, which is made if it has none yet. The slot may be NONE.
Path* path_of(Paths* paths, int32_t slot);

// Null if the body has no path.
INLINE Path* path_find(const Paths* paths, int32_t slot) {
    int32_t index = paths->world->work.solver_indices.data[slot];
    return index > 0 && index < paths->count && paths->items[index].slot == slot ? &paths->items[index] : NULL;
}

INLINE F4 path_velocity(const Paths* paths, const Path* path, float time) {
    return path->velocity + path->acceleration * (time + 0.5F * paths->h);
}

INLINE F4 path_shift(const Paths* paths, const Path* path, float time) {
    return path->start_shift + time * (path->velocity + path->acceleration * (0.5F * (time + paths->h)));
}

INLINE F4 path_spin_from(const Path* path, Vec3 moment) {
    return path->inverse_inertia[0] * moment.x + path->inverse_inertia[1] * moment.y +
           path->inverse_inertia[2] * moment.z;
}

// Gives a path the velocities that an impact has left it with.
void path_deflect(const Paths* paths, Path* path, float time);

// A contact's points at one time.
typedef struct ContactSample {
    Path* sides[2];
    float touching; // An impact treats a smaller gap as closed, since real bodies flatten by as much.
    F4 gaps, speeds;
} ContactSample;

ContactSample sample_contact(Paths* paths, const Contact* contact, float time);

// Finds when, from `now` on, the next point closes, and how fast. False if none does within the step.
bool sample_predict_impact(const Paths* paths, const Contact* contact, const ContactSample* sample, float now,
                           float* time, float* speed);

// How much each point of a contact opens for the given displacements of its two bodies, or how fast for velocities.
F4 contact_opening(const Contact* contact, F4 linear_a, F4 angular_a, F4 linear_b, F4 angular_b);
