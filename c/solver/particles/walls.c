// Finds the *walls* of each particle at the start of a sub-step: the planes of the bodies that it is near, or will
// meet. Every triangle has two sides here. A particle is on the side that it is found on, and its walls keep it there.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/tangents.h"
#include "shapes/triangle_shape.h"
#include "solver/particles/cloud.h"

// Normals whose cosine is over this, about 14° apart, are of one wall.
// Test: physics/particle-contacts "does not leak".
#define SAME_WALL 0.97F

// In spacings. What is less than this above a nearer wall is a seam in it.
// Test: physics/particle-contacts "seams".
#define SEAM_HEIGHT 0.02F

// In spacings. Walls that do not move are kept until a particle of the block may have gone this far.
// Benchmark: dam-break.
#define KEPT_TRAVEL 0.3F

// A cap on the rounds of conservative advancement. The plane of the last is safe, if early.
#define ADVANCING_ROUNDS 6

// A cap on the bodies that a run of blocks picks out as near. With more, each block tries all.
#define MOST_NEAR_LINKS 64

typedef struct Search {
    Cloud* cloud;
    int32_t first, count;
    float lookout;
    bool flats[BLOCK_PARTICLES][MOST_WALLS]; // The wall is the plane of a face.
    Box swept;
    F4 points[BLOCK_PARTICLES][MOST_WALLS]; // On each wall. The fourth lane is the least distance along the path.

    // The collider in hand, and the block in its frame.
    int32_t link;
    PointContact material;
    Pose pose;
    Obstacle obstacle;
    F4 local[BLOCK_PARTICLES], travel[BLOCK_PARTICLES];
    Box box;
} Search;

void walls_note_poses(Cloud* cloud, bool before) {
    const Member* member = cloud->member;
    for (int32_t i = 0; i < member->link_count; i++) {
        const Partner* partner = member->links[i].partner;
        WallMotion* motion = &cloud->motions[i];
        if (before) *motion = (WallMotion){0};
        if (partner == NULL) continue;
        motion->moves = partner->moves;
        Vec3 belt = cloud->cluster->world->bodies.records.data[partner->slot].options.material.surface_velocity;
        motion->belt = vec3_is_zero(belt) ? f4(0) : row_from_vec3(quat_rotate(partner->rotation, belt));
        F4 center = motion->center;
        Quat turn = quat_mul(partner->rotation, quat_conjugate(motion->seen_rotation));
        motion->seen_shift = before ? partner->shift_before : partner->shift;
        motion->seen_turn = before ? partner->turn_before : partner->turn;
        motion->seen_rotation = before ? partner->rotation_before : partner->rotation;
        motion->center = row_from_vec3(vec3d_round(partner->center)) + motion->seen_shift - cloud->offset;
        if (before || !partner->moves) continue;
        motion->carry = pose_from_quat(f4_load(&turn));
        motion->carry.origin = motion->center - pose_rotate(&motion->carry, center);
    }
}

static void drop_wall(Search* search, int32_t k, int32_t wall) {
    Cloud* cloud = search->cloud;
    int32_t first = MOST_WALLS * (search->first + k);
    int32_t last = --cloud->wall_counts[search->first + k];
    for (; wall < last; wall++) {
        cloud->planes[first + wall] = cloud->planes[first + wall + 1];
        cloud->walls[first + wall] = cloud->walls[first + wall + 1];
        search->points[k][wall] = search->points[k][wall + 1];
        search->flats[k][wall] = search->flats[k][wall + 1];
    }
}

INLINE bool hides(const Search* search, F4 plane, F4 point, F4 other) {
    return row_dot(plane, (other - point) * XYZ) < SEAM_HEIGHT * search->cloud->spacing;
}

// Drops the wall that matters least, unless that is the new one. One that moves counts as further, so that a particle
// which it squeezes into a corner goes into it, and not through the corner.
static bool make_room(Search* search, int32_t k, float distance, bool inside) {
    const Cloud* cloud = search->cloud;
    const Wall* walls = &cloud->walls[MOST_WALLS * (search->first + k)];
    float worst = cloud->motions[search->link].moves || inside ? fabsf(distance) + 0.5F * cloud->spacing : distance;
    int32_t victim = NONE;
    for (int32_t w = 0; w < MOST_WALLS; w++) {
        float rank = search->points[k][w][3];
        if (cloud->motions[walls[w].link].moves || walls[w].least < 0) rank = fabsf(rank) + 0.5F * cloud->spacing;
        if (rank <= worst) continue;
        worst = rank;
        victim = w;
    }
    if (victim != NONE) drop_wall(search, k, victim);
    return victim != NONE;
}

