// From a cloud to a hull: snap the points to a grid, triangulate exactly, drop the vertices that only rounding made,
// and merge triangles into faces. Tolerances come in only after the topology is sound, and lengths are in grid cells.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/hull_merge.h"
#include "geometry/hull_prune.h"

// The cloud spans at most 2^30 cells, so a cell is well under the rounding of a float.
#define GRID_BITS 30

// A share of a cloud's length. A narrower cloud is refused as a line, since floats could not describe its faces.
// Test: c/hull_test "points_and_lines_are_degenerate" and "needles_and_ribbons_are_sound".
#define MIN_SLENDERNESS 4e-6

// Both are shares of a cloud's width. A cloud that is thinner than FLATNESS becomes a prism of SHEET_THICKNESS.
// Otherwise it would have no volume, or faces that floats cannot tell apart.
// Test: c/hull_test "a_flat_cloud_becomes_a_thin_prism" and "nearly_flat_clouds_keep_their_outline".
#define FLATNESS 1e-4
#define SHEET_THICKNESS 1e-3

// A share of a cloud's size, and the most that is put down to rounding. Far from the origin floats are coarse, and
// without this cap a small cloud there would be taken for a line or a sheet.
// Test: c/hull_test "a_cube_one_float_wide_is_still_a_cube".
#define MAX_ROUNDING_SHARE 0.01

typedef struct HullBuilder {
    Quickhull* quickhull;
    GridPoint* points; // With room for one more than `count`.
    int32_t count;
    Vec3d center;   // Of the grid, in the caller's units.
    double cell;    // In the caller's units: a power of two.
    Vec3d rounding; // The spacing of floats at the cloud's largest coordinates, at most.
    Triangulation mesh;
    MergedFaces faces;
    GridPoint kept[QUICKHULL_MAX_VERTICES];
    double prominences[HULL_MAX_VERTICES];
    Vec3 vertices[HULL_MAX_VERTICES];
    Vec3 centroid;
} HullBuilder;

static GridPoint snap(Vec3d p) {
    return (GridPoint){(int32_t)floor(p.x + 0.5), (int32_t)floor(p.y + 0.5), (int32_t)floor(p.z + 0.5), NONE};
}

static Vec3 read_point(const float* points, size_t index) {
    return vec3(points[3 * index], points[3 * index + 1], points[3 * index + 2]);
}

static cn_Result snap_cloud(HullBuilder* builder, const float* points) {
    Vec3 low = read_point(points, 0);
    Vec3 high = low;
    for (int32_t i = 1; i < builder->count; i++) {
        low = vec3_min(low, read_point(points, i));
        high = vec3_max(high, read_point(points, i));
    }
    Vec3d size = vec3d_sub(vec3_widen(high), vec3_widen(low));
    double extent = max_d(size.x, max_d(size.y, size.z));
    if (extent == 0) return CN_DEGENERATE_SHAPE;
    if (extent < CN_MIN_SIZE) return CN_INVALID_ARGUMENT;

    int exponent;
    frexp(extent, &exponent);
    builder->cell = ldexp(1, exponent - GRID_BITS);
    builder->center = vec3d_add_scaled(vec3_widen(low), size, 0.5);
    builder->rounding = vec3d_scale(vec3_widen(vec3_max(vec3_abs(low), vec3_abs(high))), FLT_EPSILON / builder->cell);
    for (int32_t i = 0; i < builder->count; i++) {
        Vec3d offset = vec3d_sub(vec3_widen(read_point(points, i)), builder->center);
        builder->points[i] = snap(vec3d_scale(offset, 1 / builder->cell));
    }
    return CN_OK;
}

// How far rounding alone may have spread the points along `direction`, in a cloud of this size.
static double rounding_spread(const HullBuilder* builder, Vec3d direction, double size) {
    return min_d(2 * vec3d_dot(vec3d_abs(direction), builder->rounding), MAX_ROUNDING_SHARE * size);
}

// What is lost anyway when the hull is rounded to floats about its centroid.
static double least_tolerance(const CloudFrame* frame) {
    return FLT_EPSILON * frame->length;
}

