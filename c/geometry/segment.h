// Nearest points of line segments.
#pragma once

#include "math/vector.h"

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

typedef struct SegmentFractions {
    float a, b;
} SegmentFractions;

// Start from where the two lines are nearest, s = ((b0 - a0) x db) · (da x db) / |da x db|², then let each segment in
// turn answer the other's point, which settles the cases where an end is nearest.
INLINE SegmentFractions segments_nearest(Segment a, Segment b) {
    Vec3 along_b = vec3_normalize_or(segment_span(b), vec3(0, 0, 0));
    Vec3 across = vec3_cross(segment_span(a), along_b);
    float squared = vec3_length_squared(across);
    float s = squared > 0 ? vec3_dot(vec3_cross(vec3_sub(b.start, a.start), along_b), across) / squared : 0;
    float t = segment_fraction_near(b, segment_at(a, clamp_f(s, 0, 1)));
    return (SegmentFractions){segment_fraction_near(a, segment_at(b, t)), t};
}
