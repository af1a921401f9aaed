#include "world/compound_pairs.h"

#include "world/contact_points.h"
#include "world/tolerances.h"

// With more leaves than this, a compound's tree is quicker than trying each.
#define FEW_LEAVES 8

// A search of a tree looks this many margins farther than it has to, which is the most room that it can find.
#define LOOK_AHEAD_MARGINS 2.0F

typedef struct Search {
    World* world;
    int32_t pair;
    FreshCount* fresh;
    Vec3 offset;  // From A's centre of mass to B's.
    float margin; // No two of their colliders have a larger one.
    float reach;
    float room;
    int32_t first, order;
    int32_t* link; // Where the index of the next goes.
    bool overflowed;
} Search;

// The widest gap that the boxes around two cores leave along the axes of `a`, with `between` from its centre to b's.
INLINE F4 gaps_along_axes(const Mat3* axes, Vec3 half, const Mat3* other_axes, Vec3 other_half, Vec3 between) {
    F4x4 rows = f4_transpose(row_from_vec3(axes->x), row_from_vec3(axes->y), row_from_vec3(axes->z), f4(0));
    Wide3 lanes = wide3_from(rows);
    F4 reach = f4_abs(wide3_dot(lanes, wide3(other_axes->x))) * other_half.x +
               f4_abs(wide3_dot(lanes, wide3(other_axes->y))) * other_half.y +
               f4_abs(wide3_dot(lanes, wide3(other_axes->z))) * other_half.z;
    return f4_abs(wide3_dot(lanes, wide3(between))) - row_from_vec3(half) - reach;
}

// Whether two colliders, which may be compounds, are clear of each other for this step by the boxes around them.
static bool are_clear(Search* search, const Collider* a, const Collider* b) {
    if (shape_has_plane(a->shape) || shape_has_plane(b->shape)) return false;
    Vec3 between = vec3_add(search->offset, vec3_sub(transform_point(&b->pose, b->shape->box_center),
                                                     transform_point(&a->pose, a->shape->box_center)));
    F4 gaps = f4_max(
        gaps_along_axes(&a->pose.rotation, a->shape->half_extents, &b->pose.rotation, b->shape->half_extents, between),
        gaps_along_axes(&b->pose.rotation, b->shape->half_extents, &a->pose.rotation, a->shape->half_extents, between));
    float room = f4_greatest(gaps) - (a->shape->radius + b->shape->radius) - search->margin;
    if (!(room > search->reach)) return false;
    search->room = min_f(search->room, room);
    return true;
}

static void try_colliders(Search* search, const Collider* a, const Collider* b) {
    World* world = search->world;
    if (!colliders_may_collide(world, a, b)) return;
    for (int32_t i = world->pairs.data[search->pair].contact; i != NONE; i = world->contacts.data[i].next) {
        const Contact* old = &world->contacts.data[i];
        if (old->leaf_a == a->leaf && old->leaf_b == b->leaf) return;
        if (old->order >= search->order) search->order = old->order + 1;
    }
    Frame frame;
    Meeting meeting;
    CollideCache cache = {0};
    frame_for_pair(world, a, b, 0, &frame);
    if (!meeting_find(&frame.approach, &cache, &meeting)) {
        search->room = min_f(search->room, meeting.gap - frame.approach.resting_margin);
        return;
    }
    Contact* contact = claim_fresh(world, search->fresh, search->link);
    search->overflowed |= contact == NULL;
    if (contact == NULL) return;
    *contact = new_contact(world, search->pair, a->leaf, b->leaf, NONE);
    contact->cache = cache;
    contact->order = search->order++;
    contact_take_points(world, &frame, &meeting, ON_EDGE, contact);
    search->link = &contact->next;
}

// NOLINTNEXTLINE(misc-no-recursion): a leaf is never a compound
static void search_colliders(Search* search, const Collider* a, const Collider* b) {
    if (are_clear(search, a, b)) return;
    bool opens_a = a->shape->kind == SHAPE_COMPOUND;
    const Collider* opened = opens_a ? a : b;
    if (opened->shape->kind != SHAPE_COMPOUND) {
        try_colliders(search, a, b);
        return;
    }
    int32_t count = opened->shape->compound->leaf_count;
    TreeWalk walk;
    if (count > FEW_LEAVES) {
        search->room = min_f(search->room, LOOK_AHEAD_MARGINS * search->margin);
        collider_walk_near(search->world, opened, opens_a ? b : a, (1 + LOOK_AHEAD_MARGINS) * search->margin, &walk);
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t leaf = count > FEW_LEAVES ? tree_walk_next(&walk) : i;
        if (leaf == NONE) break;
        Collider part = leaf_collider(opened, leaf);
        search_colliders(search, opens_a ? &part : a, opens_a ? b : &part);
    }
}

static float largest_margin(const World* world, const Shape* a, const Shape* b) {
    float outer_a = a->core_radius + a->radius;
    float outer_b = b->core_radius + b->radius;
    float smaller = min_f(shape_has_plane(a) ? FLT_MAX : outer_a, shape_has_plane(b) ? FLT_MAX : outer_b);
    return resting_margin(world, slop_for_radii(world, smaller, max_f(outer_a, outer_b)));
}

int32_t compound_pair_search(World* world, Watch* watch, FreshCount* fresh) {
    const Pair* pair = &world->pairs.data[watch->pair];
    const Placement* a = &world->placements.data[watch->body_a];
    const Placement* b = &world->placements.data[watch->body_b];
    Collider whole_a = body_collider(world, watch->body_a);
    Collider whole_b = body_collider(world, watch->body_b);
    Search search = {.world = world,
                     .pair = watch->pair,
                     .fresh = fresh,
                     .offset = position_sub(b->center, a->center),
                     .margin = largest_margin(world, whole_a.shape, whole_b.shape),
                     .reach = step_reach(a, b),
                     .room = FLT_MAX,
                     .first = NONE,
                     .link = &search.first};
    search_colliders(&search, &whole_a, &whole_b);
    if (search.overflowed) return CHANGE_DEFERRED;
    watch->axis = search.offset;
    // Far from a plane's origin, the offset is too coarse to show small moves.
    watch->clearance = search.room + (a->swung + b->swung) - 4 * FLT_EPSILON * vec3_length(search.offset);
    return search.first != NONE || (pair->reported && pair->contact == NONE) ? search.first : CHANGE_NONE;
}
