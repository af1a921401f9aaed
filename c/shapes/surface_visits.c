// Finding the triangles in a box, or in its way. The search is made in the frame of the data.
#define CN_OPTIMIZE_FOR_SPEED

#include "shapes/sdf/sdf.h"
#include "shapes/surface_data.h"

// A coordinate that is beyond every shape, but less than those of EMPTY_BOX, so that a clamped box never overlaps an
// unused lane.
#define FAR_OUT 1e30

static F4 round_within_reach(Vec3d v) {
    return (F4){(float)clamp_d(v.x, -FAR_OUT, FAR_OUT), (float)clamp_d(v.y, -FAR_OUT, FAR_OUT),
                (float)clamp_d(v.z, -FAR_OUT, FAR_OUT), 0};
}

static Box box_in_data(const Surface* surface, const Box* given) {
    Box box = {f4_max(given->low, f4(-(float)FAR_OUT)), f4_min(given->high, f4((float)FAR_OUT))};
    if (surface->original == NULL) return box;
    Vec3d columns[] = {surface->inverse.x, surface->inverse.y, surface->inverse.z};
    Vec3d low = vec3d(0, 0, 0);
    Vec3d high = low;
    for (int32_t axis = 0; axis < 3; axis++) {
        Vec3d a = vec3d_scale(columns[axis], box.low[axis]);
        Vec3d b = vec3d_scale(columns[axis], box.high[axis]);
        low = vec3d_add(low, vec3d(min_d(a.x, b.x), min_d(a.y, b.y), min_d(a.z, b.z)));
        high = vec3d_add(high, vec3d(max_d(a.x, b.x), max_d(a.y, b.y), max_d(a.z, b.z)));
    }
    box = (Box){round_within_reach(low), round_within_reach(high)};
    F4 slack = row_from_vec3(surface->slack);
    return (Box){box.low - (slack + f4_abs(box.low) * FLT_EPSILON),
                 box.high + (slack + f4_abs(box.high) * FLT_EPSILON)};
}

// Takes a group from the frame of the data to that of the shape.
INLINE void place_group(const Surface* surface, TriangleGroup* group) {
    if (surface->original != NULL) {
        WideMat3 map = wide_mat3(&surface->map);
        Wide3* corners[] = {&group->a, &group->b, &group->c};
        for (int32_t i = 0; i < 3; i++) *corners[i] = wide_mat3_mul(&map, *corners[i]);
    }
    if (!surface->swapped) return;
    Wide3 second = group->c;
    group->c = group->b;
    group->b = second;
}

bool surface_fetch(const Shape* shape, const TriangleGroup* group, int32_t lane, Triangle* triangle) {
    if (shape->sdf != NULL) return sdf_fetch(group, lane, triangle);
    const Surface* surface = shape->surface;
    int32_t slot = group->slots[lane];
    uint32_t flags = surface->data.tiles != NULL ? tiled_flags(surface, slot) : surface->flags[slot];
    if (flags > EDGE_FLAGS) return false;
    triangle->vertices[0] = wide3_lane(&group->a, lane);
    triangle->vertices[1] = wide3_lane(&group->b, lane);
    triangle->vertices[2] = wide3_lane(&group->c, lane);
    triangle->index = slot_index(&surface->data, slot);
    triangle->material = slot_material(surface, slot);
    // Going round the other way exchanges the first edge and the last. Each octal digit is one side.
    if (surface->swapped) flags = (flags & 02222) | (flags & 01111) << 2 | (flags & 04444) >> 2;
    triangle->sharp_edges = flags & 077;
    triangle->crests = flags >> CREST_SHIFT;
    return true;
}

bool surface_visit_groups(const Shape* shape, const Box* box, GroupVisitor* visit, void* context) {
    if (shape->sdf != NULL) return sdf_visit_groups(shape, box, visit, context);
    if (shape->rest_mesh != NULL) return true;
    const Surface* surface = shape->surface;
    Box stored = box_in_data(surface, box);
    PackedWalk walk;
    packed_walk_begin(&walk, surface->data.nodes, &stored);
    TrieSearch tiles;
    if (surface->data.tiles != NULL)
        trie_search_begin(&tiles, surface->data.tiles, TRIE_OVERLAP, &stored, vec3(0, 0, 0));
    for (int32_t leaf; (leaf = surface_walk_next(&surface->data, &walk, &tiles)) != NONE;) {
        for (int32_t which = 0; which < groups_per_leaf(&surface->data); which++) {
            TriangleGroup group;
            Wide3 boxes[2];
            leaf_group(&surface->data, leaf, which, &group);
            group_boxes(&group, boxes);
            group.lanes &= packed_walk_test(&walk, &boxes[0], &boxes[1]);
            if (group.lanes == 0) continue;
            place_group(surface, &group);
            if (!visit(context, &group)) return false;
        }
    }
    return true;
}

typedef struct Visit {
    const Shape* shape;
    TriangleVisitor* visit;
    void* context;
} Visit;

static bool visit_each(void* context, const TriangleGroup* group) {
    const Visit* each = context;
    Triangle triangle;
    for (uint32_t bits = group->lanes; bits != 0; bits &= bits - 1) {
        if (surface_fetch(each->shape, group, __builtin_ctz(bits), &triangle) && !each->visit(each->context, &triangle))
            return false;
    }
    return true;
}

void surface_visit_box(const Shape* shape, const Box* box, TriangleVisitor* visit, void* context) {
    surface_visit_groups(shape, box, visit_each, &(Visit){shape, visit, context});
}

void surface_visit_swept(const Shape* shape, const Box* box, Vec3 travel, float limit, SweptVisitor* visit,
                         void* context) {
    if (shape->sdf != NULL) {
        sdf_visit_swept(shape, box, travel, limit, visit, context);
        return;
    }
    if (shape->rest_mesh != NULL) return;
    const Surface* surface = shape->surface;
    Box stored = box_in_data(surface, box);
    PackedSweep sweep;
    travel = vec3_from_row(round_within_reach(mat3d_mul(&surface->inverse, vec3_widen(travel))));
    packed_sweep_begin(&sweep, surface->data.nodes, &stored, travel);
    TrieSearch tiles;
    if (surface->data.tiles != NULL) trie_search_begin(&tiles, surface->data.tiles, TRIE_SWEEP, &stored, travel);
    limit = min_f(limit, (float)FAR_OUT);
    for (int32_t leaf; (leaf = surface_sweep_next(&surface->data, &sweep, &tiles, limit)) != NONE;) {
        for (int32_t which = 0; which < groups_per_leaf(&surface->data); which++) {
            TriangleGroup group;
            Wide3 boxes[2];
            F4 entries;
            leaf_group(&surface->data, leaf, which, &group);
            group_boxes(&group, boxes);
            uint32_t bits = group.lanes & packed_sweep_test(&sweep, boxes, limit, &entries);
            place_group(surface, &group);
            for (Triangle triangle; bits != 0; bits &= bits - 1) {
                int32_t lane = __builtin_ctz(bits);
                if (entries[lane] > limit * SWEEP_MARGIN || !surface_fetch(shape, &group, lane, &triangle)) continue;
                limit = min_f(limit, visit(context, &triangle));
            }
        }
    }
}
