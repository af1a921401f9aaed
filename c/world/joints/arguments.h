// Checks of what callers pass for joints. Each is false for a NaN, and records which argument it refuses.
#pragma once

#include "world/world.h"

// `b` may be zero, whose slot is NONE.
cn_Result joint_find_bodies(const World* world, cn_BodyId a, cn_BodyId b, int32_t slots[2]);

bool joint_axis_check(uint32_t kind, uint32_t axis);
bool axis_def_is_valid(uint32_t kind, const cn_AxisDef* def);

// These also normalise quaternions and directions. The def's kind and bodies have been checked.
bool joint_options_check(cn_JointOptions* options);
bool joint_def_check(cn_JointDef* def);

bool axis_defs_differ(const cn_AxisDef* a, const cn_AxisDef* b);
bool joint_options_differ(const cn_JointOptions* a, const cn_JointOptions* b);
