#define CN_OPTIMIZE_FOR_SPEED

#include "state/stored_joints.h"

#include "state/stored_checks.h"
#include "world/joints/arguments.h"

StoredJoint stored_joint(const World* world, int32_t index) {
    const Joint* joint = &world->joints.records.data[index];
    const JointSetup* setup = &world->joints.setups.data[index];
    StoredJoint stored = {.id = joint->id,
                          .kind = setup->kind,
                          .points = {setup->points[0], setup->points[1]},
                          .rotations = {setup->rotations[0], setup->rotations[1]},
                          .angle = setup->angle,
                          .force = joint->force,
                          .torque = joint->torque,
                          .flags = (joint->flags & JOINT_BROKEN ? STORED_BROKEN : 0) |
                                   (joint->flags & JOINT_JUMPED ? STORED_JUMPED : 0)};
    for (int32_t axis = setup->first_axis; axis != NONE; axis = world->joints.axes.data[axis].next) stored.axis_count++;
    return stored;
}

CachedJoint cached_joint(const World* world, int32_t index) {
    const Joint* joint = &world->joints.records.data[index];
    const JointSetup* setup = &world->joints.setups.data[index];
    CachedJoint cached = {{joint->arms[0].length, joint->arms[1].length},
                          joint->impulse,
                          joint->impulse_length,
                          joint->angular_impulse,
                          {{0, 0, 0}},
                          setup->tension,
                          setup->credit,
                          joint->flags,
                          joint->color};
    memcpy(cached.pull_impulses, setup->pull_impulses, sizeof cached.pull_impulses);
    return cached;
}

bool stored_joint_is_valid(const SavedWorld* saved, uint32_t place, const StoredJoint* joint, uint32_t first_axis) {
    cn_JointOptions options;
    READ_STRUCT(saved, joints, place, JOINT_OPTIONS_SCHEMA, &options);
    // A drive's default target is wherever its body is.
    bool valid = position_is_sane(options.target_position);
    options.target_position = (Position){0, 0, 0};
    valid = valid && joint_options_check(&options) && joint->kind < CN_JOINT_KIND_COUNT &&
            joint->bodies[0] < saved->bodies.count &&
            (joint->bodies[1] < saved->bodies.count || joint->bodies[1] == STORED_WORLD_BODY) &&
            joint->bodies[0] != joint->bodies[1] && position_is_sane(joint->points[0]) &&
            position_is_sane(joint->points[1]) && rotation_is_unit(joint->rotations[0]) &&
            rotation_is_unit(joint->rotations[1]) && fabs(joint->angle) <= MOST_COORDINATE &&
            vec3_within(joint->force, FLT_MAX) && vec3_within(joint->torque, FLT_MAX) &&
            joint->axis_count <= saved->axes.count - first_axis;
    for (uint32_t i = 0; valid && i < joint->axis_count; i++) {
        cn_AxisDef def;
        READ_STRUCT(saved, axes, first_axis + i, AXIS_DEF_SCHEMA, &def);
        valid = axis_def_is_valid(joint->kind, &def);
    }
    return valid;
}

const uint8_t* stored_numbers_next(const SavedWorld* saved, uint32_t* at, uint32_t* count) {
    double stored = 0;
    if (*at < saved->joint_numbers.count) READ_CACHE(saved->joint_numbers, *at, &stored);
    if (!(stored >= 1 && stored < saved->joint_numbers.count - *at)) return NULL;
    *count = (uint32_t)stored;
    *at += 1 + *count;
    return saved->joint_numbers.bytes + (*at - *count) * sizeof stored;
}

static void copy_finite(void* to, const void* from, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(float)) {
        float number;
        memcpy(&number, (const char*)from + offset, sizeof number);
        number = f4_finite(f4(number))[0];
        memcpy((char*)to + offset, &number, sizeof number);
    }
}

void joint_take_cache(World* world, int32_t index, const CachedJoint* cached) {
    Joint* joint = &world->joints.records.data[index];
    for (int32_t side = 0; side < 2; side++) joint->arms[side].length = max_f(0, cached->arm_lengths[side]);
    copy_finite(&joint->impulse, &cached->impulse, sizeof joint->impulse);
    joint->impulse_length = max_f(0, cached->impulse_length);
    copy_finite(&joint->angular_impulse, &cached->angular_impulse, sizeof joint->angular_impulse);
    JointSetup* setup = &world->joints.setups.data[index];
    copy_finite(setup->pull_impulses, cached->pull_impulses, sizeof cached->pull_impulses);
    copy_finite(&setup->tension, &cached->tension, sizeof cached->tension);
    copy_finite(&setup->credit, &cached->credit, sizeof cached->credit);
}

void axis_take_cache(JointAxis* axis, const void* cached) {
    copy_finite(axis->impulses, cached, sizeof(CachedAxis));
}
