// Each contact is made where a straight path meets its collider. But once the first has turned a ball aside, the rest
// of that path is never taken: along a curved guide it dives into the pieces ahead, and meets their hidden ends.
#pragma once

#include "world/world.h"

// Follows a ball from one static or kinematic collider to the next, and moves each contact to where that path meets it.
// Contacts that the path misses become ghosts. It writes only to the ball's contacts with the ground.
void deflect_ball(World* world, int32_t slot);
