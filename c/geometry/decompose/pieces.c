#include "geometry/decompose/pieces.h"

// How far a hull may lie within the surface: a share of the tolerance, and at most MAX_SLACK cells. With no slack,
// curved pieces would use every vertex allowed. With more, hulls would lose volume.
// Test: decomposition/decompose "a convex mesh gives one hull of its own size".
#define SLACK_SHARE 0.1
#define MAX_SLACK 0.15

// A triangle gains at most one corner from each side of a box.
#define MAX_CORNERS 9

void cloud_add(PieceBuffers* space, Point p) {
    Vec3d q = vec3d_add_scaled(vec3d(0.5, 0.5, 0.5), p.v, CLOUD_SCALE);
    cloud_add_vertices(space, &(GridPoint){(int32_t)q.x, (int32_t)q.y, (int32_t)q.z, NONE}, 1);
}

void cloud_add_vertices(PieceBuffers* space, const GridPoint* vertices, int32_t count) {
    space->out_of_memory |= !array_reserve(&space->allocator, space->cloud, (int64_t)space->cloud.count + count);
    for (int32_t i = 0; i < count && !space->out_of_memory; i++) array_push(space->cloud, vertices[i]);
}

void cloud_add_corners(PieceBuffers* space, const Extent* box, bool exactly) {
    for (int32_t which = 0; which < 8; which++) {
        Point corner;
        Point inner; // Rounds down to a node inside the box, rather than in the part that was cut away.
        for (int32_t axis = 0; axis < 3; axis++) {
            corner.at[axis] = (which >> axis & 1 ? box->high : box->low).at[axis];
            inner.at[axis] = corner.at[axis] + (which >> axis & 1 ? 0 : 1);
        }
        const Solid* solid = &space->solid;
        if (exactly ? solid_contains(solid, corner) : solid_has_node(solid, inner)) cloud_add(space, corner);
    }
}

static bool triangulate(PieceBuffers* space, int32_t budget, double slack) {
    if (space->cloud.count < 3) return false;
    for (int32_t attempt = 0; attempt < 2; attempt++) {
        GridPoint* points = space->cloud.data;
        if (quickhull_run_within(space->quickhull, points, space->cloud.count, budget, slack * CLOUD_SCALE,
                                 &space->hull)) {
            return true;
        }
        // A flat cloud becomes a very low pyramid.
        CloudFrame frame = cloud_frame(points, space->cloud.count);
        cloud_add(space,
                  (Point){vec3d_add_scaled(cloud_point(points[frame.corners[0]]).v, frame.normal, CELL_EPSILON / 8)});
    }
    return false;
}

void cloud_wrap(PieceBuffers* space, int32_t budget, double slack, SolidPiece* piece) {
    const Triangulation* hull = &space->hull;
    if (!triangulate(space, budget, slack)) space->hull.vertex_count = space->hull.triangle_count = 0;
    space->cloud.count = 0;
    piece->vertex_count = hull->vertex_count;
    piece->extent = EMPTY_EXTENT;
    piece->volume = piece->area = 0;
    for (int32_t i = 0; i < hull->vertex_count; i++) {
        piece->vertices[i] = hull->vertices[i];
        extent_add(&piece->extent, cloud_point(hull->vertices[i]));
    }
    for (int32_t i = 0; i < hull->triangle_count; i++) {
        Vec3d normal = vec3d_scale(hull->triangles[i].normal, 1 / (CLOUD_SCALE * CLOUD_SCALE));
        piece->volume += vec3d_dot(normal, cloud_point(hull->vertices[hull->triangles[i].vertices[0]]).v) / 6;
        piece->area += vec3d_length(normal) / 2;
    }
}

typedef struct ErrorProbe {
    const Solid* solid;
    double error;
} ErrorProbe;

static void probe_error_at(void* context, Point p) {
    ErrorProbe* probe = context;
    probe->error = solid_clearance(probe->solid, p, probe->error);
}

void cloud_finish(PieceBuffers* space, SolidPiece* piece) {
    cloud_wrap(space, HULL_MAX_VERTICES, min_d(SLACK_SHARE * space->tolerance, MAX_SLACK), piece);
    ErrorProbe probe = {&space->solid, 0};
    for (int32_t i = 0; i < space->hull.triangle_count; i++) {
        Point corners[3];
        for (int32_t k = 0; k < 3; k++) corners[k] = cloud_point(piece->vertices[space->hull.triangles[i].vertices[k]]);
        sample_triangle(corners, 2, probe_error_at, &probe);
    }
    piece->error = probe.error;
}

