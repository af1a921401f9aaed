#pragma once

#include "include/cairn/forces.h"
#include "world/world.h"

bool explosion_is_valid(const cn_ExplosionDef* def);
void explosion_act(World* world, const cn_ExplosionDef* def);
