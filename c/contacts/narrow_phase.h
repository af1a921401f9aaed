// The stages of c/contacts, in the order of a step. Two bodies whose boxes overlap have a *pair*, and two colliders
// within the margin have a *contact*, which is a manifold of up to four points with its impulses.
//
//   clumps         separates bodies that were made inside each other
//   broad_phase    makes pairs
//   narrow_phase   updates contacts, by recycling, ball_contacts, pair_contacts, compound_pairs and surface_pairs
//   shoves         adds the contacts of bodies that others will drive along
//   contact_rules  applies one-way bodies, conveyors and the caller's pre-solve changes
//   seams          marks ghost contacts, with deflection for balls
//   squeezes, grips and riders correct what the solver did, and sensors then find their overlaps.
#pragma once

#include "world/world.h"

// A place in each list of what is awake.
typedef struct ListPlaces {
    int32_t convex_pair, complex_pair, contact;
} ListPlaces;

INLINE ListPlaces narrow_phase_list_ends(const World* world) {
    return (ListPlaces){world->graph.active_pairs[PAIR_CONVEX].count, world->graph.active_pairs[PAIR_COMPLEX].count,
                        world->graph.active_contacts.count};
}

// Brings the awake pairs and contacts from `first` on up to date, makes and ends contacts, and wakes what they reach.
// False when memory has run out.
bool narrow_phase_collide(World* world, ListPlaces first);
