#include "shapes/cells.h"

#include "base/sort.h"
#include "geometry/polytope.h"
#include "shapes/kinds.h"

// A share of a leaf's radius, and a few times its rounding. A plane that only grazes a leaf does not cut it.
#define GRAZE 1e-6

// A share of the volume of a leaf. A smaller fragment would be a speck that costs a whole body, so it is dropped, and
// the others take its mass.
// Test: physics/fracture "keeps mass, momentum and angular momentum".
#define LEAST_SHARE 1e-7

typedef struct Cutter {
    Polytope polytope;
    Vec3d sites[CN_MAX_PIECES];
    SortEntry neighbors[CN_MAX_PIECES]; // The sites, by their distance from that of the present cell.
    Hull* facets[CN_MAX_PIECES];        // For each curved leaf that has been cut, the polyhedron that stands for it.
    int32_t count;
} Cutter;

// The hull of the triangles that it is drawn with, so that its pieces look as it did.
static cn_Result make_facets(const Shape* shape, Hull** hull) {
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    float* vertices = memory_allocate(3 * sizeof(float) * ((size_t)vertex_count + triangle_count));
    if (vertices == NULL) return CN_OUT_OF_MEMORY;
    cn_shape_triangles(shape, vertices, (uint32_t*)(vertices + 3 * (size_t)vertex_count));
    Vec3 centroid;
    cn_Result result = hull_build(vertices, (int32_t)vertex_count, hull, &centroid);
    memory_free(vertices);
    if (result == CN_OK) hull_move(*hull, vec3_sub(centroid, shape->centroid));
    return result == CN_OK || result == CN_OUT_OF_MEMORY ? result : refuse_shape();
}

static cn_Result add_fragment(Fragments* fragments, Leaf leaf, int32_t cell) {
    if (!arg_holds(fragments->list.count < CN_MAX_FRAGMENTS, "pieces", "must come to at most 16384 convex shapes"))
        return CN_INVALID_ARGUMENT;
    if (!array_reserve(&fragments->allocator, fragments->list, fragments->list.count + 1)) return CN_OUT_OF_MEMORY;
    leaf.child = cell;
    cn_shape_retain(leaf.shape);
    array_push(fragments->list, leaf);
    return CN_OK;
}

// The plane halfway from the cell's site to its i-th nearest. Returns the distance of that plane from the site.
static double bisector(const Cutter* cutter, int32_t cell, int32_t i, Vec3d* normal) {
    Vec3d between = vec3d_sub(cutter->sites[cutter->neighbors[i].value], cutter->sites[cell]);
    double length = vec3d_length(between);
    *normal = vec3d_scale(between, length > 0 ? 1 / length : 0);
    return length / 2;
}

static bool cell_misses_ball(const Cutter* cutter, int32_t cell, Vec3 center, double radius) {
    Vec3d offset = vec3d_sub(vec3_widen(center), cutter->sites[cell]);
    double reach = vec3d_length(offset) - radius;
    for (int32_t i = 1; i < cutter->count; i++) {
        Vec3d normal;
        double distance = bisector(cutter, cell, i, &normal);
        if (distance > reach) break;
        if (vec3d_dot(normal, offset) - radius > distance) return true;
    }
    return false;
}

// Returns whether any plane cut it. No plane that is farther from the site than every vertex can.
static bool cut_to_cell(Cutter* cutter, int32_t cell, double tolerance) {
    Polytope* polytope = &cutter->polytope;
    Vec3d site = cutter->sites[cell];
    double reach_squared = DBL_MAX;
    bool cut = false;
    for (int32_t i = 1; i < cutter->count; i++) {
        Vec3d normal;
        double distance = bisector(cutter, cell, i, &normal);
        if (distance * distance > reach_squared) break;
        if (!polytope_cut(polytope, normal, vec3d_dot(normal, site) + distance, tolerance)) continue;
        cut = true;
        reach_squared = 0;
        for (int32_t v = 0; v < polytope->vertex_count; v++)
            reach_squared = max_d(reach_squared, vec3d_length_squared(vec3d_sub(polytope->vertices[v], site)));
    }
    return cut;
}

