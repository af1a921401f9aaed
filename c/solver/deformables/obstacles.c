// Finds a deformable's contacts with rigid bodies, a patch at a time. Each point, edge and face is followed along its
// path in this micro-step, so nothing is too small or too fast to be met. The contacts then hold until the patch or a
// body has moved by the margin. Edges and faces are tried only where the obstacle is sharp enough to come between their
// points.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/tangents.h"
#include "shapes/triangle_shape.h"
#include "solver/deformables/stages.h"
#include "world/broad_phase/filters.h"
#include "world/graph/colliders.h"

// The most contacts of one point, edge and face: enough for a corner of a room, and for a rope through a slot.
static const int32_t MOST_CONTACTS[4] = {0, 3, 2, 1};
#define MOST_PATCH_CONTACTS (CONTACTS_PER_CORNER * PATCH_CORNERS)

// Shares of the radius, and of a solid's spacing. Edges and faces are this much thinner than points, so that on a
// gentle curve only points touch. A rope that lay on the middles of its segments would seesaw on them, and a cloth on a
// ball would have four times the contacts. Test: physics/ropes "over a post". Benchmark: cloth-draped.
#define SAG_RADII 0.6F
#define SOLID_SAG 0.02F

// A share of that sag: the tolerance of searches.
#define SEARCH_TOLERANCE 0.1F

// A cap on the rounds of conservative advancement. The plane of the last is safe, if early.
#define ADVANCING_ROUNDS 8

// Normals whose cosine is over this, about 8° apart, are of one contact.
// Test: physics/deformable-contacts "rests on".
#define SAME_NORMAL 0.99F

// In radians: how far from flat on a face a body may lie and have all its corners found.
// Test: physics/deformable-contacts "a tablecloth".
#define TIP_TILT 0.1F

// In patches that a thread takes at a time.
// Benchmark: cloth-draped.
#define PATCH_GRAIN 16

typedef struct Found {
    F4 point; // On the obstacle, from the cluster's origin.
    float gap;
    int32_t feature;
    bool flat;
} Found;

typedef struct Search {
    const Member* member;
    const Patch* patch;
    const int32_t* corners;
    PatchState* state;
    float sag, lookout; // Obstacles are visited as far as the second.
    F4 at[PATCH_CORNERS], moves[PATCH_CORNERS];
    bool buried[PATCH_CORNERS];
    Found found[MOST_PATCH_CONTACTS];

    // The collider in hand, and the patch in its frame.
    PointContact model;
    Pose pose;
    F4 center;
    Obstacle obstacle;
    bool two_sided;
    bool core; // The obstacle is the ball within the collider.
    Vec3 local[PATCH_CORNERS], travel[PATCH_CORNERS];
    Tangent tangents[PATCH_CORNERS];
    Box box;
    float fastest;
} Search;

void obstacles_lay_out(Member* member, Arena* arena) {
    const RestMesh* mesh = member->own.mesh;
    member->patches = arena_take(arena, mesh->patches.count, sizeof(PatchState));
    member->checked = arena_take(arena, mesh->patch_corners.count, sizeof(F4));
    PointContact* contacts =
        arena_take(arena, CONTACTS_PER_CORNER * (int64_t)mesh->patch_corners.count, sizeof(PointContact));
    if (contacts != NULL) member->patches->contacts = contacts;
}

void obstacles_prepare(Member* member) {
    PointContact* contacts = member->patches->contacts;
    for (int32_t i = 0; i < member->own.mesh->patches.count; i++) {
        const Patch* patch = &member->own.mesh->patches.data[i];
        member->patches[i] = (PatchState){.contacts = contacts + CONTACTS_PER_CORNER * patch->first_corner,
                                          .capacity = CONTACTS_PER_CORNER * patch->corner_count,
                                          .reach = -1,
                                          .due = -1};
    }
}

INLINE float radius_of(const Search* search, int32_t corners) {
    return search->member->radius - (corners == 1 ? 0 : search->sag);
}

// An edge that lies in or under a face is a seam between two colliders, which a sliding point must not catch on.
static bool hides(const Search* search, const Found* face, F4 normal, const Found* other) {
    return face->flat && !other->flat && row_dot(normal, other->point - face->point) < 0.5F * search->member->radius;
}

