// After Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm for Convex Hulls" (1996).
#include "geometry/quickhull.h"

#include "math/matrix_double.h"

// A share of a cloud's length. When not all points can be kept, heights are measured as if the cloud were stretched to
// at least this thickness and width. Otherwise a flat hull would lose much of its rim, since a point beyond a sharp rim
// is barely above any face.
// Test: c/hull_test "a_simplified_coin_keeps_its_rim".
#define LEAST_GIRTH (1.0 / 16)

typedef struct QuickhullFacet {
    HullTriangle triangle;
    int64_t exact_normal[3];
    GridPoint origin;
    double inverse_length; // Of the normal.
    int32_t outside;       // The head of the list of points outside this facet, which is the farthest of them.
    bool alive;
} QuickhullFacet;

// An edge between a facet that the new point sees and one that it does not.
typedef struct HorizonEdge {
    uint16_t tail, head, hidden;
} HorizonEdge;

struct Quickhull {
    GridPoint* points;
    bool stretched;
    Mat3d normal_map; // How the stretch of a thin cloud maps normals. See LEAST_GIRTH.
    int32_t vertex_count, facet_count, free_count, horizon_count, fresh_count;
    GridPoint vertices[QUICKHULL_MAX_VERTICES];
    QuickhullFacet facets[QUICKHULL_MAX_TRIANGLES];
    double reach[QUICKHULL_MAX_TRIANGLES]; // The height of each facet's farthest point, or zero.
    uint16_t free[QUICKHULL_MAX_TRIANGLES];
    HorizonEdge horizon[QUICKHULL_MAX_VERTICES];
    uint16_t fresh[QUICKHULL_MAX_VERTICES]; // The facets made for the latest vertex.
};

Quickhull* quickhull_create(void) {
    return memory_allocate(sizeof(Quickhull));
}

// The point farthest from `origin`, not counting distance along `ignored`, which is unit or zero.
static int32_t farthest_point(const GridPoint* points, int32_t count, Vec3d origin, Vec3d ignored, Vec3d* offset) {
    int32_t best = 0;
    double best_squared = -1;
    for (int32_t i = 0; i < count; i++) {
        Vec3d d = vec3d_sub(grid_position(points[i]), origin);
        d = vec3d_add_scaled(d, ignored, -vec3d_dot(d, ignored));
        if (vec3d_length_squared(d) <= best_squared) continue;
        best = i;
        best_squared = vec3d_length_squared(d);
        *offset = d;
    }
    return best;
}

CloudFrame cloud_frame(const GridPoint* points, int32_t count) {
    CloudFrame frame = {.low = DBL_MAX, .high = -DBL_MAX};
    Vec3d zero = vec3d(0, 0, 0);
    Vec3d offset = zero;
    frame.corners[0] = farthest_point(points, count, grid_position(points[0]), zero, &offset);
    Vec3d origin = grid_position(points[frame.corners[0]]);
    frame.corners[1] = farthest_point(points, count, origin, zero, &offset);
    frame.length = vec3d_length(offset);
    frame.along = vec3d_normalize(offset);
    frame.corners[2] = farthest_point(points, count, origin, frame.along, &offset);
    frame.width = vec3d_length(offset);
    frame.normal = vec3d_normalize(vec3d_cross(frame.along, offset));
    frame.across = vec3d_cross(frame.normal, frame.along);

    double level = vec3d_dot(frame.normal, origin);
    double farthest = 0;
    for (int32_t i = 0; i < count; i++) {
        double height = vec3d_dot(frame.normal, grid_position(points[i]));
        frame.low = min_d(frame.low, height);
        frame.high = max_d(frame.high, height);
        if (fabs(height - level) <= farthest) continue;
        farthest = fabs(height - level);
        frame.corners[3] = i;
    }
    return frame;
}

// normal · (p - origin), whose sign is exact. In doubles the sum is within 2^46 of the truth. So either it is large
// enough to trust, or the truth fits 64 bits, and integers that wrap around give it.
INLINE double scaled_height(const QuickhullFacet* facet, GridPoint p) {
    int64_t x = (int64_t)p.x - facet->origin.x;
    int64_t y = (int64_t)p.y - facet->origin.y;
    int64_t z = (int64_t)p.z - facet->origin.z;
    double estimate = vec3d_dot(facet->triangle.normal, vec3d((double)x, (double)y, (double)z));
    if (fabs(estimate) > 0x1p50) return estimate;
    const int64_t* n = facet->exact_normal;
    return (double)(int64_t)((uint64_t)n[0] * (uint64_t)x + (uint64_t)n[1] * (uint64_t)y +
                             (uint64_t)n[2] * (uint64_t)z);
}

