// Closed meshes to draw shapes with.
#include "math/trig.h"
#include "shapes/kinds.h"

// A sphere or capsule is two poles with rings between them. Each cap has CAP_RINGS, its equator included.
#define CAP_RINGS 6
#define RING_VERTICES (4 * CAP_RINGS)

// Caps that touch share their equator.
static uint32_t ring_count(const Shape* shape) {
    return 2 * CAP_RINGS - (shape->half_extents.y == 0);
}

void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    *vertex_count = shape->hull != NULL ? (uint32_t)shape->hull->vertex_count : ring_count(shape) * RING_VERTICES + 2;
    *triangle_count = 2 * *vertex_count - 4; // Euler's formula.
}

static float* write_vertex(float* out, Vec3 p) {
    out[0] = p.x;
    out[1] = p.y;
    out[2] = p.z;
    return out + 3;
}

static uint32_t* write_triangle(uint32_t* out, uint32_t a, uint32_t b, uint32_t c) {
    out[0] = a;
    out[1] = b;
    out[2] = c;
    return out + 3;
}

static void write_polyhedron(const Shape* shape, float* vertices, uint32_t* indices) {
    const Hull* hull = shape->hull;
    for (int32_t i = 0; i < hull->vertex_count; i++) {
        vertices = write_vertex(vertices, vec3_add(hull_vertex(hull, i), shape->centroid));
    }
    const uint16_t* corners = hull->face_vertices;
    for (int32_t face = 0; face < hull->face_count; face++) {
        for (int32_t i = hull->face_start[face] + 2; i < hull->face_start[face + 1]; i++) {
            indices = write_triangle(indices, corners[hull->face_start[face]], corners[i - 1], corners[i]);
        }
    }
}

// The rings from the top down, then the top pole and the bottom one.
static void write_round_vertices(const Shape* shape, float* vertices) {
    uint32_t rings = ring_count(shape);
    double radius = shape->radius;
    double half = shape->half_extents.y;
    for (uint32_t ring = 0; ring < rings; ring++) {
        bool upper = ring < CAP_RINGS;
        SinCos latitude = trig_sin_cos(PI / 2 * (CAP_RINGS - (upper ? ring + 1 : rings - ring)) / CAP_RINGS);
        double height = half + radius * latitude.sin;
        double reach = radius * latitude.cos;
        for (uint32_t i = 0; i < RING_VERTICES; i++) {
            SinCos longitude = trig_sin_cos(2 * PI * i / RING_VERTICES);
            Vec3d p = vec3d(reach * longitude.sin, upper ? height : -height, reach * longitude.cos);
            vertices = write_vertex(vertices, vec3d_round(p));
        }
    }
    Vec3 pole = vec3(0, (float)(half + radius), 0);
    write_vertex(write_vertex(vertices, pole), vec3_neg(pole));
}

static void write_round_triangles(uint32_t rings, uint32_t* indices) {
    uint32_t top = rings * RING_VERTICES;
    uint32_t last_ring = top - RING_VERTICES;
    for (uint32_t a = 0; a < RING_VERTICES; a++) {
        uint32_t b = (a + 1) % RING_VERTICES;
        indices = write_triangle(indices, top, a, b);
        for (uint32_t above = 0; above < last_ring; above += RING_VERTICES) {
            uint32_t below = above + RING_VERTICES;
            indices = write_triangle(indices, above + a, below + a, below + b);
            indices = write_triangle(indices, above + a, below + b, above + b);
        }
        indices = write_triangle(indices, top + 1, last_ring + b, last_ring + a);
    }
}

void cn_shape_triangles(const cn_Shape* shape, float* vertices, uint32_t* indices) {
    if (shape->hull != NULL) {
        write_polyhedron(shape, vertices, indices);
    } else {
        write_round_vertices(shape, vertices);
        write_round_triangles(ring_count(shape), indices);
    }
}
