// Arguments that are mostly ordinary, and at times extreme or wrong.
#pragma once

#include "support/busy_world.h"

// Mostly a live one.
uint32_t wild_id(Random* random, const cn_World* world, IdLister* list);

float wild_float(Random* random, float usual);
Vec3 wild_vector(Random* random, double size);
Quat wild_rotation(Random* random);

// Mostly near one of the bodies.
Position wild_position(Random* random, const cn_World* world);