// Finds a place for a contact among those of its feature, or gives NONE.
static int32_t place_for(const Search* search, const Found* found, F4 normal, int32_t count) {
    int32_t others = 0;
    int32_t farthest = NONE;
    for (int32_t i = 0; i < search->state->count; i++) {
        const Found* other = &search->found[i];
        if (other->feature != found->feature) continue;
        F4 other_normal = search->state->contacts[i].normal;
        if (hides(search, other, other_normal, found)) return NONE;
        if (hides(search, found, normal, other)) return i;
        if (row_dot(normal, other_normal) > SAME_NORMAL) return found->gap < other->gap ? i : NONE;
        if (farthest == NONE || other->gap > search->found[farthest].gap) farthest = i;
        others++;
    }
    if (others < MOST_CONTACTS[count] && search->state->count < search->state->capacity) return search->state->count;
    return farthest != NONE && found->gap < search->found[farthest].gap ? farthest : NONE;
}

// The plane passes through `point`. Both it and the normal are in the obstacle's frame.
static void offer(Search* search, int32_t feature, int32_t count, const uint8_t* corners, F4 weights, Vec3 point,
                  const Tangent* tangent) {
    const Member* member = search->member;
    Vec3 nearest = {0};
    for (int32_t k = 0; k < count; k++) nearest = vec3_add_scaled(nearest, search->local[corners[k]], weights[k]);
    F4 normal = pose_rotate(&search->pose, row_from_vec3(tangent->normal)) * XYZ;
    Found found = {pose_point(&search->pose, row_from_vec3(point)) * XYZ,
                   vec3_dot(tangent->normal, vec3_sub(nearest, point)) - radius_of(search, count),
                   8 * feature + 4 * search->core + count, tangent->flat};
    int32_t place = place_for(search, &found, normal, count);
    if (place == NONE) return;
    search->state->count += place == search->state->count;
    search->found[place] = found;
    PointContact* contact = &search->state->contacts[place];
    *contact = search->model;
    contact->normal = normal;
    contact->weights = weights;
    contact->arm = found.point - search->center;
    contact->count = count;
    contact->rocks = count > 1 && member->own.mesh->kind != DEFORMABLE_ROPE;
    search->state->rocks |= contact->rocks && found.gap < search->sag;
    for (int32_t k = 0; k < count; k++) contact->points[k] = &member->particles[search->corners[corners[k]]];
    contact_place(member->cluster, contact, found.gap);
}

// One round of conservative advancement. It moves `time` on to where the plane would be met, or else gives false and
// the least gap along the rest of the way.
INLINE bool advance(const Search* search, int32_t corners, const Tangent* tangent, Vec3 travel, int32_t round,
                    float* time, float* least) {
    float gap = tangent->distance - max_f(radius_of(search, corners), 0);
    float end = gap + vec3_dot(tangent->normal, travel) * (1 - *time);
    *least = min_f(gap, end);
    if (end >= 0 || gap <= SEARCH_TOLERANCE * search->sag || round == ADVANCING_ROUNDS) return false;
    *time += (1 - *time) * gap / (gap - end);
    return true;
}

// A triangle stands for its plane except at a sharp edge, and a point just behind a one-sided one has sunk into it.
static bool fit_to_surface(const Search* search, Vec3 point, Tangent* tangent) {
    const Triangle* triangle = search->obstacle.triangle;
    Vec3 front = search->obstacle.front;
    float height = vec3_dot(front, vec3_sub(point, triangle->vertices[0]));
    if (height < 0 && !search->two_sided) {
        if (!tangent->flat || height < -(search->member->margin + search->member->radius)) return false;
        *tangent = (Tangent){front, height, true, 0};
    } else if (!tangent->flat && !(tangent->edges & triangle->sharp_edges >> (height < 0 ? 3 : 0))) {
        *tangent = (Tangent){height < 0 ? vec3_neg(front) : front, fabsf(height), true, 0};
    }
    return true;
}

