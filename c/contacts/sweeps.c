#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/sweeps.h"

Quat displacement_undo_turn(const Displacement* displacement, float share) {
    Quat back = quat_from_rotation_vector(vec3_scale(displacement->turn, -share));
    return vec3_is_zero(displacement->sway)
               ? back
               : quat_mul(back, quat_from_rotation_vector(vec3_scale(displacement->sway, -share)));
}

static Pose pose_before(const Collider* collider, Displacement displacement, float share) {
    if (vec3_is_zero(displacement.turn)) return collider->pose;
    Quat back = displacement_undo_turn(&displacement, share);
    Pose undo = pose_from_quat(f4_load(&back));
    return pose_mul(&undo, &collider->pose);
}

Transform sweep_pose(const World* world, const Collider* target, const Collider* collider, float share) {
    Displacement of_target = body_displacement(world, target->slot);
    Displacement of_collider = body_displacement(world, collider->slot);
    Pose target_before = pose_before(target, of_target, share);
    Pose collider_before = pose_before(collider, of_collider, share);
    Vec3d offset = vec3d_sub(world->bodies.placements.data[collider->slot].center,
                             world->bodies.placements.data[target->slot].center);
    offset = position_add(offset, vec3_scale(vec3_sub(of_target.shift, of_collider.shift), share));
    Pose pose = collider_relative_pose(&target_before, target->shape->kind, &collider_before, offset);
    Transform before;
    pose_to_transform(&pose, &before);
    return before;
}

Sweep sweep_of(const World* world, const Collider* target, const Collider* collider, bool moving) {
    Vec3d offset = vec3d_sub(world->bodies.placements.data[collider->slot].center,
                             world->bodies.placements.data[target->slot].center);
    Sweep sweep;
    Pose frame = target->pose;
    Pose pose = collider_relative_pose(&frame, target->shape->kind, &collider->pose, offset);
    pose_to_transform(&frame, &sweep.frame);
    pose_to_transform(&pose, &sweep.end);

    uint32_t mask = world->layer_masks[collider_layer(world, collider)];
    sweep.filter = (LeafFilter){mask, mask >> world->bodies.records.data[target->slot].options.layer & 1};
    sweep.start = moving ? sweep_pose(world, target, collider, 1) : sweep.end;
    return sweep;
}
