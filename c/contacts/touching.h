#pragma once

#include "world/world.h"

// Lists what a body touches in `found.touches`. False when memory has run out.
bool body_list_touches(World* world, int32_t slot);
