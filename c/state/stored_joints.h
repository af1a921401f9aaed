// The records of one joint, to and from a world.
#pragma once

#include "state/stored_world.h"

// Its `bodies` are left for the caller.
StoredJoint stored_joint(const World* world, int32_t index);
CachedJoint cached_joint(const World* world, int32_t index);

// Also checks the joint's options and axes, which are at `place` and `first_axis` in their sections.
bool stored_joint_is_valid(const SavedWorld* saved, uint32_t place, const StoredJoint* joint, uint32_t first_axis);

// Returns the bytes of the transmission whose run of numbers begins at `*at`, and moves that past it. Null if the
// section has no such run.
const uint8_t* stored_numbers_next(const SavedWorld* saved, uint32_t* at, uint32_t* count);

// Whether a joint is of the stored kind. A ball that was given no axis has none to set, and so is a kind of its own.
INLINE bool joint_is_like(const World* world, int32_t index, const StoredJoint* stored) {
    const JointSetup* setup = &world->joints.setups.data[index];
    return setup->kind == stored->kind &&
           (setup->kind != CN_JOINT_BALL || (setup->first_axis != NONE) == (stored->axis_count > 0));
}

// The flags of Joint that the records hold.
INLINE uint32_t stored_joint_flags(const StoredJoint* stored, const CachedJoint* cached, bool enabled) {
    return (cached->flags & JOINT_HISTORY) | (stored->flags & STORED_JUMPED ? JOINT_JUMPED : 0) |
           ((stored->flags & STORED_BROKEN) && !enabled ? JOINT_BROKEN : 0);
}

// These take any bytes, at any address. Numbers that are not finite become zero.
void joint_take_cache(World* world, int32_t index, const CachedJoint* cached);
void axis_take_cache(JointAxis* axis, const void* cached);
