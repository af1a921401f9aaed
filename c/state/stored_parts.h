// Game parts in saved data, which holds their headers and their data as the world does.
#pragma once

#include "state/stored_world.h"

void parts_write(const World* world, Writer* writer);

// Checks them, copies them to the world's `restore`, and reserves room. `own`: the state's tokens are this world's.
cn_Result parts_plan(World* world, const SavedWorld* saved, bool own);

void parts_restore(World* world);
