// Between collision and solving: what changes from step to step in the few contacts that have rules of their own.
#pragma once

#include "world/world.h"

// Applies one-way rules and surface velocities, and lists the contacts for the caller in `pre_solve_contacts`. False
// when memory has run out.
bool contact_rules_apply(World* world);

// Copies the caller's changes in `pre_solve_contacts` back to the contacts.
void contact_rules_take_pre_solve(World* world);

// Whether a body is solid to something that it pushes in this direction.
bool body_blocks_toward(const World* world, int32_t slot, Vec3 normal);
