#include "base/hash.h"
#include "contacts/touching.h"
#include "query/body_tests.h"
#include "state/hash.h"
#include "world/bodies/arguments.h"
#include "world/deformables/point_loads.h"

const cn_BodyState* cn_body_state(const cn_World* world, cn_BodyId id) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    return slot == NONE ? NULL : &world->bodies.states.data[slot];
}

cn_Result cn_body_options(const cn_World* world, cn_BodyId id, cn_BodyOptions* options) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    COPY_STRUCT(options, &world->bodies.records.data[slot].options);
    return CN_OK;
}

bool cn_body_awake(const cn_World* world, cn_BodyId id) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    return slot != NONE && body_is_awake(world, slot);
}

double cn_body_mass(const cn_World* world, cn_BodyId id) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    return slot == NONE || world->bodies.records.data[slot].options.motion == CN_STATIC
               ? 0
               : world->bodies.records.data[slot].mass;
}

cn_Result cn_body_velocity_at(const cn_World* world, cn_BodyId id, const cn_Position* point, cn_Vec3* velocity) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    if (!arg_position("point", point)) return CN_INVALID_ARGUMENT;
    Vec3 arm = position_sub(*point, world->bodies.placements.data[slot].center);
    *velocity = body_velocity_at(world, slot, arm);
    Deformable deformable;
    if (body_is_deformable(world, slot) && body_is_awake(world, slot) && deformable_of_body(world, slot, &deformable))
        *velocity = vec3_add(*velocity, deformable.points[deformable_nearest_point(&deformable, arm)].velocity);
    return CN_OK;
}

cn_Result cn_body_bounds(const cn_World* world, cn_BodyId id, cn_Bounds* bounds) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    *bounds = body_bounds(world, slot);
    return CN_OK;
}

cn_Result cn_body_hash(const cn_World* world, cn_BodyId id, uint32_t hash[2]) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    hash_split(hash_body_motion(world, slot), hash);
    return CN_OK;
}

cn_Result cn_body_touching(cn_World* world, cn_BodyId id, const cn_Touch** touches, uint32_t* count) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    if (world->failed) return CN_WORLD_FAILED;
    if (!body_list_touches(world, slot)) return CN_OUT_OF_MEMORY;
    *touches = world->found.touches.data;
    *count = (uint32_t)world->found.touches.count;
    return CN_OK;
}

typedef struct BlendedPose {
    Position position;
    Quat rotation;
} BlendedPose;

// Rotations are blended along the chord, which over one step's turn is all but the arc.
INLINE BlendedPose blended_pose(const World* world, int32_t slot, float alpha) {
    const BodyState* now = &world->bodies.states.data[slot];
    const History* before = &world->bodies.histories.data[slot];
    if (!(alpha < 1) || before->moved_tick != world->tick) return (BlendedPose){now->position, now->rotation};
    if (alpha <= 0) return (BlendedPose){before->position, before->rotation};

    Position from = before->position;
    Position to = now->position;
    BlendedPose pose = {.position = {from.x + (to.x - from.x) * alpha, from.y + (to.y - from.y) * alpha,
                                     from.z + (to.z - from.z) * alpha}};
    float weight = quat_dot(before->rotation, now->rotation) < 0 ? alpha - 1 : 1 - alpha;
    F4 q = f4_load(&before->rotation) * weight + f4_load(&now->rotation) * alpha;
    f4_store(&pose.rotation, q / sqrtf(f4_sum(q * q)));
    return pose;
}

void cn_bodies_read_poses(const cn_World* world, const cn_BodyId* ids, uint32_t count, float alpha, double* poses) {
    for (size_t i = 0; i < count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, ids[i]);
        if (slot == NONE) continue;
        BlendedPose pose = blended_pose(world, slot, alpha);
        const double numbers[7] = {pose.position.x, pose.position.y, pose.position.z, pose.rotation.x,
                                   pose.rotation.y, pose.rotation.z, pose.rotation.w};
        memcpy(poses + 7 * i, numbers, sizeof numbers);
    }
}

void cn_bodies_read_contact_forces(const cn_World* world, const cn_BodyId* ids, uint32_t count, double* forces) {
    for (size_t i = 0; i < count && !world->failed; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, ids[i]);
        if (slot == NONE) continue;
        Vec3d force = body_contact_force(world, slot);
        memcpy(forces + 3 * i, &force, sizeof force);
    }
}

void cn_bodies_read_matrices(const cn_World* world, const cn_BodyId* ids, uint32_t count, float alpha,
                             const cn_Position* origin, float* matrices) {
    for (size_t i = 0; i < count; i++) {
        int32_t slot = id_map_find(&world->bodies.ids, ids[i]);
        if (slot == NONE) continue;
        BlendedPose pose = blended_pose(world, slot, alpha);
        Mat3 m = mat3_from_quat(pose.rotation);
        Vec3 at = position_sub(pose.position, *origin);
        const F4 columns[4] = {row_from_vec3(m.x), row_from_vec3(m.y), row_from_vec3(m.z), {at.x, at.y, at.z, 1}};
        memcpy(matrices + 16 * i, columns, sizeof columns);
    }
}
