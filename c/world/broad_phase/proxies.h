// Keeps each body's box in the tree of its motion type, around all that the body may reach in the coming step.
#pragma once

#include "world/world.h"

void proxy_create(World* world, int32_t slot);
void proxy_destroy(World* world, int32_t slot);

// Works out a body's travel and swing from its velocity, and renews its box if they do not fit. It writes only to that
// body, so it can run in parallel; if it returns true, proxy_commit must follow.
bool proxy_fit(World* world, int32_t slot);
void proxy_commit(World* world, int32_t slot);

// Calls proxy_fit and proxy_commit, after a change of pose or velocity. A disabled body is left alone.
void proxy_update(World* world, int32_t slot);

// Grows an awake body's box to cover the travel in its placement, which need not follow from its velocity.
void proxy_extend(World* world, int32_t slot);

// Has every neighbour of the body considered again, after a change in what it may collide with.
void proxy_forget_pairs(World* world, int32_t slot);

// Refits awake bodies for a new step length or gravity.
void proxies_set_time_step(World* world, float dt);

// Gives a body its saved boxes. `in_tree` says whether it is in the right tree already.
void proxy_restore(World* world, int32_t slot, const Proxy* proxy, bool in_tree, bool in_move_buffer);
