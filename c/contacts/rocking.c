#include "contacts/rocking.h"

#include "collide/outline.h"
#include "shapes/convex.h"

// A sine: a rim that is tilted by less than 30 degrees lies nearly flat, and gets a drag. Without that, a disc would
// rock for ever.
// Test: physics/resting "discs dropped on uneven ground stop rocking".
#define FLAT_RIM_SINE 0.5F

// In multiples of the lever's shift: the largest rolling radius that rocking gets. With too little, a small oval
// would gain energy as it rocks.
// Test: physics/ellipsoid "an oval that rocks".
#define MOST_DRAG 4.0F

// The step is followed in this many pieces. The curvature under a flat oval changes so quickly that one sample would
// give the wrong shift, and the oval would not come to rest.
// Test: physics/ellipsoid "an oval that rocks".
#define STEP_PIECES 6

// In radians for half a step. Spin about the lever carries a shift round with it, so that it averages out, and half is
// left at this spin. A top that kept the shift would lose its tilt.
// Test: physics/tops "keeps its tilt".
#define BLURRING_TURN 0.05F

// The radii of curvature are known for all but ovals, and most leaves of compounds are too far from the centre of mass
// to right it.
INLINE bool may_right(const Shape* shape, Vec3 lever, Vec3 outward) {
    float greatest_radius = shape->radius + max_f(shape->cap_radii[0], shape->cap_radii[1]);
    return shape_has(shape, TRAIT_ROCKS) || !(vec3_dot(lever, outward) > greatest_radius);
}

// Turning by φ moves the lever r at outward normal m with the body, and slides it over the surface by -K (φ x m), where
// K holds the radii of curvature. Returns how far the lever's mean over the step is from its start, if that shift
// rights the body, which it does only where K outweighs r. Elsewhere the lag takes energy away, and does no harm.
static Vec3 righting_shift(const Shape* shape, const Mat3* axes, Vec3 lever, Vec3 outward, Vec3 half_turn) {
    int32_t pieces = shape_has(shape, TRAIT_ROCKS) ? STEP_PIECES : 1;
    Vec3 local_turn = mat3_transpose_mul(axes, half_turn);
    Quat half_piece = quat_from_rotation_vector(vec3_scale(local_turn, 1 / (float)pieces));
    Quat turned = QUAT_IDENTITY;
    Vec3 start = mat3_transpose_mul(axes, lever);
    Vec3 normal = mat3_transpose_mul(axes, outward);
    Vec3 point = start;
    Vec3 before = normal;
    Vec3 sum = {0, 0, 0};
    for (int32_t i = 0; i < pieces; i++) {
        Quat middle = quat_mul(half_piece, turned);
        turned = quat_mul(half_piece, middle);
        // Sliding along the chord is exact for a wheel, however far it turns.
        Vec3 after = quat_rotate(quat_conjugate(turned), normal);
        Vec3 slide = convex_support_change(shape, quat_rotate(quat_conjugate(middle), normal), vec3_sub(after, before));
        before = after;
        sum = vec3_add(sum, vec3_sub(quat_rotate(middle, vec3_add_scaled(point, slide, 0.5F)), start));
        point = vec3_add(point, slide);
    }
    Vec3 shift = mat3_mul(axes, vec3_scale(sum, 1 / (float)pieces));
    if (!(vec3_dot(shift, vec3_cross(half_turn, outward)) < 0)) return vec3(0, 0, 0);
    shift = vec3_add_scaled(shift, outward, -vec3_dot(shift, outward));
    float blur = vec3_dot(half_turn, vec3_normalize_or(lever, outward)) / BLURRING_TURN;
    shift = vec3_scale(shift, 1 / (1 + (blur * blur) * (blur * blur)));
    return vec3d_round_within(vec3_widen(shift), shape->core_radius + shape->radius);
}

// How far the secondary turns against the primary in half a step, in the primary's frame.
static Vec3 half_turn_of(const World* world, const Frame* frame, const Contact* contact) {
    Pose back = pose_turned_back(&frame->pose);
    Vec3 spin = vec3_sub(world->bodies.states.data[contact->body_b].angular_velocity,
                         world->bodies.states.data[contact->body_a].angular_velocity);
    return pose_rotate_vec3(&back, vec3_scale(spin, (frame->primary_is_b ? -0.5F : 0.5F) * world->dt));
}

// A load N on a lever that runs R for each radian rocks a body of inertia I at ω² = N R / I. Levers are fixed for a
// step, so rocking with s = (ω dt)² near 1 would grow. One resistance takes back what the shift can add, and another
// cancels the share s² / (1 + s + s²) of the righting torque, which leaves a stiffness that the step can follow.
static Rocking rocking_with_drag(const World* world, const Contact* contact, Vec3 shift, float turn, Vec3 lever) {
    float run = vec3_length(shift);
    Vec3 spin = vec3_sub(world->bodies.states.data[contact->body_b].angular_velocity,
                         world->bodies.states.data[contact->body_a].angular_velocity);
    float half_turn = 0.5F * world->dt * vec3_length(vec3_cross(spin, contact->normal));
    if (!(run > 0 && half_turn > 0 && turn > 0)) return (Rocking){.shift = shift};
    Vec3 inverse = vec3_add(world->bodies.dynamics.data[contact->body_a].inverse_inertia,
                            world->bodies.dynamics.data[contact->body_b].inverse_inertia);
    float response = contact->total_impulse * world->dt * run * f4_greatest(row_from_vec3(inverse));
    float s = response / turn;
    // For a small s, rounding could take this past 1.
    float followed = min_f(1, 1 / (s + 1 / (1 + s)));
    Vec3 arm = vec3_cross(lever, contact->normal);
    // Fast rocking turns back in every step, and the last step's resistance would then drive it. What is needed instead
    // is known where this is the only contact, so that no other balances its torque.
    const Body* bodies = world->bodies.records.data;
    bool alone = __builtin_popcount(bodies[contact->body_a].colors | bodies[contact->body_b].colors) == 1;
    Vec3 start = vec3_add_scaled(vec3_scale(contact->rolling_impulse, followed), arm,
                                 alone ? (followed - 1) * f4_sum(contact->normal_impulse) : 0);
    return (Rocking){shift, run * min_f(response / half_turn, MOST_DRAG) + vec3_length(arm) * (1 - followed), start};
}

