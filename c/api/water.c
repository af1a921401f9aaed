// What can be asked of water and of gravity.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/forces/sea.h"

cn_Result cn_water_heights(const cn_World* world, cn_PartId id, const cn_Position* points, uint32_t count, float ahead,
                           double* heights) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL) return CN_UNKNOWN_PART;
    bool is_water =
        part->head.kind == CN_PART_FORCE && ((const cn_ForceDef*)part_data(world, part))->type == CN_FORCE_TYPE_WATER;
    if (!arg_holds(is_water, "id", "must name a force of water") ||
        !arg_in_range("ahead", ahead, -CN_MAX_RATE, CN_MAX_RATE))
        return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++) {
        if (!arg_position("points", &points[i])) return CN_INVALID_ARGUMENT;
    }
    ForceField field = field_of(world, part, ahead);
    Sea sea = sea_of(world, &field, gravity_fields(world), part->head.enabled ? ahead : 0);
    for (uint32_t i = 0; i < count; i++)
        heights[i] = sea_patch(&sea, vec3d_sub(points[i], field.position), NULL, &field.axes).depth;
    return CN_OK;
}

cn_Result cn_world_gravity_at(const cn_World* world, const cn_Position* point, cn_Vec3* gravity) {
    if (!arg_position("point", point)) return CN_INVALID_ARGUMENT;
    *gravity = vec3d_round_within(gravity_at(world, gravity_fields(world), *point), CN_MAX_LOAD);
    return CN_OK;
}
