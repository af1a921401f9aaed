// A small world with some of everything in it, and calls that suit any world.
#pragma once

#include "shape_set.h"

// It is in mid-motion, with joints, sensors, sleepers, filters, pending forces and pending events.
cn_World* busy_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver);

// One call that changes a world. It may be refused.
void busy_edit(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]);

// Every kind of query and read, near one of the bodies.
void busy_query(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]);

void busy_step(cn_World* world);
