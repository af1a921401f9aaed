#pragma once

#include "include/cairn/forces.h"
#include "world/world.h"

void explosion_act(World* world, const cn_ExplosionDef* def);
