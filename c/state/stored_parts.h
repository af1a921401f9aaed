// Game parts in saved data, which holds their headers and their data as the world does.
#pragma once

#include "state/stored_world.h"

void parts_write(const World* world, Writer* writer);

// The caller cannot supply the shapes that parts make for their bodies, so a state holds those, which are small.
void parts_write_shapes(const World* world, Writer* writer);

// Adds them to the world's `saved_shapes`.
cn_Result parts_read_shapes(World* world, const SavedWorld* saved);

// Checks them, copies them to the world's `restore`, and reserves room. `own`: the state's tokens are this world's.
cn_Result parts_plan(World* world, const SavedWorld* saved, bool own);

void parts_restore(World* world);