static void try_point(Search* search, uint8_t corner) {
    Tangent tangent = search->tangents[corner];
    Vec3 point = search->local[corner];
    float time = 0;
    float least;
    for (int32_t round = 1; advance(search, 1, &tangent, search->travel[corner], round, &time, &least); round++) {
        point = vec3_add_scaled(search->local[corner], search->travel[corner], time);
        tangent = tangent_near_point(&search->obstacle, point);
    }
    if (least > search->member->margin ||
        (search->obstacle.triangle != NULL && !fit_to_surface(search, point, &tangent)))
        return;
    offer(search, corner, 1, &corner, (F4){1, 0, 0, 0}, vec3_add_scaled(point, tangent.normal, -tangent.distance),
          &tangent);
}

// Distance is convex, so between corners it is at least Σ bᵢ dᵢ - Σ bᵢ bⱼ (nᵢ - nⱼ) · (xᵢ - xⱼ). The sum of the
// products of weights is at most 1/4 on an edge, and 1/3 on a face.
static bool may_come_between(const Search* search, const uint8_t* corners, int32_t count) {
    float least = FLT_MAX;
    float bulge = 0;
    for (int32_t k = 0; k < count; k++) {
        int32_t a = corners[k];
        int32_t b = corners[k + 1 == count ? 0 : k + 1];
        if (search->buried[a]) return false;
        least = min_f(least, search->tangents[a].distance);
        bulge = max_f(bulge, vec3_dot(vec3_sub(search->tangents[a].normal, search->tangents[b].normal),
                                      vec3_sub(search->local[a], search->local[b])));
    }
    bulge /= count == 2 ? 4 : 3;
    float margin = search->member->margin;
    return least - bulge - search->fastest < search->member->radius + margin &&
           (bulge > search->sag || search->fastest > margin);
}

static void try_edge(Search* search, int32_t feature, const uint8_t* ends) {
    Tangent at_ends[2] = {search->tangents[ends[0]], search->tangents[ends[1]]};
    Vec3 points[2] = {search->local[ends[0]], search->local[ends[1]]};
    Tangent tangent;
    float along;
    float time = 0;
    float least;
    for (int32_t round = 1;; round++) {
        tangent = tangent_near_segment(&search->obstacle, points[0], vec3_sub(points[1], points[0]), at_ends[0],
                                       at_ends[1], 0.2F * SEARCH_TOLERANCE * search->sag, &along);
        Vec3 travel = vec3_add_scaled(vec3_scale(search->travel[ends[0]], 1 - along), search->travel[ends[1]], along);
        if (!advance(search, 2, &tangent, travel, round, &time, &least)) break;
        for (int32_t k = 0; k < 2; k++) {
            points[k] = vec3_add_scaled(search->local[ends[k]], search->travel[ends[k]], time);
            at_ends[k] = tangent_near_point(&search->obstacle, points[k]);
        }
    }
    if (least > search->member->margin ||
        tangent.distance > min_f(at_ends[0].distance, at_ends[1].distance) - 0.5F * search->sag)
        return;
    const Triangle* triangle = search->obstacle.triangle;
    if (triangle != NULL) {
        bool behind = search->two_sided && vec3_dot(tangent.normal, search->obstacle.front) < 0;
        if (!(tangent.edges & triangle->sharp_edges >> (behind ? 3 : 0)) ||
            (!behind && vec3_dot(tangent.normal, search->obstacle.front) < 0))
            return;
    }
    tangent.flat = false;
    Vec3 span = vec3_sub(points[1], points[0]);
    Vec3 point = vec3_add_scaled(points[0], span, along);
    // Once the obstacle has slid off the end of the edge, the plane would catch on what is not there.
    float to_end = min_f(along, 1 - along) * vec3_length(span);
    search->state->reach = min_f(search->state->reach, max_f(max_f(least, to_end), search->sag));
    offer(search, feature, 2, ends, (F4){1 - along, along, 0, 0},
          vec3_add_scaled(point, tangent.normal, -tangent.distance), &tangent);
}

