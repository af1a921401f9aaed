// The life of a joint, and changes to it between steps. Arguments have been checked.
#pragma once

#include "world/world.h"

// Returns the new joint's slot, or NONE when memory has run out. `slot_b` is NONE for the world.
int32_t joint_create(World* world, int32_t slot_a, int32_t slot_b, const cn_JointDef* def);

// As joint_create, but the def's frames are local whatever its kind, as those of CN_JOINT_SIX_DOF are.
int32_t joint_create_framed(World* world, int32_t slot_a, int32_t slot_b, const cn_JointDef* def);

void joint_destroy(World* world, int32_t index);

// A restore calls these in order: it reserves space, adds a joint with no frames, stores each axis, and lastly works
// out what follows from them. Nothing is woken.
bool joints_reserve(World* world, int32_t extra, int32_t extra_axes);
int32_t joint_add(World* world, cn_JointId id, int32_t slot_a, int32_t slot_b, uint32_t kind,
                  const cn_JointOptions* options);
JointAxis* joint_store_axis(World* world, int32_t index, const cn_AxisDef* def);
void joint_restore(World* world, int32_t index, uint32_t flags, uint32_t color);

// Gives a joint that acts this colour, if it is valid. Any joint that has it on the same bodies takes another.
void joint_claim_color(World* world, int32_t index, uint32_t color);

void joint_set_options(World* world, int32_t index, const cn_JointOptions* options);

// False, with nothing changed, when memory has run out.
bool joint_set_axis(World* world, int32_t index, const cn_AxisDef* def);

// Disables the joint and lists it in `broken`.
void joint_break(World* world, int32_t index);

// A body's joints are suspended before it leaves its island, and resumed once it has joined the simulation again.
void body_suspend_joints(World* world, int32_t slot);
void body_resume_joints(World* world, int32_t slot);

// After a body's centre of mass changed, or it was teleported.
void body_refit_joints(World* world, int32_t slot, bool teleported);

// Has the body's joints start the next step with no impulses.
void body_forget_joint_impulses(World* world, int32_t slot);

// After a sudden change in a body's motion, so that its joints are not taken to be slack.
void body_jerk_joints(World* world, int32_t slot);
