// The half-space y <= 0 against any convex shape.
#include "collide/outline_clip.h"
#include "collide/pairings.h"
#include "collide/reduce.h"
#include "shapes/convex.h"

static void stand_on_vertices(const CollideInput* input, Manifold* manifold) {
    const Hull* hull = input->b->hull;
    ManifoldPoint points[HULL_MAX_VERTICES];
    int32_t count = 0;
    float least = FLT_MAX;
    for (int32_t i = 0; i < hull->vertex_count; i++) {
        Vec3 at = transform_point(&input->b_in_a, hull_vertex(hull, i));
        float gap = at.y - input->b->radius;
        least = min_f(least, gap);
        if (gap < input->margin) points[count++] = (ManifoldPoint){{at.x, 0.5F * gap, at.z}, gap, (uint32_t)i};
    }
    manifold->separation = least;
    if (count > 0) manifold_reduce(points, count, input->slop, manifold);
    for (int32_t i = 0; count > manifold->count && i < count; i++) {
        bool kept = false;
        for (int32_t k = 0; k < manifold->count; k++) kept |= manifold->points[k].feature == points[i].feature;
        if (!kept) manifold->headroom = min_f(manifold->headroom, max_f(points[i].separation, 0));
    }
}

NOT_INLINED void collide_plane(const CollideInput* input, Manifold* manifold) {
    const Shape* shape = input->b;
    Vec3 up = {0, 1, 0};
    manifold_begin(manifold, up);
    if (shape->hull != NULL) {
        stand_on_vertices(input, manifold);
    } else if (core_is_segment(shape)) {
        Segment core = core_of_b(input);
        manifold_offer_cores(manifold, input, core.start, core.start.y, 0);
        if (shape->core_radius > 0) manifold_offer_cores(manifold, input, core.end, core.end.y, 1);
    } else {
        clip_outlines(input, &(Axis){.kind = AXIS_FACE_A, .normal = up}, manifold);
        if (manifold->count > 0) return;
        Vec3 lowest = convex_support(shape, mat3_transpose_mul(&input->b_in_a.rotation, vec3_neg(up)));
        manifold_report_gap(manifold, input, up, transform_point(&input->b_in_a, lowest).y);
    }
}
