// Calls the hooks and the debug drawing of every kind of game part.
#pragma once

#include "parts/kind.h"

// False when memory has run out.
bool parts_run_stage(World* world, PartStage stage);

INLINE bool parts_run(World* world, PartStage stage) {
    return world->parts.list.count == 0 || parts_run_stage(world, stage);
}

void parts_draw(Pen* pen, const World* world, Position origin);
