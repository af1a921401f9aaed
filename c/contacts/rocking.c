#include "contacts/rocking.h"

#include "collide/outline.h"
#include "shapes/convex.h"

// A rim that is tilted by less than 30 degrees lies nearly flat.
#define FLAT_RIM_SINE 0.5F

// Spin about the lever turns a shift round with it, so that it averages out. Half is left at this many radians.
#define BLURRING_TURN 0.05F

// Turning by φ changes the lever r at outward normal m by φ x r - K (φ x m), where K holds the radii of curvature. Only
// where K outweighs r does that right the body. Elsewhere the lag takes energy away, and does no harm.
static Vec3 righting_shift(const Shape* shape, const Mat3* axes, Vec3 lever, Vec3 outward, Vec3 turn) {
    Vec3 rolling = vec3_cross(turn, outward);
    Vec3 slide = convex_support_change(shape, mat3_transpose_mul(axes, outward), mat3_transpose_mul(axes, rolling));
    Vec3 shift = vec3_sub(vec3_cross(turn, lever), mat3_mul(axes, slide));
    if (!(vec3_dot(shift, rolling) < 0)) return vec3(0, 0, 0);
    shift = vec3_add_scaled(shift, outward, -vec3_dot(shift, outward));
    float blur = vec3_dot(turn, vec3_normalize_or(lever, outward)) / BLURRING_TURN;
    shift = vec3_scale(shift, 1 / (1 + (blur * blur) * (blur * blur)));
    return vec3d_round_within(vec3_widen(shift), 0.25 * (shape->core_radius + shape->radius));
}

// Of the guest, against the host, in half a step and in the host's frame.
static Vec3 half_turn_of(const World* world, const Frame* frame, const Contact* contact) {
    Pose back = pose_turned_back(&frame->pose);
    Vec3 spin = vec3_sub(world->states.data[contact->body_b].angular_velocity,
                         world->states.data[contact->body_a].angular_velocity);
    return pose_rotate_vec3(&back, vec3_scale(spin, (frame->host_is_b ? -0.5F : 0.5F) * world->dt));
}

Vec3 rocking_shift(const World* world, const Frame* frame, const Contact* contact, Vec3 point, Vec3 normal) {
    const CollideInput* input = &frame->approach.input;
    bool host_rocks = host_may_rock(frame);
    bool guest_rocks = guest_may_rock(frame);
    Vec3 shift = {0, 0, 0};
    Pose back = pose_turned_back(&frame->pose);
    Vec3 turn = half_turn_of(world, frame, contact);
    // A slow body keeps its points for many steps, so they lag by more than half of one.
    float reach = min_f(world->fits.data[contact->body_a].outer_radius, world->fits.data[contact->body_b].outer_radius);
    if (vec3_length(turn) * reach < contact->drift_limit)
        turn = vec3_scale(vec3_normalize_or(turn, turn), contact->drift_limit / reach);
    if (guest_rocks && (contact->flags & (frame->host_is_b ? CONTACT_A_DYNAMIC : CONTACT_B_DYNAMIC))) {
        shift = righting_shift(input->b, &input->b_in_a.rotation, vec3_sub(point, vec3_from_row(frame->guest_center)),
                               vec3_neg(normal), turn);
    }
    if (host_rocks && (contact->flags & (frame->host_is_b ? CONTACT_B_DYNAMIC : CONTACT_A_DYNAMIC))) {
        Vec3 lever = vec3_add(point, pose_rotate_vec3(&back, vec3_from_row(frame->pose.origin)));
        shift = vec3_add(shift, righting_shift(input->a, &TRANSFORM_IDENTITY.rotation, lever, normal, vec3_neg(turn)));
    }
    return shift;
}

// How far from the axis a point is that lies within 45 degrees of the way down from a disc's centre. One that hangs
// over an edge has none, and a cone's tip is on the axis.
static float downhill_radius(const Manifold* manifold, Vec3 center, Vec3 axis, Vec3 down) {
    for (int32_t i = 0; i < manifold->count; i++) {
        Vec3 offset = vec3_sub(manifold->points[i].position, center);
        if (vec3_dot(offset, down) >= fabsf(vec3_dot(offset, vec3_cross(axis, down))))
            return vec3_length(vec3_cross(axis, offset));
    }
    return 0;
}

// A rim of radius R, tilted by θ, has a radius of curvature of R / sin θ. `tipping` is the way down that half a step's
// turn adds.
static float rim_lag(const Shape* shape, const Transform* pose, const Manifold* manifold, Vec3 outward, Vec3 tipping) {
    int32_t cap = shape_has_rims(shape) ? flat_toward(shape, mat3_transpose_mul(&pose->rotation, outward)) : NONE;
    if (cap == NONE) return 0;
    Vec3 axis = mat3_mul(&pose->rotation, flat_of(shape, cap).normal);
    Vec3 down = vec3_add_scaled(outward, axis, -vec3_dot(outward, axis));
    float sine = vec3_length(down);
    if (sine > FLAT_RIM_SINE) return 0;
    float half_turn = vec3_length(tipping);
    float radius = downhill_radius(manifold, pose->origin, axis, sine > half_turn ? down : tipping);
    return radius * half_turn / max_f(sine, max_f(4 * half_turn, FLT_EPSILON));
}

float rim_drag(const World* world, const Frame* frame, const Contact* contact, const Manifold* manifold) {
    const CollideInput* input = &frame->approach.input;
    Vec3 tipping = vec3_cross(half_turn_of(world, frame, contact), manifold->normal);
    return rim_lag(input->a, &TRANSFORM_IDENTITY, manifold, manifold->normal, tipping) +
           rim_lag(input->b, &input->b_in_a, manifold, vec3_neg(manifold->normal), tipping);
}
