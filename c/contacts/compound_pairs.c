#define CN_OPTIMIZE_FOR_SPEED

#include "contacts/compound_pairs.h"

#include "contacts/contact_index.h"
#include "contacts/contact_points.h"
#include "world/tolerances.h"

// In leaves. With more than this, walking a compound's tree is quicker than trying each leaf.
// Benchmark: compounds.
#define FEW_LEAVES 8

// In margins. A search of a tree looks this much farther than it has to, which is the largest gap that it can report.
// At zero, the tree would be searched again in every step.
// Benchmark: compounds.
#define LOOK_AHEAD_MARGINS 2.0F

// A collider, which may be a compound, and the box around its core.
typedef struct Piece {
    Collider collider;
    F4 center, half;
} Piece;

typedef struct LeafSearch {
    World* world;
    int32_t pair;
    FreshContacts* fresh;
    F4 offset;     // From A's centre of mass to B's.
    float margin;  // The largest margin that any two of their colliders have.
    float reach;   // See step_reach.
    float gap;     // The least gap so far between colliders that have no contact, less their margin.
    LeafIndex old; // The contacts that the pair already has.
    int32_t first;
    int32_t* link; // Where the index of the next fresh contact goes.
    bool has_plane, overflowed;
    Piece* leaves_b; // Room for few leaves. They are placed once, and serve every leaf of A.
    bool has_placed_b;
} LeafSearch;

// The gaps along the axes of one box, given the other's pose in its frame.
INLINE F4 gaps_along_axes(F4 half, const Pose* other, F4 other_half) {
    Pose sizes = {f4_abs(other->x), f4_abs(other->y), f4_abs(other->z), half};
    return f4_abs(other->origin) - pose_point(&sizes, other_half);
}

INLINE void piece_set(Piece* piece, Collider collider) {
    piece->collider.shape = collider.shape;
    piece->collider.slot = collider.slot;
    piece->collider.leaf = collider.leaf;
    piece->collider.pose = collider.pose;
    piece->center = pose_point(&collider.pose, f4_load(&collider.shape->box_center));
    piece->half = row_load(&collider.shape->half_extents);
}

// The gap between the boxes of two pieces, less the margin.
INLINE float gap_between(const LeafSearch* search, const Piece* a, const Piece* b) {
    Pose back = pose_turned_back(&a->collider.pose);
    Pose from_a = b->collider.pose;
    from_a.origin = search->offset + (b->center - a->center);
    Pose b_in_a = pose_mul(&back, &from_a);
    Pose a_in_b = pose_turned_back(&b_in_a);
    a_in_b.origin = pose_rotate(&a_in_b, b_in_a.origin);
    F4 gaps = f4_max(gaps_along_axes(a->half, &b_in_a, b->half), gaps_along_axes(b->half, &a_in_b, a->half));
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it cannot see that all of leaves_b is placed, or none
    return f4_greatest(gaps) - (a->collider.shape->radius + b->collider.shape->radius) - search->margin;
}

// A bit for each of some pieces that is not clear of `other` for this step. Nothing branches on a gap, so the tests
// overlap.
static uint32_t find_near(LeafSearch* search, const Piece* pieces, int32_t count, bool of_a, const Piece* other) {
    uint32_t near = 0;
    F4 least = f4(search->gap);
    for (int32_t i = 0; i < count; i++) {
        F4 gap = f4(gap_between(search, of_a ? &pieces[i] : other, of_a ? other : &pieces[i]));
        Mask clear = gap > f4(search->reach);
        if (search->has_plane && (shape_has_plane(pieces[i].collider.shape) || shape_has_plane(other->collider.shape)))
            clear = i4(0);
        least = f4_min(least, f4_select(clear, gap, least));
        near |= (~mask_bits(clear) & 1) << i;
    }
    search->gap = least[0];
    return near;
}

static void try_colliders(LeafSearch* search, const Collider* a, const Collider* b) {
    World* world = search->world;
    if (!colliders_may_collide(world, a, b) || leaf_index_find(world, search->old, a->leaf, b->leaf) != NONE) return;
    Frame frame;
    ToiManifold toi;
    CollideCache cache = {0};
    frame_for_pair(world, a, b, 0, &frame);
    if (!toi_find(&frame.approach, &cache, &toi)) {
        search->gap = min_f(search->gap, toi.gap - frame.approach.resting_margin);
        return;
    }
    Contact* contact = claim_fresh(search->fresh, search->link);
    search->overflowed |= contact == NULL;
    if (contact == NULL) return;
    *contact = new_contact(world, search->pair, a->leaf, b->leaf, NONE);
    contact->cache = cache;
    contact->order = search->old.next_order++;
    contact_take_points(world, &frame, &toi, ON_EDGE, contact);
    search->link = &contact->next;
}

