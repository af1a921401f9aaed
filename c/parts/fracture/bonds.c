#define CN_OPTIMIZE_FOR_SIZE

#include "parts/fracture/bonds.h"

#include "geometry/tree_search.h"
#include "parts/fracture/weight.h"
#include "query/search.h"
#include "shapes/assemblies.h"
#include "shapes/distance.h"

// A share of a fragment's radius. Shapes that are this near count as touching. With less, bricks that were laid with a
// hair's gap would all fall at the first blow.
// Test: physics/breakable "bricks come off a compound whole, and what they held up falls".
#define BOND_GAP 0.02F

// A cap on cost. Cells that fill space touch about 15 others, and bricks up to 26. A heap of shapes that overlap far
// more is not weighed.
#define MOST_TOUCHES_EACH 32

static float gap_of(const Leaf* fragment) {
    return BOND_GAP * (fragment->shape->core_radius + fragment->shape->radius);
}

// An integer in the order of the floats.
static uint32_t rank_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

// A cell's number is less than the count of fragments, or of sites.
static size_t cell_count(const Pieces* pieces) {
    return (size_t)pieces->bonds.count + CN_MAX_PIECES;
}

// `loose` has a flag for each cell.
static void loosen_near(const Breakage* breakage, Vec3d point, Pieces* pieces, bool* loose) {
    const Leaf* fragments = pieces->fragments.list.data;
    int32_t count = pieces->bonds.count;
    SortEntry* order = pieces->order.data;
    for (int32_t i = 0; i < count; i++) order[i] = (SortEntry){rank_of(leaf_distance(&fragments[i], point)), i, 0};
    sort_entries(order, count);
    int32_t loosened = 0;
    for (int32_t i = 0; i < count && (loosened < breakage->loosened || order[i].key <= rank_of(breakage->def.radius));
         i++) {
        if (i > 0 && breakage->reach > 0 && order[i].key > rank_of(breakage->reach)) break;
        loosened += !loose[fragments[order[i].value].child];
        loose[fragments[order[i].value].child] = true;
    }
}

static void follow_cells(Pieces* pieces, const bool* loose) {
    for (int32_t i = 0; i < pieces->bonds.count; i++)
        pieces->bonds.data[i].loose = loose[pieces->fragments.list.data[i].child];
}

static int32_t find_piece(Bond* bonds, int32_t i) {
    while (bonds[i].piece != i) i = bonds[i].piece = bonds[bonds[i].piece].piece;
    return i;
}

static void join(Bond* bonds, int32_t i, int32_t j) {
    int32_t a = find_piece(bonds, i);
    int32_t b = find_piece(bonds, j);
    bonds[a > b ? a : b].piece = a > b ? b : a;
}

static bool touch(const Leaf* a, const Leaf* b) {
    Transform back = transform_inverse(&a->pose);
    Transform b_in_a = transform_mul(&back, &b->pose);
    return gap_measure(a->shape, b->shape, &b_in_a).distance <= min_f(gap_of(a), gap_of(b));
}

static bool may_bond(const Pieces* pieces, int32_t i, int32_t j) {
    const Leaf* fragments = pieces->fragments.list.data;
    return fragments[i].child == fragments[j].child || (!pieces->bonds.data[i].loose && !pieces->bonds.data[j].loose);
}