// Offers a point of the obstacle if it meets the face within its edges. False if it is too far from the face's plane.
static bool try_tip(Search* search, int32_t feature, const uint8_t* corners, Vec3 point, Vec3 normal, Vec3 travel) {
    const Vec3 v[3] = {search->local[corners[0]], search->local[corners[1]], search->local[corners[2]]};
    Tangent tangent = {.normal = normal, .distance = vec3_dot(normal, vec3_sub(v[0], point))};
    float time = 0;
    float least;
    advance(search, 3, &tangent, travel, 0, &time, &least);
    if (least > search->member->margin || tangent.distance < -2 * search->member->margin) return false;
    Vec3 met = vec3_add_scaled(point, travel, -time);
    Vec3 twice_area = vec3_cross(vec3_sub(v[1], v[0]), vec3_sub(v[2], v[0]));
    F4 weights = (F4){signed_area(v[1], v[2], met, twice_area), signed_area(v[2], v[0], met, twice_area),
                      signed_area(v[0], v[1], met, twice_area), 0} /
                 vec3_length_squared(twice_area);
    if (mask_bits(weights < f4(0)) == 0) offer(search, feature, 3, corners, weights, point, &tangent);
    return true;
}

// The obstacle's farthest point toward the face. One that may lie flat on it also has its farthest at four slight
// tilts, or it would rock from one corner to the next.
static void try_face(Search* search, int32_t feature, const uint8_t* corners) {
    const Vec3 v[3] = {search->local[corners[0]], search->local[corners[1]], search->local[corners[2]]};
    Vec3 twice_area = vec3_cross(vec3_sub(v[1], v[0]), vec3_sub(v[2], v[0]));
    float squared = vec3_length_squared(twice_area);
    if (!(squared > 1e-35F)) return;
    Vec3 outward = {0};
    Vec3 travel = {0};
    for (int32_t k = 0; k < 3; k++) {
        outward = vec3_add(outward, search->tangents[corners[k]].normal);
        travel = vec3_add_scaled(travel, search->travel[corners[k]], 1.0F / 3);
    }
    Vec3 normal = vec3_scale(twice_area, (vec3_dot(outward, twice_area) < 0 ? -1 : 1) / sqrtf(squared));
    const Obstacle* obstacle = &search->obstacle;
    if (obstacle->triangle != NULL && !search->two_sided && vec3_dot(normal, obstacle->front) < 0) return;
    Vec3 tips[5] = {obstacle_support(obstacle, normal)};
    if (!try_tip(search, 5 * feature, corners, tips[0], normal, travel) || obstacle->triangle != NULL ||
        obstacle->shape->kind == SHAPE_SPHERE)
        return;
    Vec3 sideways;
    Vec3 across;
    vec3_tangents(normal, &sideways, &across);
    // This is not along an axis, where two corners of a box would tie.
    sideways = vec3_add_scaled(vec3_scale(sideways, 0.8F * TIP_TILT), across, 0.6F * TIP_TILT);
    for (int32_t k = 1; k < 5; k++, sideways = vec3_cross(normal, sideways)) {
        tips[k] = obstacle_support(obstacle, vec3_normalize_or(vec3_add(normal, sideways), normal));
        bool apart = true;
        for (int32_t i = 0; i < k; i++)
            apart &= vec3_length(vec3_sub(tips[k], tips[i])) > 4 * TIP_TILT * obstacle->shape->inner_radius;
        if (apart) try_tip(search, 5 * feature + k, corners, tips[k], normal, travel);
    }
}

// Whether the obstacle can come between points at all. An edge of length L sags L² / 6 R at the most into what is
// rounded by R, and the margin allows for its stretching.
static bool is_sharp(const Search* search) {
    const Triangle* triangle = search->obstacle.triangle;
    if (triangle != NULL) return (triangle->sharp_edges & (search->two_sided ? 077 : 07)) != 0;
    const Member* member = search->member;
    float length =
        (member->own.mesh->kind == DEFORMABLE_ROPE ? member->spacing : member->own.mesh->longest) + member->margin;
    return search->obstacle.shape->kind != SHAPE_PLANE &&
           length * length > 6 * search->sag * search->obstacle.shape->radius;
}

// Whether one face is nearest to all of the patch, which then has nothing to wrap round.
static bool is_over_one_face(const Search* search) {
    for (int32_t k = 0; k < search->patch->corner_count; k++) {
        if (vec3_dot(search->tangents[k].normal, search->tangents[0].normal) < 1 - FLT_EPSILON) return false;
    }
    return search->fastest <= search->member->margin;
}

