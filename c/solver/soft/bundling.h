#pragma once

#include "solver/soft/soft_step.h"

// Deals a batch's contacts into bundles. If the arena is too small, it can be called again.
void bundle_contacts(World* world, Selection contacts, Arena* arena, SoftStep* step);

// Mutes the contacts that are marked so, and clears all marks. Bundling needs those, so it cannot be repeated
// afterwards.
void contacts_take_marks(World* world, Selection contacts);
