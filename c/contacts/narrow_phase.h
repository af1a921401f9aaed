// The stages of c/contacts, in the order of a step. Two bodies whose boxes overlap have a *pair*, and two colliders
// within the margin have a *contact*, which is a manifold of up to four points with its impulses.
//
//   clumps         separates bodies that were made inside each other
//   broad_phase    makes pairs
//   narrow_phase   updates contacts, by recycling, ball_contacts, pair_contacts, compound_pairs and surface_pairs
//   contact_rules  applies one-way bodies, conveyors and the caller's pre-solve changes
//   seams          marks ghost contacts, with deflection for balls
//   squeezes and grips correct what the solver did, and sensors then find their overlaps.
#pragma once

#include "world/world.h"

// Brings every awake contact up to date, makes and ends contacts, and wakes what they reach. False when memory has run
// out.
bool narrow_phase_collide(World* world);
