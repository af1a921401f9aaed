#pragma once

#include "include/cairn/shapes.h"
#include "math/rotation.h"

bool material_is_valid(const cn_Material* material);

// The coefficient of friction that contacts use for a material that was given none. It is not stored in the material,
// so that tyres can tell such ground from ground that was given 0.2.
// Test: physics/vehicle-ground "a box slides as on 0.2".
#define USUAL_FRICTION 0.2F

// The friction that contacts use.
INLINE float material_friction(const cn_Material* material) {
    return material->friction == CN_DEFAULT_FRICTION ? USUAL_FRICTION : material->friction;
}

// A shape that has materials has two hashes, which its maker works out side by side: see `former_hash`.
enum {
    CONTENT_HASH,
    FORMER_HASH,
    HASH_KIND_COUNT
};

// Adds the material to both hashes.
void material_hash(const cn_Material* material, uint64_t hashes[HASH_KIND_COUNT]);

// Copies from `outer` each property that `material` inherits. Properties that `outer` inherits too stay marked as
// inherited.
void material_inherit(cn_Material* material, const cn_Material* outer);

// Points the surface velocity where a linear map takes it, and keeps its speed.
void material_redirect(cn_Material* material, const Mat3* map);
