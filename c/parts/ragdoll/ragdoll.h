// What the files of this folder share.
#pragma once

#include "include/cairn/ragdoll.h"
#include "math/vector_double.h"
#include "parts/kind.h"

// Muscles and joint friction are sized for the Earth, in metres per second squared, whatever gravity the world has.
#define EARTH_GRAVITY 9.81

typedef struct Ragdoll {
    cn_Ragdoll head;
    cn_Bone bones[];
} Ragdoll;

INLINE int32_t bone_count(const GamePart* part) {
    return (int32_t)part->head.bodies.count;
}

// The torque that holds out level all that hangs on a bone's pivot.
INLINE double bone_weight_torque(const World* world, const cn_Bone* bone) {
    return EARTH_GRAVITY * world->settings.length_unit * bone->load * bone->reach;
}

INLINE float bounded_load(double load) {
    return (float)min_d(load, CN_MAX_LOAD);
}

void human_bones(float height, cn_BoneDef bones[CN_HUMAN_BONES]);

// Also normalises axes and rotations.
bool skeleton_check(cn_BoneDef* defs, int32_t count);

// Fills in the bones, but for their targets, from defs that all have a mass.
void skeleton_derive(const cn_BoneDef* defs, int32_t count, Ragdoll* ragdoll);

// Whether two bones touch, or all but touch, in the rest pose.
bool bones_crowd(const cn_BoneDef* a, const cn_BoneDef* b);

// The product, kept at unit length.
Quat turned_by(Quat a, Quat b);

cn_BonePose bone_pose(Position position, Quat q);
Quat bone_pose_rotation(const cn_BonePose* pose);

// The angle of a joint's rotation about x, within its limits.
float bone_twist(const cn_Bone* bone, Quat turn);

// The rotation of its body against its parent's in the target pose.
Quat bone_target_in_parent(const cn_Bone* bone);

// False if a position or rotation that counts is invalid. It normalises them.
bool pose_check(cn_BonePose* pose, int32_t count);

// Makes the first `count` bones of a checked pose the target.
void pose_aim(Ragdoll* ragdoll, const cn_BonePose* pose, int32_t count);

// The bodies' positions and rotations in the target pose, at rest. False if one is out of range.
bool pose_bodies(const Ragdoll* ragdoll, int32_t count, BodyState* states);

// Gives the joints the springs that the targets and strengths call for. There must be room for an axis for each bone.
void muscles_update(World* world, const GamePart* part, int32_t count);

// Keeps muscles steady at the present length of step, and leads each first bone toward its target.
bool muscles_prepare(World* world, PartBatch batch);

cn_Result ragdoll_create(World* world, GamePart* part, void* bytes, uint32_t size);