// Joins the fragments that are bonded, or only lists them while `touches` has room. It sweeps their boxes along the
// longest side of the whole.
static bool find_touching(const Shape* whole, Pieces* pieces, int32_t room) {
    const Leaf* fragments = pieces->fragments.list.data;
    Bond* bonds = pieces->bonds.data;
    SortEntry* order = pieces->order.data;
    int32_t count = pieces->bonds.count;
    Box* boxes = memory_allocate((size_t)count * sizeof *boxes);
    if (boxes == NULL) return false;
    Vec3 half = whole->half_extents;
    int32_t axis = half.x >= max_f(half.y, half.z) ? 0 : half.y >= half.z ? 1 : 2;
    for (int32_t i = 0; i < count; i++) {
        Box box = shape_box_at(fragments[i].shape, &fragments[i].pose);
        boxes[i] = (Box){box.low - gap_of(&fragments[i]), box.high};
        order[i] = (SortEntry){rank_of(boxes[i].low[axis]), i, 0};
    }
    sort_entries(order, count);
    for (int32_t first = 0; first < count; first++) {
        int32_t i = order[first].value;
        for (int32_t second = first + 1; second < count && order[second].key <= rank_of(boxes[i].high[axis]);
             second++) {
            int32_t j = order[second].value;
            bool apart = mask_bits((boxes[i].low > boxes[j].high) | (boxes[j].low > boxes[i].high)) & 7;
            if (apart || !may_bond(pieces, i, j) || find_piece(bonds, i) == find_piece(bonds, j) ||
                !touch(&fragments[i], &fragments[j]))
                continue;
            if (pieces->touches.count < room) {
                array_push(pieces->touches, (Touch){.fragments = {i, j}});
            } else {
                join(bonds, i, j);
            }
        }
    }
    memory_free(boxes);
    return true;
}

static bool is_supported(const World* world, int32_t slot, const Leaf* fragment) {
    const BodyState* state = &world->bodies.states.data[slot];
    Mat3 rotation = mat3_from_quat(state->rotation);
    Vec3 center = vec3_add(world->bodies.shapes.data[slot]->centroid, fragment->pose.origin);
    Shape swollen;
    memcpy(&swollen, fragment->shape, sizeof swollen);
    swollen.radius += gap_of(fragment);
    Probe probe = {.path.origin = position_add(state->position, mat3_mul(&rotation, center)),
                   .shape = &swollen,
                   .rotation = mat3_after(&rotation, &fragment->pose.rotation)};
    Box box = probe_box(&probe);
    for (int32_t motion = CN_STATIC; motion <= CN_KINEMATIC; motion++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[motion], &box);
        for (int32_t other; (other = tree_walk_next(&walk)) != NONE;) {
            if (other != slot && !world->bodies.records.data[other].options.sensor &&
                body_overlaps(world, other, EVERY_LEAF, &probe))
                return true;
        }
    }
    return false;
}

// Loosens the cells at the blow, and those that then give way under the body's weight, and joins the rest.
static bool join_bonded(World* world, int32_t slot, const Breakage* breakage, Vec3d point, Pieces* pieces) {
    bool* loose = memory_allocate(cell_count(pieces));
    if (loose == NULL) return false;
    memset(loose, 0, cell_count(pieces));
    if (breakage->loosened > 0) loosen_near(breakage, point, pieces, loose);
    follow_cells(pieces, loose);
    int32_t room = breakage->strength > 0 ? MOST_TOUCHES_EACH * pieces->bonds.count : 0;
    bool done = array_reserve(&pieces->fragments.allocator, pieces->touches, room) &&
                find_touching(world->bodies.shapes.data[slot], pieces, room);
    if (done && pieces->touches.count < room) {
        query_prepare(world, 1);
        for (int32_t i = 0; i < pieces->bonds.count; i++)
            pieces->bonds.data[i].supported = is_supported(world, slot, &pieces->fragments.list.data[i]);
        done = weight_loosen(world, slot, breakage->strength, pieces, loose);
        follow_cells(pieces, loose);
    }
    for (int32_t i = 0; i < pieces->touches.count; i++) {
        const int32_t* pair = pieces->touches.data[i].fragments;
        if (may_bond(pieces, pair[0], pair[1])) join(pieces->bonds.data, pair[0], pair[1]);
    }
    memory_free(loose);
    return done;
}