// Walls are kept nearest first. A face is never hidden by an edge, nor any wall by one that moves otherwise, or that
// the particle is inside.
static void offer(Search* search, int32_t k, F4 normal, F4 point, bool flat) {
    Cloud* cloud = search->cloud;
    int32_t i = search->first + k;
    F4* planes = &cloud->planes[MOST_WALLS * i];
    Wall* walls = &cloud->walls[MOST_WALLS * i];
    const Link* links = cloud->member->links;
    float distance = row_dot(normal, cloud->at[i] - point);
    for (int32_t w = 0; w < cloud->wall_counts[i]; w++) {
        F4 other = search->points[k][w];
        bool nearer = other[3] <= point[3];
        bool alike = walls[w].link == search->link ||
                     (!links[walls[w].link].partner->moves && !links[search->link].partner->moves);
        bool parallel = row_dot(normal, planes[w]) > SAME_WALL;
        alike &= parallel || (walls[w].least < 0) == (distance < 0);
        bool leads = search->flats[k][w] == flat || (parallel && min_f(other[3], point[3]) < 0) ? nearer : !flat;
        if (alike && leads && (parallel || hides(search, planes[w], other, point))) return;
        if (alike && !leads && (parallel || hides(search, normal, point, other))) drop_wall(search, k, w--);
    }
    if (cloud->wall_counts[i] == MOST_WALLS && !make_room(search, k, point[3], distance < 0)) return;
    int32_t place = 0;
    while (place < cloud->wall_counts[i] && search->points[k][place][3] <= point[3]) place++;
    cloud->wall_counts[i]++;
    for (int32_t w = cloud->wall_counts[i] - 1; w > place; w--) {
        planes[w] = planes[w - 1];
        walls[w] = walls[w - 1];
        search->points[k][w] = search->points[k][w - 1];
        search->flats[k][w] = search->flats[k][w - 1];
    }
    planes[place] = normal;
    planes[place][3] = row_dot(normal, point);
    walls[place] = (Wall){search->link, search->material.friction, min_f(distance, HARD_RADIUS * cloud->spacing)};
    search->points[k][place] = point;
    search->flats[k][place] = flat;
}

// The particle is taken along its path until it would touch, so that it does not hit the plane of what it passes by.
static void try_particle(Search* search, int32_t k) {
    float radius = HARD_RADIUS * search->cloud->spacing;
    F4 place = search->local[k];
    float time = 0;
    for (int32_t round = 1;; round++) {
        Tangent tangent = tangent_near_point(&search->obstacle, vec3_from_row(place));
        F4 normal = row_from_vec3(tangent.normal);
        float end = tangent.distance + row_dot(normal, search->travel[k]) * (1 - time);
        if (min_f(tangent.distance, end) > search->lookout) return;
        if (end >= radius || tangent.flat || tangent.distance < 1.1F * radius || round == ADVANCING_ROUNDS) {
            F4 point = pose_point(&search->pose, place - normal * tangent.distance);
            point[3] = min_f(tangent.distance, end);
            offer(search, k, pose_rotate(&search->pose, normal) * XYZ, point, tangent.flat);
            return;
        }
        time += (1 - time) * (tangent.distance - radius) / (tangent.distance - end);
        place = search->local[k] + search->travel[k] * time;
    }
}

static void set_material(Search* search, int32_t material) {
    const Cloud* cloud = search->cloud;
    search->material.material = material;
    if (cloud->grains)
        contact_set_friction(cloud->cluster->world, cloud->own.slot, cloud->member->links[search->link].slot,
                             &search->material);
}

static bool try_triangle(void* context, const Triangle* triangle) {
    Search* search = context;
    search->obstacle.triangle = triangle;
    search->obstacle.front = triangle_normal(triangle);
    if (vec3_is_zero(search->obstacle.front)) return true;
    if (search->material.material != triangle->material) set_material(search, triangle->material);
    F4 v[3] = {row_from_vec3(triangle->vertices[0]), row_from_vec3(triangle->vertices[1]),
               row_from_vec3(triangle->vertices[2])};
    Box box = box_padded((Box){f4_min(v[0], f4_min(v[1], v[2])), f4_max(v[0], f4_max(v[1], v[2]))}, search->lookout);
    F4 front = row_from_vec3(search->obstacle.front);
    for (int32_t k = 0; k < search->count; k++) {
        Box path = box_swept((Box){search->local[k], search->local[k]}, search->travel[k]);
        if (boxes_overlap(&box, &path) &&
            fabsf(row_dot(front, search->local[k] - v[0])) < search->lookout + fabsf(row_dot(front, search->travel[k])))
            try_particle(search, k);
    }
    return true;
}

