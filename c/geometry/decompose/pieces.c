#include "geometry/decompose/pieces.h"

// How far a hull may lie within the surface, to save vertices, as a share of the tolerance and at most in cells.
#define SLACK_SHARE 0.1
#define MAX_SLACK 0.15

// A triangle gains at most one corner from each side of a box.
#define MAX_CORNERS 9

void cloud_add(Workshop* shop, Point p) {
    Vec3d q = vec3d_add_scaled(vec3d(0.5, 0.5, 0.5), p.v, CLOUD_SCALE);
    cloud_add_vertices(shop, &(GridPoint){(int32_t)q.x, (int32_t)q.y, (int32_t)q.z, NONE}, 1);
}

void cloud_add_vertices(Workshop* shop, const GridPoint* vertices, int32_t count) {
    shop->out_of_memory |= !array_reserve(&shop->allocator, shop->cloud, (int64_t)shop->cloud.count + count);
    for (int32_t i = 0; i < count && !shop->out_of_memory; i++) array_push(shop->cloud, vertices[i]);
}

void cloud_add_corners(Workshop* shop, const Extent* box, bool exactly) {
    for (int32_t which = 0; which < 8; which++) {
        Point corner;
        Point inner; // Rounded down, it is a node within the box, and so not in what was cut away.
        for (int32_t axis = 0; axis < 3; axis++) {
            corner.at[axis] = (which >> axis & 1 ? box->high : box->low).at[axis];
            inner.at[axis] = corner.at[axis] + (which >> axis & 1 ? 0 : 1);
        }
        const Solid* solid = &shop->solid;
        if (exactly ? solid_contains(solid, corner) : solid_has_node(solid, inner)) cloud_add(shop, corner);
    }
}

static bool triangulate(Workshop* shop, int32_t budget, double slack) {
    if (shop->cloud.count < 3) return false;
    for (int32_t attempt = 0; attempt < 2; attempt++) {
        GridPoint* points = shop->cloud.data;
        if (quickhull_run_within(shop->quickhull, points, shop->cloud.count, budget, slack * CLOUD_SCALE,
                                 &shop->hull)) {
            return true;
        }
        // A flat cloud becomes a very low pyramid.
        CloudFrame frame = cloud_frame(points, shop->cloud.count);
        cloud_add(shop, (Point){vec3d_add_scaled(cloud_point(points[frame.corners[0]]).v, frame.normal, HAIR / 8)});
    }
    return false;
}

void cloud_wrap(Workshop* shop, int32_t budget, double slack, Piece* piece) {
    const Triangulation* hull = &shop->hull;
    if (!triangulate(shop, budget, slack)) shop->hull.vertex_count = shop->hull.triangle_count = 0;
    shop->cloud.count = 0;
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

typedef struct Gauge {
    const Solid* solid;
    double error;
} Gauge;

static void gauge_at(void* context, Point p) {
    Gauge* gauge = context;
    gauge->error = solid_clearance(gauge->solid, p, gauge->error);
}

void cloud_finish(Workshop* shop, Piece* piece) {
    cloud_wrap(shop, HULL_MAX_VERTICES, min_d(SLACK_SHARE * shop->tolerance, MAX_SLACK), piece);
    Gauge gauge = {&shop->solid, 0};
    for (int32_t i = 0; i < shop->hull.triangle_count; i++) {
        Point corners[3];
        for (int32_t k = 0; k < 3; k++) corners[k] = cloud_point(piece->vertices[shop->hull.triangles[i].vertices[k]]);
        sample_triangle(corners, 2, gauge_at, &gauge);
    }
    piece->error = gauge.error;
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
static void add_polygon(Workshop* shop, const Point* corners, int32_t count, const uint32_t* indices) {
    shop->out_of_memory |= !array_reserve(&shop->allocator, shop->edges, (int64_t)shop->edges.count + count);
    if (count < 3 || shop->out_of_memory) return;
    ClippedEdge edge = {.new_tail = true};
    Point normal = {0};
    for (int32_t i = 2; i < count; i++) {
        Vec3d fan = vec3d_cross(vec3d_sub(corners[i - 1].v, corners[0].v), vec3d_sub(corners[i].v, corners[0].v));
        normal.v = vec3d_add_scaled(normal.v, fan, 0.5);
    }
    double area = vec3d_length(normal.v);
    for (int32_t axis = 0; axis < 3; axis++) {
        if (fabs(normal.at[axis]) <= (1 - HAIR * HAIR) * area) continue;
        edge.facing_axis = (int8_t)axis;
        edge.facing_area = (float)area;
    }
    for (int32_t i = 0; i < count; i++) {
        edge.tail = corners[i];
        edge.head = corners[(i + 1) % count];
        if (indices != NULL) {
            edge.new_tail = !shop->met.data[indices[i]];
            shop->met.data[indices[i]] = true;
        }
        array_push(shop->edges, edge);
        edge.facing_area = 0;
    }
}

void clip_surface(Workshop* shop, const Extent* box) {
    const Solid* solid = &shop->solid;
    shop->edges.count = 0;
    for (int32_t i = 0; i < solid->point_count; i++) {
        shop->sides.data[i] = (uint8_t)sides_passed(box, &solid->points[i]);
        shop->met.data[i] = false;
    }
    const uint8_t* sides = shop->sides.data;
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
        add_polygon(shop, corners, count, passed == 0 ? at : NULL);
    }
}

// Where an edge of the box leaves the solid through a hole in the mesh, no clipped triangle marks the place.
static void add_buried_edges(Workshop* shop, const Extent* box) {
    for (int32_t edge = 0; edge < 12; edge++) {
        int32_t axis = edge / 4;
        Point p;
        for (int32_t k = 1; k < 3; k++) p.at[(axis + k) % 3] = (edge & k ? box->high : box->low).at[(axis + k) % 3];
        for (int32_t step = (int32_t)box->low.at[axis] + 1; step < box->high.at[axis]; step++) {
            p.at[axis] = step;
            if (solid_buries(&shop->solid, p)) cloud_add(shop, p);
        }
    }
}

void piece_from_box(Workshop* shop, Extent box, Piece* piece) {
    clip_surface(shop, &box);
    for (int32_t i = 0; i < shop->edges.count; i++) {
        if (shop->edges.data[i].new_tail) cloud_add(shop, shop->edges.data[i].tail);
    }
    cloud_add_corners(shop, &box, true);
    add_buried_edges(shop, &box);
    cloud_finish(shop, piece);
    piece->box = box;
}
