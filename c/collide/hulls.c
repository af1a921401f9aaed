// Boxes and hulls against each other: from the best separating axis to contact points.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/clip.h"
#include "collide/pairings.h"
#include "geometry/gjk.h"

// Feature ids for the single-point contacts, distinct from the ids that clipping gives.
#define EDGES_FEATURE (1U << 30)
#define NEAREST_FEATURE (1U << 31)

// A face gives several points and so a steadier contact. It is used whenever its points give about the true depth.
static bool try_face(const CollideInput* input, const Axes* axes, Manifold* manifold) {
    // Where edges just touch, any face beside them clips to the right depth, whichever way it faces.
    if (axes->face.separation < axes->best.separation - 0.5F * input->slop &&
        vec3_dot(axes->face.normal, axes->best.normal) < FACE_COSINE) {
        return false;
    }
    clip_faces(input, &axes->face, manifold);
    return manifold->count > 0 &&
           fabsf(manifold->separation + pair_radius(input) - axes->best.separation) < 0.5F * input->slop;
}

static bool lie_along(Segment a, Segment b) {
    Vec3 along_a = vec3_normalize_or(segment_span(a), vec3(0, 0, 0));
    return vec3_length(vec3_cross(along_a, segment_span(b))) < PARALLEL_SINE * vec3_length(segment_span(b));
}

// A pair of edges is used if they cross. Rounded edges that are nearly parallel are refused, since they need a point at
// each end.
static bool try_edges(const CollideInput* input, const Axes* axes, Manifold* manifold) {
    if (axes->best.kind != AXIS_EDGES) return false;
    if (pair_radius(input) > 0 && lie_along(axes->edges[0], axes->edges[1])) return false;
    SegmentFractions at = segments_nearest(axes->edges[0], axes->edges[1]);
    if (at.a <= 0 || at.a >= 1 || at.b <= 0 || at.b >= 1) return false;
    manifold_begin(manifold, axes->best.normal);
    uint32_t feature = EDGES_FEATURE | (uint32_t)(axes->best.index_a << 10 | axes->best.index_b);
    manifold_offer_cores(manifold, input, segment_at(axes->edges[1], at.b), axes->best.separation, feature);
    // The ends of the edges and the faces beside them may be about to touch as well.
    manifold->headroom = input->slop;
    return true;
}

// Corners that approach corners or edges have no axis of their own, so the nearest points are needed. Shapes that touch
// are first drawn a slop apart along the axis, which then stays the normal.
static void use_nearest_points(const CollideInput* input, const Axis* axis, Manifold* manifold) {
    if (pair_radius(input) > 0) {
        collide_curved(input, manifold);
        return;
    }
    bool touching = axis->separation < 0.1F * input->slop;
    Transform apart = input->b_in_a;
    if (touching) apart.origin = vec3_add_scaled(apart.origin, axis->normal, input->slop - axis->separation);
    Nearest nearest = gjk_nearest(input->a->hull, input->b->hull, &apart, 0);
    if (nearest.distance == 0) {
        manifold_report_gap(manifold, input, axis->normal, axis->separation);
        return;
    }
    float separation = touching ? axis->separation : nearest.distance;
    manifold_begin(manifold, touching ? axis->normal : nearest.normal);
    Vec3 on_b = vec3_add_scaled(nearest.on_a, manifold->normal, separation);
    manifold_offer(manifold, on_b, separation, input->margin, NEAREST_FEATURE);
    manifold->headroom = input->slop;
}

// The cached axis is reused while it shows a clear gap, or about the depth that the last full search found. It is not
// reused in deep overlap, where another axis may have become much better.
static bool try_cache(const CollideInput* input, const CollideCache* cache, Manifold* manifold) {
    Axes axes;
    if (!find_cached_axis(input, cache, &axes)) return false;
    if (axes.best.separation >= core_margin(input)) {
        manifold_report_gap(manifold, input, axes.best.normal, axes.best.separation);
        return true;
    }
    if (axes.best.separation < -input->slop) return false;
    if (!(fabsf(axes.best.separation - cache->separation) < 0.5F * input->slop)) return false;
    return axes.best.kind == AXIS_EDGES ? try_edges(input, &axes, manifold) : try_face(input, &axes, manifold);
}

void collide_hulls(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    Axes axes;
    bool boxes = input->a->kind == SHAPE_BOX && input->b->kind == SHAPE_BOX;
    if (boxes) {
        find_box_axes(input, &axes);
    } else {
        if (try_cache(input, cache, manifold)) return;
        find_hull_axes(input, &axes);
    }

    const Axis* used = &axes.best;
    if (axes.best.separation >= core_margin(input)) {
        manifold_report_gap(manifold, input, axes.best.normal, axes.best.separation);
    } else if (try_face(input, &axes, manifold)) {
        used = &axes.face;
    } else if (!try_edges(input, &axes, manifold)) {
        use_nearest_points(input, &axes.best, manifold);
    }
    if (!boxes)
        *cache = (CollideCache){used->kind, (uint16_t)used->index_a, (uint16_t)used->index_b, axes.best.separation};
}
