// A world's *shadow* is a second world, in which some of its things are stepped alone. It holds copies of them, and
// static copies of the bodies within their reach, all under their own ids, so it takes the same steps that the whole
// world would if the rest were static. It is filled for one step, and borrows its shapes for that long.
//
// A body's slot in the shadow is its place in the world's `saving.thing`, whose own bodies are those that move.
#pragma once

#include "step/scopes.h"

typedef struct Shadow {
    World world;
    SortArray parts; // The values are indices into the world's list of parts, and the payload is 1 for one that moves.
    ScopeIndex scopes;
    float dt;
    uint32_t collision_steps;
    float allowance; // How much farther than expected a body may go, and still have all that it can reach.
} Shadow;

// Gives the world a shadow, if it has none. False when memory has run out.
bool shadow_create(World* world);
void shadow_destroy(World* world);
size_t shadow_bytes(const World* world);

// Adds to its `parts`. False when memory has run out.
bool shadow_list_part(World* world, const GamePart* part, bool moves);

// Fills the shadow from the listed bodies and from its `parts`. False when memory has run out.
bool shadow_fill(World* world);

// How much farther a body went in the shadow than it was expected to, at the most.
float shadow_overshoot(const World* world);

// Copies what has moved back to the world. False, with nothing changed, when memory has run out.
bool shadow_return(World* world);
