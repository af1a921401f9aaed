// The gravity at a place: the world's, and the pull of every force of the type gravity that acts per mass.
#pragma once

#include "math/vector_double.h"
#include "parts/kind.h"

// The run of the world's parts from the first such force to the last. It lasts until a part is made or destroyed.
typedef struct GravityFields {
    const GamePart *first, *last; // Null if there is none.
} GravityFields;

// This looks at every part, so it is for once in a hook or a call.
GravityFields gravity_fields(const World* world);

// At a point. Forces that list their bodies are left out.
Vec3d gravity_at(const World* world, GravityFields fields, Position point);

// On a body, with its gravity factor.
Vec3d gravity_on_body(const World* world, GravityFields fields, int32_t slot);
Vec3d gravity_on_body_at(const World* world, GravityFields fields, int32_t slot, Position point);

// The unit vector opposite to the world's own gravity, or +y if there is none.
Vec3d world_up(const World* world);
