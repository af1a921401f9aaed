// The part of a box's lowest face that lies over a triangle has two sorts of corner: the ends of the face's edges, once
// they are cut to the triangle, and the triangle's own vertices. Each sort is found in lanes.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/triangle_box.h"

#include "collide/triangle_corners.h"

// The points of a face are center + u along + v across, for u and v from -1 to 1.
typedef struct BoxFace {
    Wide3 center, along, across;
    uint32_t index;
} BoxFace;

INLINE BoxFace lowest_face(const CollideInput* input, Vec3 normal) {
    const Mat3* axes = &input->b_in_a.rotation;
    Vec3 half = input->b->half_extents;
    Vec3 arms[] = {vec3_scale(axes->x, half.x), vec3_scale(axes->y, half.y), vec3_scale(axes->z, half.z)};
    F4 slopes = row_from_vec3(mat3_transpose_mul(axes, normal));
    uint32_t axis = (uint32_t)f4_greatest_lane(f4_abs(slopes)) % 3;
    Vec3 center = vec3_add_scaled(input->b_in_a.origin, arms[axis], copysignf(1, -slopes[axis]));
    return (BoxFace){wide3(center), wide3(arms[(axis + 1) % 3]), wide3(arms[(axis + 2) % 3]),
                     2 * axis + (slopes[axis] < 0)};
}

INLINE Wide3 face_at(const BoxFace* face, F4 u, F4 v) {
    return wide3_add_scaled(wide3_add_scaled(face->center, face->along, u), face->across, v);
}

INLINE F4 next_lanes(F4 x) {
    return __builtin_shufflevector(x, x, 1, 2, 3, 0);
}

void clip_box_to_triangle(const CollideInput* input, uint32_t crests, Manifold* manifold) {
    const Hull* triangle = input->a->hull;
    Vec3 normal = hull_normal(triangle, 0);
    Wide3 up = wide3(normal);
    BoxFace face = lowest_face(input, normal);
    Wide3 tails = face_at(&face, (F4){1, -1, -1, 1}, (F4){1, 1, -1, -1});
    Wide3 spans = wide3_sub((Wide3){next_lanes(tails.x), next_lanes(tails.y), next_lanes(tails.z)}, tails);

    // Under a valley there is a wedge that is over neither triangle, and a corner may have sunk into it.
    WideSegment sides = triangle_sides(triangle);
    Wide3 outward = wide3_cross(sides.span, up);
    Mask is_crest = (i4((int32_t)crests) & (I4){1, 2, 4, 0}) != i4(0);
    F4 offsets = wide3_dot(outward, sides.start) + f4_keep(~is_crest, input->slop * wide3_length(outward));
    Cut cut = WHOLE_CUT;
    Cut by_crests = WHOLE_CUT;
    UNROLLED for (int32_t side = 0; side < 3; side++) {
        F4 heights = wide3_dot(wide3(wide3_lane(&outward, side)), tails) - offsets[side];
        cut_behind(&cut, heights, next_lanes(heights));
        heights = f4_keep(i4(is_crest[side]), heights);
        cut_behind(&by_crests, heights, next_lanes(heights));
    }
    Corners corners;
    corners.count = 0;
    Mask over = cut.enter <= cut.leave;
    I4 features = (I4){0, 1, 2, 3} + (int32_t)(16 * face.index);
    corners_add(&corners, input, wide3_add_scaled(tails, spans, cut.enter), over & (cut.enter == by_crests.enter),
                features);
    if (crests != 0) {
        corners_add(&corners, input, wide3_add_scaled(tails, spans, cut.leave),
                    over & (cut.leave == by_crests.leave) & (cut.leave < f4(1)), features + 4);

        // Cramer's rule gives the point of the face above each vertex.
        Wide3 vertices = wide3_sub(sides.start, face.center);
        Wide3 to_u = wide3_cross(face.across, up);
        F4 area = wide3_dot(face.along, to_u);
        F4 u = wide3_dot(vertices, to_u) / area;
        F4 v = wide3_dot(vertices, wide3_cross(up, face.along)) / area;
        Mask under = (f4_abs(u) <= f4(1)) & (f4_abs(v) <= f4(1)) & ((i4((int32_t)crests) & (I4){5, 3, 6, 0}) != i4(0));
        corners_add(&corners, input, face_at(&face, u, v), under, features + 8);
    }

    corners_reduce(&corners, input, manifold);
}
