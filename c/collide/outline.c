#include "collide/outline.h"

#include "geometry/support.h"
#include "shapes/convex.h"

static Vec3 stretched_normal(const Shape* shape, Vec3 normal) {
    return shape->kind == SHAPE_STRETCHED ? vec3d_round(convex_mapped_normal(&shape->map, vec3_widen(normal))) : normal;
}

static Vec3 unstretched_direction(const Shape* shape, Vec3 direction) {
    if (shape->kind != SHAPE_STRETCHED) return direction;
    return vec3d_round(vec3d_normalize(mat3_transpose_mul_wide(&shape->map, vec3_widen(direction))));
}

static float cap_height(const Shape* cone, int32_t top) {
    return cone->box_center.y + (top ? cone->half_extents.y : -cone->half_extents.y);
}

int32_t flat_count(const Shape* shape) {
    const Shape* plain = unstretched(shape);
    return plain->hull != NULL ? plain->hull->face_count : plain->kind == SHAPE_CONE ? 2 : 0;
}

Flat flat_of(const Shape* shape, int32_t face) {
    const Shape* plain = unstretched(shape);
    Flat flat = {{0, 0, 0}, 0};
    if (plain->hull != NULL) {
        flat = (Flat){hull_normal(plain->hull, face), hull_offset(plain->hull, face)};
    } else if (plain->cap_radii[face] > 0) {
        flat = (Flat){{0, face ? 1.0F : -1.0F, 0}, fabsf(cap_height(plain, face))};
    }
    if (plain == shape) return flat;
    Vec3 normal = stretched_normal(shape, flat.normal);
    return (Flat){normal, (flat.offset + plain->radius) * vec3_dot(normal, mat3_mul(&shape->map, flat.normal))};
}

int32_t flat_toward(const Shape* shape, Vec3 direction) {
    const Shape* plain = unstretched(shape);
    Vec3 d = unstretched_direction(shape, direction);
    if (plain->hull == NULL) return plain->cap_radii[d.y > 0] > 0 ? d.y > 0 : NONE;
    const Hull* hull = plain->hull;
    int32_t vertex = hull_support(hull, d).index;
    Extreme best = {0, -FLT_MAX};
    for (int32_t i = hull->vertex_start[vertex]; i < hull->vertex_start[vertex + 1]; i++) {
        float alignment = vec3_dot(stretched_normal(shape, hull_normal(hull, hull->vertex_faces[i])), direction);
        if (alignment > best.value) best = (Extreme){hull->vertex_faces[i], alignment};
    }
    return best.index;
}

// A shape seen from one direction, as the core of an unstretched one under an affine map.
typedef struct View {
    const Shape* plain;
    Vec3 direction; // In the frame of the unstretched core.
    Transform map;  // It includes the source's radius, which is part of a stretched shape's core.
} View;

static View view_of(Posed posed, Vec3 local_direction) {
    const Shape* shape = posed.shape;
    View view = {unstretched(shape), unstretched_direction(shape, local_direction), *posed.pose};
    if (view.plain == shape) return view;
    const Mat3* turn = &posed.pose->rotation;
    view.map.rotation = mat3_after(turn, &shape->map);
    view.map.origin = transform_point(&view.map, vec3_scale(view.direction, view.plain->radius));
    return view;
}

static void trace_face(Posed posed, const View* view, int32_t face, Outline* outline) {
    const Hull* hull = view->plain->hull;
    outline->count = 0;
    if (hull == NULL) {
        outline->kind = OUTLINE_DISC;
        outline->center = transform_point(&view->map, vec3(0, cap_height(view->plain, face), 0));
        outline->u = vec3_scale(view->map.rotation.x, view->plain->cap_radii[face]);
        outline->v = vec3_scale(view->map.rotation.z, view->plain->cap_radii[face]);
    } else {
        outline->kind = OUTLINE_CORNERS;
        for (int32_t i = hull->face_start[face]; i < hull->face_start[face + 1]; i++) {
            outline->ids[outline->count] = hull->face_vertices[i];
            outline->corners[outline->count++] = transform_point(&view->map, hull_vertex(hull, hull->face_vertices[i]));
        }
        outline->center = transform_point(&view->map, vec3_scale(hull_normal(hull, face), hull_offset(hull, face)));
    }
    Vec3 normal = mat3_mul(&posed.pose->rotation, flat_of(posed.shape, face).normal);
    outline->flat = (Flat){normal, vec3_dot(normal, outline->center)};
}

