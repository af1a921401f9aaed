#pragma once

#include "include/cairn/forces.h"
#include "world/world.h"

typedef struct ExplosionPush {
    Position point; // The body's nearest.
    Vec3d direction;
    double impulse;
} ExplosionPush;

// What an explosion gives a body. False if it does not reach it.
bool explosion_push(const World* world, int32_t slot, const cn_ExplosionDef* def, ExplosionPush* push);

Vec3d explosion_direction(const World* world, Position from, Position nearest, Position center);

void explosion_act(World* world, const cn_ExplosionDef* def);
