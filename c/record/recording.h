// The recordings that a world is making. Each function here acts on all of them.
#pragma once

#include "record/calls.h"
#include "world/world.h"

void recordings_add_call(World* world, const Call* call);

// Each shape is written once.
void recordings_add_shape(World* world, const Shape* shape);

// The same, as its difference from `before` if the two are versions of one shape. `before` may be null.
void recordings_add_edit(World* world, const Shape* shape, const Shape* before);

// Adds a restore of the state that the world is now in, as its difference from the last key frame or rollback.
void recordings_add_rollback(World* world);

// Adds any key frame that is due, and the hash.
void recordings_end_step(World* world);

// Something was lost for lack of memory, as cn_recording_finish will say.
void recordings_fail(World* world);

void recordings_discard(World* world);