void outline_of_face(Posed posed, int32_t face, Outline* outline) {
    View view = view_of(posed, flat_of(posed.shape, face).normal);
    trace_face(posed, &view, face, outline);
}

static Vec3 sideways_of(Vec3 direction) {
    return vec3_normalize_or(vec3(direction.x, 0, direction.z), vec3(1, 0, 0));
}

// The line of a cone's side that faces the view's direction. A capsule or a sphere counts as a cone whose core has no
// width. For any other curved core, the line is only its farthest point.
static Segment side_line(const View* view) {
    const Shape* cone = view->plain;
    if (!shape_has(cone, TRAIT_REVOLVED)) {
        Vec3 farthest = transform_point(&view->map, convex_support(cone, view->direction));
        return (Segment){farthest, farthest};
    }
    Vec3 out = sideways_of(view->direction);
    Vec3 bottom = vec3_add_scaled(vec3(0, cap_height(cone, 0), 0), out, cone->cap_radii[0]);
    Vec3 top = vec3_add_scaled(vec3(0, cap_height(cone, 1), 0), out, cone->cap_radii[1]);
    return (Segment){transform_point(&view->map, bottom), transform_point(&view->map, top)};
}

static bool cap_faces_more(const Shape* shape, const View* view, int32_t cap, Vec3 local_direction) {
    const Shape* cone = view->plain;
    Vec3 side = vec3_scale(sideways_of(view->direction), 2 * cone->half_extents.y);
    side.y = cone->cap_radii[0] - cone->cap_radii[1];
    side = stretched_normal(shape, vec3_normalize_or(side, sideways_of(view->direction)));
    return vec3_dot(flat_of(shape, cap).normal, local_direction) > vec3_dot(side, local_direction);
}

void outline_toward(Posed posed, Vec3 direction, Outline* outline) {
    Vec3 local = mat3_transpose_mul(&posed.pose->rotation, direction);
    View view = view_of(posed, local);
    int32_t face = flat_toward(posed.shape, local);
    if (view.plain->hull != NULL || (face != NONE && cap_faces_more(posed.shape, &view, face, local))) {
        trace_face(posed, &view, face, outline);
        return;
    }
    Segment line = side_line(&view);
    outline->kind = OUTLINE_CORNERS;
    outline->flat = (Flat){{0, 0, 0}, 0};
    outline->count = shape_has(view.plain, TRAIT_REVOLVED) && view.plain->half_extents.y > 0 ? 2 : 1;
    outline->corners[0] = line.start;
    outline->corners[1] = line.end;
    outline->ids[0] = 0;
    outline->ids[1] = 1;
}

static Segment level_edge(const View* view, Vec3 direction) {
    const Hull* hull = view->plain->hull;
    int32_t vertex = hull_support(hull, view->direction).index;
    Segment best = {{0, 0, 0}, {0, 0, 0}};
    float least = FLT_MAX;
    for (int32_t i = 0; i < hull->edge_count; i++) {
        HullEdge edge = hull->edges[i];
        if (edge.tail != vertex && edge.head != vertex) continue;
        Segment line = {transform_point(&view->map, hull_vertex(hull, edge.tail)),
                        transform_point(&view->map, hull_vertex(hull, edge.head))};
        float slope = fabsf(vec3_dot(vec3_normalize_or(segment_span(line), direction), direction));
        if (slope >= least) continue;
        least = slope;
        best = line;
    }
    return best;
}

Ridge ridge_toward(Posed posed, Vec3 direction) {
    const Shape* shape = posed.shape;
    View view = view_of(posed, mat3_transpose_mul(&posed.pose->rotation, direction));
    const Shape* plain = view.plain;
    Ridge ridge = {plain->hull != NULL ? level_edge(&view, direction) : side_line(&view),
                   {plain->cap_radii[0], plain->cap_radii[1]}};
    if (plain == shape) return ridge;
    // An ellipse of half axes a > b bends nowhere more tightly than b² / a.
    float least = shape->inner_radius / plain->inner_radius;
    float greatest = max_f(vec3_length(shape->map.x), max_f(vec3_length(shape->map.y), vec3_length(shape->map.z)));
    for (int32_t end = 0; end < 2; end++)
        ridge.bends[end] = (ridge.bends[end] + plain->radius) * least * (least / greatest);
    return ridge;
}
