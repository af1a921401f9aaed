// Takes a world to a saved state, in two halves: whatever can fail comes before anything changes.
#pragma once

#include "state/stored_world.h"

// Finds the sections of a state or a world file, and checks its settings.
cn_Result saved_world_open(const Container* container, SavedWorld* saved);

// The saved settings, with those of `own` that belong to a world and not to its state.
cn_WorldDef saved_world_settings(const SavedWorld* saved, const cn_WorldDef* own);

// Checks the rest, fills in the world's `restore`, and reserves all the room that is needed.
cn_Result restore_plan(World* world, const SavedWorld* saved);

// Without caches it has to find the contacts anew, and is false if memory ran out meanwhile.
bool restore_finish(World* world, const SavedWorld* saved);
