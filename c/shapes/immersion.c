// Spheres, boxes and hulls are exact. Curved sides are integrated and rounded edges are faceted; the result is then
// taken as a share of the true volume, which leaves an error of a few thousandths of that.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/immersion.h"

#include "math/trig.h"
#include "shapes/compound.h"
#include "shapes/convex.h"
#include "shapes/methods.h"
#include "shapes/sdf/sdf.h"

// A share of the inner radius. A hull that is rounded by more gets finer facets, or its submerged volume would be
// noticeably wrong.
// Test: physics/water "is lifted by the volume that it displaces".
#define MUCH_ROUNDING 0.2F

// Sums over a faceted or sliced approximation of the shape: its whole volume, and the part under the surface.
typedef struct ImmersionSums {
    Vec3d up;
    double level;
    double whole;
    Immersion under;
} ImmersionSums;

// A cap of height h has the volume π h² (r - h / 3), and the moment π h² (r - h / 2)² about the centre.
Immersion sphere_immersion(const Shape* shape, Vec3d up, double level) {
    double radius = shape->radius;
    double h = clamp_d(level + radius, 0, 2 * radius);
    return (Immersion){PI * h * h * (radius - h / 3),
                       vec3d_scale(up, -PI * h * h * (radius - h / 2) * (radius - h / 2))};
}

// The tetrahedra all have a corner on the surface, so the face that the surface cuts adds none.
static void add_tetrahedron(ImmersionSums* sums, Vec3d a, Vec3d b, Vec3d c) {
    Vec3d apex = vec3d_scale(sums->up, sums->level);
    double volume = vec3d_dot(vec3d_sub(a, apex), vec3d_cross(vec3d_sub(b, a), vec3d_sub(c, a))) / 6;
    sums->under.volume += volume;
    sums->under.moment =
        vec3d_add_scaled(sums->under.moment, vec3d_add(vec3d_add(a, b), vec3d_add(c, apex)), volume / 4);
}

// Counter-clockwise from outside.
static void add_triangle(ImmersionSums* sums, Vec3d a, Vec3d b, Vec3d c) {
    sums->whole += vec3d_dot(a, vec3d_cross(b, c)) / 6;
    const Vec3d corners[4] = {a, b, c, a};
    Vec3d kept[4];
    int32_t count = 0;
    double depth = sums->level - vec3d_dot(sums->up, a);
    for (int32_t i = 0; i < 3; i++) {
        double next = sums->level - vec3d_dot(sums->up, corners[i + 1]);
        if (depth > 0) kept[count++] = corners[i];
        if ((depth > 0) != (next > 0))
            kept[count++] = vec3d_add_scaled(corners[i], vec3d_sub(corners[i + 1], corners[i]), depth / (depth - next));
        depth = next;
    }
    for (int32_t i = 2; i < count; i++) add_tetrahedron(sums, kept[0], kept[i - 1], kept[i]);
}

static Vec3d swollen(const Shape* shape, int32_t vertex, Vec3d normal) {
    return vec3d_add_scaled(vec3_widen(hull_vertex(shape->hull, vertex)), normal, shape->radius);
}

static Vec3d midway(Vec3d a, Vec3d b) {
    return vec3d_normalize(vec3d_add(a, b));
}

static bool is_much_rounded(const Shape* shape) {
    return shape->radius > MUCH_ROUNDING * shape->inner_radius;
}

// The patch over a vertex between three normals.
static void add_gore(ImmersionSums* sums, const Shape* shape, int32_t vertex, Vec3d from, Vec3d to,
                     Vec3d vertex_normal) {
    Vec3d a = swollen(shape, vertex, from);
    Vec3d b = swollen(shape, vertex, to);
    if (is_much_rounded(shape)) {
        Vec3d above_a = swollen(shape, vertex, midway(from, vertex_normal));
        Vec3d above_b = swollen(shape, vertex, midway(to, vertex_normal));
        add_triangle(sums, a, b, above_b);
        add_triangle(sums, a, above_b, above_a);
        a = above_a;
        b = above_b;
    }
    add_triangle(sums, a, b, swollen(shape, vertex, vertex_normal));
}

