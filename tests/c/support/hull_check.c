#include "hull_check.h"

#include "clouds.h"
#include "harness.h"
#include "oracle.h"

// Only about so many points of a large cloud are measured against every triangle. All are against every plane.
#define MEASURED_POINTS 100

static Vec3d vertex(const Hull* hull, int32_t index) {
    return vec3_widen(hull_vertex(hull, index));
}

static Vec3d normal(const Hull* hull, int32_t face) {
    return vec3_widen(hull_normal(hull, face));
}

static int32_t face_size(const Hull* hull, int32_t face) {
    return hull->face_start[face + 1] - hull->face_start[face];
}

static int32_t face_vertex(const Hull* hull, int32_t face, int32_t corner) {
    return hull->face_vertices[hull->face_start[face] + corner % face_size(hull, face)];
}

// How often the face goes from `tail` to `head`, or to anywhere if that is NONE.
static int32_t count_sides(const Hull* hull, int32_t face, int32_t tail, int32_t head) {
    int32_t count = 0;
    for (int32_t i = 0; i < face_size(hull, face); i++) {
        count += face_vertex(hull, face, i) == tail && (head == NONE || face_vertex(hull, face, i + 1) == head);
    }
    return count;
}

static void check_face(const Hull* hull, int32_t face, double tolerance) {
    Vec3d n = normal(hull, face);
    CHECK_NEAR(vec3d_length(n), 1, FLT_EPSILON);
    CHECK(face_size(hull, face) >= 3);
    double offset = hull_offset(hull, face);
    double highest = -DBL_MAX;
    for (int32_t v = 0; v < hull->vertex_count; v++) highest = max_d(highest, vec3d_dot(n, vertex(hull, v)));
    CHECK_NEAR(offset, highest, FLT_EPSILON * offset);

    double turning = 0;
    for (int32_t i = 0; i < face_size(hull, face); i++) {
        Vec3d corner = vertex(hull, face_vertex(hull, face, i + 1));
        Vec3d in = vec3d_sub(corner, vertex(hull, face_vertex(hull, face, i)));
        Vec3d out = vec3d_sub(vertex(hull, face_vertex(hull, face, i + 2)), corner);
        double turn =
            atan2(vec3d_dot(vec3d_cross(in, out), n), vec3d_dot(in, out) - vec3d_dot(in, n) * vec3d_dot(out, n));
        CHECK(turn > 0);
        CHECK_AT_MOST(offset - vec3d_dot(n, corner), tolerance);
        turning += turn;
    }
    CHECK_NEAR(turning, 2 * PI, 1e-5);
}

static void check_edge(const Hull* hull, int32_t index) {
    HullEdge edge = hull->edges[index];
    CHECK_EQUAL(count_sides(hull, edge.left, edge.tail, edge.head), 1);
    CHECK_EQUAL(count_sides(hull, edge.right, edge.head, edge.tail), 1);
    Vec3d bend = vec3d_cross(normal(hull, edge.left), normal(hull, edge.right));
    CHECK(vec3d_dot(bend, vec3d_sub(vertex(hull, edge.head), vertex(hull, edge.tail))) > 0);
    int32_t repeats = 0;
    for (int32_t i = 0; i < index; i++) {
        HullEdge other = hull->edges[i];
        repeats += (other.tail == edge.tail && other.head == edge.head) ||
                   (other.tail == edge.head && other.head == edge.tail);
    }
    CHECK_EQUAL(repeats, 0);
}

static void check_vertex(const Hull* hull, int32_t v) {
    CHECK(hull->vertex_start[v + 1] - hull->vertex_start[v] >= 3);
    for (int32_t i = hull->vertex_start[v]; i < hull->vertex_start[v + 1]; i++) {
        CHECK_EQUAL(count_sides(hull, hull->vertex_faces[i], v, NONE), 1);
        for (int32_t j = hull->vertex_start[v]; j < i; j++) CHECK(hull->vertex_faces[j] != hull->vertex_faces[i]);
    }
}

static void check_padding(const Hull* hull) {
    for (int32_t v = hull->vertex_count; v % 4 != 0; v++) {
        CHECK(vec3_is_zero(vec3_sub(hull_vertex(hull, v), hull_vertex(hull, v - 1))));
    }
    for (int32_t face = hull->face_count; face % 4 != 0; face++) {
        CHECK(vec3_is_zero(vec3_sub(hull_normal(hull, face), hull_normal(hull, face - 1))));
        CHECK_EQUAL(hull_offset(hull, face), hull_offset(hull, face - 1));
    }
}

void check_hull(const Hull* hull, double tolerance) {
    REQUIRE(in_range(hull->vertex_count, 4, HULL_MAX_VERTICES));
    CHECK_EQUAL(hull->vertex_count - hull->edge_count + hull->face_count, 2);
    // With these counts, distinct edges that each match two sides leave no side unmatched.
    CHECK_EQUAL(hull->face_start[hull->face_count], 2 * hull->edge_count);
    CHECK_EQUAL(hull->vertex_start[hull->vertex_count], 2 * hull->edge_count);
    for (int32_t face = 0; face < hull->face_count; face++) check_face(hull, face, tolerance);
    for (int32_t edge = 0; edge < hull->edge_count; edge++) check_edge(hull, edge);
    for (int32_t v = 0; v < hull->vertex_count; v++) check_vertex(hull, v);
    check_padding(hull);
}

void check_holds_cloud(const Shape* shape, const float* points, int32_t count, double loss) {
    static Solid solid;
    solid_place(&solid, shape, &BASIS_IDENTITY, vec3_widen(shape->centroid));
    double worst = 0;
    for (int32_t i = 0; i < count; i += 1 + count / MEASURED_POINTS) {
        worst = max_d(worst, solid_distance(&solid, cloud_point(points, i)));
    }
    for (int32_t face = 0; face < shape->hull->face_count; face++) {
        Vec3d normal = vec3_widen(hull_normal(shape->hull, face));
        double offset = hull_offset(shape->hull, face) + vec3d_dot(normal, vec3_widen(shape->centroid));
        for (int32_t i = 0; i < count; i++) worst = max_d(worst, vec3d_dot(normal, cloud_point(points, i)) - offset);
    }
    CHECK_AT_MOST(worst, loss);
}
