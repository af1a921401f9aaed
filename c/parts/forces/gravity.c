#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/gravity.h"

#include "parts/forces/field.h"

static bool is_gravity(const World* world, const GamePart* part) {
    if (part->head.kind != CN_PART_FORCE || !part->head.enabled) return false;
    const cn_ForceDef* def = part_data(world, part);
    return def->type == CN_FORCE_TYPE_GRAVITY && def->per == CN_PER_MASS;
}

GravityFields gravity_fields(const World* world) {
    GravityFields fields = {0};
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        if (!is_gravity(world, part)) continue;
        if (fields.first == NULL) fields.first = part;
        fields.last = part;
    }
    return fields;
}

static bool acts_on(const World* world, const ForceField* field, int32_t slot) {
    if (slot == NONE) return !field->def->listed;
    if (!field_accepts(world, field, slot)) return false;
    for (int32_t i = 0; i < field->id_count; i++) {
        if (field->ids[i] == world->bodies.records.data[slot].id) return true;
    }
    return !field->def->listed;
}

static Vec3d sum_at(const World* world, GravityFields fields, Position point, int32_t slot) {
    Vec3d sum = vec3_widen(world->settings.gravity);
    double radius = slot == NONE ? CN_MIN_SIZE : world->bodies.fits.data[slot].outer_radius;
    for (const GamePart* part = fields.first; part != NULL && part <= fields.last;
         part = part_store_next(&world->parts, part)) {
        if (!is_gravity(world, part)) continue;
        ForceField field = field_of(world, part, 0);
        Vec3d offset = vec3d_sub(point, field.position);
        if (field_contains(&field, offset, 0) && acts_on(world, &field, slot))
            sum = vec3d_add(sum, field_force(&field, offset, radius));
    }
    return sum;
}

Vec3d gravity_at(const World* world, GravityFields fields, Position point) {
    return sum_at(world, fields, point, NONE);
}

Vec3d gravity_on_body_at(const World* world, GravityFields fields, int32_t slot, Position point) {
    return vec3d_scale(sum_at(world, fields, point, slot), world->bodies.dynamics.data[slot].gravity_factor);
}

Vec3d gravity_on_body(const World* world, GravityFields fields, int32_t slot) {
    return gravity_on_body_at(world, fields, slot, world->bodies.placements.data[slot].center);
}

Vec3d world_up(const World* world) {
    Vec3 gravity = world->settings.gravity;
    return vec3_is_zero(gravity) ? vec3d(0, 1, 0) : vec3d_normalize(vec3_widen(vec3_neg(gravity)));
}
