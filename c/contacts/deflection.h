// Each contact is made where a straight path meets its collider. But once the first has turned a ball aside, the rest
// of that path is never taken: along a curved guide it dives into the pieces ahead, and meets their hidden ends.
#pragma once

#include "world/world.h"

// Follows a ball from one ground to the next, and moves each contact to where that path meets it. Those that it cannot
// meet become ghosts. It writes only to the ball's contacts with its grounds.
void deflect_ball(World* world, int32_t slot);
