// Takes a world to a saved state, in two halves: whatever can fail comes before anything changes.
#pragma once

#include "state/stored_world.h"

// Finds the sections of a state or a world file, and checks its settings.
cn_Result saved_world_open(const Container* container, SavedWorld* saved);

// Makes `block` a copy of `saved` that has the bodies of one block of its scenery. `checked` spares the checksum.
cn_Result saved_block_open(const SavedWorld* saved, cn_Span span, bool checked, SavedWorld* block);

// Whether it is in the section of bodies, whose ids must have been checked.
bool saved_has_body(const SavedWorld* saved, cn_BodyId id);

// The saved settings, with those of `own` that belong to a world and not to its state.
cn_WorldDef saved_world_settings(const SavedWorld* saved, const cn_WorldDef* own);

// Checks the rest, fills in the world's `restore`, and reserves all the room that is needed. With `passing`, it passes
// over the blocks of scenery that the world has too. It leaves the others in the spans of the world's scenery.
cn_Result restore_plan(World* world, const SavedWorld* saved, bool passing);

// Without caches it has to find the contacts anew, and is false if memory ran out meanwhile.
bool restore_finish(World* world, const SavedWorld* saved);