static cn_Result cut_leaf(Cutter* cutter, int32_t cell, const Leaf* leaf, Hull** facets, Fragments* fragments) {
    const Shape* shape = leaf->shape;
    double radius = shape->core_radius + shape->radius;
    if (cell_misses_ball(cutter, cell, leaf->pose.origin, radius)) return CN_OK;
    bool curved = shape->hull == NULL || shape->radius > 0;
    cn_Result result = curved && *facets == NULL ? make_facets(shape, facets) : CN_OK;
    if (result != CN_OK) return result;
    polytope_begin(&cutter->polytope, curved ? *facets : shape->hull, &leaf->pose);
    if (!cut_to_cell(cutter, cell, GRAZE * radius)) return add_fragment(fragments, *leaf, cell);
    if (cutter->polytope.vertex_count == 0) return CN_OK;

    Leaf fragment = *leaf;
    fragment.pose = TRANSFORM_IDENTITY;
    Hull* hull;
    result = polytope_hull(&cutter->polytope, &hull, &fragment.pose.origin);
    if (result != CN_OK) return result == CN_OUT_OF_MEMORY ? result : CN_OK;
    result = shape_from_centered_core(hull, vec3(0, 0, 0), 0, &fragment.shape);
    if (result != CN_OK) return result;
    if (fragment.shape->volume > LEAST_SHARE * shape->volume) result = add_fragment(fragments, fragment, cell);
    cn_shape_release(fragment.shape);
    return result;
}

// False if an earlier cell has the same site.
static bool sort_neighbors(Cutter* cutter, int32_t cell) {
    for (int32_t i = 0; i < cutter->count; i++) {
        // Doubles that are not negative are in the order of their bits.
        double squared = vec3d_length_squared(vec3d_sub(cutter->sites[i], cutter->sites[cell]));
        cutter->neighbors[i].value = i;
        memcpy(&cutter->neighbors[i].key, &squared, sizeof squared);
    }
    sort_entries(cutter->neighbors, cutter->count);
    return cutter->neighbors[0].value == cell;
}

static cn_Result cut_leaves(const Leaf* leaves, int32_t count, const CellPattern* pattern, Fragments* fragments) {
    Cutter* cutter = memory_allocate(sizeof *cutter);
    if (cutter == NULL) return CN_OUT_OF_MEMORY;
    cutter->count = pattern->count;
    for (int32_t i = 0; i < count; i++) cutter->facets[i] = NULL;
    cn_Result result = cells_place_sites(leaves, count, pattern, cutter->sites) ? CN_OK : CN_OUT_OF_MEMORY;
    for (int32_t cell = 0; result == CN_OK && cell < pattern->count; cell++) {
        if (!sort_neighbors(cutter, cell)) continue;
        for (int32_t i = 0; result == CN_OK && i < count; i++)
            result = cut_leaf(cutter, cell, &leaves[i], &cutter->facets[i], fragments);
    }
    for (int32_t i = 0; i < count; i++) memory_free(cutter->facets[i]);
    memory_free(cutter);
    return result == CN_OK && fragments->list.count == 0 ? refuse_shape() : result;
}

bool shape_can_break(const Shape* shape) {
    for (int32_t i = 0; shape->compound != NULL && i < shape->compound->leaf_count; i++) {
        if (!shape_is_convex(compound_nth_leaf(shape->compound, i)->shape)) return false;
    }
    return shape->compound != NULL ? shape->compound->leaf_count > 0 : shape_is_convex(shape);
}

bool cells_allow(const Shape* solid, uint32_t count) {
    int32_t leaves = solid->compound != NULL ? solid->compound->leaf_count : 1;
    return arg_holds(leaves <= CN_MAX_FRAGMENTS, "shape", "must have at most 16384 convex shapes") &&
           arg_holds(count == 0 || leaves <= CN_MAX_PIECES, "pieces", "must be 0 for over 1024 convex shapes");
}

static cn_Result take_children(const Leaf* leaves, int32_t count, Fragments* fragments) {
    cn_Result result = CN_OK;
    for (int32_t i = 0, cell = 0; result == CN_OK && i < count; i++) {
        cell += i > 0 && leaves[i].child != leaves[i - 1].child;
        result = add_fragment(fragments, leaves[i], cell);
    }
    return result;
}

cn_Result cells_cut(Shape* solid, const CellPattern* pattern, Fragments* fragments) {
    if (!cells_allow(solid, (uint32_t)pattern->count)) return CN_INVALID_ARGUMENT;
    int32_t count = solid->compound != NULL ? solid->compound->leaf_count : 1;
    Leaf* leaves = memory_allocate((size_t)count * sizeof *leaves);
    if (leaves == NULL) return CN_OUT_OF_MEMORY;
    leaves[0] = (Leaf){.shape = solid, .pose = TRANSFORM_IDENTITY, .layer = NONE};
    for (int32_t i = 0; solid->compound != NULL && i < count; i++) leaves[i] = *compound_nth_leaf(solid->compound, i);
    cn_Result result =
        pattern->count > 0 ? cut_leaves(leaves, count, pattern, fragments) : take_children(leaves, count, fragments);
    memory_free(leaves);
    return result;
}

void fragments_release(Fragments* fragments) {
    for (int32_t i = 0; i < fragments->list.count; i++) cn_shape_release(fragments->list.data[i].shape);
    allocator_release(&fragments->allocator);
}
