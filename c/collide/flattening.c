#define CN_OPTIMIZE_FOR_SIZE

#include "collide/flattening.h"

#include "collide/outline.h"
#include "collide/outline_clip.h"
#include "shapes/convex.h"

// The frame of the shape that rests on the round one, in which the numbers are small.
typedef struct Resting {
    const Shape* shape;
    Transform to_a; // From this frame to that of shape A.
    Posed round;
    Vec3 normal; // Out of the round shape.
    float tilt;
} Resting;

// How far the contact point can move in a direction: the radius of curvature times the tilt.
static float run_of(const Resting* resting, Vec3 direction) {
    const Mat3* axes = &resting->round.pose->rotation;
    Vec3 local = mat3_transpose_mul(axes, direction);
    Vec3 slide = convex_support_change(resting->round.shape, mat3_transpose_mul(axes, resting->normal), local);
    return vec3_dot(slide, local) * resting->tilt;
}

// Finds the corners of the flat spot. False if the spot is too narrow to matter.
static bool find_spot(Resting* resting, const ToiManifold* toi, float slop, float reach, Vec3 corners[4]) {
    const Manifold* manifold = &toi->manifold;
    Ridge ridge = ridge_toward(resting->round, resting->normal);
    Vec3 span = segment_span(ridge.line);
    // At the end of a shape, its line says nothing of the surface. A cone's cap is flat already.
    if (fabsf(vec3_dot(span, resting->normal)) > vec3_length(vec3_cross(span, resting->normal))) {
        if (unstretched(resting->round.shape)->kind == SHAPE_CONE) return false;
        span = vec3(0, 0, 0);
    }
    Vec3 along;
    Vec3 across;
    vec3_tangents(resting->normal, &along, &across);
    across = vec3_normalize_or(vec3_cross(resting->normal, span), across);
    along = vec3_cross(across, resting->normal);
    float width = min_f(run_of(resting, across), 2 * reach);
    if (!(width > slop)) return false;

    Vec3 center = transform_point_back(&resting->to_a, manifold->points[0].position);
    float low = -width;
    float high = width;
    for (int32_t i = 1; i < manifold->count; i++) {
        Vec3 offset = vec3_sub(transform_point_back(&resting->to_a, manifold->points[i].position), center);
        low = min_f(low, vec3_dot(offset, along) - width);
        high = max_f(high, vec3_dot(offset, along) + width);
    }
    if (resting->round.shape->kind == SHAPE_CONE) {
        low = max_f(low, min_f(vec3_dot(vec3_sub(ridge.line.start, center), along), 0));
        high = min_f(high, max_f(vec3_dot(vec3_sub(ridge.line.end, center), along), 0));
    }
    // The manifold's normal may come from a face that is tilted against the round shape's line, so it is made square to
    // that line.
    if (manifold->count > 1) along = vec3_normalize_or(span, along);
    resting->normal = vec3_normalize_or(vec3_cross(along, across), resting->normal);

    Vec3 lowest = vec3_add_scaled(convex_support(resting->shape, vec3_neg(resting->normal)), resting->normal,
                                  toi->closed - manifold->separation - resting->shape->radius);
    center = vec3_add_scaled(center, resting->normal, vec3_dot(vec3_sub(lowest, center), resting->normal));
    for (int32_t i = 0; i < 4; i++) {
        Vec3 side = vec3_add_scaled(center, across, i < 2 ? -width : width);
        corners[i] = vec3_add_scaled(side, along, i == 0 || i == 3 ? low : high);
    }
    return true;
}

void toi_flatten(const Approach* approach, bool round_is_b, float tilt, float reach, ToiManifold* toi) {
    const CollideInput* input = &approach->input;
    Manifold* manifold = &toi->manifold;
    Transform b_in_a = {input->b_in_a.rotation, vec3_add(input->b_in_a.origin, toi->ahead)};
    Transform round_pose = round_is_b ? b_in_a : transform_inverse(&b_in_a);
    Resting resting = {round_is_b ? input->a : input->b,
                       round_is_b ? TRANSFORM_IDENTITY : b_in_a,
                       {round_is_b ? input->b : input->a, &round_pose},
                       {0, 0, 0},
                       tilt};
    float sign = round_is_b ? -1.0F : 1.0F;
    resting.normal = mat3_transpose_mul(&resting.to_a.rotation, vec3_scale(manifold->normal, sign));
    Vec3 corners[4];
    if (!find_spot(&resting, toi, approach->slop, reach, corners)) return;

    Manifold spread;
    float gap = manifold->separation - toi->closed;
    clip_to_quad(resting.shape, corners, resting.normal, max_f(gap, 0) + input->margin, input->slop, &spread);
    if (spread.count < manifold->count) return;
    spread.normal = mat3_mul(&resting.to_a.rotation, vec3_scale(resting.normal, sign));
    for (int32_t i = 0; i < spread.count; i++) {
        spread.points[i].position = transform_point(&resting.to_a, spread.points[i].position);
        spread.points[i].separation += manifold->separation - spread.separation;
    }
    spread.separation = manifold->separation;
    *manifold = spread;
}
