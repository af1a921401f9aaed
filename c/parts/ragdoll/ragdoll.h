// A ragdoll is a tree of bones, each a capsule body with a ball or hinge joint to its parent. The first bone is the
// root, whose joint is a drive to the world. Muscles are the joints' springs, which pull toward a target pose.
//
// skeleton.c derives joint frames and loads from the defs, assembly.c makes the bodies and joints, poses.c converts
// poses to joint rotations and back, tracking.c finds how fast the target moves, muscles.c sizes and aims the springs,
// and ragdoll.c holds the PartKind.
#pragma once

#include "include/cairn/ragdoll.h"
#include "math/vector_double.h"
#include "parts/kind.h"

// In metres per second squared. Muscles and joint friction are sized for the Earth, whatever gravity the world has.
// Test: physics/ragdoll "are held level by a joint friction of 1".
#define EARTH_GRAVITY 9.81

typedef struct Ragdoll {
    cn_Ragdoll head;
    cn_Bone bones[];
} Ragdoll;

INLINE int32_t bone_count(const GamePart* part) {
    return (int32_t)part->head.bodies.count;
}

// The torque about a bone's pivot that would hold the bone and its descendants out horizontally.
INLINE double bone_weight_torque(const World* world, const cn_Bone* bone) {
    return EARTH_GRAVITY * world->settings.length_unit * bone->load * bone->reach;
}

INLINE float bounded_load(double load) {
    return (float)min_d(load, CN_MAX_LOAD);
}

void human_bones(float height, cn_BoneDef bones[CN_HUMAN_BONES]);

// Checks the defs, and also normalises their axes and rotations.
bool skeleton_check(cn_BoneDef* defs, int32_t count);

// Fills in everything in the bones except their targets, and keeps their `def`. Every def must have a mass.
void skeleton_derive(const cn_BoneDef* defs, int32_t count, Ragdoll* ragdoll);

// Whether two bones touch, or nearly touch, in the rest pose.
bool bones_nearly_touch(const cn_BoneDef* a, const cn_BoneDef* b);

// The product a b, normalised.
Quat turned_by(Quat a, Quat b);

cn_BonePose bone_pose(Position position, Quat q);
Quat bone_pose_rotation(const cn_BonePose* pose);

// The angle of a joint's rotation about x, clamped to the bone's limits.
float bone_twist(const cn_Bone* bone, Quat turn);

// The rotation of the bone's body relative to its parent's body, in the target pose.
Quat bone_target_in_parent(const cn_Bone* bone);

// Normalises the rotations. Returns false if any rotation, or the root's position, is invalid. Other positions are
// unused.
bool pose_check(cn_BonePose* pose, int32_t count);

// Makes the first `count` bones of a checked pose the target.
void pose_aim(Ragdoll* ragdoll, const cn_BonePose* pose, int32_t count);

// Computes the bodies' states in the target pose, at rest. Returns false if a position is out of range.
bool pose_bodies(const Ragdoll* ragdoll, int32_t count, BodyState* states);

// Whether a target was given lately. Otherwise the target's motion and spins are all zeros.
INLINE bool target_is_recent(const Ragdoll* ragdoll) {
    return ragdoll->head.motion.is_fresh || ragdoll->head.motion.age > 0;
}

void target_forget_motion(Ragdoll* ragdoll, int32_t count);

// Renews the target's velocities at the start of a collision step, and passes a change in its speed on to the bodies.
// Returns whether any of the target moves, or did until now.
bool target_track(World* world, const GamePart* part);

// Gives the joints the springs that the targets and strengths call for. The caller must have reserved one joint axis
// for each bone.
void muscles_update(World* world, const GamePart* part, int32_t count);

// Resizes the muscles if the sub-step's length has changed, and aims them at where each target has moved to.
bool muscles_prepare(World* world, PartBatch batch);

cn_Result ragdoll_create(World* world, GamePart* part, void* bytes, uint32_t size);