static QuickhullFacet make_facet(const GridPoint* vertices, uint16_t a, uint16_t b, uint16_t c) {
    GridPoint o = vertices[a];
    int64_t u[3] = {(int64_t)vertices[b].x - o.x, (int64_t)vertices[b].y - o.y, (int64_t)vertices[b].z - o.z};
    int64_t v[3] = {(int64_t)vertices[c].x - o.x, (int64_t)vertices[c].y - o.y, (int64_t)vertices[c].z - o.z};
    int64_t n[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    Vec3d normal = vec3d((double)n[0], (double)n[1], (double)n[2]);
    return (QuickhullFacet){
        .triangle = {.vertices = {a, b, c}, .normal = normal},
        .exact_normal = {n[0], n[1], n[2]},
        .origin = o,
        .inverse_length = 1 / max_d(vec3d_length(normal), 1),
        .outside = NONE,
        .alive = true,
    };
}

static uint16_t add_facet(Quickhull* work, uint16_t a, uint16_t b, uint16_t c) {
    uint16_t index = work->free_count > 0 ? work->free[--work->free_count] : (uint16_t)work->facet_count++;
    work->facets[index] = make_facet(work->vertices, a, b, c);
    if (work->stretched) {
        QuickhullFacet* facet = &work->facets[index];
        facet->inverse_length = 1 / vec3d_length(mat3d_mul(&work->normal_map, facet->triangle.normal));
    }
    work->reach[index] = 0;
    work->fresh[work->fresh_count++] = index;
    return index;
}

// Leaves a point with the fresh facet that it is highest above. One that is above none is inside the hull.
static void assign_point(Quickhull* work, int32_t index) {
    GridPoint* point = &work->points[index];
    int32_t best = NONE;
    double best_height = 0;
    for (int32_t i = 0; i < work->fresh_count; i++) {
        const QuickhullFacet* facet = &work->facets[work->fresh[i]];
        double height = scaled_height(facet, *point) * facet->inverse_length;
        if (height <= best_height) continue;
        best = work->fresh[i];
        best_height = height;
    }
    if (best == NONE) return;
    int32_t* link = &work->facets[best].outside;
    if (best_height > work->reach[best]) {
        work->reach[best] = best_height;
    } else {
        link = &work->points[*link].next;
    }
    point->next = *link;
    *link = index;
}

// Joins the new vertex to every edge of the horizon.
static void add_cone(Quickhull* work, uint16_t apex) {
    uint16_t facet_from[QUICKHULL_MAX_VERTICES];
    for (int32_t i = 0; i < work->horizon_count; i++) {
        HorizonEdge edge = work->horizon[i];
        uint16_t index = add_facet(work, edge.tail, edge.head, apex);
        HullTriangle* hidden = &work->facets[edge.hidden].triangle;
        hidden->neighbors[corner_of(hidden, edge.head)] = index;
        work->facets[index].triangle.neighbors[0] = edge.hidden;
        facet_from[edge.tail] = index;
    }
    for (int32_t i = 0; i < work->horizon_count; i++) {
        uint16_t index = facet_from[work->horizon[i].tail];
        uint16_t following = facet_from[work->horizon[i].head];
        work->facets[index].triangle.neighbors[1] = following;
        work->facets[following].triangle.neighbors[2] = index;
    }
}

static bool start_tetrahedron(Quickhull* work, const CloudFrame* frame) {
    for (int32_t i = 0; i < 4; i++) work->vertices[i] = work->points[frame->corners[i]];
    QuickhullFacet base = make_facet(work->vertices, 0, 1, 2);
    double height = scaled_height(&base, work->vertices[3]);
    if (height == 0) return false;
    if (height > 0) {
        work->vertices[1] = work->points[frame->corners[2]];
        work->vertices[2] = work->points[frame->corners[1]];
    }
    work->vertex_count = 4;
    work->facet_count = work->free_count = work->fresh_count = 0;
    add_facet(work, 0, 1, 2);
    work->horizon_count = 3;
    for (int32_t i = 0; i < 3; i++) work->horizon[i] = (HorizonEdge){(uint16_t)next_corner(i), (uint16_t)i, 0};
    add_cone(work, 3);
    return true;
}

static void remove_facet(Quickhull* work, uint16_t index) {
    work->facets[index].alive = false;
    work->reach[index] = 0;
    work->free[work->free_count++] = index;
}

// Removes every facet that `eye` sees, spreading from one of them, and finds the horizon.
static void remove_visible(Quickhull* work, uint16_t first, GridPoint eye) {
    int32_t next = work->free_count;
    work->horizon_count = 0;
    remove_facet(work, first);
    for (; next < work->free_count; next++) {
        const HullTriangle* triangle = &work->facets[work->free[next]].triangle;
        for (int32_t i = 0; i < 3; i++) {
            uint16_t neighbor = triangle->neighbors[i];
            if (!work->facets[neighbor].alive) continue;
            if (scaled_height(&work->facets[neighbor], eye) > 0) {
                remove_facet(work, neighbor);
            } else {
                work->horizon[work->horizon_count++] =
                    (HorizonEdge){triangle->vertices[i], triangle->vertices[next_corner(i)], neighbor};
            }
        }
    }
}

static void add_farthest_of(Quickhull* work, uint16_t facet) {
    uint16_t apex = (uint16_t)work->vertex_count++;
    work->vertices[apex] = work->points[work->facets[facet].outside];
    int32_t first_removed = work->free_count;
    remove_visible(work, facet, work->vertices[apex]);

    // The cone takes over the slots of the removed facets, so their points are set aside first.
    int32_t orphans[QUICKHULL_MAX_TRIANGLES];
    int32_t list_count = work->free_count - first_removed;
    for (int32_t i = 0; i < list_count; i++) orphans[i] = work->facets[work->free[first_removed + i]].outside;
    work->fresh_count = 0;
    add_cone(work, apex);
    for (int32_t i = 0; i < list_count; i++) {
        for (int32_t point = orphans[i]; point != NONE;) {
            int32_t next = work->points[point].next;
            assign_point(work, point);
            point = next;
        }
    }
}

// Leaves out dead facets, and the vertices that later ones have swallowed.
static void write_result(const Quickhull* work, Triangulation* result) {
    uint16_t triangle_index[QUICKHULL_MAX_TRIANGLES];
    uint16_t vertex_index[QUICKHULL_MAX_VERTICES];
    bool used[QUICKHULL_MAX_VERTICES] = {false};
    result->triangle_count = result->vertex_count = 0;
    for (int32_t i = 0; i < work->facet_count; i++) {
        const QuickhullFacet* facet = &work->facets[i];
        if (!facet->alive) continue;
        triangle_index[i] = (uint16_t)result->triangle_count;
        result->triangles[result->triangle_count++] = facet->triangle;
        for (int32_t k = 0; k < 3; k++) used[facet->triangle.vertices[k]] = true;
    }
    for (int32_t i = 0; i < work->vertex_count; i++) {
        vertex_index[i] = (uint16_t)result->vertex_count;
        if (used[i]) result->vertices[result->vertex_count++] = work->vertices[i];
    }
    for (int32_t i = 0; i < result->triangle_count; i++) {
        HullTriangle* triangle = &result->triangles[i];
        for (int32_t k = 0; k < 3; k++) {
            triangle->vertices[k] = vertex_index[triangle->vertices[k]];
            triangle->neighbors[k] = triangle_index[triangle->neighbors[k]];
        }
    }
}

static void stretch_if_thin(Quickhull* work, const CloudFrame* frame) {
    double girth = LEAST_GIRTH * frame->length;
    double thickness = frame->high - frame->low;
    work->stretched = thickness > 0 && thickness < girth;
    if (!work->stretched) return;
    Mat3d rows = {frame->along, vec3d_scale(frame->across, min_d(frame->width / girth, 1)),
                  vec3d_scale(frame->normal, thickness / girth)};
    work->normal_map = mat3d_transpose(&rows);
}

bool quickhull_run_within(Quickhull* work, GridPoint* points, int32_t count, int32_t budget, double slack,
                          Triangulation* result) {
    work->points = points;
    CloudFrame frame = cloud_frame(points, count);
    work->stretched = false;
    if (count > budget && slack == 0) stretch_if_thin(work, &frame);
    if (!start_tetrahedron(work, &frame)) return false;
    // A thin cloud with a slack is not stretched, since the slack is a true distance. The slack shrinks instead.
    slack *= min_d(1, 2 * (frame.high - frame.low) / frame.length);
    for (int32_t i = 0; i < count; i++) assign_point(work, i);
    while (work->vertex_count < budget) {
        int32_t best = 0;
        double best_reach = 0;
        for (int32_t i = 0; i < work->facet_count; i++) {
            if (work->reach[i] <= best_reach) continue;
            best = i;
            best_reach = work->reach[i];
        }
        if (best_reach <= slack) break;
        add_farthest_of(work, (uint16_t)best);
    }
    write_result(work, result);
    return true;
}