// `bound` is a least distance from the patch to the obstacle.
static void try_obstacle(Search* search, float bound) {
    const Member* member = search->member;
    const RestMesh* mesh = member->own.mesh;
    const Patch* patch = search->patch;
    bound -= member->radius;
    search->state->reach = min_f(search->state->reach, max_f(bound, member->margin));
    if (bound > member->margin) return;
    bool sharp = is_sharp(search);
    float near = member->radius + member->margin + search->fastest;
    for (int32_t k = 0; k < (sharp ? patch->corner_count : patch->owned_count); k++) {
        search->tangents[k] = tangent_near_point(&search->obstacle, search->local[k]);
        if (k < patch->owned_count && !search->buried[k] && search->tangents[k].distance < near)
            try_point(search, (uint8_t)k);
    }
    if (!sharp || is_over_one_face(search)) return;
    for (int32_t i = 0; i < patch->edge_count; i++) {
        const PatchEdge* edge = &mesh->patch_edges.data[patch->first_edge + i];
        if (may_come_between(search, edge->ends, 2) && !elements_are_broken(&member->own, edge->elements))
            try_edge(search, i, edge->ends);
    }
    for (int32_t i = 0; i < patch->face_count; i++) {
        const PatchFace* face = &mesh->patch_faces.data[patch->first_face + i];
        if (may_come_between(search, face->corners, 3) && !bit_is_set(member->own.broken, face->element))
            try_face(search, i, face->corners);
    }
}

INLINE float box_gap(const Box* a, const Box* b) {
    return f4_greatest(f4_max(a->low - b->high, b->low - a->high));
}

static bool try_triangle(void* context, const Triangle* triangle) {
    Search* search = context;
    Box box = EMPTY_BOX;
    for (int32_t k = 0; k < 3; k++)
        box = box_union(box, (Box){row_from_vec3(triangle->vertices[k]), row_from_vec3(triangle->vertices[k])});
    search->obstacle.triangle = triangle;
    search->obstacle.front = triangle_normal(triangle);
    if (vec3_is_zero(search->obstacle.front)) return true;
    if (search->model.material != triangle->material) {
        search->model.material = triangle->material;
        contact_set_friction(search->member->cluster->world, search->member->own.slot, search->model.link->slot,
                             &search->model);
    }
    F4 front = row_from_vec3(search->obstacle.front);
    float height = row_dot(front, 0.5F * (search->box.low + search->box.high) - row_from_vec3(triangle->vertices[0]));
    float over_plane = fabsf(height) - row_dot(f4_abs(front), 0.5F * (search->box.high - search->box.low));
    try_obstacle(search, max_f(box_gap(&box, &search->box), over_plane));
    return true;
}

// Takes the patch, and how it moves against the partner, into a frame.
static void take_into(Search* search, const Partner* partner) {
    Pose back = pose_turned_back(&search->pose);
    F4 shift = partner->shift - partner->shift_before;
    F4 turn = partner->turn - partner->turn_before;
    Box box = EMPTY_BOX;
    float squared = 0;
    for (int32_t k = 0; k < search->patch->corner_count; k++) {
        F4 local = pose_rotate(&back, search->at[k] - search->pose.origin) * XYZ;
        F4 travel =
            pose_rotate(&back, search->moves[k] - shift - row_cross(turn, search->at[k] - search->center)) * XYZ;
        search->local[k] = vec3_from_row(local);
        search->travel[k] = vec3_from_row(travel);
        box = box_union(box, box_swept((Box){local, local}, travel));
        squared = max_f(squared, row_dot(travel, travel));
    }
    search->box = box;
    search->fastest = sqrtf(squared);
}

