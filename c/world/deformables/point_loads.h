// Impulses and forces on some of a deformable's points. A place is from its body, in the world's axes.
#pragma once

#include "math/vector_double.h"
#include "world/deformables/deformable.h"

// Finds the medium of each point or particle of one that is awake, which is empty until something adds to it. It lasts
// until this is next called. Null when memory has run out.
Medium* active_media(World* world, ActiveDeformable* active, int32_t count);

INLINE Medium* deformable_media(World* world, ActiveDeformable* active, const Deformable* deformable) {
    return active_media(world, active, deformable->mesh->points.count);
}

INLINE void medium_add_force(Medium* medium, Vec3d force) {
    medium->force = vec3d_round_within(position_add(force, medium->force), CN_MAX_LOAD);
}

// Adds the force -damping (v - flow), whichever way the point faces.
INLINE void medium_add_damper(Medium* medium, double damping, Vec3d flow) {
    damping = min_d(damping, CN_MAX_LOAD);
    medium_add_force(medium, vec3d_scale(flow, damping));
    medium->damping = (float)min_d(medium->damping + damping, CN_MAX_LOAD);
}

// Adds a drag per area on a point that has this velocity.
void medium_add_flow(Medium* medium, double linear, double quadratic, Vec3d flow, Vec3d velocity);

// The point that is nearest to a place.
int32_t deformable_nearest_point(const Deformable* deformable, Vec3 place);

// An impulse or a force at a place is shared by the points near it. A null place makes it a couple about the centre.
void deformable_apply_impulse(World* world, const Deformable* deformable, Vec3 impulse, const Vec3* place);
void deformable_apply_force(World* world, const Deformable* deformable, Vec3 force, const Vec3* place);

// The same force for one collision step, from a hook before the solve. False when memory has run out.
bool deformable_add_force(World* world, const Deformable* deformable, Vec3 force, const Vec3* place);

// Adds the forces that were applied for this step, and forgets those that it is the end of.
bool deformable_take_forces(World* world, const Deformable* deformable);

// After the points' own velocities have changed: moves their mean to the body, and wakes it.
void deformable_share_momentum(World* world, const Deformable* deformable);

// The force that a deformable put on a dynamic body in its last sub-step, by touches and by pins.
Vec3 deformable_load_on(const World* world, const Deformable* deformable, int32_t slot);

bool deformable_is_pinned_to(const World* world, int32_t slot, int32_t other);
