// Spheres, boxes and hulls are exact. Curved sides are integrated and rounded edges are faceted; the result is then
// taken as a share of the true volume, which leaves an error of a few thousandths of that.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/immersion.h"

#include "math/trig.h"
#include "shapes/compound.h"
#include "shapes/convex.h"
#include "shapes/methods.h"

// Rounding by more than this share of the inner radius gets finer facets.
#define MUCH_ROUNDING 0.2F

// Sums over a solid that stands for the shape.
typedef struct Sounding {
    Vec3d up;
    double level;
    double whole;
    Immersion under;
} Sounding;

// A cap of height h has the volume π h² (r - h / 3), and the moment π h² (r - h / 2)² about the centre.
Immersion sphere_immersion(const Shape* shape, Vec3d up, double level) {
    double radius = shape->radius;
    double h = clamp_d(level + radius, 0, 2 * radius);
    return (Immersion){PI * h * h * (radius - h / 3),
                       vec3d_scale(up, -PI * h * h * (radius - h / 2) * (radius - h / 2))};
}

// The tetrahedra all have a corner on the surface, so the face that the surface cuts adds none.
static void add_tetrahedron(Sounding* sounding, Vec3d a, Vec3d b, Vec3d c) {
    Vec3d apex = vec3d_scale(sounding->up, sounding->level);
    double volume = vec3d_dot(vec3d_sub(a, apex), vec3d_cross(vec3d_sub(b, a), vec3d_sub(c, a))) / 6;
    sounding->under.volume += volume;
    sounding->under.moment =
        vec3d_add_scaled(sounding->under.moment, vec3d_add(vec3d_add(a, b), vec3d_add(c, apex)), volume / 4);
}

