#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/wireframes.h"

#include "math/trig.h"
#include "math/vector_double.h"
#include "shapes/compound.h"
#include "shapes/methods.h"
#include "shapes/surface.h"

// In lines, and a multiple of four. With fewer, the middle of each would be over 1% of the radius inside its circle.
// Test: api/drawing "within 1% of its surface".
#define CIRCLE_LINES 24

// In lines from pole to pole of a round shape. With fewer, its outline would not span it.
// Test: api/queries-lines "lies on it and spans it".
#define SIDE_LINES 4

// In squares each way from the origin of a plane, which has no edge to draw.
// Test: api/drawing "a plane is a grid".
#define GRID_SQUARES 10

static void write_point(float* out, Vec3 v) {
    memcpy(out, &v, sizeof v);
}

void pen_line(Pen* pen, Vec3 from, Vec3 to) {
    if (from.x == to.x && from.y == to.y && from.z == to.z) return;
    if (pen->count++ >= pen->capacity) return;
    size_t at = 6 * (size_t)(pen->count - 1);
    write_point(pen->vertices + at, vec3d_round(position_add(pen->origin, mat3_mul(&pen->rotation, from))));
    write_point(pen->vertices + at + 3, vec3d_round(position_add(pen->origin, mat3_mul(&pen->rotation, to))));
    write_point(pen->colors + at, pen->color);
    write_point(pen->colors + at + 3, pen->color);
}

// The unit vector in the xz plane at a step around the circle. Quarter turns are exact.
static Vec3 around(int32_t step) {
    int32_t quarter = CIRCLE_LINES / 4;
    SinCos angle = trig_sin_cos(2 * PI * (step % quarter) / CIRCLE_LINES);
    Vec3 v = vec3((float)angle.cos, 0, (float)angle.sin);
    for (int32_t i = 0; i < step / quarter; i++) v = vec3(-v.z, 0, v.x);
    return v;
}

// An arc of `steps` about `center`, that starts at `x` from it and turns toward `z`.
static void draw_arc(Pen* pen, Vec3 center, Vec3 x, Vec3 z, int32_t steps) {
    Vec3 last = vec3_add(center, x);
    for (int32_t i = 1; i <= steps; i++) {
        Vec3 unit = around(i);
        Vec3 next = vec3_add_scaled(vec3_add_scaled(center, x, unit.x), z, unit.z);
        pen_line(pen, last, next);
        last = next;
    }
}

static void draw_ring(Pen* pen, float y, float radius) {
    draw_arc(pen, vec3(0, y, 0), vec3(radius, 0, 0), vec3(0, 0, radius), CIRCLE_LINES);
}

// Spheres, capsules and cones: rings, and lines from the bottom to the top. Only a cylinder is ever rounded.
void revolved_draw(Pen* pen, const Shape* shape, float unit) {
    (void)unit;
    float r = shape->radius;
    float heights[2] = {shape->box_center.y - shape->half_extents.y, shape->box_center.y + shape->half_extents.y};
    const float* caps = shape->cap_radii;
    for (int32_t end = 0; end < 2; end++) {
        Vec3 out = vec3(0, end == 0 ? -r : r, 0);
        if (end == 0 || heights[1] > heights[0]) draw_ring(pen, heights[end], caps[end] + r);
        if (r > 0) draw_ring(pen, heights[end] + out.y, caps[end]);
        for (int32_t i = 0; i < SIDE_LINES; i++) {
            Vec3 side = around(i * CIRCLE_LINES / SIDE_LINES);
            Vec3 rim = vec3(side.x * caps[end], heights[end], side.z * caps[end]);
            draw_arc(pen, rim, vec3_scale(side, r), out, CIRCLE_LINES / 4);
            if (end == 1) continue;
            pen_line(pen, vec3_add_scaled(rim, side, r), vec3_add_scaled(vec3(0, heights[1], 0), side, caps[1] + r));
        }
    }
}

// A rounded edge is drawn once on each of its faces, with a line across each end.
void polyhedron_draw(Pen* pen, const Shape* shape, float unit) {
    (void)unit;
    const Hull* hull = shape->hull;
    for (int32_t i = 0; i < hull->edge_count; i++) {
        HullEdge edge = hull->edges[i];
        Vec3 tail = hull_vertex(hull, edge.tail);
        Vec3 head = hull_vertex(hull, edge.head);
        Vec3 left = vec3_scale(hull_normal(hull, edge.left), shape->radius);
        Vec3 right = vec3_scale(hull_normal(hull, edge.right), shape->radius);
        pen_line(pen, vec3_add(tail, left), vec3_add(head, left));
        if (shape->radius == 0) continue;
        pen_line(pen, vec3_add(tail, right), vec3_add(head, right));
        pen_line(pen, vec3_add(tail, left), vec3_add(tail, right));
        pen_line(pen, vec3_add(head, left), vec3_add(head, right));
    }
}

void plane_draw(Pen* pen, const Shape* shape, float unit) {
    (void)shape;
    float reach = GRID_SQUARES * unit;
    for (int32_t i = -GRID_SQUARES; i <= GRID_SQUARES; i++) {
        float at = (float)i * unit;
        pen_line(pen, vec3(at, 0, -reach), vec3(at, 0, reach));
        pen_line(pen, vec3(-reach, 0, at), vec3(reach, 0, at));
    }
}

// An edge that is not sharp from both sides has a neighbour that runs along it the other way, so only one of the two
// draws it.
static bool draw_triangle(void* pen, const Triangle* triangle) {
    for (int32_t i = 0; i < 3; i++) {
        Vec3 a = triangle->vertices[i];
        Vec3 b = triangle->vertices[(i + 1) % 3];
        bool ascending = a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
        bool sharp = (triangle->sharp_edges >> i & triangle->sharp_edges >> (i + 3) & 1) != 0;
        if (ascending || sharp) pen_line(pen, a, b);
    }
    return true;
}

void surface_draw(Pen* pen, const Shape* shape, float unit) {
    (void)unit;
    Box all = shape_box_at(shape, &TRANSFORM_IDENTITY);
    surface_visit_box(shape, &all, draw_triangle, pen);
}

void stretched_draw(Pen* pen, const Shape* shape, float unit) {
    pen->rotation = mat3_after(&pen->rotation, &shape->map);
    shape_draw(pen, shape->source, unit);
}

void compound_draw(Pen* pen, const Shape* shape, float unit) {
    Transform turn = {.rotation = pen->rotation};
    Position origin = pen->origin;
    for (int32_t n = 0; n < shape->compound->leaf_count; n++) {
        const Leaf* leaf = compound_nth_leaf(shape->compound, n);
        Transform placed = transform_mul(&turn, &leaf->pose);
        pen->rotation = placed.rotation;
        pen->origin = position_add(origin, placed.origin);
        shape_draw(pen, leaf->shape, unit);
    }
}
