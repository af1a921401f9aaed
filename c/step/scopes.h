// Finds the parts that may act on a body without hosting it, at a cost that does not follow how many others there are.
// The index is made when it is first needed after a change to those parts.
#pragma once

#include "world/world.h"

// Its items and values are indices into the world's list of parts.
typedef struct ScopeIndex {
    SortArray listed;  // By the id of each body that a part lists.
    Tree fixed;        // The boxes that stay put.
    IndexArray others; // Unbounded, or moved by a body. Each of these is tried.
} ScopeIndex;

// Brings the index of the world's shadow up to date. False when memory has run out.
bool scopes_update(World* world);

typedef bool ScopeVisit(World* world, const GamePart* part);

// Visits each enabled part that may act on a body while that is within a box. False if any visit is.
bool scopes_visit(World* world, cn_BodyId body, const Box* box, ScopeVisit* visit);
