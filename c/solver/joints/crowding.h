// Keeps a hub from bursting: a body with many joints, which is light against what they carry.
//
// Solved one after another, each joint would move the hub as if it were alone there, and undo the rest. The warm start
// feeds that error as it goes round. So each is given only a part of the hub's mass to work with, after Tonge,
// Benevolenski and Voroshilov, "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation" (2012). Impulses still
// act on the whole mass, so momentum is kept.
#pragma once

#include "world/world.h"

// With no more joints than this, or no more contention, a body is steady as it is.
#define MOST_UNCROWDED_JOINTS 4
#define MOST_HARMLESS_CONTENTION 3.0F

// How quickly splitting sets in beyond that.
#define CROWDING_ONSET 3.0F

INLINE float largest_element(Vec3 v) {
    return max_f(v.x, max_f(v.y, v.z));
}

INLINE float middle_element(Vec3 v) {
    return max_f(min_f(v.x, v.y), min_f(max_f(v.x, v.y), v.z));
}

// The sum over a body's joints of the share of each one's give that is this body's.
INLINE float body_contention(const World* world, int32_t slot) {
    const Dynamics* own = &world->dynamics.data[slot];
    float sum = 0;
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        const Joint* joint = &world->joints.data[joint_of_edge(edge)];
        int32_t side = side_of_edge(edge);
        if (!(joint->flags & JOINT_A_DYNAMIC << side)) continue;
        float arm = joint->arms[side].length;
        float give = largest_element(own->inverse_mass) + arm * arm * middle_element(own->inverse_inertia);
        float other = joint->flags & JOINT_B_DYNAMIC >> side
                          ? largest_element(world->dynamics.data[joint->bodies[1 - side]].inverse_mass)
                          : 0;
        if (give > 0) sum += 1 / (1 + other / give);
    }
    return sum;
}

// The body's joints take its inverse mass to be 1 + this times what it is.
INLINE float body_crowding(const World* world, int32_t slot) {

    float contention = body_contention(world, slot);
    return max_f(0, min_f(contention - 1, CROWDING_ONSET * (contention - MOST_HARMLESS_CONTENTION)));
}
