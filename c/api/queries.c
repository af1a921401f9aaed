#include "parts/stepping.h"
#include "query/debug_lines.h"
#include "query/nearest.h"
#include "query/search.h"
#include "shapes/compound.h"
#include "world/bodies/arguments.h"
#include "world/stages.h"

// In rays that a thread takes at a time. With fewer, threads would contend for work; with more, they would share it
// unevenly. No result depends on it.
// Benchmark: growth "batches of rays".
#define RAY_GRAIN 64

static const cn_QueryFilter* or_default(const cn_QueryFilter* filter) {
    static const cn_QueryFilter every_layer = {.mask = UINT32_MAX};
    return filter != NULL ? filter : &every_layer;
}

static bool ray_is_valid(const cn_Ray* ray) {
    return arg_position("origin", &ray->origin) && arg_position("travel", &ray->travel);
}

static cn_Result make_probe(const Shape* shape, const cn_Ray* path, const Quat* rotation, Probe* probe) {
    if (!ray_is_valid(path)) return CN_INVALID_ARGUMENT;
    probe->path = *path;
    probe->shape = NULL;
    if (shape == NULL) return CN_OK;
    Quat unit = *rotation;
    if (!arg_rotation("rotation", &unit)) return CN_INVALID_ARGUMENT;
    if (!shape_is_solid(shape) || shape->rest_mesh != NULL) return CN_WRONG_SHAPE;
    *probe = probe_make(shape, path, unit);
    return CN_OK;
}

cn_Result cn_world_cast(cn_World* world, const cn_Ray* path, const cn_Shape* shape, const cn_Quat* rotation,
                        const cn_QueryFilter* filter, cn_Hit* hit) {
    Probe probe;
    cn_Result result = make_probe(shape, path, rotation, &probe);
    if (result != CN_OK) return result;
    query_prepare(world, 1);
    query_first(world, &probe, or_default(filter), hit);
    return CN_OK;
}

cn_Result cn_world_cast_all(cn_World* world, const cn_Ray* path, const cn_Shape* shape, const cn_Quat* rotation,
                            const cn_QueryFilter* filter, const cn_Hit** hits, uint32_t* count) {
    Probe probe;
    cn_Result result = make_probe(shape, path, rotation, &probe);
    if (result != CN_OK) return result;
    query_prepare(world, 1);
    if (!query_all(world, &probe, or_default(filter))) return CN_OUT_OF_MEMORY;
    *hits = world->found.hits.data;
    *count = (uint32_t)world->found.hits.count;
    return CN_OK;
}

cn_Result cn_body_cast(const cn_World* world, cn_BodyId id, const cn_Ray* path, const cn_Shape* shape,
                       const cn_Quat* rotation, cn_Hit* hit) {
    int32_t slot = id_map_find(&world->bodies.ids, id);
    if (slot == NONE) return CN_UNKNOWN_BODY;
    Probe probe;
    cn_Result result = make_probe(shape, path, rotation, &probe);
    if (result == CN_OK && !body_cast(world, slot, EVERY_LEAF, &probe, 1, hit)) *hit = query_miss(&probe.path);
    return result;
}

typedef struct RayBatch {
    const World* world;
    const cn_Ray* rays;
    const cn_QueryFilter* filter;
    cn_Hit* hits;
    const BodyState* frame; // Null for rays in the world.
} RayBatch;

static NOT_INLINED cn_Ray ray_from_frame(const BodyState* frame, const cn_Ray* ray) {
    Mat3 turn = mat3_from_quat(frame->rotation);
    return (cn_Ray){vec3d_add(frame->position, mat3_mul_wide(&turn, ray->origin)), mat3_mul_wide(&turn, ray->travel)};
}

static void cast_rays(void* context, int32_t begin, int32_t end) {
    const RayBatch* batch = context;
    Probe probe = {.shape = NULL};
    for (int32_t i = begin; i < end; i++) {
        probe.path = batch->frame == NULL ? batch->rays[i] : ray_from_frame(batch->frame, &batch->rays[i]);
        query_first(batch->world, &probe, batch->filter, &batch->hits[i]);
    }
}

