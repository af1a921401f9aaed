// Spheres and capsules against each other: all are segments with a radius.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/pairings.h"

// Rounding leaves a little of the segments' own directions in the gap between their nearest points, which matters when
// the gap is tiny. Where a nearest point is not an end, the true gap is square to that segment.
static Vec3 gap_direction(Vec3 gap, Vec3 along_a, Vec3 along_b, SegmentFractions at, float slop) {
    // Between axes that touch, the gap is all rounding, and the way out is square to both.
    bool touching = vec3_length(gap) < 0.25F * slop;
    bool inside_a = touching || (at.a > 0 && at.a < 1);
    bool inside_b = touching || (at.b > 0 && at.b < 1);
    Vec3 across = vec3_cross(along_a, along_b);
    if (inside_a && inside_b && vec3_length_squared(across) > 1e-6F) {
        return vec3_normalize_or(vec3_dot(across, gap) < 0 ? vec3_neg(across) : across, along_a);
    }
    Vec3 axis = (inside_a && !vec3_is_zero(along_a)) || vec3_is_zero(along_b) ? along_a : along_b;
    if (inside_a || inside_b) gap = vec3_cross(vec3_cross(axis, gap), axis);
    Vec3 sideways;
    Vec3 other_way;
    vec3_tangents(vec3_is_zero(axis) ? vec3(1, 0, 0) : axis, &other_way, &sideways);
    return vec3_normalize_or(gap, sideways);
}

void collide_segments(Segment a, float radius_a, Segment b, float radius_b, const CollideInput* input,
                      Manifold* manifold) {
    float margin = input->margin;
    SegmentFractions at = segments_nearest(a, b);
    Vec3 on_a = segment_at(a, at.a);
    Vec3 on_b = segment_at(b, at.b);
    Vec3 along_a = vec3_normalize_or(segment_span(a), vec3(0, 0, 0));
    Vec3 along_b = vec3_normalize_or(segment_span(b), vec3(0, 0, 0));
    Vec3 normal = gap_direction(vec3_sub(on_b, on_a), along_a, along_b, at, input->slop);
    manifold_begin(manifold, normal);

    float cosine = vec3_dot(along_a, along_b);
    float first = 0;
    float last = 0;
    if (cosine * cosine > 1 - PARALLEL_SINE * PARALLEL_SINE && fabsf(vec3_dot(normal, along_a)) < PARALLEL_SINE) {
        first = segment_fraction_near(b, a.start);
        last = segment_fraction_near(b, a.end);
        // Axes that cross diverge sideways, and an offset d opens the gap by d² / 2 (ra + rb). Stop where that is a
        // slop.
        float skew = fabsf(vec3_dot(segment_span(b), vec3_cross(along_a, normal)));
        float reach = sqrtf(2 * input->slop * (radius_a + radius_b));
        if (skew > reach) {
            first = clamp_f(first, at.b - reach / skew, at.b + reach / skew);
            last = clamp_f(last, at.b - reach / skew, at.b + reach / skew);
        }
    }
    bool side_by_side = fabsf(last - first) > 1e-4F;
    if (!side_by_side) {
        manifold_offer_core(manifold, on_b, radius_b, vec3_dot(vec3_sub(on_b, on_a), normal) - radius_a, margin, 0);
        return;
    }
    for (uint32_t end = 0; end < 2; end++) {
        Vec3 core_b = segment_at(b, end == 0 ? first : last);
        Vec3 core_a = segment_at(a, segment_fraction_near(a, core_b));
        Vec3 offset = vec3_sub(core_b, core_a);
        float height = vec3_dot(offset, normal);
        // The surfaces meet on the line between the axes, not straight below B's.
        Vec3 over =
            vec3_add_scaled(core_b, vec3_add_scaled(offset, normal, -height), -radius_b / (radius_a + radius_b));
        manifold_offer_core(manifold, over, radius_b, height - radius_a, margin, 1 + end);
    }
}

void collide_rounds(const CollideInput* input, Manifold* manifold) {
    if (input->a->kind == SHAPE_SPHERE && input->b->kind == SHAPE_SPHERE) {
        Vec3 center = input->b_in_a.origin;
        manifold_begin(manifold, vec3_normalize_or(center, vec3(0, 1, 0)));
        manifold_offer_core(manifold, center, input->b->radius, vec3_length(center) - input->a->radius, input->margin,
                            0);
        return;
    }
    float half = input->a->half_extents.y;
    Segment a = {{0, -half, 0}, {0, half, 0}};
    collide_segments(a, input->a->radius, core_of_b(input), input->b->radius, input, manifold);
}
