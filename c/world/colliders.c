#include "world/colliders.h"

#include "collide/surface_contacts.h"
#include "world/tolerances.h"

static Turning turning_of(const World* world, int32_t slot, const Pose* back, F4 pivot, float radius) {
    return (Turning){pose_rotate_vec3(back, vec3_scale(world->states.data[slot].angular_velocity, world->dt)),
                     vec3_from_row(pivot), radius};
}

void frame_make(const World* world, const Collider* host, const Collider* guest, float overlap, Frame* frame) {
    const Placement* a = &world->placements.data[host->slot];
    const Placement* b = &world->placements.data[guest->slot];
    Approach* approach = &frame->approach;
    Pose host_pose = host->pose;
    Pose back = pose_turned_back(&host_pose);
    Pose pose = collider_relative_pose(&host_pose, host->shape->kind, &guest->pose, vec3d_sub(b->center, a->center));
    frame->pose = host_pose;
    frame->guest_center = pose.origin - pose_rotate(&back, guest->pose.origin);
    pose_to_transform(&pose, &approach->input.b_in_a);
    approach->input.a = host->shape;
    approach->input.b = guest->shape;

    approach->slop = pair_slop(world, host->shape, guest->shape);
    approach->resting_margin = resting_margin(world, approach->slop);
    approach->size = min_f(host->shape->inner_radius, guest->shape->inner_radius);
    approach->overlapped = overlap > 0;
    approach->travel_a = pose_rotate_vec3(&back, a->travel);
    approach->travel_b = pose_rotate_vec3(&back, b->travel);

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
    approach->input.margin = approach->resting_margin + swing_a + b->swing;
    approach->input.slop = approach->slop + TOLERANCE_PER_OVERLAP * clamp_f(overlap, 0, 0.5F * approach->size);

    approach->turning =
        swing_a + b->swing > MARGIN_SLOPS * approach->slop &&
        ((world->dynamics.data[host->slot].flags | world->dynamics.data[guest->slot].flags) & DYNAMICS_CONTINUOUS);
    if (!approach->turning) return;
    approach->turning_a = turning_of(world, host->slot, &back, -pose_rotate(&back, host_pose.origin), radius_a);
    approach->turning_b =
        turning_of(world, guest->slot, &back, frame->guest_center, world->fits.data[guest->slot].swing_radius);
}

void collider_walk_near(const World* world, const Collider* compound, const Collider* other, float padding,
                        TreeWalk* walk) {
    Frame frame;
    frame_make(world, compound, other, 0, &frame);
    Box box = box_padded(approach_box(&frame.approach), padding);
    tree_walk_begin(walk, &compound->shape->compound->tree, &box);
}
