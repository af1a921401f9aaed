#include "world/joints/efforts.h"

#include "world/bodies/loads.h"
#include "world/joints/frames.h"
#include "world/joints/transmissions.h"

static void apply_along_rows(World* world, int32_t index, int32_t measure, float effort) {
    int32_t slots[MOST_TRANSMITTED];
    TransmittedAxis axis;
    int32_t count = transmission_measure_now(world, index, measure, slots, &axis);
    for (int32_t i = 0; i < count; i++) {
        if (slots[i] == NONE) continue;
        body_apply_load(world, slots[i], vec3d_round_within(vec3d_scale(axis.linear[i], effort), CN_MAX_LOAD),
                        vec3(0, 0, 0), vec3d_round_within(vec3d_scale(axis.angular[i], effort), CN_MAX_LOAD));
    }
}

// Both forces act at frame A, so that they make no couple, and neither momentum changes.
void joint_apply_effort(World* world, int32_t index, int32_t axis, float effort) {
    const Joint* joint = &world->joints.records.data[index];
    if (effort == 0 || !(joint->flags & JOINT_ACTS)) return;
    if (joint_axis_has_rows(world, index, axis)) {
        apply_along_rows(world, index, axis, effort);
        return;
    }
    JointPose pose;
    joint_read_pose(world, index, &pose);
    Measure measure;
    joint_measure(&pose, axis, &measure);
    const Vec3 none = {0};
    for (int32_t side = 0; side < 2 && joint->bodies[side] != NONE; side++) {
        int32_t slot = joint->bodies[side];
        Vec3 load = vec3_scale(wide3_lane(&measure.direction, 0), side == 0 ? effort : -effort);
        if (measure_is_linear(axis)) {
            Vec3 lever = position_sub(joint_point(world, index, 0), world->bodies.placements.data[slot].center);
            body_apply_load(world, slot, load, lever, none);
        } else {
            body_apply_load(world, slot, none, none, load);
        }
    }
}
