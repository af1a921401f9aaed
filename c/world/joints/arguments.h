// Checks of what callers pass for joints. Each is false for a NaN, and records which argument it refuses.
#pragma once

#include "world/world.h"

bool joint_axis_check(uint32_t kind, uint32_t axis);
bool axis_def_is_valid(uint32_t kind, const cn_AxisDef* def);

// These also normalise quaternions and directions. The def's kind and bodies have been checked.
bool joint_options_check(cn_JointOptions* options);
bool joint_def_check(cn_JointDef* def);

bool axis_defs_differ(const cn_AxisDef* a, const cn_AxisDef* b);
bool joint_options_differ(const cn_JointOptions* a, const cn_JointOptions* b);