// Takes the block, and how it moves against the body in this sub-step, into the frame of `pose`.
static void take_into(Search* search) {
    const Cloud* cloud = search->cloud;
    const Partner* partner = cloud->member->links[search->link].partner;
    float h = cloud->cluster->bodies->h;
    Pose back = pose_turned_back(&search->pose);
    F4 velocity = partner->velocity + partner->last_velocity;
    F4 spin = partner->spin + partner->last_spin;
    Box box = EMPTY_BOX;
    for (int32_t k = 0; k < search->count; k++) {
        F4 at = cloud->at[search->first + k] * XYZ;
        F4 relative = cloud->velocity[search->first + k];
        if (partner->moves) relative -= velocity + row_cross(spin, at - cloud->motions[search->link].center);
        search->local[k] = pose_rotate(&back, at - search->pose.origin) * XYZ;
        search->travel[k] = pose_rotate(&back, relative * h) * XYZ;
        box = box_union(box, box_swept((Box){search->local[k], search->local[k]}, search->travel[k]));
    }
    search->box = box;
}

static void try_collider(Search* search, const Collider* collider) {
    const Cloud* cloud = search->cloud;
    const World* world = cloud->cluster->world;
    if (collider->leaf != NONE &&
        !colliders_may_collide(world, collider, &(Collider){.slot = cloud->own.slot, .leaf = NONE}))
        return;
    search->pose = collider->pose;
    const Partner* partner = cloud->member->links[search->link].partner;
    Vec3d origin = vec3d_add(vec3d_sub(partner->center, row_widen(cloud->offset)),
                             row_widen(cloud->motions[search->link].seen_shift + collider->pose.origin));
    // A plane is the same all along itself, and keeps its precision from the point that is nearest.
    if (collider->shape->kind == SHAPE_PLANE)
        origin = vec3d_scale(row_widen(collider->pose.y), vec3d_dot(origin, row_widen(collider->pose.y)));
    search->pose.origin = row_from_vec3(vec3d_round(origin));
    // A plane's box has no end, so every block comes this far.
    F4 center = 0.5F * (search->swept.low + search->swept.high);
    if (collider->shape->kind == SHAPE_PLANE && !partner->moves &&
        row_dot(search->pose.y * XYZ, center - search->pose.origin) -
                row_dot(f4_abs(search->pose.y * XYZ), search->swept.high - center) >
            search->lookout)
        return;
    search->obstacle = (Obstacle){.shape = collider->shape};
    search->material.leaf = collider->leaf;
    take_into(search);
    if (shape_is_surface(collider->shape)) {
        set_material(search, NONE);
        Box box = box_padded(search->box, search->lookout);
        surface_visit_box(collider->shape, &box, try_triangle, search);
        return;
    }
    // The obstacle is all behind the plane that is nearest to the block's middle.
    F4 middle = 0.5F * (search->box.low + search->box.high);
    Tangent tangent = tangent_near_point(&search->obstacle, vec3_from_row(middle));
    F4 normal = row_from_vec3(tangent.normal);
    if (tangent.distance - row_dot(f4_abs(normal), search->box.high - middle) > search->lookout) return;
    set_material(search, NONE);
    for (int32_t k = 0; k < search->count; k++) {
        if (tangent.distance + row_dot(normal, search->local[k] - middle) +
                min_f(row_dot(normal, search->travel[k]), 0) <=
            search->lookout)
            try_particle(search, k);
    }
}

Collider walls_collider(const Cloud* cloud, int32_t link) {
    const BodyStore* bodies = &cloud->cluster->world->bodies;
    int32_t slot = cloud->member->links[link].slot;
    Collider whole = {bodies->shapes.data[slot], slot, NONE,
                      pose_from_quat(f4_load(&cloud->motions[link].seen_rotation))};
    whole.pose.origin = pose_rotate(&whole.pose, row_from_vec3(bodies->fits.data[slot].offset)) * XYZ;
    return whole;
}

static void try_body(Search* search) {
    const Cloud* cloud = search->cloud;
    const WallMotion* motion = &cloud->motions[search->link];
    Collider whole = walls_collider(cloud, search->link);
    if (whole.shape->kind != SHAPE_COMPOUND) {
        try_collider(search, &whole);
        return;
    }
    search->pose = whole.pose;
    search->pose.origin += motion->center;
    take_into(search);
    Box box = box_padded(search->box, search->lookout);
    LeafWalk walk;
    leaf_walk_begin(&walk, whole.shape->compound, &box);
    for (int32_t leaf; (leaf = leaf_walk_next(&walk)) != NONE;) {
        Collider collider = leaf_collider(&whole, leaf);
        try_collider(search, &collider);
    }
}

Box cloud_swept_box(const Cloud* cloud, int32_t first, int32_t end) {
    float h = cloud->cluster->bodies->h;
    Box box = EMPTY_BOX;
    for (int32_t i = first; i < end; i++)
        box = box_union(box, box_swept((Box){cloud->at[i], cloud->at[i]}, cloud->velocity[i] * h));
    return box;
}