// Allows for a few roundings of each point, as when the caller has rotated them.
static double tolerance_for(const HullBuilder* builder, const CloudFrame* frame, double thickness) {
    double given = min_d(4 * vec3d_length(builder->rounding), MAX_ROUNDING_SHARE * thickness);
    return max_d(given, 2 * least_tolerance(frame));
}

static bool prune(HullBuilder* builder, double tolerance) {
    for (;;) {
        int32_t count = hull_prune(&builder->mesh, tolerance, builder->kept);
        if (count == builder->mesh.vertex_count) return true;
        if (!quickhull_run(builder->quickhull, builder->kept, count, count, &builder->mesh)) return false;
    }
}

// Remakes the mesh from its own vertices: at most `budget` of them, and not `dropped`.
static bool rebuild(HullBuilder* builder, int32_t budget, int32_t dropped, double tolerance) {
    int32_t count = 0;
    for (int32_t v = 0; v < builder->mesh.vertex_count; v++) {
        if (v != dropped) builder->kept[count++] = builder->mesh.vertices[v];
    }
    return quickhull_run(builder->quickhull, builder->kept, count, budget, &builder->mesh) && prune(builder, tolerance);
}

static bool triangulate(HullBuilder* builder, GridPoint* points, int32_t count, int32_t budget, double tolerance) {
    if (!quickhull_run(builder->quickhull, points, count, QUICKHULL_MAX_VERTICES, &builder->mesh)) return false;
    if (!prune(builder, tolerance)) return false;
    return builder->mesh.vertex_count <= budget || rebuild(builder, budget, NONE, tolerance);
}

// Finds the outline of a flat cloud as the base of a pyramid over it, and makes a prism of that.
static bool triangulate_sheet(HullBuilder* builder, const CloudFrame* frame) {
    GridPoint* points = builder->points;
    for (int32_t i = 0; i < builder->count; i++) {
        Vec3d p = grid_position(points[i]);
        points[i] = snap(vec3d(vec3d_dot(p, frame->along), vec3d_dot(p, frame->across), 0));
    }
    Vec3d apex = vec3d(0, 0, 1 << (GRID_BITS - 1));
    for (int32_t i = 0; i < 3; i++) apex = vec3d_add_scaled(apex, grid_position(points[frame->corners[i]]), 1.0 / 3);
    points[builder->count] = snap(apex);
    double tolerance = tolerance_for(builder, frame, frame->width);
    if (!triangulate(builder, points, builder->count + 1, HULL_MAX_VERTICES / 2 + 1, tolerance)) return false;

    double thickness = max_d(SHEET_THICKNESS * frame->width, MIN_SLENDERNESS * frame->length);
    double margin = max_d(thickness - (frame->high - frame->low), 0) / 2;
    int32_t count = 0;
    for (int32_t v = 0; v < builder->mesh.vertex_count; v++) {
        GridPoint p = builder->mesh.vertices[v];
        if (p.z != 0) continue;
        Vec3d in_plane = vec3d_add_scaled(vec3d_scale(frame->along, p.x), frame->across, p.y);
        builder->kept[count++] = snap(vec3d_add_scaled(in_plane, frame->normal, frame->low - margin));
        builder->kept[count++] = snap(vec3d_add_scaled(in_plane, frame->normal, frame->high + margin));
    }
    return triangulate(builder, builder->kept, count, HULL_MAX_VERTICES, least_tolerance(frame));
}

// The mean of the centroids of the tetrahedra from one vertex to every triangle, weighted by their volumes.
static Vec3d find_centroid(const Triangulation* mesh) {
    Vec3d apex = grid_position(mesh->vertices[0]);
    Vec3d moment = vec3d(0, 0, 0);
    double total = 0;
    for (int32_t i = 0; i < mesh->triangle_count; i++) {
        const HullTriangle* triangle = &mesh->triangles[i];
        Vec3d sum = apex;
        for (int32_t k = 0; k < 3; k++) sum = vec3d_add(sum, grid_position(mesh->vertices[triangle->vertices[k]]));
        double weight =
            vec3d_dot(triangle->normal, vec3d_sub(grid_position(mesh->vertices[triangle->vertices[0]]), apex));
        moment = vec3d_add_scaled(moment, sum, weight / 4);
        total += weight;
    }
    // Snapped, so that a symmetric cloud has its centroid exactly in the middle.
    return grid_position(snap(vec3d_scale(moment, 1 / total)));
}