// NOLINTNEXTLINE(misc-no-recursion): a leaf is never a compound
static void search_pieces(LeafSearch* search, const Piece* a, const Piece* b) {
    bool opens_a = a->collider.shape->kind == SHAPE_COMPOUND;
    const Collider* opened = opens_a ? &a->collider : &b->collider;
    const Piece* other = opens_a ? b : a;
    if (opened->shape->kind != SHAPE_COMPOUND) {
        try_colliders(search, &a->collider, &b->collider);
        return;
    }
    Piece leaves_a[FEW_LEAVES];
    Piece* pieces = opens_a ? leaves_a : search->leaves_b;
    int32_t count = opened->shape->compound->leaf_count;
    bool walks = count > FEW_LEAVES || compound_is_paged(opened->shape->compound);
    LeafWalk walk;
    if (walks) {
        search->gap = min_f(search->gap, LOOK_AHEAD_MARGINS * search->margin);
        collider_walk_near(search->world, opened, &other->collider, (1 + LOOK_AHEAD_MARGINS) * search->margin, &walk);
        count = FEW_LEAVES;
    }
    do {
        for (int32_t i = opens_a || !search->has_placed_b ? 0 : count; i < count; i++) {
            int32_t leaf = walks ? leaf_walk_next(&walk) : i;
            if (leaf == NONE) {
                count = i;
            } else {
                piece_set(&pieces[i], leaf_collider(opened, leaf));
            }
        }
        search->has_placed_b |= !opens_a && !walks;
        for (uint32_t near = find_near(search, pieces, count, opens_a, other); near != 0; near &= near - 1) {
            const Piece* piece = &pieces[__builtin_ctz(near)];
            search_pieces(search, opens_a ? piece : a, opens_a ? b : piece);
        }
    } while (walks && count == FEW_LEAVES);
}

static float largest_margin(const World* world, const Shape* a, const Shape* b) {
    float outer_a = a->core_radius + a->radius;
    float outer_b = b->core_radius + b->radius;
    float smaller = min_f(shape_has_plane(a) ? FLT_MAX : outer_a, shape_has_plane(b) ? FLT_MAX : outer_b);
    return resting_margin(world, slop_for_radii(world, smaller, max_f(outer_a, outer_b)));
}

int32_t compound_pair_search(World* world, ActivePair* active_pair, FreshContacts* fresh) {
    const Pair* pair = &world->graph.pairs.data[active_pair->pair];
    const Placement* a = &world->bodies.placements.data[active_pair->body_a];
    const Placement* b = &world->bodies.placements.data[active_pair->body_b];
    Piece whole_a;
    Piece whole_b;
    Piece leaves_b[FEW_LEAVES];
    piece_set(&whole_a, body_collider(world, active_pair->body_a));
    piece_set(&whole_b, body_collider(world, active_pair->body_b));
    LeafSearch search = {.world = world,
                         .pair = active_pair->pair,
                         .fresh = fresh,
                         .offset = row_from_vec3(position_sub(b->center, a->center)),
                         .has_plane =
                             shape_has_plane(whole_a.collider.shape) || shape_has_plane(whole_b.collider.shape),
                         .margin = largest_margin(world, whole_a.collider.shape, whole_b.collider.shape),
                         .reach = step_reach(a, b),
                         .gap = FLT_MAX,
                         .old = leaf_index_build(world, active_pair->pair),
                         .first = NONE,
                         .link = &search.first,
                         .leaves_b = leaves_b};
    if (find_near(&search, &whole_a, 1, true, &whole_b) != 0) search_pieces(&search, &whole_a, &whole_b);
    if (search.overflowed) return CHANGE_DEFERRED;
    active_pair_set_clearance(active_pair, a, b, search.gap);
    return search.first != NONE || (pair->reported && pair->contact == NONE) ? search.first : CHANGE_NONE;
}
