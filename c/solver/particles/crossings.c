// A fast particle may slide over more triangles in a sub-step than it has walls. So at the end of one, the path that
// each has really taken is tried against meshes, and one that has crossed a triangle is put back before it.
#define CN_OPTIMIZE_FOR_SPEED

#include "shapes/triangle_shape.h"
#include "solver/particles/cloud.h"
#include "world/graph/colliders.h"

// In a triangle's own coordinates: how far beyond an edge a path still crosses it, so that none slips between two.
#define OVERHANG 1e-3F

typedef struct Paths {
    Cloud* cloud;
    int32_t count;
    int32_t particles[BLOCK_PARTICLES];
    F4 starts[BLOCK_PARTICLES];  // Where each began, had it moved with the body since.
    F4 normals[BLOCK_PARTICLES]; // Of the first triangle that it crosses, and the share of its path before that.
    Pose pose;                   // Of the collider in hand.
    Vec3 local[BLOCK_PARTICLES], travel[BLOCK_PARTICLES];
} Paths;

static bool try_triangle(void* context, const Triangle* triangle) {
    Paths* paths = context;
    const Vec3* v = triangle->vertices;
    Vec3 twice_area = vec3_cross(vec3_sub(v[1], v[0]), vec3_sub(v[2], v[0]));
    for (int32_t k = 0; k < paths->count; k++) {
        float before = vec3_dot(twice_area, vec3_sub(paths->local[k], v[0]));
        float after = before + vec3_dot(twice_area, paths->travel[k]);
        if ((before < 0) == (after < 0) || !(before / (before - after) < paths->normals[k][3])) continue;
        float share = before / (before - after);
        Vec3 met = vec3_add_scaled(paths->local[k], paths->travel[k], share);
        float least = min_f(signed_area(v[0], v[1], met, twice_area),
                            min_f(signed_area(v[1], v[2], met, twice_area), signed_area(v[2], v[0], met, twice_area)));
        if (least < -OVERHANG * vec3_length_squared(twice_area)) continue;
        paths->normals[k] =
            pose_rotate(&paths->pose, row_from_vec3(triangle_normal(triangle))) * (before < 0 ? -1.0F : 1.0F);
        paths->normals[k][3] = share;
    }
    return true;
}

static Box take_into(Paths* paths, const Pose* pose) {
    paths->pose = *pose;
    Pose back = pose_turned_back(pose);
    Box box = EMPTY_BOX;
    for (int32_t k = 0; k < paths->count; k++) {
        F4 start = pose_rotate(&back, paths->starts[k] - pose->origin);
        F4 travel = pose_rotate(&back, paths->cloud->at[paths->particles[k]] - paths->starts[k]);
        paths->local[k] = vec3_from_row(start);
        paths->travel[k] = vec3_from_row(travel);
        box = box_union(box, box_swept((Box){start, start}, travel));
    }
    return box;
}

static void try_collider(Paths* paths, const Collider* collider) {
    const Cloud* cloud = paths->cloud;
    if (!shape_is_surface(collider->shape) ||
        (collider->leaf != NONE &&
         !colliders_may_collide(cloud->cluster->world, collider, &(Collider){.slot = cloud->own.slot, .leaf = NONE})))
        return;
    Box box = take_into(paths, &collider->pose);
    surface_visit_box(collider->shape, &box, try_triangle, paths);
}

static void try_body(Paths* paths, int32_t link) {
    Cloud* cloud = paths->cloud;
    const WallMotion* motion = &cloud->motions[link];
    Collider whole = walls_collider(cloud, link);
    whole.pose.origin += motion->center;
    if (whole.shape->kind == SHAPE_COMPOUND) {
        Box box = take_into(paths, &whole.pose);
        LeafWalk walk;
        leaf_walk_begin(&walk, whole.shape->compound, &box);
        for (int32_t leaf; (leaf = leaf_walk_next(&walk)) != NONE;) {
            Collider collider = leaf_collider(&whole, leaf);
            try_collider(paths, &collider);
        }
    } else {
        try_collider(paths, &whole);
    }
    const Partner* partner = cloud->member->links[link].partner;
    for (int32_t k = 0; k < paths->count; k++) {
        if (paths->normals[k][3] > 1) continue;
        int32_t i = paths->particles[k];
        F4 normal = paths->normals[k] * XYZ;
        F4 travel = (cloud->at[i] - paths->starts[k]) * XYZ;
        cloud->at[i] -= travel * min_f(1, 1 - paths->normals[k][3] +
                                              HARD_RADIUS * cloud->spacing / (FLT_MIN - row_dot(normal, travel)));
        F4 wall = partner->velocity + partner->last_velocity +
                  row_cross(partner->spin + partner->last_spin, cloud->at[i] - motion->center);
        cloud->velocity[i] -= normal * min_f(row_dot(normal, cloud->velocity[i] - wall), 0);
        cloud->ahead[i] = cloud->at[i] + cloud->velocity[i] * cloud->lead;
    }
}

static void undo_for_blocks(void* context, int32_t begin, int32_t end) {
    Paths paths;
    Cloud* cloud = paths.cloud = context;
    const Member* member = cloud->member;
    // One that has moved by less than this could not have reached a triangle.
    float least = 0.5F * HARD_RADIUS * cloud->spacing;
    for (int32_t block = begin; block < end; block++) {
        int32_t first = cloud->block_starts[block];
        int32_t last = cloud->block_starts[block + 1];
        Box box = EMPTY_BOX;
        for (int32_t i = first; i < last; i++)
            box = box_union(box, (Box){f4_min(cloud->starts[i], cloud->at[i]), f4_max(cloud->starts[i], cloud->at[i])});
        for (int32_t k = 0; k < cloud->surface_count; k++) {
            int32_t link = cloud->surfaces[k];
            const WallMotion* motion = &cloud->motions[link];
            if (member->links[link].partner == NULL || !boxes_overlap(&motion->box, &box)) continue;
            paths.count = 0;
            for (int32_t i = first; i < last; i++) {
                F4 start = motion->moves ? pose_point(&motion->carry, cloud->starts[i]) * XYZ : cloud->starts[i] * XYZ;
                F4 travel = cloud->at[i] * XYZ - start;
                paths.particles[paths.count] = i;
                paths.starts[paths.count] = start;
                paths.normals[paths.count] = f4(2);
                paths.count += row_dot(travel, travel) > least * least;
            }
            if (paths.count > 0) try_body(&paths, link);
        }
    }
}

void crossings_undo(Cloud* cloud) {
    if (cloud->surface_count > 0) cloud_run(cloud, undo_for_blocks, cloud->block_count, BLOCK_GRAIN);
}