// Keeps what has sign * (x - limit) <= 0 along an axis.
static int32_t clip_polygon(Point* corners, int32_t count, int32_t axis, double limit, double sign) {
    Point kept[2 * MAX_CORNERS];
    int32_t kept_count = 0;
    for (int32_t i = 0; i < count; i++) {
        Point a = corners[i];
        Point b = corners[(i + 1) % count];
        double from = sign * (a.at[axis] - limit);
        double to = sign * (b.at[axis] - limit);
        if (from <= 0) kept[kept_count++] = a;
        if (from * to < 0) kept[kept_count++].v = vec3d_add_scaled(a.v, vec3d_sub(b.v, a.v), from / (from - to));
    }
    if (kept_count > MAX_CORNERS) kept_count = MAX_CORNERS;
    for (int32_t i = 0; i < kept_count; i++) corners[i] = kept[i];
    return kept_count;
}

// A bit for each side of the box that a point is beyond.
static uint32_t sides_passed(const Extent* box, const Point* p) {
    uint32_t sides = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        sides |= (uint32_t)((p->at[axis] < box->low.at[axis]) | (p->at[axis] > box->high.at[axis]) << 3) << axis;
    }
    return sides;
}

// `indices` is null for a polygon whose corners are not the solid's points.
static void add_polygon(PieceBuffers* space, const Point* corners, int32_t count, const uint32_t* indices) {
    space->out_of_memory |= !array_reserve(&space->allocator, space->edges, (int64_t)space->edges.count + count);
    if (count < 3 || space->out_of_memory) return;
    ClippedEdge edge = {.new_tail = true};
    Point normal = {0};
    for (int32_t i = 2; i < count; i++) {
        Vec3d fan = vec3d_cross(vec3d_sub(corners[i - 1].v, corners[0].v), vec3d_sub(corners[i].v, corners[0].v));
        normal.v = vec3d_add_scaled(normal.v, fan, 0.5);
    }
    double area = vec3d_length(normal.v);
    for (int32_t axis = 0; axis < 3; axis++) {
        if (fabs(normal.at[axis]) <= (1 - CELL_EPSILON * CELL_EPSILON) * area) continue;
        edge.facing_axis = (int8_t)axis;
        edge.facing_area = (float)area;
    }
    for (int32_t i = 0; i < count; i++) {
        edge.tail = corners[i];
        edge.head = corners[(i + 1) % count];
        if (indices != NULL) {
            edge.new_tail = !space->starts_edge.data[indices[i]];
            space->starts_edge.data[indices[i]] = true;
        }
        array_push(space->edges, edge);
        edge.facing_area = 0;
    }
}

void clip_surface(PieceBuffers* space, const Extent* box) {
    const Solid* solid = &space->solid;
    space->edges.count = 0;
    for (int32_t i = 0; i < solid->point_count; i++) {
        space->sides.data[i] = (uint8_t)sides_passed(box, &solid->points[i]);
        space->starts_edge.data[i] = false;
    }
    const uint8_t* sides = space->sides.data;
    for (const uint32_t* at = solid->corners; at < solid->corners + 3 * (size_t)solid->triangle_count; at += 3) {
        if ((sides[at[0]] & sides[at[1]] & sides[at[2]]) != 0) continue;
        uint32_t passed = sides[at[0]] | sides[at[1]] | sides[at[2]];
        Point corners[MAX_CORNERS];
        int32_t count = 3;
        for (int32_t k = 0; k < 3; k++) corners[k] = solid->points[at[k]];
        for (int32_t axis = 0; axis < 3; axis++) {
            if (passed >> axis & 1) count = clip_polygon(corners, count, axis, box->low.at[axis], -1);
            if (passed >> axis & 8) count = clip_polygon(corners, count, axis, box->high.at[axis], 1);
        }
        add_polygon(space, corners, count, passed == 0 ? at : NULL);
    }
}

// Where an edge of the box leaves the solid through a hole in the mesh, no clipped triangle marks the place.
static void add_buried_edges(PieceBuffers* space, const Extent* box) {
    for (int32_t edge = 0; edge < 12; edge++) {
        int32_t axis = edge / 4;
        Point p;
        for (int32_t k = 1; k < 3; k++) p.at[(axis + k) % 3] = (edge & k ? box->high : box->low).at[(axis + k) % 3];
        for (int32_t step = (int32_t)box->low.at[axis] + 1; step < box->high.at[axis]; step++) {
            p.at[axis] = step;
            if (solid_buries(&space->solid, p)) cloud_add(space, p);
        }
    }
}

void piece_from_box(PieceBuffers* space, Extent box, SolidPiece* piece) {
    clip_surface(space, &box);
    for (int32_t i = 0; i < space->edges.count; i++) {
        if (space->edges.data[i].new_tail) cloud_add(space, space->edges.data[i].tail);
    }
    cloud_add_corners(space, &box, true);
    add_buried_edges(space, &box);
    cloud_finish(space, piece);
    piece->box = box;
}