// Two or four strips from the left face to the right one, each with a gore at either end.
static void add_rounded_edge(ImmersionSums* sums, const Shape* shape, HullEdge edge) {
    Vec3d normals[5] = {
        [0] = vec3_widen(hull_normal(shape->hull, edge.left)), [4] = vec3_widen(hull_normal(shape->hull, edge.right))};
    normals[2] = midway(normals[0], normals[4]);
    normals[1] = midway(normals[0], normals[2]);
    normals[3] = midway(normals[2], normals[4]);
    Vec3d head_normal = hull_vertex_normal(shape->hull, edge.head);
    Vec3d tail_normal = hull_vertex_normal(shape->hull, edge.tail);
    for (int32_t i = 0, step = is_much_rounded(shape) ? 1 : 2; i < 4; i += step) {
        Vec3d head = swollen(shape, edge.head, normals[i]);
        Vec3d next_tail = swollen(shape, edge.tail, normals[i + step]);
        add_triangle(sums, head, swollen(shape, edge.tail, normals[i]), next_tail);
        add_triangle(sums, head, next_tail, swollen(shape, edge.head, normals[i + step]));
        add_gore(sums, shape, edge.head, normals[i], normals[i + step], head_normal);
        add_gore(sums, shape, edge.tail, normals[i + step], normals[i], tail_normal);
    }
}

static void integrate_hull(ImmersionSums* sums, const Shape* shape) {
    const Hull* hull = shape->hull;
    const uint16_t* corners = hull->face_vertices;
    for (int32_t face = 0; face < hull->face_count; face++) {
        Vec3d normal = vec3_widen(hull_normal(hull, face));
        Vec3d first = swollen(shape, corners[hull->face_start[face]], normal);
        for (int32_t i = hull->face_start[face] + 2; i < hull->face_start[face + 1]; i++)
            add_triangle(sums, first, swollen(shape, corners[i - 1], normal), swollen(shape, corners[i], normal));
    }
    for (int32_t i = 0; shape->radius > 0 && i < hull->edge_count; i++) add_rounded_edge(sums, shape, hull->edges[i]);
}

// The radius of a capsule, a cone or a cylinder, at a height from its centroid.
static double radius_at(const Shape* shape, double y) {
    double half = shape->half_extents.y;
    y -= shape->box_center.y;
    double beyond = fabs(y) - half;
    double top_share = beyond < 0 ? (y + half) / (2 * half) : y > 0;
    double round = shape->radius;
    return shape->cap_radii[0] + top_share * (shape->cap_radii[1] - shape->cap_radii[0]) +
           (beyond > 0 ? sqrt(max_d(round * round - beyond * beyond, 0)) : round);
}

// The discs from one height to another, by Gauss's rule of four points. Where the surface cuts a disc at x from its
// centre, and s = √(r² - x²), the segment has the area r² atan2(s, -x) + x s and the moment -2 s³ / 3.
static void add_discs(ImmersionSums* sums, const Shape* shape, double low, double high) {
    static const double PLACES[] = {0.0694318442029737, 0.3300094782075719, 0.6699905217924281, 0.9305681557970263};
    static const double WEIGHTS[] = {0.1739274225687269, 0.3260725774312731, 0.3260725774312731, 0.1739274225687269};
    Vec3d across = {sums->up.x, 0, sums->up.z};
    double tilt = vec3d_length(across);
    for (int32_t i = 0; i < 4 && high > low; i++) {
        double y = low + PLACES[i] * (high - low);
        double thickness = WEIGHTS[i] * (high - low);
        double r = radius_at(shape, y);
        double depth = sums->level - sums->up.y * y;
        double area = depth > 0 ? PI * r * r : 0;
        if (fabs(depth) < tilt * r) {
            double x = depth / tilt;
            double s = sqrt(max_d(r * r - x * x, 0));
            area = r * r * trig_atan2(s, -x) + x * s;
            sums->under.moment = vec3d_add_scaled(sums->under.moment, across, -2 * s * s * s * thickness / (3 * tilt));
        }
        sums->whole += PI * r * r * thickness;
        sums->under.volume += area * thickness;
        sums->under.moment.y += area * thickness * y;
    }
}

