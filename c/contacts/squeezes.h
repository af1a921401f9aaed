// A body that is squeezed between two that will not give way leaves like a pip, at their speed over the sine of a small
// angle; and contacts that cannot undo a deep overlap wind up, and fire it off when one of them gives. Real bodies
// would dent instead. So such a body gains no more speed than a plain impact from what presses on it could give.
#pragma once

#include "world/tolerances.h"

// Before the solve: reserves space for the initial velocities. False when memory has run out.
INLINE bool squeezes_reserve(World* world) {
    return array_renew(&world->allocator, world->work.initial_velocities, world->awake.bodies.count);
}

// A solver calls this as it gives a body its new velocity. The body will be checked only if it has gained more speed
// than gravity gives, and is faster than PUSH_OUT_SPEED.
INLINE void squeezes_record_velocities(World* world, int32_t awake_index, const BodyState* before, Vec3 velocity) {
    float least = PUSH_OUT_SPEED * world->settings.length_unit;
    float squared = vec3_length_squared(velocity);
    bool sped_up = squared > least * least &&
                   squared > vec3_length_squared(vec3_add_scaled(before->velocity, world->settings.gravity, world->dt));
    world->work.initial_velocities.data[awake_index] =
        (InitialVelocities){.velocities = {before->velocity, before->angular_velocity}, .unchecked = sped_up};
}

// After the solve: limits the speeds of squeezed bodies.
void squeezes_limit_speeds(World* world);
