// The measures of frame A as seen from frame B, in lanes. Each has a direction along which relative motion changes it:
// a linear one by the velocity of A's frame against the point of B that is there, an angular one by the relative spin.
#pragma once

#include "math/wide_trig.h"
#include "world/joints/records.h"

// In radians: a guard against overflow, on what one move adds to an angle that counts turns. A float that is much
// greater cannot tell one turn from the next.
#define MOST_COUNTED_TURN 1e6F

typedef struct JointPose {
    Wide3 axes[3]; // Of frame B, in the world.
    F4 offset[3];  // Of frame A, along those axes.
    F4 v[3], w;    // The rotation of frame A in frame B.
    F4 tilt[3];    // Only after joint_pose_tilt.
} JointPose;

typedef struct Measure {
    Wide3 direction; // In the world.
    F4 value;
} Measure;

INLINE bool measure_is_linear(int32_t measure) {
    return MEASURES_LINEAR >> measure & 1;
}

// Sets the pose from the frames' rotations in the world, and the vector from B's to A's.
INLINE void joint_pose_set(JointPose* pose, WideQuat a, WideQuat b, Wide3 gap) {
    WideMat3 axes = wide_mat3_from_quat(b);
    Wide3 offset = wide_mat3_transpose_mul(&axes, gap);
    WideQuat q = wide_quat_mul(wide_quat_conjugate(b), a);
    *pose = (JointPose){{axes.x, axes.y, axes.z}, {offset.x, offset.y, offset.z}, {q.v.x, q.v.y, q.v.z}, q.w, {{0}}};
}

// `free_axis` is an axis of the frames, or zero. Tilt is locked at zero, so 2 sin(θ/2) can stand for θ.
INLINE void joint_pose_tilt(JointPose* pose, Wide3 free_axis) {
    WideQuat swing = wide_quat_swing((WideQuat){{pose->v[0], pose->v[1], pose->v[2]}, pose->w}, free_axis);
    pose->tilt[0] = 2 * swing.v.x;
    pose->tilt[1] = 2 * swing.v.y;
    pose->tilt[2] = 2 * swing.v.z;
}

// A periodic measure is given within one turn of zero, either way.
void joint_measure(const JointPose* pose, int32_t measure, Measure* result);
