// A small world with some of everything in it, and calls that suit any world.
#pragma once

#include "shape_set.h"

// It is in mid-motion, with joints, sensors, sleepers, filters, pending forces and pending events.
cn_World* busy_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver);

// A rope, a cloth, a soft body and a pin, among a few bodies.
cn_World* draped_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver);

// A liquid and grains, each with an emitter and a drain, under a cloth and among a few bodies.
cn_World* flooded_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver);

// cn_world_bodies, cn_world_joints or cn_world_parts.
typedef uint32_t IdLister(const cn_World* world, uint32_t* ids, uint32_t capacity);

// One of those, or zero if there is none. A copy of the world gives the same one.
uint32_t busy_pick(Random* random, const cn_World* world, IdLister* list);

// One call that changes a world. It may be refused.
cn_Result busy_edit(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]);

// Every kind of query and read, near one of the bodies.
void busy_query(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]);

void busy_step(cn_World* world);
