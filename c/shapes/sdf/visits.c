// Finds the triangles of a field that are in a box, or in its way.
#include "shapes/sdf/sdf.h"
#include "shapes/surface_data.h"

// In cells, and a guard against the rounding of the change of frame, which is less within SDF_MAX_LEVEL.
#define SEARCH_PADDING 0.01F

typedef struct Search {
    const Sdf* sdf;
    Box box;    // In the grid.
    F4 inverse; // Of its travel there.
    bool moves;
    float limit;
    int32_t first_child; // The one that the travel comes from.
    GroupVisitor* visit;
    SweptVisitor* visit_swept;
    void* context;
} Search;

// Sliding along a side gives 0 times infinity, and that NaN is passed over.
static bool meets(const Search* search, const Box* box) {
    if (!search->moves || box->low[0] > box->high[0]) return boxes_overlap(&search->box, box);
    F4 to_low = (box->low - search->box.high) * search->inverse;
    F4 to_high = (box->high - search->box.low) * search->inverse;
    Mask backwards = search->inverse < f4(0);
    return f4_greatest(f4_max(f4(0), f4_select(backwards, to_high, to_low))) <=
           f4_least(f4_min(f4(search->limit), f4_select(backwards, to_low, to_high))) * SWEEP_MARGIN;
}

bool sdf_fetch(const TriangleGroup* group, int32_t lane, Triangle* triangle) {
    uint32_t flags = (uint32_t)group->slots[lane];
    *triangle = (Triangle){{wide3_lane(&group->a, lane), wide3_lane(&group->b, lane), wide3_lane(&group->c, lane)},
                           NONE,
                           NONE,
                           flags & 077,
                           flags >> CREST_SHIFT};
    return flags <= EDGE_FLAGS;
}

static bool visit_cluster(Search* search, const SdfBrick* brick, const SdfCluster* cluster) {
    TriangleGroup group = {0};
    int32_t count = 0;
    for (int32_t i = cluster->first_triangle; i < cluster->end_triangle; i++) {
        const SdfTriangle* stored = &brick->triangles[i];
        Vec3 p[3];
        for (int32_t k = 0; k < 3; k++) p[k] = brick->vertices[stored->corners[k]].position;
        Box box = corner_box(p[0], p[1], p[2]);
        if (!meets(search, &box)) continue;
        wide3_set_lane(&group.a, count, sdf_point(search->sdf, p[0]));
        wide3_set_lane(&group.b, count, sdf_point(search->sdf, p[1]));
        wide3_set_lane(&group.c, count, sdf_point(search->sdf, p[2]));
        group.slots[count] = stored->flags;
        Triangle triangle;
        if (search->visit_swept != NULL) {
            if (sdf_fetch(&group, 0, &triangle))
                search->limit = min_f(search->limit, search->visit_swept(search->context, &triangle));
        } else if (search->visit != NULL && ++count == LANES) {
            count = 0;
            group.lanes = ALL_LANES;
            if (!search->visit(search->context, &group)) return false;
        }
    }
    group.lanes = (1U << count) - 1;
    return count == 0 || search->visit(search->context, &group);
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static bool visit_node(Search* search, const SdfNode* node) {
    if (!sdf_node_is_mixed(node) || !meets(search, &node->box)) return true;
    for (int32_t i = 0; i < 8; i++) {
        int32_t child = i ^ search->first_child;
        if (node->level > 0) {
            if (!visit_node(search, node->children[child])) return false;
            continue;
        }
        const SdfBrick* brick = (const SdfBrick*)node;
        if (meets(search, &brick->clusters[child].box) && !visit_cluster(search, brick, &brick->clusters[child]))
            return false;
    }
    return true;
}

static Search search_of(const Sdf* sdf, const Box* box, void* context) {
    F4 offset = row_from_vec3(sdf->offset);
    Box in_grid = {(box->low - offset) / sdf->cell, (box->high - offset) / sdf->cell};
    F4 most = f4(FLT_MAX / 2);
    in_grid = (Box){f4_clamp(in_grid.low, -most, most), f4_clamp(in_grid.high, -most, most)};
    return (Search){.sdf = sdf, .box = box_padded(in_grid, SEARCH_PADDING), .context = context};
}

bool sdf_visit_groups(const Shape* shape, const Box* box, GroupVisitor* visit, void* context) {
    Search search = search_of(shape->sdf, box, context);
    search.visit = visit;
    return visit_node(&search, shape->sdf->root);
}

void sdf_visit_swept(const Shape* shape, const Box* box, Vec3 travel, float limit, SweptVisitor* visit, void* context) {
    Search search = search_of(shape->sdf, box, context);
    search.visit_swept = visit;
    search.moves = true;
    search.limit = limit;
    search.inverse = shape->sdf->cell / row_from_vec3(travel);
    search.first_child = (int32_t)mask_bits(search.inverse < f4(0));
    visit_node(&search, shape->sdf->root);
}
