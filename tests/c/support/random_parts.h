// Random game parts, and random calls on them. The engine may refuse one for the sake of its bodies.
#pragma once

#include "include/cairn.h"
#include "random.h"

// A part on or near `body`. `other` may be zero, or the same.
cn_Result random_part(Random* random, cn_World* world, uint32_t kind, cn_BodyId body, cn_BodyId other);

// Commands, switches or destroys a part, or sets off an explosion.
cn_Result random_part_change(Random* random, cn_World* world, cn_PartId id);
