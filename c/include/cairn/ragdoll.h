// Ragdolls. See parts.h for the functions that make and change a part.
#ifndef CAIRN_RAGDOLL_H
#define CAIRN_RAGDOLL_H

#include "parts.h"

CN_BEGIN

#define CN_MAX_BONES 256
#define CN_HUMAN_BONES 12
#define CN_MAX_STRENGTH 10

/// A capsule and its joint to its parent, as they are in the rest pose. Angles count from that pose.
typedef struct cn_BoneDef {
    cn_Vec3 from, to; ///< The centres of its caps.
    cn_Vec3 pivot;    ///< Its joint, and the origin of its frame in poses.
    /// Of a hinge. For a ball joint, the middle of the cone that holds the bone's own direction, which runs from its
    /// pivot to its centre; zero means that direction.
    cn_Vec3 axis;
    cn_Quat rotation; ///< Of its frame in poses.
    float radius;
    float mass;     ///< Zero: by its volume.
    float swing;    ///< The half angle of the cone, up to pi.
    float min, max; ///< The angle of a hinge, or else the twist about the bone's direction. Within pi of zero.
    int32_t parent; ///< An earlier bone. CN_NO_INDEX for the first, and no other.
    uint32_t hinge; ///< 0 or 1.
    uint32_t unused;
} cn_BoneDef;

/// A pose is one of these for each bone. Where one is taken, only the first position counts, and joints are held
/// within their limits.
typedef struct cn_BonePose {
    cn_Position position;
    double rotation[4];
} cn_BonePose;

/// Makes a CN_PART_RAGDOLL. It is followed by `bone_count` cn_BoneDef, and then by a pose if it has one. Bone i is
/// the part's body i, and hangs by joint i; joint 0 is a drive to the world, which is disabled while it is not used.
typedef struct cn_RagdollDef {
    cn_Position position; ///< With `rotation`, takes the rest pose or the given one into the world.
    cn_Quat rotation;
    cn_Vec3 velocity, angular_velocity; ///< As one rigid body, about its first pivot.
    float height;                       ///< Of the human.
    float mass;                         ///< Of all the bones, which keep their shares. Zero: their sum.
    float friction;                     ///< Of its surface.
    float joint_friction;               ///< As a share of the torque that would hold a joint's limb out level on Earth.
    float strength;                     ///< All three of cn_RagdollStrength. The target is the starting pose.
    uint32_t layer;
    uint32_t events;     ///< 0 or 1, as is `has_pose`.
    uint32_t bone_count; ///< Zero: a human of CN_HUMAN_BONES, who stands on the origin and faces +z.
    uint32_t has_pose;
    uint32_t unused;
} cn_RagdollDef;

CN_API void cn_ragdoll_defaults(const cn_World* world, cn_RagdollDef* def);

/// Each is from 0, for none, to CN_MAX_STRENGTH. At 1 it holds its target firmly.
typedef struct cn_RagdollStrength {
    float joints;
    float upright; ///< Turns the first bone to its target in the world,
    float follow;  ///< and moves it there.
} cn_RagdollStrength;

typedef struct cn_BoneStrength {
    uint32_t bone;
    float share; ///< Of the strength of the joints, from 0 to CN_MAX_STRENGTH. It starts at 1.
} cn_BoneStrength;

typedef enum cn_RagdollCommand {
    CN_RAGDOLL_COMMAND_SET_POSE = 0,          ///< Takes a pose. Teleports there, at rest, and makes that the target.
    CN_RAGDOLL_COMMAND_SET_TARGET_POSE = 1,   ///< Takes a pose.
    CN_RAGDOLL_COMMAND_SET_TARGET_ROOT = 2,   ///< Takes a cn_BonePose: the target of the first bone.
    CN_RAGDOLL_COMMAND_SET_STRENGTH = 3,      ///< Takes a cn_RagdollStrength.
    CN_RAGDOLL_COMMAND_SET_BONE_STRENGTH = 4, ///< Takes a cn_BoneStrength.
} cn_RagdollCommand;

/// Writes the present pose, blended as by cn_bodies_read_poses. The place of a bone whose body is gone is left as it
/// was.
CN_API cn_Result cn_ragdoll_read_pose(const cn_World* world, cn_PartId id, float alpha, cn_BonePose* pose);

/// How the target of the first pivot moves, as told by the targets that were given lately. All zeros if none was.
typedef struct cn_TargetMotion {
    cn_Position last;  ///< The newest target that a step has seen.
    cn_Vec3 rate;      ///< From the target before that one.
    cn_Vec3 velocity;  ///< What the muscles follow: the rate that is expected next.
    float age;         ///< The seconds simulated since `last` was given,
    float interval;    ///< and from the target before until then.
    uint32_t is_fresh; ///< 1 from when a target is given until the next step.
    uint32_t unused;
} cn_TargetMotion;

/// The same for the target of a bone, with angular velocities in the axes of its `parent_frame`.
typedef struct cn_TargetSpin {
    cn_Quat last;
    cn_Vec3 rate, velocity, acceleration;
    uint32_t unused;
} cn_TargetSpin;

/// The data of a ragdoll, which is followed by a cn_Bone for each bone.
typedef struct cn_Ragdoll {
    cn_Position target; ///< Of the first pivot.
    cn_RagdollStrength strength;
    float sub_step; ///< The length of sub-step that its springs are sized for. Zero before the first.
    /// These two are only to be read back: no step or hash depends on them. Data of an earlier release has neither.
    float height;         ///< Of the human. Zero if its bones were given.
    float joint_friction; ///< As in its def. Negative if it is not known.
    cn_TargetMotion motion;
} cn_Ragdoll;

/// A joint's frames have x along the hinge or the bone. The first bone's are its frame in poses, and the world's.
typedef struct cn_Bone {
    cn_Vec3 pivot, parent_pivot; ///< Local to its body, and to its parent's.
    cn_Quat frame, parent_frame; ///< Of its joint, likewise.
    cn_Quat orientation;         ///< Of its frame in poses, local to its body.
    cn_Quat target;              ///< Of `frame` against `parent_frame`.
    float swing, min, max;
    float reach;    ///< The mean distance from its pivot to the mass that hangs on that,
    float gyration; ///< and the root of the mean square.
    float load;     ///< That mass.
    float share;
    int32_t parent;
    uint32_t hinge;
    uint32_t unused;
    cn_BoneDef def; ///< As it was given, and only to be read back. Its radius is zero if none was.
    cn_TargetSpin spin;
} cn_Bone;

CN_END

#endif
