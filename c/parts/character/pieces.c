#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/pieces.h"

#include "collide/gap.h"
#include "geometry/segment.h"

static PieceGap gap_to_sides(const MoverPiece* piece, Wide3 tails, Wide3 spans, Vec3 face) {
    WideSegment sides = {tails, spans};
    WideSegment core = wide_segment((Segment){{0, -piece->half, 0}, {0, piece->half, 0}});
    F4 on_sides;
    F4 on_core;
    wide_segments_nearest(&sides, &core, &on_sides, &on_core);
    Wide3 points = wide_segment_at(&sides, on_sides);
    Wide3 offsets = wide3_sub(wide_segment_at(&core, on_core), points);
    F4 distances = wide3_length(offsets);
    int32_t side = f4_greatest_lane(-distances);
    return (PieceGap){distances[side] - piece->radius, vec3_normalize_or(wide3_lane(&offsets, side), face),
                      wide3_lane(&points, side), false};
}

// The face is the nearest feature if the point of the core that is nearest to its plane projects into the triangle.
// Otherwise one of the edges is.
static PieceGap gap_to_triangle(const MoverPiece* piece, Vec3 shift) {
    F4 back = row_from_vec3(shift);
    F4 a = row_from_vec3(piece->corners[0]) - back;
    F4 b = row_from_vec3(piece->corners[1]) - back;
    F4 c = row_from_vec3(piece->corners[2]) - back;
    Wide3 tails = wide3_from(f4_transpose(a, b, c, c));
    Wide3 spans = wide3_sub(wide3_from(f4_transpose(b, c, a, a)), tails);

    float height = -vec3_dot(piece->face, vec3_from_row(a));
    Vec3 face = height < 0 ? vec3_neg(piece->face) : piece->face;
    float lowest = fabsf(height) - fabsf(face.y) * piece->half;
    Vec3 on_core = {0, lowest >= 0 ? -copysignf(piece->half, face.y) : -fabsf(height) / face.y, 0};
    F4 inward = wide3_dot(wide3_cross(spans, wide3_sub(wide3(on_core), tails)), wide3(piece->face));
    PieceGap found =
        mask_bits(inward < f4(0)) != 0
            ? gap_to_sides(piece, tails, spans, face)
            : (PieceGap){lowest - piece->radius, face, vec3_add_scaled(on_core, face, -max_f(lowest, 0)), false};
    found.point = vec3_add(found.point, shift);
    found.behind = height < 0 && piece->one_sided;
    return found;
}

static PieceGap gap_to_convex(const MoverPiece* piece, Vec3 shift) {
    const Shape* shape = piece->shape;
    Transform pose = {mat3_transpose(&piece->rotation),
                      vec3_add(piece->center, mat3_transpose_mul(&piece->rotation, shift))};
    Vec3 up = pose.rotation.y;
    Shape own = {.kind = SHAPE_SPHERE, .radius = piece->radius, .inner_radius = piece->radius};
    Gap gap = {0};
    // Against a ball, or a box or capsule with an axis upright, the core's nearest point is the one closest in height
    // to the shape's centre. So a sphere at that point can stand in for the capsule.
    if (shape->kind == SHAPE_SPHERE || (core_is_own_box(shape) && (up.x == 0) + (up.y == 0) + (up.z == 0) == 2)) {
        float along = clamp_f(-vec3_dot(pose.origin, up), -piece->half, piece->half);
        gap = gap_measure(shape, &own, &(Transform){pose.rotation, vec3_add_scaled(pose.origin, up, along)});
    }
    if (!gap.known) {
        own.kind = SHAPE_CAPSULE;
        own.core_radius = own.half_extents.y = piece->half;
        gap = gap_measure(shape, &own, &pose);
        gap_resolve(shape, &own, &pose, &gap);
        gap.normal = gap_face_normal(shape, gap.normal);
    }
    return (PieceGap){gap.distance, mat3_mul(&piece->rotation, gap.normal),
                      mat3_mul(&piece->rotation, vec3_sub(gap.point, piece->center)), false};
}

PieceGap piece_gap(const MoverPiece* piece, Vec3 shift) {
    return piece->shape == NULL ? gap_to_triangle(piece, shift) : gap_to_convex(piece, shift);
}
