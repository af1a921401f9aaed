// The gap, headway and time to collision between a vehicle and a body, by casts of the chassis.
#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/queries.h"
#include "math/vector_double.h"
#include "parts/vehicle/rig.h"

// How far the chassis can go along a direction before it touches the other body.
static cn_Result cast_chassis(const World* world, int32_t chassis, int32_t other, Vec3d direction, double* distance) {
    const BodyState* state = &world->bodies.states.data[chassis];
    Vec3d apart = vec3d_sub(world->bodies.placements.data[other].center, world->bodies.placements.data[chassis].center);
    double radii = (double)world->bodies.fits.data[chassis].outer_radius + world->bodies.fits.data[other].outer_radius;
    double length = min_d(vec3d_length(apart) + radii, CN_MAX_SIZE);
    cn_Ray path = {state->position, vec3d_scale(vec3d_normalize(direction), length)};
    cn_Hit hit;
    cn_Result result = cn_body_cast(world, world->bodies.records.data[other].id, &path,
                                    world->bodies.shapes.data[chassis], &state->rotation, &hit);
    if (result == CN_OK) *distance = hit.body == 0 ? INFINITY : hit.fraction * length;
    return result;
}

static double time_to_cover(double distance, double speed) {
    return distance == 0 ? 0 : speed > 0 ? distance / speed : INFINITY;
}

cn_Result cn_vehicle_spacing(const cn_World* world, cn_PartId id, cn_BodyId other, cn_Spacing* spacing) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL || part->head.kind != CN_PART_VEHICLE) return CN_UNKNOWN_PART;
    int32_t chassis = part_host(world, part, 0);
    int32_t slot = id_map_find(&world->bodies.ids, other);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    if (!arg_holds(slot != chassis, "other", "must not be the vehicle's own chassis")) return CN_INVALID_ARGUMENT;

    const cn_Vehicle* vehicle = part_data(world, part);
    const BodyState* state = &world->bodies.states.data[chassis];
    Vec3 forward = quat_rotate(state->rotation, vehicle->def.options.forward);
    float speed = vec3_dot(state->velocity, forward) - vehicle->ground_speed;
    // A vehicle that stands has a speed of either sign, and still looks ahead.
    bool backing = speed < -body_sleep_speed(world, chassis);
    Vec3d closing = vec3d_sub(vec3_widen(state->velocity), vec3_widen(world->bodies.states.data[slot].velocity));
    double gap = 0;
    double course = 0;
    cn_Result result = cast_chassis(world, chassis, slot, vec3d_scale(vec3_widen(forward), backing ? -1 : 1), &gap);
    if (result == CN_OK) result = cast_chassis(world, chassis, slot, closing, &course);
    if (result != CN_OK) return result;
    *spacing =
        (cn_Spacing){gap, time_to_cover(gap, backing ? -speed : speed), time_to_cover(course, vec3d_length(closing))};
    return CN_OK;
}
