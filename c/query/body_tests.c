#include "query/body_tests.h"

#include "collide/leaves.h"
#include "query/deformable_tests.h"
#include "query/grain_tests.h"
#include "query/nearest.h"
#include "shapes/surface.h"
#include "world/deformables/pieces.h"

// A body's shape and its pose in the world.
typedef struct Target {
    const Shape* shape;
    Mat3 rotation;
    Position centroid;
} Target;

INLINE Target target_of(const World* world, int32_t slot) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    Mat3 rotation = mat3_from_quat(state->rotation);
    if (vec3_is_zero(shape->centroid)) return (Target){shape, rotation, state->position};
    return (Target){shape, rotation, position_add(state->position, mat3_mul(&rotation, shape->centroid))};
}

INLINE bool is_deformable(const World* world, int32_t slot) {
    return world->bodies.shapes.data[slot]->kind == SHAPE_DEFORMABLE;
}

// Rounds a local point to floats. A plane is the same everywhere, so its centroid is first moved under the point, which
// keeps a distant point precise.
static Vec3 round_near(Target* target, Vec3d point) {
    if (target->shape->kind != SHAPE_PLANE) return vec3d_round(point);
    target->centroid = vec3d_add_scaled(target->centroid, vec3_widen(target->rotation.x), point.x);
    target->centroid = vec3d_add_scaled(target->centroid, vec3_widen(target->rotation.z), point.z);
    return vec3(0, (float)point.y, 0);
}

INLINE void name_part(const World* world, int32_t slot, int32_t leaf_index, int32_t material, cn_Hit* hit) {
    const Body* body = &world->bodies.records.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    hit->body = body->id;
    hit->child = CN_NO_INDEX;
    hit->material = body->options.material.id;
    if (leaf_index != NONE) {
        const Leaf* leaf = compound_leaf(shape->compound, leaf_index);
        shape = leaf->shape;
        hit->child = leaf->child;
        if (leaf->has_material && !(leaf->material.inherited & CN_INHERIT_ID)) hit->material = leaf->material.id;
    }
    const cn_Material* own = material != NONE ? surface_material(shape, material) : NULL;
    if (own != NULL && !(own->inherited & CN_INHERIT_ID)) hit->material = own->id;
}

static void report(const World* world, int32_t slot, const Target* target, const ShapeHit* found, cn_Hit* hit) {
    *hit = (cn_Hit){.point = position_add(target->centroid, mat3_mul(&target->rotation, found->point)),
                    .fraction = found->fraction,
                    .normal = mat3_mul(&target->rotation, found->normal),
                    .triangle = found->triangle};
    name_part(world, slot, found->leaf, found->material, hit);
}

Probe probe_make(const Shape* shape, const Ray* path, Quat rotation) {
    Mat3 m = mat3_from_quat(rotation);
    return (Probe){{position_add(path->origin, mat3_mul(&m, shape->centroid)), path->travel}, shape, m};
}

Box probe_box(const Probe* probe) {
    Vec3 low = {0};
    Vec3 high = {0};
    if (probe->shape != NULL) shape_extent(probe->shape, &probe->rotation, &low, &high);
    return box_placed((Box){row_from_vec3(low), row_from_vec3(high)}, probe->path.origin);
}

// Gives the normal in the world's axes.
INLINE bool hit_body(const World* world, int32_t slot, LeafFilter filter, const Ray* ray, double limit, RayHit* found) {
    const Shape* shape = world->bodies.shapes.data[slot];
    // A ball looks the same however it is turned.
    if (shape->kind == SHAPE_SPHERE && vec3_is_zero(shape->centroid)) {
        found->leaf = found->triangle = found->material = NONE;
        return hit_ball(vec3d_sub(ray->origin, world->bodies.states.data[slot].position), ray->travel, shape->radius,
                        found) &&
               found->fraction <= limit;
    }
    Target target = target_of(world, slot);
    Ray local = ray_view(ray, &target.rotation, target.centroid);
    if (!ray_cast(shape, filter, &local, limit, found)) return false;
    found->normal = mat3_mul(&target.rotation, found->normal);
    return true;
}

INLINE bool cast_ray(const World* world, int32_t slot, LeafFilter filter, const Ray* ray, double limit, cn_Hit* hit) {
    RayHit found;
    if (!hit_body(world, slot, filter, ray, limit, &found)) return false;
    hit->point = ray_at(ray, found.fraction);
    hit->fraction = found.fraction;
    hit->normal = vec3_is_zero(found.normal) ? vec3d_round(vec3d_normalize(vec3d_sub(vec3d(0, 0, 0), ray->travel)))
                                             : found.normal;
    hit->triangle = found.triangle;
    name_part(world, slot, found.leaf, found.material, hit);
    return true;
}