static cn_Result cast_batch(World* world, const BodyState* frame, const cn_Ray* rays, uint32_t count,
                            const cn_QueryFilter* filter, cn_Hit* hits) {
    if (!arg_in_range("count", count, 0, CN_MAX_RESERVE)) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < count; i++) {
        if (position_is_valid(&rays[i].origin) && position_is_valid(&rays[i].travel)) continue;
        arg_inside(ray_is_valid(&rays[i]), "rays", (int32_t)i);
        return CN_INVALID_ARGUMENT;
    }
    query_prepare(world, (int32_t)count);
    RayBatch batch = {world, rays, or_default(filter), hits, frame};
    world_share(world, cast_rays, &batch, (int32_t)count, RAY_GRAIN);
    return CN_OK;
}

cn_Result cn_world_cast_rays(cn_World* world, const cn_Ray* rays, uint32_t count, const cn_QueryFilter* filter,
                             cn_Hit* hits) {
    return cast_batch(world, NULL, rays, count, filter, hits);
}

cn_Result cn_body_cast_rays(cn_World* world, cn_BodyId id, const cn_Ray* rays, uint32_t count,
                            const cn_QueryFilter* filter, cn_Hit* hits) {
    const BodyState* frame = cn_body_state(world, id);
    return frame == NULL ? CN_UNKNOWN_BODY : cast_batch(world, frame, rays, count, filter, hits);
}

static cn_Result list_overlaps(World* world, const Probe* probe, const cn_Bounds* bounds, const cn_QueryFilter* filter,
                               const cn_BodyId** bodies, uint32_t* count) {
    query_prepare(world, 1);
    if (!query_overlaps(world, probe, bounds, or_default(filter))) return CN_OUT_OF_MEMORY;
    *bodies = world->found.bodies.data;
    *count = (uint32_t)world->found.bodies.count;
    return CN_OK;
}

cn_Result cn_world_overlap(cn_World* world, const cn_Position* position, const cn_Shape* shape, const cn_Quat* rotation,
                           const cn_QueryFilter* filter, const cn_BodyId** bodies, uint32_t* count) {
    if (!arg_position("position", position)) return CN_INVALID_ARGUMENT;
    Probe probe;
    cn_Result result = make_probe(shape, &(cn_Ray){.origin = *position}, rotation, &probe);
    return result == CN_OK ? list_overlaps(world, &probe, NULL, filter, bodies, count) : result;
}

cn_Result cn_world_overlap_bounds(cn_World* world, const cn_Bounds* bounds, const cn_QueryFilter* filter,
                                  const cn_BodyId** bodies, uint32_t* count) {
    if (!arg_position("min", &bounds->min) || !arg_position("max", &bounds->max) ||
        !arg_holds(bounds->min.x <= bounds->max.x && bounds->min.y <= bounds->max.y && bounds->min.z <= bounds->max.z,
                   "min", "must be at most max")) {
        return CN_INVALID_ARGUMENT;
    }
    return list_overlaps(world, NULL, bounds, filter, bodies, count);
}

cn_Result cn_world_closest_point(cn_World* world, const cn_Position* point, double max_distance,
                                 const cn_QueryFilter* filter, cn_Hit* hit) {
    if (!arg_position("point", point) || !arg_in_range("max_distance", max_distance, 0, INFINITY))
        return CN_INVALID_ARGUMENT;
    query_prepare(world, 1);
    query_nearest(world, *point, (float)min_d(max_distance, ANY_DISTANCE), or_default(filter), hit);
    return CN_OK;
}

cn_Result cn_world_debug_lines(const cn_World* world, const cn_DebugOptions* options, float* vertices, float* colors,
                               uint32_t capacity, uint32_t* count) {
    if (!arg_position("origin", &options->origin)) return CN_INVALID_ARGUMENT;
    Pen pen = {.capacity = capacity};
    pen.vertices = vertices;
    pen.colors = colors;
    debug_lines_draw(&pen, world, options);
    if (options->parts) parts_draw(&pen, world, options->origin);
    if (pen.count > UINT32_MAX) return CN_OUT_OF_MEMORY;
    *count = (uint32_t)pen.count;
    return CN_OK;
}
