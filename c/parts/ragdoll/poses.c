// Converts between poses in world space and the rotations of joints.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/trig.h"
#include "parts/ragdoll/ragdoll.h"
#include "world/bodies/arguments.h"

Quat bone_pose_rotation(const cn_BonePose* pose) {
    const double* q = pose->rotation;
    return (Quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]};
}

cn_BonePose bone_pose(Position position, Quat q) {
    return (cn_BonePose){position, {q.x, q.y, q.z, q.w}};
}

bool pose_check(cn_BonePose* pose, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        for (int32_t k = 0; k < 4; k++) {
            if (!arg_in_range("rotation", pose[i].rotation[k], -CN_MAX_LOAD, CN_MAX_LOAD))
                return arg_inside(false, "pose", i);
        }
        Quat rotation = bone_pose_rotation(&pose[i]);
        if (!arg_rotation("rotation", &rotation)) return arg_inside(false, "pose", i);
        pose[i] = bone_pose(pose[i].position, rotation);
    }
    return arg_position("pose[0].position", &pose->position);
}

float bone_twist(const cn_Bone* bone, Quat turn) {
    double middle = 0.5 * (bone->min + bone->max);
    double angle = 2 * trig_atan2(turn.x, turn.w);
    angle -= 2 * PI * floor((angle - middle) / (2 * PI) + 0.5);
    return clamp_f((float)angle, bone->min, bone->max);
}

// Takes a rotation apart into a twist about x and then a swing, and shortens each to its limit.
static Quat within_limits(const cn_Bone* bone, Quat turn) {
    Quat twist = {turn.x, 0, 0, turn.w};
    if (!quat_normalize(&twist)) twist = QUAT_IDENTITY;
    Vec3d swing = vec3_widen(quat_to_rotation_vector(quat_mul(turn, quat_conjugate(twist))));
    return turned_by(quat_from_rotation_vector(vec3d_round_within(swing, bone->swing)),
                     quat_from_rotation_vector(vec3(bone_twist(bone, turn), 0, 0)));
}

static Quat body_rotation(const Ragdoll* ragdoll, const cn_BonePose* pose, int32_t index) {
    return turned_by(bone_pose_rotation(&pose[index]), quat_conjugate(ragdoll->bones[index].orientation));
}

void pose_aim(Ragdoll* ragdoll, const cn_BonePose* pose, int32_t count) {
    ragdoll->head.target = pose->position;
    ragdoll->bones[0].target = bone_pose_rotation(pose);
    for (int32_t i = 1; i < count; i++) {
        cn_Bone* bone = &ragdoll->bones[i];
        Quat own = turned_by(body_rotation(ragdoll, pose, i), bone->frame);
        Quat parent = turned_by(body_rotation(ragdoll, pose, bone->parent), bone->parent_frame);
        bone->target = within_limits(bone, turned_by(quat_conjugate(parent), own));
    }
}

Quat bone_target_in_parent(const cn_Bone* bone) {
    return turned_by(turned_by(bone->parent_frame, bone->target), quat_conjugate(bone->frame));
}

bool pose_bodies(const Ragdoll* ragdoll, int32_t count, BodyState* states) {
    BodyState base = {.position = ragdoll->head.target, .rotation = QUAT_IDENTITY};
    for (int32_t i = 0; i < count; i++) {
        const cn_Bone* bone = &ragdoll->bones[i];
        const BodyState* parent = i == 0 ? &base : &states[bone->parent];
        Quat rotation = turned_by(parent->rotation, bone_target_in_parent(bone));
        Vec3 offset = vec3_sub(quat_rotate(parent->rotation, bone->parent_pivot), quat_rotate(rotation, bone->pivot));
        states[i] = (BodyState){.position = position_add(parent->position, offset), .rotation = rotation};
        if (!position_is_valid(&states[i].position)) return false;
    }
    return true;
}