// Makes one piece of all the bonded ones that are supported. Returns whether any fragment is, even a loose one.
static bool keep_supported(World* world, int32_t slot, Pieces* pieces) {
    Bond* bonds = pieces->bonds.data;
    bool any = false;
    query_prepare(world, 1);
    for (int32_t i = 0; i < pieces->bonds.count; i++) {
        if (pieces->kept != NONE && find_piece(bonds, i) == pieces->kept) continue;
        if (!is_supported(world, slot, &pieces->fragments.list.data[i])) continue;
        any = true;
        if (bonds[i].loose) continue;
        if (pieces->kept != NONE) join(bonds, i, pieces->kept);
        pieces->kept = find_piece(bonds, i);
    }
    return any;
}

int32_t piece_at_joint(const World* world, const Pieces* pieces, Vec3 centroid, int32_t edge) {
    Vec3d point =
        vec3d_sub(world->joints.setups.data[joint_of_edge(edge)].points[side_of_edge(edge)], vec3_widen(centroid));
    int32_t nearest = 0;
    float least = FLT_MAX;
    for (int32_t i = 0; i < pieces->bonds.count; i++) {
        float distance = leaf_distance(&pieces->fragments.list.data[i], point);
        if (distance < least) nearest = i;
        least = min_f(least, distance);
    }
    return pieces->bonds.data[nearest].piece;
}

// The heaviest piece of those that are bonded, or else of all. If none is bonded, a joint's hold comes first.
static int32_t choose_kept(const World* world, int32_t slot, const Pieces* pieces) {
    const Bond* bonds = pieces->bonds.data;
    int32_t best = 0;
    for (int32_t i = 1; i < pieces->bonds.count; i++) {
        if (bonds[i].piece == i &&
            (bonds[i].loose != bonds[best].loose ? bonds[best].loose : bonds[i].mass > bonds[best].mass))
            best = i;
    }
    int32_t oldest = NONE;
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (world->joints.setups.data[joint_of_edge(edge)].options.enabled) oldest = edge;
    }
    if (oldest == NONE || !bonds[best].loose) return best;
    return piece_at_joint(world, pieces, world->bodies.shapes.data[slot]->centroid, oldest);
}

bool pieces_find(World* world, int32_t slot, const Breakage* breakage, Vec3d point, Pieces* pieces) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    const Shape* whole = world->bodies.shapes.data[slot];
    int32_t count = pieces->fragments.list.count;
    Allocator* allocator = &pieces->fragments.allocator;
    if (!array_reserve(allocator, pieces->bonds, count) || !array_reserve(allocator, pieces->order, count))
        return false;
    Bond* bonds = pieces->bonds.data;
    for (int32_t i = 0; i < count; i++) array_push(pieces->bonds, (Bond){.piece = i, .loose = true});
    bool bonded = breakage->remains == REMAINS_BONDED;
    if (bonded && !join_bonded(world, slot, breakage, point, pieces)) return false;
    if (!bonded && whole->compound != NULL && !find_touching(whole, pieces, 0)) return false;

    pieces->kept = NONE;
    // A static body that nothing ever supported stays where the caller put it.
    pieces->supported = bonded && options->motion == CN_STATIC && keep_supported(world, slot, pieces);
    pieces->stands = pieces->kept != NONE;
    for (int32_t i = 0; i < count; i++) {
        const Leaf* fragment = &pieces->fragments.list.data[i];
        int32_t piece = bonds[i].piece = find_piece(bonds, i);
        bonds[piece].mass += fragment->shape->volume * (fragment->density > 0 ? fragment->density : options->density);
        pieces->count += piece == i;
        array_push(pieces->order, (SortEntry){(uint64_t)piece, i, 0});
    }
    sort_entries(pieces->order.data, count);
    if (breakage->remains == REMAINS_NONE || pieces->stands) return true;
    pieces->kept = choose_kept(world, slot, pieces);
    pieces->stands = !pieces->supported && !bonds[pieces->kept].loose;
    return true;
}
