#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/material.h"

#include "base/hash.h"
#include "math/vector_double.h"
#include "schema/tables.h"

void cn_material_defaults(cn_Material* material) {
    schema_defaults(&MATERIAL_SCHEMA, 1, material);
}

bool material_is_valid(const cn_Material* material) {
    cn_Material copy = *material;
    return schema_check(&MATERIAL_SCHEMA, &copy);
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
    hash = hash_words(material_hash_additions(hash, material), numbers, sizeof numbers / sizeof *numbers);
    return hash_word(hash_word(hash, material->id), material->friction_combine << 8 | material->restitution_combine);
}

void material_hash(const cn_Material* material, uint64_t hashes[HASH_KIND_COUNT]) {
    hashes[CONTENT_HASH] = hash_with_friction(hashes[CONTENT_HASH], material, material->friction);
    if (material->inherited != 0) hashes[CONTENT_HASH] = hash_word(hashes[CONTENT_HASH], material->inherited);
    hashes[FORMER_HASH] = hash_with_friction(hashes[FORMER_HASH], material, material_friction(material));
}

void material_inherit(cn_Material* material, const cn_Material* outer) {
    uint8_t left = material->inherited;
    if (left & CN_INHERIT_FRICTION) {
        material->friction = outer->friction;
        // Static friction is inherited only together with friction. Otherwise ice inside a rubber body would take the
        // rubber's static friction, and never start to slide.
        if (left & CN_INHERIT_STATIC_FRICTION) material->static_friction = outer->static_friction;
    }
    if (left & CN_INHERIT_RESTITUTION) material->restitution = outer->restitution;
    if (left & CN_INHERIT_ROLLING_RESISTANCE) material->rolling_resistance = outer->rolling_resistance;
    if (left & CN_INHERIT_SURFACE_VELOCITY) material->surface_velocity = outer->surface_velocity;
    if (left & CN_INHERIT_ID) material->id = outer->id;
    if (left & CN_INHERIT_FRICTION_COMBINE) material->friction_combine = outer->friction_combine;
    if (left & CN_INHERIT_RESTITUTION_COMBINE) material->restitution_combine = outer->restitution_combine;
    material->inherited = left & outer->inherited;
}

void material_redirect(cn_Material* material, const Mat3* map) {
    Vec3d velocity = vec3_widen(material->surface_velocity);
    Vec3d direction = vec3d_normalize(mat3_mul_wide(map, velocity));
    material->surface_velocity = vec3d_round(vec3d_scale(direction, vec3d_length(velocity)));
}
