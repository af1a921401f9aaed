// Calls the hooks and the debug drawing of every kind of game part.
#pragma once

#include "parts/kind.h"

// The enabled parts of a kind. parts_make_batches must have been called since any part was made, switched or destroyed.
PartBatch parts_of_kind(World* world, uint32_t kind);

// Keeps the batches' `most_reach` true after a change to a part's data.
void part_note_reach(World* world, const GamePart* part);

// These are false when memory has run out. parts_begin starts a collision step, and makes the batches.
bool parts_make_batches(World* world);
bool parts_begin(World* world);
bool parts_run_stage(World* world, PartStage stage);

INLINE bool parts_run(World* world, PartStage stage) {
    return world->parts.list.count == 0 || parts_run_stage(world, stage);
}

void parts_draw(Pen* pen, const World* world, Position origin);