// Two walls that face much the same way cover much the same space.
static void share_out(const Cloud* cloud, int32_t i) {
    for (int32_t w = MOST_WALLS * i; w < MOST_WALLS * i + cloud->wall_counts[i]; w++) {
        cloud->walls[w].grip = 1;
        for (int32_t nearer = MOST_WALLS * i; nearer < w; nearer++)
            cloud->walls[w].grip *= 1 - clamp_f(row_dot(cloud->planes[w] * XYZ, cloud->planes[nearer]), 0, 1);
    }
}

static float block_travel(const Search* search) {
    const F4* velocities = search->cloud->velocity + search->first;
    float squared = 0;
    for (int32_t k = 0; k < search->count; k++) squared = max_f(squared, row_dot(velocities[k], velocities[k]));
    return sqrtf(squared) * search->cloud->cluster->bodies->h;
}

static void find_for_blocks(void* context, int32_t begin, int32_t end) {
    Search search;
    Cloud* cloud = search.cloud = context;
    search.lookout = cloud->spacing;
    search.material = (PointContact){0};
    int32_t link_count = cloud->member->link_count;
    for (int32_t run = begin; run < end; run += BLOCK_GRAIN) {
        int32_t run_end = run + BLOCK_GRAIN < end ? run + BLOCK_GRAIN : end;
        Box boxes[BLOCK_GRAIN];
        Box all = EMPTY_BOX;
        for (int32_t block = run; block < run_end; block++) {
            boxes[block - run] = cloud_swept_box(cloud, cloud->block_starts[block], cloud->block_starts[block + 1]);
            all = box_union(all, boxes[block - run]);
        }
        int32_t near[MOST_NEAR_LINKS + 1];
        int32_t count = 0;
        for (int32_t link = 0; link < link_count && count <= MOST_NEAR_LINKS; link++) {
            near[count] = link;
            count += boxes_overlap(&cloud->motions[link].box, &all);
        }
        bool picked = count <= MOST_NEAR_LINKS;
        for (int32_t block = run; block < run_end; block++) {
            search.first = cloud->block_starts[block];
            search.count = cloud->block_starts[block + 1] - search.first;
            search.swept = boxes[block - run];
            bool moving = false;
            for (int32_t k = 0; k < (picked ? count : link_count); k++) {
                const WallMotion* motion = &cloud->motions[picked ? near[k] : k];
                moving |= motion->moves && boxes_overlap(&motion->box, &search.swept);
            }
            float travel = block_travel(&search);
            cloud->allowances[block] -= travel;
            if (!moving && cloud->allowances[block] > 0) continue;
            cloud->allowances[block] = moving ? 0 : KEPT_TRAVEL * cloud->spacing;
            memset(cloud->wall_counts + search.first, 0, (size_t)search.count);
            for (int32_t k = 0; k < (picked ? count : link_count); k++) {
                search.link = picked ? near[k] : k;
                if (boxes_overlap(&cloud->motions[search.link].box, &search.swept)) try_body(&search);
            }
            for (int32_t k = 0; k < search.count && !cloud->grains; k++) share_out(cloud, search.first + k);
        }
    }
}

void walls_find(Cloud* cloud) {
    const Member* member = cloud->member;
    float h = cloud->cluster->bodies->h;
    bool dynamic = false;
    for (int32_t i = 0; i < member->link_count; i++) {
        const Partner* partner = member->links[i].partner;
        WallMotion* motion = &cloud->motions[i];
        motion->box = EMPTY_BOX;
        if (partner == NULL) continue;
        float turn = row_length(motion->seen_turn) + h * row_length(partner->spin + partner->last_spin);
        float swing = partner->moves ? turn * cloud->cluster->world->bodies.fits.data[partner->slot].swing_radius : 0;
        F4 shift = motion->seen_shift - cloud->offset;
        motion->box =
            box_swept(box_padded((Box){partner->box.low + shift, partner->box.high + shift}, swing + cloud->spacing),
                      (partner->velocity + partner->last_velocity) * h);
        dynamic |= partner->dynamic;
    }
    cloud_run(cloud, find_for_blocks, cloud->block_count, BLOCK_GRAIN);
    if (cloud->surface_count > 0) memcpy(cloud->starts, cloud->at, (size_t)cloud->count * sizeof(F4));
    cloud->pressing_count = 0;
    for (int32_t i = 0; i < cloud->count && dynamic; i++) {
        bool presses = false;
        for (int32_t w = MOST_WALLS * i; w < MOST_WALLS * i + cloud->wall_counts[i]; w++)
            presses |= member->links[cloud->walls[w].link].partner->dynamic;
        if (presses) cloud->pressing[cloud->pressing_count++] = i;
    }
}
