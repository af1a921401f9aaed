#include "shapes/material.h"

#include "base/hash.h"
#include "math/vector_double.h"

void cn_material_defaults(cn_Material* material) {
    memset(material, 0, sizeof *material);
    material->friction = CN_DEFAULT_FRICTION;
    material->static_friction = -1;
}

bool material_is_valid(const cn_Material* material) {
    return in_range(material->friction, 0, CN_MAX_RATE) && fabsf(material->static_friction) <= CN_MAX_RATE &&
           in_range(material->restitution, 0, 1) && in_range(material->rolling_resistance, 0, CN_MAX_RATE) &&
           vec3_within(material->surface_velocity, CN_MAX_RATE) &&
           material->friction_combine <= CN_COMBINE_WEAK_AVERAGE &&
           material->restitution_combine <= CN_COMBINE_WEAK_AVERAGE;
}

static uint64_t hash_with_friction(uint64_t hash, const cn_Material* material, float friction) {
    Vec3 velocity = material->surface_velocity;
    float numbers[] = {friction,
                       material->static_friction,
                       material->restitution,
                       material->rolling_resistance,
                       velocity.x,
                       velocity.y,
                       velocity.z};
    hash = hash_words(hash, numbers, sizeof numbers / sizeof *numbers);
    return hash_word(hash_word(hash, material->id), material->friction_combine << 8 | material->restitution_combine);
}

void material_hash(const cn_Material* material, uint64_t hashes[HASH_KIND_COUNT]) {
    hashes[CONTENT_HASH] = hash_with_friction(hashes[CONTENT_HASH], material, material->friction);
    hashes[FORMER_HASH] = hash_with_friction(hashes[FORMER_HASH], material, material_friction(material));
}

void material_redirect(cn_Material* material, const Mat3* map) {
    Vec3d velocity = vec3_widen(material->surface_velocity);
    Vec3d direction = vec3d_normalize(mat3_mul_wide(map, velocity));
    material->surface_velocity = vec3d_round(vec3d_scale(direction, vec3d_length(velocity)));
}
