// What any shape and any world must stand up to, however they were made.
#pragma once

#include "support/shape_set.h"

// Draws and scales it, and has bodies of its own size meet it.
void try_shape(Random* random, cn_Shape* shape);

// Queries, edits and steps it, and has it go back to its own state and on again in the same way.
void try_world(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]);

// What a world tells of its last step is finite and in order.
void check_step_reports(cn_World* world);

// Every pose and velocity is finite, and every rotation is of unit length.
void check_bodies_are_finite(const cn_World* world);

// As cn_shape_scaled. A distance field is baked again if it is stretched, so it is not stretched far.
cn_Result scale_quickly(cn_Shape* source, Vec3 scale, cn_Shape** shape);
