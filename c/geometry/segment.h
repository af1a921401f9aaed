// Nearest points of line segments.
#pragma once

#include "math/wide.h"

typedef struct Segment {
    Vec3 start, end;
} Segment;

INLINE Vec3 segment_span(Segment s) {
    return vec3_sub(s.end, s.start);
}

INLINE Vec3 segment_at(Segment s, float fraction) {
    return vec3_add_scaled(s.start, segment_span(s), fraction);
}

// How far along a segment its nearest point to `point` is.
INLINE float segment_fraction_near(Segment s, Vec3 point) {
    Vec3 span = segment_span(s);
    float squared = vec3_length_squared(span);
    return squared > 0 ? clamp_f(vec3_dot(vec3_sub(point, s.start), span) / squared, 0, 1) : 0;
}

// Twice the area of a triangle, positive if it is counter-clockwise about the normal.
INLINE float signed_area(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), normal);
}

// Four segments.
typedef struct WideSegment {
    Wide3 start, span;
} WideSegment;

INLINE WideSegment wide_segment(Segment s) {
    return (WideSegment){wide3(s.start), wide3(segment_span(s))};
}

INLINE Wide3 wide_segment_at(const WideSegment* s, F4 fraction) {
    return wide3_add_scaled(s->start, s->span, fraction);
}

// The fraction x / y, held from 0 to 1. It is 0 for 0 / 0.
INLINE F4 f4_fraction(F4 x, F4 y) {
    return f4_clamp(x / y, f4(0), f4(1));
}

INLINE F4 wide_segment_fraction_near(const WideSegment* s, Wide3 point) {
    return f4_fraction(wide3_dot(wide3_sub(point, s->start), s->span), wide3_dot(s->span, s->span));
}

// Starts from where the two lines are nearest, s = ((b0 - a0) x db) · (da x db) / |da x db|². It then projects that
// point onto b, and the result back onto a, which settles the cases where an end is nearest.
INLINE void wide_segments_nearest(const WideSegment* a, const WideSegment* b, F4* on_a, F4* on_b) {
    Wide3 along_b = wide3_normalize(b->span);
    Wide3 across = wide3_cross(a->span, along_b);
    F4 s =
        f4_fraction(wide3_dot(wide3_cross(wide3_sub(b->start, a->start), along_b), across), wide3_dot(across, across));
    *on_b = wide_segment_fraction_near(b, wide_segment_at(a, s));
    *on_a = wide_segment_fraction_near(a, wide_segment_at(b, *on_b));
}

typedef struct SegmentFractions {
    float a, b;
} SegmentFractions;

INLINE SegmentFractions segments_nearest(Segment a, Segment b) {
    WideSegment wide_a = wide_segment(a);
    WideSegment wide_b = wide_segment(b);
    F4 on_a;
    F4 on_b;
    wide_segments_nearest(&wide_a, &wide_b, &on_a, &on_b);
    return (SegmentFractions){on_a[0], on_b[0]};
}

// The range of fractions that remains of each of four segments after clipping. It is empty where `leave` < `enter`.
typedef struct Cut {
    F4 enter, leave;
} Cut;

#define WHOLE_CUT ((Cut){{0, 0, 0, 0}, {1, 1, 1, 1}})

// Keeps what lies behind a plane, given the heights of the ends above it.
INLINE void cut_behind(Cut* cut, F4 start, F4 end) {
    F4 crossing = start / (start - end);
    Mask starts_out = start > f4(0);
    Mask ends_out = end > f4(0);
    cut->enter = f4_max(cut->enter, f4_keep(starts_out, crossing));
    cut->leave = f4_min(cut->leave, f4_select(ends_out, f4_select(starts_out, f4(-1), crossing), f4(1)));
}
