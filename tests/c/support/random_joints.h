// Random joints, and random changes to them, that the API must accept.
#pragma once

#include "include/cairn.h"
#include "random.h"

// Whether the header lets a caller set this axis on this kind.
bool may_set_axis(uint32_t kind, uint32_t axis);

// A joint of any kind near `a`. `b` may be zero.
cn_Result random_joint(Random* random, cn_World* world, cn_BodyId a, cn_BodyId b, cn_JointId* id);

// Changes one axis of a joint, or its options.
cn_Result random_joint_change(Random* random, cn_World* world, cn_JointId id);
