// Finds the awake bodies near each of many fields, so that each field need not test every body.
#pragma once

#include "geometry/packed_tree.h"
#include "parts/kind.h"

typedef struct Neighbors {
    PackedItem* items;
    PackedNode* nodes; // Null if there is no tree. The caller frees it with memory_free.
} Neighbors;

// Builds a tree over where the awake bodies will be in `look_ahead` seconds. It uses part_scratch, and returns false
// when memory has run out.
bool neighbors_build(World* world, double look_ahead, Neighbors* neighbors);

// Lists at least the awake bodies that will be within a distance of a point, as the values of `world->work.keys`.
void neighbors_find(World* world, const Neighbors* neighbors, Position point, double distance);
