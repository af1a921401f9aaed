// The gap, headway and time to collision between a vehicle and a body, by casts of the chassis.
#define CN_OPTIMIZE_FOR_SIZE

#include "include/cairn/queries.h"
#include "math/vector_double.h"
#include "parts/vehicle/rig.h"

// A slope. A body that lies this far above or below the line of the road counts as on it, or every dip and bump would
// hide the car ahead. With much more, traffic on a bridge would be in the way.
// Test: physics/vehicle-spacing "over a rise".
#define ROAD_GRADE 0.05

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

// The mean normal of the ground under the wheels, or in the air the chassis's own up.
static Vec3d road_normal(cn_Vehicle* vehicle, Quat rotation) {
    Vec3d sum = {0};
    for (uint32_t i = 0; i < vehicle->def.wheel_count; i++)
        sum = vec3d_add(sum, vec3_widen(vehicle_wheels(vehicle)[i].state.normal));
    return vec3d_length_squared(sum) > 0 ? vec3d_normalize(sum)
                                         : vec3_widen(quat_rotate(rotation, vehicle->def.options.up));
}

// The chassis pitches on its springs, so the cast runs along the road, and failing that toward the other's height.
static cn_Result cast_along_road(const World* world, int32_t chassis, int32_t other, Vec3d way, Vec3d up,
                                 double* distance) {
    Vec3d level = vec3d_normalize(vec3d_add_scaled(way, up, -vec3d_dot(way, up)));
    cn_Result result = cast_chassis(world, chassis, other, level, distance);
    Vec3d apart = vec3d_sub(world->bodies.placements.data[other].center, world->bodies.placements.data[chassis].center);
    double ahead = vec3d_dot(apart, level);
    if (result != CN_OK || *distance < INFINITY || !(ahead > 0)) return result;
    double grade = clamp_d(vec3d_dot(apart, up) / ahead, -ROAD_GRADE, ROAD_GRADE);
    return cast_chassis(world, chassis, other, vec3d_add_scaled(level, up, grade), distance);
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

    cn_Vehicle* vehicle = part_data(world, part);
    const BodyState* state = &world->bodies.states.data[chassis];
    Vec3 forward = quat_rotate(state->rotation, vehicle->def.options.forward);
    float speed = vec3_dot(state->velocity, forward) - vehicle->ground_speed;
    // A vehicle that stands has a speed of either sign, and still looks ahead.
    bool backing = speed < -body_sleep_speed(world, chassis);
    Vec3d closing = vec3d_sub(vec3_widen(state->velocity), vec3_widen(world->bodies.states.data[slot].velocity));
    double gap = 0;
    double course = 0;
    Vec3d way = vec3d_scale(vec3_widen(forward), backing ? -1 : 1);
    cn_Result result = cast_along_road(world, chassis, slot, way, road_normal(vehicle, state->rotation), &gap);
    if (result == CN_OK) result = cast_chassis(world, chassis, slot, closing, &course);
    if (result != CN_OK) return result;
    *spacing =
        (cn_Spacing){gap, time_to_cover(gap, backing ? -speed : speed), time_to_cover(course, vec3d_length(closing))};
    return CN_OK;
}
