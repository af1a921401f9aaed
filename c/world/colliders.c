#include "world/colliders.h"

#include "collide/surface_contacts.h"
#include "world/tolerances.h"

Transform collider_relative_pose(Transform* host_pose, ShapeKind host_kind, const Transform* guest_pose, Vec3d offset) {
    const Mat3* axes = &host_pose->rotation;
    Vec3d between = vec3d_add(offset, vec3_widen(vec3_sub(guest_pose->origin, host_pose->origin)));
    Transform pose = {{mat3_transpose_mul(axes, guest_pose->rotation.x),
                       mat3_transpose_mul(axes, guest_pose->rotation.y),
                       mat3_transpose_mul(axes, guest_pose->rotation.z)},
                      mat3_transpose_mul(axes, vec3d_round(between))};
    if (host_kind != SHAPE_PLANE) return pose;
    double height = vec3d_dot(between, vec3_widen(axes->y));
    pose.origin = vec3(0, (float)height, 0);
    host_pose->origin =
        vec3_add(host_pose->origin, vec3d_round(vec3d_add_scaled(between, vec3_widen(axes->y), -height)));
    return pose;
}

static Turning turning_of(const World* world, int32_t slot, const Mat3* axes, Vec3 pivot, float radius) {
    return (Turning){mat3_transpose_mul(axes, vec3_scale(world->states.data[slot].angular_velocity, world->dt)), pivot,
                     radius};
}

void frame_make(const World* world, const Collider* host, const Collider* guest, float overlap, Frame* frame) {
    const Placement* a = &world->placements.data[host->slot];
    const Placement* b = &world->placements.data[guest->slot];
    const Mat3* axes = &host->pose.rotation;
    Approach* approach = &frame->approach;
    frame->pose = host->pose;
    Transform pose =
        collider_relative_pose(&frame->pose, host->shape->kind, &guest->pose, vec3d_sub(b->center, a->center));
    frame->guest_center = vec3_sub(pose.origin, mat3_transpose_mul(axes, guest->pose.origin));

    approach->slop = pair_slop(world, host->shape, guest->shape);
    approach->resting_margin = resting_margin(world, approach->slop);
    approach->size = min_f(host->shape->inner_radius, guest->shape->inner_radius);
    approach->overlapped = overlap > 0;
    approach->travel_a = mat3_transpose_mul(axes, a->travel);
    approach->travel_b = mat3_transpose_mul(axes, b->travel);

    // Of a large host that turns, only the part beside the guest matters.
    float swing_a = a->swing;
    float radius_a = world->fits.data[host->slot].swing_radius;
    if (swing_a > approach->slop) {
        Vec3 travel = vec3_sub(b->travel, a->travel);
        float near = vec3_length(position_sub(b->center, a->center)) + world->fits.data[guest->slot].outer_radius +
                     vec3_length(travel);
        swing_a *= min_f(near / radius_a, 1);
        radius_a = min_f(near, radius_a);
    }
    float tolerance = approach->slop + TOLERANCE_PER_OVERLAP * clamp_f(overlap, 0, 0.5F * approach->size);
    approach->input =
        (CollideInput){host->shape, guest->shape, pose, approach->resting_margin + swing_a + b->swing, tolerance};

    approach->turning =
        swing_a + b->swing > MARGIN_SLOPS * approach->slop &&
        ((world->dynamics.data[host->slot].flags | world->dynamics.data[guest->slot].flags) & DYNAMICS_CONTINUOUS);
    if (!approach->turning) return;
    approach->turning_a =
        turning_of(world, host->slot, axes, vec3_neg(mat3_transpose_mul(axes, frame->pose.origin)), radius_a);
    approach->turning_b =
        turning_of(world, guest->slot, axes, frame->guest_center, world->fits.data[guest->slot].swing_radius);
}

void collider_walk_near(const World* world, const Collider* compound, const Collider* other, float padding,
                        TreeWalk* walk) {
    Frame frame;
    frame_make(world, compound, other, 0, &frame);
    Box box = box_padded(approach_box(&frame.approach), padding);
    tree_walk_begin(walk, &compound->shape->compound->tree, &box);
}