static void try_collider(Search* search, const Collider* collider) {
    const Member* member = search->member;
    const World* world = member->cluster->world;
    const Partner* partner = search->model.link->partner;
    if (collider->leaf != NONE &&
        !colliders_may_collide(world, collider, &(Collider){.slot = member->own.slot, .leaf = NONE}))
        return;
    search->pose = collider->pose;
    Vec3d origin = vec3d_add(partner->center, row_widen(partner->shift_before + collider->pose.origin));
    // A plane is the same all along itself, and keeps its precision from the point that is nearest.
    if (collider->shape->kind == SHAPE_PLANE)
        origin = vec3d_scale(row_widen(collider->pose.y), vec3d_dot(origin, row_widen(collider->pose.y)));
    search->pose.origin = row_from_vec3(vec3d_round(origin));
    take_into(search, partner);
    search->obstacle = (Obstacle){.shape = collider->shape};
    search->model.leaf = collider->leaf;
    search->model.material = NONE;
    search->core = false;
    contact_set_friction(world, member->own.slot, collider->slot, &search->model);
    if (shape_is_surface(collider->shape)) {
        search->two_sided = surface_is_double_sided(collider->shape);
        Box box = box_padded(search->box, search->lookout + member->radius);
        surface_visit_box(collider->shape, &box, try_triangle, search);
        return;
    }
    Tangent tangent = tangent_near_point(&search->obstacle, vec3_from_row(0.5F * (search->box.low + search->box.high)));
    float bound =
        tangent.distance - row_dot(f4_abs(row_from_vec3(tangent.normal)), 0.5F * (search->box.high - search->box.low));
    try_obstacle(search, bound);
    // A small body could tumble through while its contacts hold, but the ball within it is the same however it turns.
    const Shape* shape = collider->shape;
    if (!partner->dynamic || !shape_is_convex(shape) || shape->kind == SHAPE_SPHERE ||
        shape->inner_radius > member->margin + search->fastest)
        return;
    search->obstacle.shape = &(Shape){.kind = SHAPE_SPHERE, .radius = shape->inner_radius};
    search->core = true;
    try_obstacle(search, bound);
}

// A rope that is tied deep inside a body may leave it in any direction, so none of it that could be inside touches that
// body. False if that is all of the patch.
static bool mark_buried(Search* search, const Link* link) {
    const Member* member = search->member;
    int32_t count = search->patch->corner_count;
    // A rope that is wound in has its points so close that several lie within a radius of one that is buried.
    int32_t run = member->own.mesh->kind == DEFORMABLE_ROPE
                      ? (int32_t)min_f(2 * member->radius / member->spacing, (float)member->count)
                      : 0;
    for (int32_t k = 0; k < count; k++) {
        search->buried[k] = false;
        for (int32_t point = search->corners[k] - run; point <= search->corners[k] + run; point++)
            search->buried[k] |= (uint32_t)point < (uint32_t)member->count && bit_is_set(member->own.buried, point);
    }
    for (const Tie* tie = member->ties;
         member->own.mesh->kind == DEFORMABLE_ROPE && link->arm > 0 && tie < member->ties + member->tie_count; tie++) {
        int32_t point = (int32_t)(tie->particle - member->particles);
        if (tie->link != link || !link->partner->moves || !bit_is_set(member->own.buried, point) ||
            !bit_is_set(member->own.buried, point + (point == 0 ? 1 : -1)))
            continue;
        float reach =
            row_length(tie->local) + member->cluster->world->bodies.fits.data[link->slot].outer_radius + member->radius;
        for (int32_t k = 0; k < count; k++)
            search->buried[k] |= fabsf((float)(search->corners[k] - point)) * member->spacing <= reach;
    }
    return memchr(search->buried, false, (size_t)count) != NULL;
}

static void try_body(Search* search, Link* link) {
    if (!mark_buried(search, link)) return;
    const World* world = search->member->cluster->world;
    Partner* partner = link->partner;
    search->model = (PointContact){.link = link, .partner = partner->moves ? partner : NULL};
    search->center = row_from_vec3(vec3d_round(partner->center)) + partner->shift_before;
    Collider whole = {world->bodies.shapes.data[link->slot], link->slot, NONE,
                      pose_from_quat(f4_load(&partner->rotation_before))};
    whole.pose.origin = pose_rotate(&whole.pose, row_from_vec3(world->bodies.fits.data[link->slot].offset)) * XYZ;
    if (whole.shape->kind != SHAPE_COMPOUND) {
        try_collider(search, &whole);
        return;
    }
    search->pose = whole.pose;
    search->pose.origin += search->center;
    take_into(search, partner);
    Box box = box_padded(search->box, search->lookout + search->member->radius);
    LeafWalk walk;
    leaf_walk_begin(&walk, whole.shape->compound, &box);
    for (int32_t leaf; (leaf = leaf_walk_next(&walk)) != NONE;) {
        Collider collider = leaf_collider(&whole, leaf);
        try_collider(search, &collider);
    }
}