// Counter-clockwise from outside.
static void add_triangle(Sounding* sounding, Vec3d a, Vec3d b, Vec3d c) {
    sounding->whole += vec3d_dot(a, vec3d_cross(b, c)) / 6;
    const Vec3d corners[4] = {a, b, c, a};
    Vec3d kept[4];
    int32_t count = 0;
    double depth = sounding->level - vec3d_dot(sounding->up, a);
    for (int32_t i = 0; i < 3; i++) {
        double next = sounding->level - vec3d_dot(sounding->up, corners[i + 1]);
        if (depth > 0) kept[count++] = corners[i];
        if ((depth > 0) != (next > 0))
            kept[count++] = vec3d_add_scaled(corners[i], vec3d_sub(corners[i + 1], corners[i]), depth / (depth - next));
        depth = next;
    }
    for (int32_t i = 2; i < count; i++) add_tetrahedron(sounding, kept[0], kept[i - 1], kept[i]);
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
static void add_gore(Sounding* sounding, const Shape* shape, int32_t vertex, Vec3d from, Vec3d to, Vec3d crown) {
    Vec3d a = swollen(shape, vertex, from);
    Vec3d b = swollen(shape, vertex, to);
    if (is_much_rounded(shape)) {
        Vec3d above_a = swollen(shape, vertex, midway(from, crown));
        Vec3d above_b = swollen(shape, vertex, midway(to, crown));
        add_triangle(sounding, a, b, above_b);
        add_triangle(sounding, a, above_b, above_a);
        a = above_a;
        b = above_b;
    }
    add_triangle(sounding, a, b, swollen(shape, vertex, crown));
}

// Two or four strips from the left face to the right one, each with a gore at either end.
static void add_rounded_edge(Sounding* sounding, const Shape* shape, HullEdge edge) {
    Vec3d normals[5] = {
        [0] = vec3_widen(hull_normal(shape->hull, edge.left)), [4] = vec3_widen(hull_normal(shape->hull, edge.right))};
    normals[2] = midway(normals[0], normals[4]);
    normals[1] = midway(normals[0], normals[2]);
    normals[3] = midway(normals[2], normals[4]);
    Vec3d head_crown = hull_crown(shape->hull, edge.head);
    Vec3d tail_crown = hull_crown(shape->hull, edge.tail);
    for (int32_t i = 0, stride = is_much_rounded(shape) ? 1 : 2; i < 4; i += stride) {
        Vec3d head = swollen(shape, edge.head, normals[i]);
        Vec3d next_tail = swollen(shape, edge.tail, normals[i + stride]);
        add_triangle(sounding, head, swollen(shape, edge.tail, normals[i]), next_tail);
        add_triangle(sounding, head, next_tail, swollen(shape, edge.head, normals[i + stride]));
        add_gore(sounding, shape, edge.head, normals[i], normals[i + stride], head_crown);
        add_gore(sounding, shape, edge.tail, normals[i + stride], normals[i], tail_crown);
    }
}

static void sound_hull(Sounding* sounding, const Shape* shape) {
    const Hull* hull = shape->hull;
    const uint16_t* corners = hull->face_vertices;
    for (int32_t face = 0; face < hull->face_count; face++) {
        Vec3d normal = vec3_widen(hull_normal(hull, face));
        Vec3d first = swollen(shape, corners[hull->face_start[face]], normal);
        for (int32_t i = hull->face_start[face] + 2; i < hull->face_start[face + 1]; i++)
            add_triangle(sounding, first, swollen(shape, corners[i - 1], normal), swollen(shape, corners[i], normal));
    }
    for (int32_t i = 0; shape->radius > 0 && i < hull->edge_count; i++)
        add_rounded_edge(sounding, shape, hull->edges[i]);
}

// Of a capsule, a cone or a cylinder, at a height from its centroid.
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
static void add_discs(Sounding* sounding, const Shape* shape, double low, double high) {
    static const double PLACES[] = {0.0694318442029737, 0.3300094782075719, 0.6699905217924281, 0.9305681557970263};
    static const double WEIGHTS[] = {0.1739274225687269, 0.3260725774312731, 0.3260725774312731, 0.1739274225687269};
    Vec3d across = {sounding->up.x, 0, sounding->up.z};
    double tilt = vec3d_length(across);
    for (int32_t i = 0; i < 4 && high > low; i++) {
        double y = low + PLACES[i] * (high - low);
        double thickness = WEIGHTS[i] * (high - low);
        double r = radius_at(shape, y);
        double depth = sounding->level - sounding->up.y * y;
        double area = depth > 0 ? PI * r * r : 0;
        if (fabs(depth) < tilt * r) {
            double x = depth / tilt;
            double s = sqrt(max_d(r * r - x * x, 0));
            area = r * r * trig_atan2(s, -x) + x * s;
            sounding->under.moment =
                vec3d_add_scaled(sounding->under.moment, across, -2 * s * s * s * thickness / (3 * tilt));
        }
        sounding->whole += PI * r * r * thickness;
        sounding->under.volume += area * thickness;
        sounding->under.moment.y += area * thickness * y;
    }
}

// The integrand has a kink where the surface meets either side of the outline, so a band is split there.
static void add_band(Sounding* sounding, const Shape* shape, double low, double high) {
    double tilt = vec3d_length(vec3d(sounding->up.x, 0, sounding->up.z));
    double kinks[2];
    for (int32_t i = 0; i < 2; i++) {
        double side = i == 0 ? -tilt : tilt;
        double from = sounding->level - sounding->up.y * low + side * radius_at(shape, low);
        double to = sounding->level - sounding->up.y * high + side * radius_at(shape, high);
        kinks[i] = (from > 0) == (to > 0) ? low : low + (high - low) * from / (from - to);
    }
    add_discs(sounding, shape, low, min_d(kinks[0], kinks[1]));
    add_discs(sounding, shape, min_d(kinks[0], kinks[1]), max_d(kinks[0], kinks[1]));
    add_discs(sounding, shape, max_d(kinks[0], kinks[1]), high);
}

static void sound_turned(Sounding* sounding, const Shape* shape) {
    // The sines of every 22.5° over a round end.
    static const double RISES[] = {0, 0.3826834323650898, 0.7071067811865476, 0.9238795325112867, 1};
    double bottom = (double)shape->box_center.y - shape->half_extents.y;
    double top = (double)shape->box_center.y + shape->half_extents.y;
    add_band(sounding, shape, bottom, top);
    for (int32_t i = 0; shape->radius > 0 && i < 4; i++) {
        add_band(sounding, shape, top + RISES[i] * shape->radius, top + RISES[i + 1] * shape->radius);
        add_band(sounding, shape, bottom - RISES[i + 1] * shape->radius, bottom - RISES[i] * shape->radius);
    }
}

// The same for the shape under a linear map that multiplies volumes by `growth`: up · M p = Mᵀ up · p.
static Immersion mapped_immersion(const Shape* shape, const Mat3* map, double growth, Vec3d up, double level) {
    Vec3d normal = mat3_transpose_mul_wide(map, up);
    Immersion part = shape_immersion(shape, vec3d_normalize(normal), level / vec3d_length(normal));
    return (Immersion){part.volume * growth, vec3d_scale(mat3_mul_wide(map, part.moment), growth)};
}

Immersion compound_immersion(const Shape* shape, Vec3d up, double level) {
    const Compound* compound = shape->compound;
    Immersion sum = {0};
    for (const Leaf* leaf = compound->leaves; leaf < compound->leaves + compound->leaf_count; leaf++) {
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

static Immersion share_of_volume(const Sounding* sounding, const Shape* shape) {
    if (!(sounding->whole > 0 && sounding->under.volume > 0)) return (Immersion){0};
    double scale = shape->volume / sounding->whole;
    return (Immersion){sounding->under.volume * scale, vec3d_scale(sounding->under.moment, scale)};
}

Immersion polyhedron_immersion(const Shape* shape, Vec3d up, double level) {
    Sounding sounding = {.up = up, .level = level};
    sound_hull(&sounding, shape);
    return share_of_volume(&sounding, shape);
}

Immersion revolved_immersion(const Shape* shape, Vec3d up, double level) {
    Sounding sounding = {.up = up, .level = level};
    sound_turned(&sounding, shape);
    return share_of_volume(&sounding, shape);
}

Immersion shape_immersion(const Shape* shape, Vec3d up, double level) {
    if (!(fabs(level) < shape->core_radius + shape->radius))
        return (Immersion){.volume = level > 0 ? shape->volume : 0};
    return shape_class(shape)->immersion(shape, up, level);
}
