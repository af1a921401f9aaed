// What the numbers of a saved body must be, for a world to step it safely.
#pragma once

#include "state/stored_world.h"

// A guard against overflow, in lengths or radians a second. A world can go beyond the limits on arguments, by falling
// for long enough, say. The square of this speed is still a million times less than FLT_MAX.
#define MOST_SPEED 1e16F

INLINE bool position_is_sane(Position p) {
    return fabs(p.x) + fabs(p.y) + fabs(p.z) <= MOST_COORDINATE;
}

INLINE bool rotation_is_unit(Quat q) {
    return fabsf(quat_dot(q, q) - 1) < 5e-6F;
}

// Whether each of four floats in a row is within its limit of zero. A NaN is not.
INLINE Mask row_within(const void* record, size_t offset, F4 limits) {
    return f4_abs(f4_load((const char*)record + offset)) <= limits;
}

ASSERT_LANE(StoredBody, velocity, 3, angular_velocity);
ASSERT_LANE(StoredBody, force, 3, torque);
ASSERT_LANE(StoredBody, torque, 3, quiet_time);
ASSERT_LANE(CachedBody, travel, 3, swing);

INLINE bool stored_body_is_valid(const StoredBody* body) {
    const float load = 4 * CN_MAX_LOAD;
    Mask within = row_within(body, offsetof(StoredBody, velocity), f4(MOST_SPEED)) &
                  row_within(body, offsetof(StoredBody, velocity.z), f4(MOST_SPEED)) &
                  row_within(body, offsetof(StoredBody, force), f4(load)) &
                  row_within(body, offsetof(StoredBody, torque), (F4){load, load, load, FLT_MAX});
    return position_is_sane(body->position) && position_is_sane(body->previous_position) &&
           rotation_is_unit(body->rotation) && rotation_is_unit(body->previous_rotation) && mask_bits(~within) == 0 &&
           body->quiet_time >= 0;
}

INLINE bool cached_body_is_valid(const CachedBody* cached) {
    const float far = (float)(2 * MOST_COORDINATE);
    Mask within = row_within(cached, offsetof(CachedBody, travel), f4(FLT_MAX)) &
                  row_within(cached, offsetof(CachedBody, corners[0]), f4(far)) &
                  row_within(cached, offsetof(CachedBody, corners[1].y), (F4){far, far, FLT_MAX, FLT_MAX}) &
                  row_within(cached, offsetof(CachedBody, corners[2].z), f4(FLT_MAX));
    return position_is_sane(cached->center) && in_range(cached->swung, 0, DBL_MAX) && mask_bits(~within) == 0 &&
           cached->swing >= 0 && cached->corners[0].x <= cached->corners[1].x &&
           cached->corners[0].y <= cached->corners[1].y && cached->corners[0].z <= cached->corners[1].z;
}

INLINE bool trend_is_valid(const Trend* trend) {
    return in_range(trend->samples, 1, TREND_SAMPLES) && in_range(trend->sampled_at, 0, FLT_MAX) &&
           vec3_within(trend->motion, MOST_SPEED) && vec3_within(trend->acceleration, FLT_MAX);
}