// The part of a local path along which a ball can touch the shape.
static bool span_near(const Shape* shape, const Ray* path, double radius, Span* span) {
    *span = (Span){0, 1};
    if (shape->kind == SHAPE_COMPOUND && shape->compound->has_plane) return true;
    if (shape->kind != SHAPE_PLANE) return ray_clip(path, radius + shape->core_radius + shape->radius, span);
    double height = path->origin.y - 2 * radius;
    if (height <= 0) return true;
    if (height > -path->travel.y) return false;
    span->enter = height / -path->travel.y;
    return true;
}

static bool cast_shape(const World* world, int32_t slot, LeafFilter filter, const Probe* probe, double limit,
                       cn_Hit* hit) {
    Target target = target_of(world, slot);
    Ray path = ray_view(&probe->path, &target.rotation, target.centroid);
    Span span;
    double radius = (double)probe->shape->core_radius + probe->shape->radius;
    if (!span_near(target.shape, &path, radius, &span) || span.enter > limit) return false;

    double share = span.leave - span.enter;
    ShapeCast cast = {
        .target = target.shape,
        .filter = filter,
        .moving = probe->shape,
        .start = {mat3_transpose_after(&target.rotation, &probe->rotation),
                  round_near(&target, ray_at(&path, span.enter))},
        .travel = vec3d_round(vec3d_scale(path.travel, share)),
        .limit = limit < span.leave ? min_f(search_limit((limit - span.enter) / share), 1) : 1,
    };
    ShapeHit found;
    if (!shape_cast(&cast, &found)) return false;
    report(world, slot, &target, &found, hit);
    hit->fraction = span.enter + share * found.fraction;
    return hit->fraction <= limit;
}

bool body_cast(const World* world, int32_t slot, LeafFilter filter, const Probe* probe, double limit, cn_Hit* hit) {
    if (is_deformable(world, slot)) {
        Particles particles;
        if (!particles_of_body(world, slot, &particles)) return deformable_body_cast(world, slot, probe, limit, hit);
        return particles.grains && grains_cast(world, &particles, probe, limit, hit);
    }
    if (probe->shape == NULL) return cast_ray(world, slot, filter, &probe->path, limit, hit);
    return cast_shape(world, slot, filter, probe, limit, hit);
}

bool body_overlaps(const World* world, int32_t slot, LeafFilter filter, const Probe* probe) {
    if (is_deformable(world, slot)) return deformable_body_overlaps(world, slot, probe);
    Target target = target_of(world, slot);
    Ray path = ray_view(&probe->path, &target.rotation, target.centroid);
    if (probe->shape == NULL) return ray_cast(target.shape, filter, &path, 0, &(RayHit){0});
    Transform pose = {mat3_transpose_after(&target.rotation, &probe->rotation), round_near(&target, path.origin)};
    return shapes_overlap(target.shape, filter, probe->shape, &pose, NULL);
}

cn_Bounds body_bounds(const World* world, int32_t slot) {
    Deformable deformable;
    Particles particles;
    bool loose = is_deformable(world, slot) && particles_of_body(world, slot, &particles);
    if (loose || (is_deformable(world, slot) && deformable_or_copy_of_body(world, slot, &deformable))) {
        Box box = loose ? particles_bounds(&particles) : deformable_bounds(&deformable);
        Position center = world->bodies.placements.data[slot].center;
        return (cn_Bounds){position_add(center, vec3_from_row(box.low)), position_add(center, vec3_from_row(box.high))};
    }
    Target target = target_of(world, slot);
    Vec3 low;
    Vec3 high;
    shape_extent(target.shape, &target.rotation, &low, &high);
    return (cn_Bounds){position_add(target.centroid, low), position_add(target.centroid, high)};
}

bool body_overlaps_bounds(const World* world, int32_t slot, const cn_Bounds* bounds) {
    cn_Bounds own = body_bounds(world, slot);
    Position min = own.min;
    Position max = own.max;
    return min.x <= bounds->max.x && min.y <= bounds->max.y && min.z <= bounds->max.z && max.x >= bounds->min.x &&
           max.y >= bounds->min.y && max.z >= bounds->min.z;
}

bool body_nearest(const World* world, int32_t slot, LeafFilter filter, Position point, float limit, cn_Hit* hit) {
    if (is_deformable(world, slot)) return deformable_body_nearest(world, slot, point, limit, hit);
    Target target = target_of(world, slot);
    Vec3 local = round_near(&target, mat3_transpose_mul_wide(&target.rotation, vec3d_sub(point, target.centroid)));
    ShapeHit found;
    if (!nearest_point(target.shape, filter, local, limit, &found)) return false;
    report(world, slot, &target, &found, hit);
    if (found.fraction == 0) hit->point = point;
    return true;
}
