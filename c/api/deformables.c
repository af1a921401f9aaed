// Reads the points and the drawn mesh of a rope, a cloth or a soft body, and makes copies.
#include "base/errors.h"
#include "parts/deformables/deformable_kinds.h"
#include "parts/life.h"
#include "record/notes.h"
#include "world/bodies/arguments.h"
#include "world/deformables/point_loads.h"
#include "world/status.h"

static cn_Result find(const World* world, cn_PartId id, Deformable* deformable) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL) return CN_UNKNOWN_PART;
    return arg_holds(deformable_or_copy_of_part(world, part, deformable), "id",
                     "must name a rope, a cloth or a soft body")
               ? CN_OK
               : CN_INVALID_ARGUMENT;
}

// The body is blended as any is. About it, each point is taken back along its velocity.
static cn_Result read_blended(const World* world, cn_PartId id, float alpha, bool drawn, Position* out) {
    Deformable deformable;
    cn_Result result = find(world, id, &deformable);
    if (result != CN_OK) return result;
    if (!arg_in_range("alpha", alpha, 0, 1)) return CN_INVALID_ARGUMENT;
    double pose[7];
    cn_bodies_read_poses(world, &world->bodies.records.data[deformable.slot].id, 1, alpha, pose);
    bool moved = world->bodies.histories.data[deformable.slot].moved_tick == world->tick;
    float back = moved ? (alpha - 1) * world->dt * (float)world->collision_steps : 0;
    const RestMesh* mesh = deformable.mesh;
    const cn_DeformablePoint* points = deformable.points;
    drawn |= mesh->kind == DEFORMABLE_CLOTH;
    for (int32_t i = 0; i < (drawn ? mesh->vertices.count : mesh->points.count); i++) {
        const Binding* binding = drawn ? &mesh->vertices.data[i] : NULL;
        Vec3 local = drawn ? binding_position(mesh, binding, &points->position, sizeof *points) : points[i].position;
        if (back != 0) {
            Binding moving = drawn ? *binding : (Binding){0};
            if (mesh->kind == DEFORMABLE_CLOTH) moving.offset = vec3(0, 0, 0);
            local = vec3_add_scaled(
                local, drawn ? binding_position(mesh, &moving, &points->velocity, sizeof *points) : points[i].velocity,
                back);
        }
        out[i] = position_add((Position){pose[0], pose[1], pose[2]}, local);
    }
    return CN_OK;
}

cn_Result cn_deformable_read_positions(const cn_World* world, cn_PartId id, float alpha, cn_Position* positions) {
    return read_blended(world, id, alpha, false, positions);
}

cn_Result cn_deformable_read_vertices(const cn_World* world, cn_PartId id, float alpha, cn_Position* vertices) {
    return read_blended(world, id, alpha, true, vertices);
}

cn_Result cn_deformable_read_velocities(const cn_World* world, cn_PartId id, cn_Vec3* velocities) {
    Deformable deformable;
    cn_Result result = find(world, id, &deformable);
    for (uint32_t i = 0; result == CN_OK && i < deformable.data->count; i++) {
        velocities[i] = vec3_add_scaled(world->bodies.states.data[deformable.slot].velocity,
                                        deformable.points[deformable_point(&deformable, i)].velocity,
                                        body_is_awake(world, deformable.slot));
    }
    return result;
}

cn_Result cn_deformable_nearest(const cn_World* world, cn_PartId id, const cn_Position* point, uint32_t* index) {
    Deformable deformable;
    cn_Result result = find(world, id, &deformable);
    if (result != CN_OK) return result;
    if (!arg_position("point", point)) return CN_INVALID_ARGUMENT;
    Vec3 place = position_sub(*point, world->bodies.placements.data[deformable.slot].center);
    int32_t nearest = deformable_nearest_point(&deformable, place);
    // A vertex that no triangle uses only rides along with a point.
    const Binding* vertices = deformable.mesh->vertices.data;
    *index = deformable.mesh->kind == DEFORMABLE_CLOTH ? 0 : (uint32_t)nearest;
    while (deformable.mesh->kind == DEFORMABLE_CLOTH && *index + 1 < deformable.data->count &&
           (vertices[*index].index != nearest || !vec3_is_zero(vertices[*index].offset)))
        ++*index;
    return CN_OK;
}

cn_Result cn_deformable_read_indices(const cn_World* world, cn_PartId id, uint32_t* indices, uint32_t* count) {
    Deformable deformable;
    cn_Result result = find(world, id, &deformable);
    if (result != CN_OK) return result;
    const RestMesh* mesh = deformable.mesh;
    *count = 0;
    for (int32_t i = 0; mesh->kind == DEFORMABLE_ROPE && i < mesh->elements.count; i++) {
        if (!bit_is_set(deformable.broken, i / 2)) indices[(*count)++] = (uint32_t)mesh->elements.data[i];
    }
    for (int32_t i = 0; i < 3 * mesh->triangles.count; i++) {
        const DrawnTriangle* triangle = &mesh->triangles.data[i / 3];
        if (triangle->element == NONE || !bit_is_set(deformable.broken, triangle->element))
            indices[(*count)++] = (uint32_t)triangle->corners[i % 3];
    }
    return CN_OK;
}

cn_Result cn_deformable_read_broken(const cn_World* world, cn_PartId id, uint32_t* bits) {
    Deformable deformable;
    cn_Result result = find(world, id, &deformable);
    if (result == CN_OK) memcpy(bits, deformable.broken, broken_bytes(deformable.data));
    return result;
}

cn_Result cn_deformable_create_copy(cn_World* world, cn_Shape* shape, cn_PartId* id) {
    if (world_status(world) != CN_OK) return world_status(world);
    if (shape->rest_mesh == NULL) return CN_WRONG_SHAPE;
    uint32_t kind = CN_PART_ROPE + shape->rest_mesh->kind;
    cn_Result result = part_create_by(world, kind, deformable_copy_create, (const void*)&shape, sizeof(Shape*));
    if (result != CN_OK) return result;
    RECORD(note_deformable_copy, world, kind, shape);
    *id = world->last_part_id;
    return CN_OK;
}