NOT_INLINED Rocking rocking_of(const World* world, const Frame* frame, const Contact* contact, Vec3 point,
                               Vec3 normal) {
    const CollideInput* input = &frame->approach.input;
    Pose back = pose_turned_back(&frame->pose);
    Vec3 own = vec3_add(point, pose_rotate_vec3(&back, vec3_from_row(frame->pose.origin)));
    Vec3 lever = vec3_sub(point, vec3_from_row(frame->secondary_center));
    bool rights_secondary = secondary_may_rock(frame) && !contact_is_ground(contact, !frame->primary_is_b) &&
                            may_right(input->b, lever, vec3_neg(normal));
    bool rights_primary =
        primary_may_rock(frame) && !contact_is_ground(contact, frame->primary_is_b) && may_right(input->a, own, normal);
    if (!rights_secondary && !rights_primary) return (Rocking){0};

    Vec3 turn = half_turn_of(world, frame, contact);
    // A slow body keeps its points for many steps, so they lag by more than half of one.
    float reach = world->bodies.fits.data[frame->primary_is_b ? contact->body_a : contact->body_b].outer_radius;
    if (input->a->kind != SHAPE_PLANE)
        reach =
            min_f(reach, world->bodies.fits.data[frame->primary_is_b ? contact->body_b : contact->body_a].outer_radius);
    if (vec3_length(turn) * reach < contact->drift_limit)
        turn = vec3_scale(vec3_normalize_or(turn, turn), contact->drift_limit / reach);

    Vec3 shift = {0, 0, 0};
    if (rights_secondary) shift = righting_shift(input->b, &input->b_in_a.rotation, lever, vec3_neg(normal), turn);
    if (rights_primary) {
        Vec3 more = righting_shift(input->a, &TRANSFORM_IDENTITY.rotation, own, normal, vec3_neg(turn));
        if (vec3_dot(more, more) > vec3_dot(shift, shift)) lever = own;
        shift = vec3_add(shift, more);
    }
    // Only an oval curves gently enough to rock faster than steps can follow.
    if (!shape_has(input->a, TRAIT_ROCKS) && !shape_has(input->b, TRAIT_ROCKS)) return (Rocking){.shift = shift};
    return rocking_with_drag(world, contact, shift, vec3_length(vec3_cross(turn, normal)),
                             pose_rotate_vec3(&frame->pose, vec3_add(lever, shift)));
}

// The distance from a cap's axis of the first contact point that is on its rim, and within 45 degrees of straight
// downhill from its centre. It is zero for a disc that hangs over an edge, and where something only lies on the cap.
static float downhill_radius(Posed posed, int32_t cap, const Manifold* manifold, Vec3 down, float slop) {
    Outline disc;
    outline_of_face(posed, cap, &disc);
    Vec3 axis = disc.flat.normal;
    float area = vec3_dot(vec3_cross(disc.u, disc.v), axis);
    for (int32_t i = 0; i < manifold->count; i++) {
        Vec3 offset = vec3_sub(manifold->points[i].position, disc.center);
        if (vec3_dot(offset, down) < fabsf(vec3_dot(offset, vec3_cross(axis, down)))) continue;
        // With offset = x u + y v, the rim is at x² + y² = 1.
        float x = vec3_dot(vec3_cross(offset, disc.v), axis) / area;
        float y = vec3_dot(vec3_cross(disc.u, offset), axis) / area;
        float radius = vec3_length(vec3_cross(axis, offset));
        if (radius + slop + fabsf(manifold->points[i].separation) >= radius / sqrtf(x * x + y * y)) return radius;
    }
    return 0;
}

// How far the lowest point of a rim runs in half a step. A rim of radius R, tilted by θ, has a radius of curvature of R
// / sin θ. `tipping` is what half a step's turn adds to the downhill direction.
static float rim_lag(const Shape* shape, const Transform* pose, const Manifold* manifold, Vec3 outward, Vec3 tipping,
                     float slop) {
    int32_t cap = shape_has_rims(shape) ? flat_toward(shape, mat3_transpose_mul(&pose->rotation, outward)) : NONE;
    if (cap == NONE) return 0;
    Vec3 axis = mat3_mul(&pose->rotation, flat_of(shape, cap).normal);
    Vec3 down = vec3_add_scaled(outward, axis, -vec3_dot(outward, axis));
    float sine = vec3_length(down);
    if (sine > FLAT_RIM_SINE) return 0;
    float half_turn = vec3_length(tipping);
    float radius = downhill_radius((Posed){shape, pose}, cap, manifold, sine > half_turn ? down : tipping, slop);
    return radius * half_turn / max_f(sine, max_f(4 * half_turn, FLT_EPSILON));
}

NOT_INLINED float rim_drag(const World* world, const Frame* frame, const Contact* contact, const Manifold* manifold) {
    const CollideInput* input = &frame->approach.input;
    Vec3 tipping = vec3_cross(half_turn_of(world, frame, contact), manifold->normal);
    return rim_lag(input->a, &TRANSFORM_IDENTITY, manifold, manifold->normal, tipping, input->slop) +
           rim_lag(input->b, &input->b_in_a, manifold, vec3_neg(manifold->normal), tipping, input->slop);
}
