// Where a joint's frames are, between steps.
#pragma once

#include "math/vector_double.h"
#include "world/joints/measures.h"
#include "world/world.h"

// A body's pose and velocities. NONE is the world, at rest at the origin.
const BodyState* body_or_world_state(const World* world, int32_t slot);

// A level's origin may be far from its joints, so this is in doubles, with the quaternion's own length divided out.
Vec3d rotate_precisely(Quat q, Vec3d v);

// From the world to a body's origin and axes.
Position point_to_local(const World* world, int32_t slot, Position point);

Position joint_point(const World* world, int32_t index, int32_t side);

// Puts the frames where the def asks: from its points and axes in the world, or from its `local` points and rotations.
void joint_place_frames(World* world, int32_t index, const cn_JointDef* def, bool local);

// Updates a joint's aim and arms, after a change in its target, in a centre of mass, or in where its bodies are.
void joint_refit(World* world, int32_t index);

// An angle is measured only up to whole turns. The axis that counts turns takes the value nearest to this one.
double joint_expected_angle(const World* world, int32_t index);

void joint_read_pose(const World* world, int32_t index, JointPose* pose);

typedef struct AxisReading {
    double value, speed;
    Vec3 direction; // In the world.
} AxisReading;

// Whether it is an axis that a gear or a pulley sets, which is no measure of its frames.
bool joint_axis_has_rows(const World* world, int32_t index, int32_t axis);

AxisReading joint_read_axis(const World* world, int32_t index, int32_t axis);

// The second slot is NONE for the world.
void joint_defaults(const World* world, uint32_t kind, const int32_t slots[2], cn_JointDef* def);