static void find_contacts(const Member* member, int32_t index) {
    const Cluster* cluster = member->cluster;
    Search search;
    search.member = member;
    search.patch = &member->own.mesh->patches.data[index];
    search.corners = &member->own.mesh->patch_corners.data[search.patch->first_corner];
    search.state = &member->patches[index];
    search.sag = member->own.mesh->kind == DEFORMABLE_SOLID ? SOLID_SAG * member->spacing : SAG_RADII * member->radius;
    Box box = EMPTY_BOX;
    F4 farthest = f4(0);
    for (int32_t k = 0; k < search.patch->corner_count; k++) {
        const Particle* particle = &member->particles[search.corners[k]];
        search.at[k] = particle->base + particle->previous * XYZ;
        search.moves[k] = (particle->shift - particle->previous) * XYZ;
        member->checked[search.patch->first_corner + k] = particle->shift;
        box = box_union(box, box_swept((Box){search.at[k], search.at[k]}, search.moves[k]));
        farthest = f4_max(farthest, f4_abs(search.moves[k]));
    }
    // It is worth looking as far as the patch will go in this step, unless that would take in much of a mesh.
    search.lookout = member->margin + min_f(row_length(farthest) * (cluster->world->dt - cluster->elapsed) / cluster->h,
                                            4 * member->spacing);
    search.lookout = max_f(search.lookout, member->margin);
    search.state->count = 0;
    search.state->rocks = false;
    search.state->reach = FLT_MAX;
    for (Link* link = member->links; link < member->links + member->link_count; link++) {
        const Partner* partner = link->partner;
        if (link->edge == NONE || partner == NULL) continue;
        float swing = row_length(partner->turn) * cluster->world->bodies.fits.data[link->slot].swing_radius;
        Box bounds = {partner->box.low + f4_min(partner->shift_before, partner->shift),
                      partner->box.high + f4_max(partner->shift_before, partner->shift)};
        float gap = box_gap(&bounds, &box) - swing - member->radius;
        search.state->reach = min_f(search.state->reach, max_f(gap, search.lookout));
        if (gap < search.lookout) try_body(&search, link);
    }
}

static void update_patches(void* context, int32_t begin, int32_t end) {
    const Member* member = context;
    const RestMesh* mesh = member->own.mesh;
    for (int32_t i = begin; i < end; i++) {
        PatchState* state = &member->patches[i];
        if (state->rocks && member->cluster->step == 1) state->due = state->reach = -1;
        if (member->travel < state->due) continue;
        const Patch* patch = &mesh->patches.data[i];
        float squared = 0;
        for (int32_t k = patch->first_corner; state->reach >= 0 && k < patch->first_corner + patch->corner_count; k++) {
            F4 stray = (member->particles[mesh->patch_corners.data[k]].shift - member->checked[k]) * XYZ;
            squared = max_f(squared, row_dot(stray, stray));
        }
        float left = state->reach - sqrtf(squared) - (member->partner_travel - state->travel);
        if (!(left > 0)) {
            find_contacts(member, i);
            state->travel = member->partner_travel;
            left = state->reach;
        }
        state->due = member->travel + left;
    }
}

// `travel` is a running bound on how far any point has moved against any body, so most patches need no look.
void obstacles_update(Member* member) {
    F4 farthest = f4(0);
    for (const Particle* particle = member->particles; particle < member->particles + member->count; particle++)
        farthest = f4_max(farthest, f4_abs(particle->shift - particle->previous));
    float partner_move = 0;
    for (Link* link = member->links; link < member->links + member->link_count; link++) {
        if (link->edge == NONE || link->partner == NULL) continue;
        partner_move = max_f(partner_move, link->partner->travel - link->travel);
        link->travel = link->partner->travel;
    }
    member->partner_travel += partner_move;
    member->travel += row_length(farthest * XYZ) + partner_move;
    member_run(member, update_patches, member, member->own.mesh->patches.count, PATCH_GRAIN);
}
