// The blended poses of bones and wheels.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/ragdoll/ragdoll.h"
#include "parts/vehicle/rig.h"

cn_Result cn_ragdoll_read_pose(const cn_World* world, cn_PartId id, float alpha, cn_BonePose* pose) {
    cn_PartInfo info;
    cn_Result result = cn_part_info(world, id, &info);
    if (result != CN_OK) return result;
    if (!arg_holds(info.kind == CN_PART_RAGDOLL, "id", "must name a ragdoll")) return CN_INVALID_ARGUMENT;
    const Ragdoll* ragdoll = info.data;
    for (uint32_t i = 0; i < info.body_count; i++) {
        cn_BodyId body = info.first_body + i;
        if (cn_body_state(world, body) == NULL) continue;
        double numbers[7];
        cn_bodies_read_poses(world, &body, 1, alpha, numbers);
        memcpy(&pose[i], numbers, sizeof numbers);
        Quat rotation = bone_pose_rotation(&pose[i]);
        pose[i] = bone_pose(position_add(pose[i].position, quat_rotate(rotation, ragdoll->bones[i].pivot)),
                            turned_by(rotation, ragdoll->bones[i].orientation));
    }
    return CN_OK;
}

cn_Result cn_vehicle_wheel_pose(const cn_World* world, cn_PartId id, uint32_t wheel, float alpha, double pose[7]) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL || part->head.kind != CN_PART_VEHICLE) return CN_UNKNOWN_PART;
    cn_Vehicle* vehicle = part_data(world, part);
    if (!arg_in_range("wheel", wheel, 0, vehicle->def.wheel_count - 1) || !arg_in_range("alpha", alpha, 0, 1))
        return CN_INVALID_ARGUMENT;
    const cn_Wheel* own = &vehicle_wheels(vehicle)[wheel];
    const cn_WheelState* state = &own->state;
    float back = part->head.enabled && body_is_awake(world, part_host(world, part, 0)) ? 1 - alpha : 0;
    Vec3 center = vec3_add_scaled(own->def.position, vehicle->def.options.up,
                                  state->compression + back * (state->last_compression - state->compression));

    cn_bodies_read_poses(world, &vehicle->def.chassis, 1, alpha, pose);
    Quat chassis = {(float)pose[3], (float)pose[4], (float)pose[5], (float)pose[6]};
    Position at = position_add((Position){pose[0], pose[1], pose[2]}, quat_rotate(chassis, center));
    Quat q = quat_mul(chassis, wheel_rotation(vehicle, state, -back * state->spin * world->dt));
    const double numbers[7] = {at.x, at.y, at.z, q.x, q.y, q.z, q.w};
    memcpy(pose, numbers, sizeof numbers);
    return CN_OK;
}