// Rounds the vertices to floats about the centroid, as the hull will have them.
static void place_vertices(HullBuilder* builder) {
    Vec3d middle = find_centroid(&builder->mesh);
    for (int32_t v = 0; v < builder->mesh.vertex_count; v++) {
        Vec3d offset = vec3d_sub(grid_position(builder->mesh.vertices[v]), middle);
        builder->vertices[v] = vec3d_round(vec3d_scale(offset, builder->cell));
    }
    builder->centroid = vec3d_round(vec3d_add_scaled(builder->center, middle, builder->cell));
}

// Merges triangles into faces. Where two faces cannot merge and yet have no convex angle between them, the less
// prominent end of their edge is dropped. False if that vertex stands out by more than `most_loss`.
static bool merge(HullBuilder* builder, double tolerance, double most_loss) {
    for (;;) {
        int32_t ends[2];
        hull_merge(&builder->mesh, tolerance, &builder->faces);
        place_vertices(builder);
        if (!hull_find_flat_edge(&builder->mesh, &builder->faces, builder->vertices, ends)) return true;
        hull_prominences(&builder->mesh, DBL_MAX, builder->prominences);
        int32_t lesser = ends[builder->prominences[ends[1]] < builder->prominences[ends[0]]];
        if (builder->prominences[lesser] > most_loss || !rebuild(builder, HULL_MAX_VERTICES, lesser, tolerance))
            return false;
    }
}

// False for a line.
static bool find_faces(HullBuilder* builder) {
    CloudFrame frame = cloud_frame(builder->points, builder->count);
    double thickness = frame.high - frame.low;
    if (frame.width < max_d(MIN_SLENDERNESS * frame.length, rounding_spread(builder, frame.across, frame.length))) {
        return false;
    }
    double flat = max_d(FLATNESS * frame.width, MIN_SLENDERNESS * frame.length);
    if (thickness >= max_d(flat, rounding_spread(builder, frame.normal, frame.width))) {
        // A cloud that would fit in a sheet becomes a sheet, if merging its faces would cut off more than the sheet's
        // thickness.
        double sheet = SHEET_THICKNESS * frame.width;
        double tolerance = tolerance_for(builder, &frame, thickness);
        bool solid = triangulate(builder, builder->points, builder->count, HULL_MAX_VERTICES, tolerance) &&
                     merge(builder, tolerance, thickness < sheet ? sheet : DBL_MAX);
        if (solid || thickness >= sheet) return solid;
    }
    return triangulate_sheet(builder, &frame) && merge(builder, least_tolerance(&frame), DBL_MAX);
}

static cn_Result build(HullBuilder* builder, const float* points, Hull** hull, Vec3* centroid) {
    cn_Result result = snap_cloud(builder, points);
    if (result != CN_OK) return result;
    if (!find_faces(builder)) return CN_DEGENERATE_SHAPE;

    *centroid = builder->centroid;
    const MergedFaces* faces = &builder->faces;
    *hull = hull_create(&(HullFaces){builder->mesh.vertex_count, faces->count, builder->vertices, faces->normals,
                                     faces->start, faces->vertices});
    return *hull != NULL ? CN_OK : CN_OUT_OF_MEMORY;
}

cn_Result hull_build(const float* points, int32_t count, Hull** hull, Vec3* centroid) {
    if (count < 3) return CN_DEGENERATE_SHAPE;
    HullBuilder* builder = memory_allocate(sizeof *builder);
    if (builder == NULL) return CN_OUT_OF_MEMORY;
    builder->quickhull = quickhull_create();
    builder->points = memory_allocate(((size_t)count + 1) * sizeof *builder->points);
    builder->count = count;
    bool ready = builder->quickhull != NULL && builder->points != NULL;
    cn_Result result = ready ? build(builder, points, hull, centroid) : CN_OUT_OF_MEMORY;
    memory_free(builder->points);
    memory_free(builder->quickhull);
    memory_free(builder);
    return result;
}
