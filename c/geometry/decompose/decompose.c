// Cuts the worst piece in two until there are more than enough, and then joins the pairs that lose least by it, as
// Mamou's V-HACD does. But the grid is used only to measure errors: hulls are made from the clipped triangles, so they
// lie on the surface.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/decompose/decompose.h"

#include <string.h>

#include "geometry/decompose/pieces.h"
#include "geometry/decompose/repeats.h"
#include "geometry/weld.h"
#include "math/matrix_double.h"

// A share of the diagonal of the mesh's box: how far a hull may stand from the solid, if the caller does not say. More
// would fill in hollows, and less would take more hulls.
// Test: decomposition/decompose "fitted to within 1% of its diagonal".
#define DEFAULT_TOLERANCE 0.01
// A share of the same diagonal. A flat piece of an open mesh is made this thick, or it would have almost no mass.
// Test: decomposition/decompose "shelves of one surface".
#define SHEET_THICKNESS 0.01

// A ratio of volumes. Other axes replace the mesh's own if they shrink its box to this share, or a mesh that lies askew
// would be cut across its faces. It is below 1 so that a mesh that is nearly round keeps its own axes.
// Test: decomposition/decompose "a table that is %s becomes a top and legs".
#define BETTER_FIT 0.9

typedef struct Decomposer {
    PieceBuffers space;
    Mat3d axes;   // Those of the grid, in the mesh's frame.
    Vec3d center; // The point of the mesh that they turn about.
    ARRAY(uint32_t) corners;
    ARRAY(Point) points;
    ARRAY(SolidPiece) pieces;
    ARRAY(float) costs; // Of joining each pair of pieces. Negative until it is known.
    SolidPiece joined;
    Vec3 output[2 * HULL_MAX_VERTICES];
} Decomposer;

static Point along_axes(const Mat3d* axes, Vec3d p) {
    return (Point){{vec3d_dot(axes->x, p), vec3d_dot(axes->y, p), vec3d_dot(axes->z, p)}};
}

// Welds, and keeps only the triangles that have an area, and their points.
static cn_Result gather(Decomposer* work, const Decomposition* job) {
    Allocator* allocator = &work->space.allocator;
    int32_t total = 3 * (int32_t)job->triangle_count;
    if (!array_reserve(allocator, work->corners, (int64_t)total + job->vertex_count) ||
        !array_reserve(allocator, work->points, job->vertex_count)) {
        return CN_OUT_OF_MEMORY;
    }
    uint32_t* corners = work->corners.data;
    uint32_t* places = corners + total;
    for (int32_t i = 0; i < total; i++) corners[i] = job->indices != NULL ? job->indices[i] : (uint32_t)i;
    if (!weld_corners(job->vertices, job->vertex_count, corners, job->triangle_count)) return CN_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < job->vertex_count; i++) places[i] = UINT32_MAX;
    for (int32_t first = 0; first < total; first += 3) {
        Vec3d p[3];
        for (int32_t k = 0; k < 3; k++) p[k] = vec3_widen(point_at(job->vertices, corners[first + k]));
        if (vec3d_length_squared(vec3d_cross(vec3d_sub(p[1], p[0]), vec3d_sub(p[2], p[0]))) == 0) continue;
        if (work->points.count == 0) work->center = p[0];
        for (int32_t k = 0; k < 3; k++) {
            uint32_t* place = &places[corners[first + k]];
            if (*place == UINT32_MAX) {
                *place = (uint32_t)work->points.count;
                array_push(work->points, (Point){vec3d_sub(p[k], work->center)});
            }
            array_push(work->corners, *place);
        }
    }
    if (work->corners.count == 0) return CN_DEGENERATE_SHAPE;
    int32_t left = settle_repeats(corners, work->corners.count / 3);
    if (left == NONE) return CN_OUT_OF_MEMORY;
    work->corners.count = 3 * left;
    return CN_OK;
}

// The volume of a hull's box along `axes`. Each side is a cell longer, so that the boxes of a flat hull can be compared
// too.
static double box_bulk(const SolidPiece* hull, const Mat3d* axes) {
    Extent extent = EMPTY_EXTENT;
    for (int32_t i = 0; i < hull->vertex_count; i++) {
        extent_add(&extent, along_axes(axes, cloud_point(hull->vertices[i]).v));
    }
    Vec3d size = extent_size(&extent);
    return (size.x + 1) * (size.y + 1) * (size.z + 1);
}

