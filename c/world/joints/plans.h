// What each kind of joint is made of, and what its settings ask of the solver.
#pragma once

#include "world/world.h"

// The axes that a kind lets the caller set.
uint32_t joint_kind_axes(uint32_t kind);

// The record of an axis, or NONE if it has never been set.
INLINE int32_t joint_find_axis(const World* world, int32_t index, int32_t axis) {
    int32_t found = world->joints.setups.data[index].first_axis;
    while (found != NONE && world->joints.axes.data[found].def.axis != (uint32_t)axis)
        found = world->joints.axes.data[found].next;
    return found;
}

// The settings of an axis. An axis that has never been set is free.
cn_AxisDef joint_axis_def(const World* world, int32_t index, int32_t axis);

// A bit for each AxisElement that the def calls for. A locked axis has none.
uint32_t axis_elements(const cn_AxisDef* def);

// The middle of an axis's limits. A periodic axis that does not count turns takes the value nearest to this one.
INLINE float axis_middle(const cn_AxisDef* def) {
    return isfinite(def->min) && isfinite(def->max) ? 0.5F * (def->min + def->max) : 0;
}

typedef struct JointNeeds {
    JointPlan plan;
    int32_t counted_axis;
    uint32_t row_count;
    bool driven;
} JointNeeds;

JointNeeds joint_needs(const World* world, int32_t index);

// Whether the force on B may act at B's own frame. Otherwise both act at A's, so that they make no couple.
INLINE bool plan_acts_at_both_frames(JointPlan plan) {
    return (plan.locks & MEASURES_WHOLE_POINT) || (plan.locks & MEASURES_POINT) == MEASURES_POINT ||
           plan.group == CN_JOINT_DISTANCE || plan.group == CN_JOINT_GEAR || plan.group == CN_JOINT_PULLEY;
}