// The integrand has a kink where the surface meets either side of the outline, so a band is split there.
static void add_band(ImmersionSums* sums, const Shape* shape, double low, double high) {
    double tilt = vec3d_length(vec3d(sums->up.x, 0, sums->up.z));
    double kinks[2];
    for (int32_t i = 0; i < 2; i++) {
        double side = i == 0 ? -tilt : tilt;
        double from = sums->level - sums->up.y * low + side * radius_at(shape, low);
        double to = sums->level - sums->up.y * high + side * radius_at(shape, high);
        kinks[i] = (from > 0) == (to > 0) ? low : low + (high - low) * from / (from - to);
    }
    add_discs(sums, shape, low, min_d(kinks[0], kinks[1]));
    add_discs(sums, shape, min_d(kinks[0], kinks[1]), max_d(kinks[0], kinks[1]));
    add_discs(sums, shape, max_d(kinks[0], kinks[1]), high);
}

static void integrate_revolved(ImmersionSums* sums, const Shape* shape) {
    // The sines of every 22.5° over a round end.
    static const double RISES[] = {0, 0.3826834323650898, 0.7071067811865476, 0.9238795325112867, 1};
    double bottom = (double)shape->box_center.y - shape->half_extents.y;
    double top = (double)shape->box_center.y + shape->half_extents.y;
    add_band(sums, shape, bottom, top);
    for (int32_t i = 0; shape->radius > 0 && i < 4; i++) {
        add_band(sums, shape, top + RISES[i] * shape->radius, top + RISES[i + 1] * shape->radius);
        add_band(sums, shape, bottom - RISES[i + 1] * shape->radius, bottom - RISES[i] * shape->radius);
    }
}

// The immersion of a shape under a linear map that multiplies volumes by `growth`: up · M p = Mᵀ up · p.
static Immersion mapped_immersion(const Shape* shape, const Mat3* map, double growth, Vec3d up, double level) {
    Vec3d normal = mat3_transpose_mul_wide(map, up);
    Immersion part = shape_immersion(shape, vec3d_normalize(normal), level / vec3d_length(normal));
    return (Immersion){part.volume * growth, vec3d_scale(mat3_mul_wide(map, part.moment), growth)};
}

Immersion compound_immersion(const Shape* shape, Vec3d up, double level) {
    const Compound* compound = shape->compound;
    Immersion sum = {0};
    for (int32_t n = 0; n < compound->leaf_count; n++) {
        const Leaf* leaf = compound_nth_leaf(compound, n);
        Vec3d origin = vec3_widen(leaf->pose.origin);
        Immersion part = mapped_immersion(leaf->shape, &leaf->pose.rotation, 1, up, level - vec3d_dot(up, origin));
        sum.volume += part.volume;
        sum.moment = vec3d_add_scaled(vec3d_add(sum.moment, part.moment), origin, part.volume);
    }
    return sum;
}

Immersion stretched_immersion(const Shape* shape, Vec3d up, double level) {
    return mapped_immersion(shape->source, &shape->map, fabs(mat3_volume(&shape->map)), up, level);
}

static Immersion share_of_volume(const ImmersionSums* sums, const Shape* shape) {
    if (!(sums->whole > 0 && sums->under.volume > 0)) return (Immersion){0};
    double scale = shape->volume / sums->whole;
    return (Immersion){sums->under.volume * scale, vec3d_scale(sums->under.moment, scale)};
}

Immersion polyhedron_immersion(const Shape* shape, Vec3d up, double level) {
    ImmersionSums sums = {.up = up, .level = level};
    integrate_hull(&sums, shape);
    return share_of_volume(&sums, shape);
}

Immersion revolved_immersion(const Shape* shape, Vec3d up, double level) {
    ImmersionSums sums = {.up = up, .level = level};
    integrate_revolved(&sums, shape);
    return share_of_volume(&sums, shape);
}

Immersion shape_immersion(const Shape* shape, Vec3d up, double level) {
    if (shape->sdf != NULL && level >= shape->core_radius)
        return (Immersion){shape->volume,
                           vec3d_scale(vec3_widen(vec3_sub(shape->sdf->center, shape->centroid)), shape->volume)};
    if (!(fabs(level) < shape->core_radius + shape->radius))
        return (Immersion){.volume = level > 0 ? shape->volume : 0};
    return shape_class(shape)->immersion(shape, up, level);
}