// Cuts follow the grid's axes. For a mesh that was saved askew, better axes are taken from a face and an edge of its
// hull.
static void choose_axes(Decomposer* work) {
    PieceBuffers* space = &work->space;
    double reach = 0;
    for (int32_t i = 0; i < work->points.count; i++) reach = max_d(reach, vec3d_length(work->points.data[i].v));
    for (int32_t i = 0; i < work->points.count; i++) {
        cloud_add(space, (Point){vec3d_add_scaled(vec3d(128, 128, 128), work->points.data[i].v, 127 / reach)});
    }
    SolidPiece* hull = &work->joined;
    cloud_wrap(space, HULL_MAX_VERTICES / 2, CELL_EPSILON, hull);
    work->axes = (Mat3d){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double least = BETTER_FIT * box_bulk(hull, &work->axes);
    for (int32_t i = 0; i < 3 * space->hull.triangle_count; i++) {
        const HullTriangle* face = &space->hull.triangles[i / 3];
        Vec3d tail = grid_position(hull->vertices[face->vertices[i % 3]]);
        Vec3d head = grid_position(hull->vertices[face->vertices[next_corner(i % 3)]]);
        Mat3d axes = {.x = vec3d_normalize(vec3d_sub(head, tail)), .y = vec3d_normalize(face->normal)};
        axes.z = vec3d_cross(axes.x, axes.y);
        double bulk = box_bulk(hull, &axes);
        if (bulk >= least || vec3d_length_squared(axes.z) < 0.5) continue;
        least = bulk;
        work->axes = axes;
    }
}

static bool sample(Decomposer* work) {
    PieceBuffers* space = &work->space;
    Solid* solid = &space->solid;
    *solid = (Solid){work->points.data,       work->corners.data, work->points.count,
                     work->corners.count / 3, work->corners.data, .extent = EMPTY_EXTENT};
    for (int32_t i = 0; i < solid->point_count; i++) {
        solid->points[i] = along_axes(&work->axes, solid->points[i].v);
        extent_add(&solid->extent, solid->points[i]);
    }
    return array_reserve(&space->allocator, space->sides, solid->point_count) &&
           array_reserve(&space->allocator, space->starts_edge, solid->point_count) && solid_sample(solid);
}

static void add_piece(Decomposer* work, Extent box) {
    SolidPiece* piece = &work->pieces.data[work->pieces.count];
    piece_from_box(&work->space, box, piece);
    work->pieces.count += piece->vertex_count > 0;
}

static void split(Decomposer* work, int32_t most) {
    PieceBuffers* space = &work->space;
    Vec3d margin = {0.25, 0.25, 0.25};
    add_piece(work, (Extent){{vec3d_sub(space->solid.extent.low.v, margin)},
                             {vec3d_add(space->solid.extent.high.v, margin)}});
    for (int32_t cuts = 1; cuts < most && work->pieces.count > 0; cuts++) {
        SolidPiece* worst = work->pieces.data;
        for (SolidPiece* piece = worst; piece < work->pieces.data + work->pieces.count; piece++) {
            if (piece->error > worst->error) worst = piece;
        }
        if (worst->error <= space->tolerance) return;
        int32_t axis;
        double place;
        if (!choose_cut(space, worst, &axis, &place)) {
            worst->error = 0;
            continue;
        }
        Extent below = worst->box;
        Extent above = worst->box;
        below.high.at[axis] = above.low.at[axis] = place;
        *worst = work->pieces.data[--work->pieces.count];
        add_piece(work, below);
        add_piece(work, above);
    }
}

// Makes `joined`, the hull of two pieces, and returns its cost. The cost is the larger of its error and a depth for the
// volume that it adds, since that volume may overlap other pieces.
static double join(Decomposer* work, const SolidPiece* a, const SolidPiece* b) {
    SolidPiece* joined = &work->joined;
    cloud_add_vertices(&work->space, a->vertices, a->vertex_count);
    cloud_add_vertices(&work->space, b->vertices, b->vertex_count);
    cloud_finish(&work->space, joined);
    return max_d(joined->error, 8 * (joined->volume - a->volume - b->volume) / max_d(joined->area, CELL_EPSILON));
}

static double gap_between(const Extent* a, const Extent* b) {
    double gap = 0;
    for (int32_t i = 0; i < 3; i++) gap = max_d(gap, max_d(a->low.at[i] - b->high.at[i], b->low.at[i] - a->high.at[i]));
    return gap;
}

// A piece that has been joined to another keeps its place, without vertices.
static void merge(Decomposer* work, int32_t max_hulls) {
    SolidPiece* pieces = work->pieces.data;
    int32_t count = work->pieces.count;
    float* costs = work->costs.data;
    for (int32_t i = 0; i < count * count; i++) costs[i] = -1;
    for (int32_t left = count; left > 1; left--) {
        double least = left > max_hulls ? DBL_MAX : work->space.tolerance;
        int32_t best = NONE;
        for (int32_t pair = 0; pair < count * count; pair++) {
            const SolidPiece* a = &pieces[pair / count];
            const SolidPiece* b = &pieces[pair % count];
            if (a >= b || a->vertex_count == 0 || b->vertex_count == 0) continue;
            if (costs[pair] < 0) {
                // It is seldom worth finding the cost for pieces that are far apart.
                if (max_d(gap_between(&a->extent, &b->extent), max_d(a->error, b->error) / 2) >= least) continue;
                costs[pair] = (float)join(work, a, b);
            }
            if (costs[pair] >= least) continue;
            least = costs[pair];
            best = pair;
        }
        if (best == NONE) return;
        int32_t kept = best / count;
        join(work, &pieces[kept], &pieces[best % count]);
        pieces[kept] = work->joined;
        pieces[best % count].vertex_count = 0;
        for (int32_t i = 0; i < count; i++) costs[kept * count + i] = costs[i * count + kept] = -1;
    }
}

// A flat piece of an open mesh is given a thickness, and so a mass, though never beyond the mesh's box.
static int32_t write_points(Decomposer* work, const SolidPiece* piece, double thickness) {
    const Solid* solid = &work->space.solid;
    CloudFrame frame = cloud_frame(piece->vertices, piece->vertex_count);
    int32_t copies = frame.high - frame.low < 8 * CELL_EPSILON * CLOUD_SCALE ? 2 : 1;
    for (int32_t i = 0; i < copies * piece->vertex_count; i++) {
        double shift = copies == 1 ? 0 : (i % 2 - 0.5) * thickness;
        Point p = {vec3d_add_scaled(cloud_point(piece->vertices[i / copies]).v, frame.normal, shift)};
        for (int32_t axis = 0; axis < 3; axis++) {
            p.at[axis] = clamp_d(p.at[axis], solid->extent.low.at[axis], solid->extent.high.at[axis]);
        }
        Vec3d turned = mat3d_mul(&work->axes, vec3d_add_scaled(solid->origin, p.v, solid->cell));
        work->output[i] = vec3d_round(vec3d_add(work->center, turned));
    }
    return copies * piece->vertex_count;
}

static cn_Result run(Decomposer* work, const Decomposition* job) {
    PieceBuffers* space = &work->space;
    cn_Result result = gather(work, job);
    if (result != CN_OK) return result;
    choose_axes(work);
    int32_t most = job->max_hulls == 1 ? 1 : 2 * job->max_hulls + 8;
    if (!sample(work) || !array_reserve(&space->allocator, work->pieces, most) ||
        !array_reserve(&space->allocator, work->costs, most * most)) {
        return CN_OUT_OF_MEMORY;
    }
    double size = vec3d_length(extent_size(&space->solid.extent));
    space->tolerance =
        max_d(job->tolerance > 0 ? job->tolerance / space->solid.cell : DEFAULT_TOLERANCE * size, SOLID_NOISE);
    split(work, most);
    merge(work, job->max_hulls);
    if (space->out_of_memory) return CN_OUT_OF_MEMORY;
    for (int32_t i = 0; i < work->pieces.count && result == CN_OK; i++) {
        const SolidPiece* piece = &work->pieces.data[i];
        if (piece->vertex_count == 0) continue;
        result = job->take(job->context, &work->output[0].x, write_points(work, piece, SHEET_THICKNESS * size));
    }
    return result;
}

cn_Result decompose(const Decomposition* job) {
    Decomposer* work = memory_allocate(sizeof *work);
    if (work == NULL) return CN_OUT_OF_MEMORY;
    memset(work, 0, sizeof *work);
    work->space.quickhull = quickhull_create();
    cn_Result result = work->space.quickhull != NULL ? run(work, job) : CN_OUT_OF_MEMORY;
    memory_free(work->space.quickhull);
    memory_free(work->space.solid.nodes);
    allocator_release(&work->space.allocator);
    memory_free(work);
    return result;
}
